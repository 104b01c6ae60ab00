"""One folder of a course's YAML files, each read when first asked for."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ..errors import CourseError
from .documents import suggestion

ItemT = TypeVar("ItemT")


class YamlFolder(Mapping[str, ItemT]):
    """The folder's items by id, which is the file's stem. An unknown id is a CourseError."""

    def __init__(self, folder: Path, noun: str, read: Callable[[Path], ItemT]) -> None:
        self.noun = noun
        self._folder, self._read = folder, read
        self._items: dict[str, ItemT] = {}

    @cached_property
    def paths(self) -> dict[str, Path]:
        paths: dict[str, Path] = {}
        for path in sorted(self._folder.glob("[!.]*")):
            if (
                path.suffix.lower() in (".yaml", ".yml")
                and paths.setdefault(path.stem, path) != path
            ):
                raise CourseError(f"{path} and {paths[path.stem].name} have the same id")
        return paths

    def __getitem__(self, id: str) -> ItemT:
        if id not in self.paths:
            hint = suggestion(id, list(self)) or f"; there are: {', '.join(self) or 'none'}"
            raise CourseError(f"no {self.noun} `{id}` in {self._folder}{hint}")
        if id not in self._items:
            self._items[id] = self._read(self.paths[id])
        return self._items[id]

    def __contains__(self, id: object) -> bool:
        return id in self.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)
