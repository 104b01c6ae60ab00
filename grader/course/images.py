"""Images in a course's Markdown. Each is written into the text, so that every page can show it."""

import os
import re
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import unquote

LARGEST_IMAGE = 1 << 20
MEDIA_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}

# Code is matched first, so that a link which is only quoted stays as it is.
_CODE_OR_IMAGE = re.compile(
    r"""(`+)(?s:.*?)\1"""
    r"""|(?P<lead>!\[[^\]]*\]\() *<?(?P<link>[^()<>"\n]+?)>?(?= *(?:"[^"\n]*" *)?\))"""
)
_EMBEDDED = re.compile(r"!\[([^\]]*)\]\(data:[^)]*\)")


class Images:
    """The images of one YAML file, which lie beside it, in `data/` or in the course's folder."""

    def __init__(self, document: Path | None) -> None:
        self._root = document.parent.parent if document else Path()
        self._folders = (document.parent, self._root / "data", self._root) if document else ()
        self.paths: list[Path] = []

    def embed(self, value: Any) -> Any:
        """A copy of YAML data with `data:` links. A link that leads to no image stays as it is."""
        if isinstance(value, dict):
            return {key: self.embed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.embed(item) for item in value]
        has_image = isinstance(value, str) and "![" in value
        return _CODE_OR_IMAGE.sub(self._embedded, value) if has_image else value

    def _embedded(self, found: re.Match[str]) -> str:
        path = self._find(unquote(found["link"])) if found["link"] else None
        if path is None:
            return found[0]
        self.paths.append(path)
        content = b64encode(path.read_bytes()).decode()
        return f"{found['lead']}data:{MEDIA_TYPES[path.suffix.lower()]};base64,{content}"

    def _find(self, link: str) -> Path | None:
        for folder in self._folders:
            path = Path(os.path.normpath(folder / link))
            is_image = path.suffix.lower() in MEDIA_TYPES and path.is_relative_to(self._root)
            if is_image and path.is_file() and path.stat().st_size <= LARGEST_IMAGE:
                return path
        return None


def without_images(markdown: str, page: str) -> str:
    """For plain text: each image becomes its description, and the name of a `page` that has it."""
    return _EMBEDDED.sub(lambda found: f"[{found[1] or 'Image'}: see {page}]", markdown)
