"""Files that come along with an upload without being part of the student's work."""

import re
from collections.abc import Iterable

KIT_FOLDER = "_checks"
ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})

_NAMES = frozenset(
    {
        KIT_FOLDER,
        "$recycle.bin",
        ".ds_store",
        ".git",
        ".hg",
        ".history",
        ".hypothesis",
        ".idea",
        ".ipynb_checkpoints",
        ".mypy_cache",
        ".pytest_cache",
        ".ruff_cache",
        ".spyproject",
        ".svn",
        ".tox",
        ".trash",
        ".trashes",
        ".venv",
        ".virtual_documents",
        ".vs",
        ".vscode",
        "__macosx",
        "__pycache__",
        "desktop.ini",
        "node_modules",
        "site-packages",
        "thumbs.db",
    }
)
# Resource forks, lock files, and editors' swap and backup files.
_PATTERN = re.compile(r"(\._|\.~|\.#|~\$).*|.*(~|\.sw[op]|zone\.identifier)|#.*#", re.DOTALL)


def is_ignored(path: str) -> bool:
    return any(part in _NAMES or _PATTERN.fullmatch(part) for part in path.lower().split("/"))


def without_ignored(paths: Iterable[str]) -> list[str]:
    """Also leaves out virtual environments, which are known by their contents."""
    kept = [path.split("/") for path in paths if not is_ignored(path)]
    environments = {
        tuple(parts[:depth])
        for parts in kept
        for depth, part in enumerate(parts)
        if part in ENVIRONMENT_MARKERS
    }
    return ["/".join(parts) for parts in kept if not _in_environment(parts, environments)]


def is_environment_part(name: str) -> bool:
    """Work may sit right beside these, after `python -m venv .`."""
    folders = ("bin", "etc", "include", "lib", "lib64", "library", "scripts", "share")
    return name in ENVIRONMENT_MARKERS or name.lower() in folders


def _in_environment(parts: list[str], environments: set[tuple[str, ...]]) -> bool:
    return any(
        is_environment_part(part) and tuple(parts[:depth]) in environments
        for depth, part in enumerate(parts)
    )
