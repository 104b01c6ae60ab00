"""Writing a handout into a folder without losing anything that was edited there."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ..errors import GraderError
from ..execution.submission.ignored_files import KIT_FOLDER
from ..files import write_atomically


class _Record(BaseModel):
    """A digest of each file as it was written."""

    format: Literal[1] = 1
    solutions: bool = False
    digests: dict[str, str] = {}


class HandoutFolder:
    def __init__(self, path: Path, *, solutions: bool = False) -> None:
        self.path = path
        self._record_path = path / KIT_FOLDER / "written.json"
        try:
            self._record = _Record.model_validate_json(self._record_path.read_bytes())
        except (FileNotFoundError, ValidationError):
            # With no record, every file that differs counts as edited.
            self._record = _Record(solutions=solutions)
        if self._record.solutions != solutions:
            held = "solutions" if self._record.solutions else "a handout for students"
            raise GraderError(f"{path} holds {held}. Keep the two apart, in different folders.")

    def was_given(self, name: str) -> bool:
        return name in self._record.digests and (self.path / name).exists()

    def edited(self, files: Mapping[str, bytes]) -> list[Path]:
        """Those that writing `files` would destroy."""
        return [
            path
            for name, content in files.items()
            if (path := self.path / name).exists()
            and _digest(path.read_bytes()) not in (self._record.digests.get(name), _digest(content))
        ]

    def write(self, files: Mapping[str, bytes]) -> None:
        self._remove_outdated(files)
        self._record.digests.update({name: _digest(content) for name, content in files.items()})
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, content)
        write_atomically(self._record_path, self._record.model_dump_json(indent=1))

    def _remove_outdated(self, files: Mapping[str, bytes]) -> None:
        """Delete checking code that an earlier version wrote, and that this one does not use."""
        kit = self.path / KIT_FOLDER
        for name in self._record.digests.keys() - files.keys():
            path = self.path / name
            if kit.resolve() in path.resolve().parents and path.suffix in (".py", ".css"):
                del self._record.digests[name]
                path.unlink(missing_ok=True)
        for folder in kit.glob("*/"):
            if folder.is_dir() and not any(
                f.is_file() and f.suffix != ".pyc" for f in folder.rglob("*")
            ):
                shutil.rmtree(folder)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
