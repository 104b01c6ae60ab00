"""The data, images and helper modules that an assignment's text and code refer to."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, product
from pathlib import Path
from urllib.parse import unquote

from ...course.notebooks.markers import without_hidden
from ...course.notebooks.sources import imported_names
from .imported import ImportedSource

MOST_BYTES = 200 << 20
_MOST_FILES = 5000
_OUTSIDE = re.compile(r"""(?<=["'(])(?:\.\./)+[^"'()\n]+(?=["')])""")
_QUOTED = re.compile(r"""["'](?:\./)?([^"'\n{*%]+)""")


def gather_files(source: ImportedSource, left_out: Collection[Path] = ()) -> None:
    """Only what is referred to comes along: the rest of the folder may hold solutions."""
    _move_outside_files(source)
    folder = source.origin.parent
    inside = {n: p for n, p in _files_under(folder).items() if p not in (*left_out, source.origin)}
    found = _modules_above(source) | inside
    public = [*map(without_hidden, source.texts), *(t.public_part().code for t in source.tests)]
    given = _referred_to(found, "\n".join(public)) | _within(source.listed_files, found)
    needed = _referred_to(found, "\n".join(test.code for test in source.tests))
    if hidden := (needed - given) | _within(source.withheld_files, found):
        source.settings["hidden_files"] = sorted(hidden)
    room = MOST_BYTES
    for name in sorted(given | needed):
        if _is_written_by_solution(name, source):
            continue
        if (size := found[name].stat().st_size) > room:
            source.notes.append(f"{name}: left out, as the files would pass {MOST_BYTES >> 20} MB.")
        else:
            source.files[name], room = found[name].read_bytes(), room - size
    absent = (name for name in source.listed_files if not (folder / name).exists())
    lead = f"{source.origin.name}: it lists the file"
    source.notes += (f"{lead} {name}, which is not there." for name in absent)


def _within(places: Iterable[str], names: Iterable[str]) -> set[str]:
    """The names that are one of these files, or lie in one of these folders."""
    starts = tuple(f"{posixpath.normpath(place)}/" for place in places)
    return {name for name in names if f"{name}/".startswith(starts)}


def _modules_above(source: ImportedSource) -> dict[str, Path]:
    """A notebook that extends `sys.path` may import its course's shared modules."""
    text = "\n".join(source.texts)
    found: dict[str, Path] = {}
    names = {name.partition(".")[0] for name in imported_names(text)} if "sys.path" in text else ()
    for folder, name in product(source.origin.parents[2:0:-1], names):
        inside = _files_under(folder / name, f"{name}/")
        found |= inside if f"{name}/__init__.py" in inside else {}
        found |= {path.name: path} if (path := folder / f"{name}.py").is_file() else {}
    return found


def _files_under(folder: Path, prefix: str = "") -> dict[str, Path]:
    """By their path from `folder`, after `prefix`."""
    paths = islice(_walk(folder), _MOST_FILES)
    return {prefix + path.relative_to(folder).as_posix(): path for path in paths}


def _walk(folder: Path) -> Iterator[Path]:
    """Without notebooks, hidden files, caches and virtual environments."""
    for parent, folders, names in os.walk(folder):
        visible = (name for name in folders if name[0] != "." and name != "__pycache__")
        folders[:] = sorted(n for n in visible if not Path(parent, n, "pyvenv.cfg").exists())
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.suffix != ".ipynb" and path.is_file())


def _referred_to(files: dict[str, Path], text: str) -> set[str]:
    """Directly, or through the helper modules that it refers to."""
    chosen: set[str] = set()
    while more := _named_in(unquote(text), files) - chosen:
        chosen |= more
        modules = (files[name] for name in more if name.endswith(".py"))
        text = "\n".join(path.read_text("utf-8", errors="replace") for path in modules)
    return chosen


def _named_in(text: str, names: Collection[str]) -> set[str]:
    """By import, by path, by the quoted start of a path, or else by the file's name alone."""
    modules = {name.partition(".")[0] for name in imported_names(text)}
    code = {name for name in names if name.endswith(".py")}
    found = {name for name in code if name.partition("/")[0].removesuffix(".py") in modules}
    quoted = _QUOTED.findall(text)
    starts = [f"{each}/" for each in quoted]
    starts += [each for each in quoted if "/" in each.strip(".")[1:]]
    starts += re.findall(r"""["'](\w{3,})[{*%]""", text)
    data = sorted({*names} - code, key=len)
    found |= {n for n in data if ("." in n and n in text) or f"{n}/".startswith(tuple(starts))}
    for name in data:
        last = posixpath.basename(name)
        if "." in last and last in text and last not in map(posixpath.basename, found):
            found.add(name)
    return found


def _is_written_by_solution(name: str, source: ImportedSource) -> bool:
    """A copy that an earlier run left behind would be a right answer for everyone."""
    stem = re.escape(posixpath.splitext(name)[0])
    path = rf"""["'](\./)?{stem}(\.\w+)?["']"""
    writes = re.compile(rf"""(save\w*|to_\w+)\(\s*{path}|open\(\s*{path}\s*,\s*["']w""")
    return any(writes.search(text) for text in source.texts if "SOLUTION" in text)


def _move_outside_files(source: ImportedSource) -> None:
    """A path that leads out of the notebook's folder gets a place inside it."""
    texts = [*source.texts, *(test.code for test in source.tests)]
    moved = {}
    for old in sorted({found for text in texts for found in _OUTSIDE.findall(text)}, reverse=True):
        path, new = source.origin.parent / old, old.lstrip("./")
        is_file = path.is_file() and path.suffix != ".ipynb"
        inside = {new: path} if is_file else _files_under(path, f"{new.rstrip('/')}/")
        size = sum(each.stat().st_size for each in inside.values())
        if new and ".." not in new and inside and size < MOST_BYTES:
            source.files |= {name: each.read_bytes() for name, each in inside.items()}
            moved[old] = new
    if moved:
        source.settings["moved"] = moved
        source.replace_text(moved)
