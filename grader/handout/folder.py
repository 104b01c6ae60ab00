"""Writing a handout into a folder without losing anything that was edited there."""

import compileall
import hashlib
from collections.abc import Mapping
from pathlib import Path
from py_compile import PycInvalidationMode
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
        self._record.digests.update({name: _digest(content) for name, content in files.items()})
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, content)
        write_atomically(self._record_path, self._record.model_dump_json(indent=1))

    def precompile(self) -> None:
        """Spare the first check a third of its time. Hashes, unlike dates, survive copying."""
        compileall.compile_dir(
            self.path / KIT_FOLDER,
            ddir=KIT_FOLDER,
            quiet=2,
            invalidation_mode=PycInvalidationMode.CHECKED_HASH,
        )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
