"""The data, images and helper modules that an assignment's text and code refer to."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator
from itertools import islice, product
from pathlib import Path
from urllib.parse import unquote

from ...course.notebooks.markers import without_hidden
from ...course.notebooks.sources import imported_names, text_of
from .imported import ImportedSource

MOST_BYTES = 200 << 20
_MOST_FILES = 5000
_OUTSIDE = re.compile(r"""(?<=["'(])(?:\.\./)+[^"'()\n]+(?=["')])""")
_QUOTED = re.compile(r"""["'](?:\./)?([^"'\n{*%]+)""")


def gather_files(source: ImportedSource, left_out: Collection[Path] = ()) -> None:
    """Only what is referred to comes along: the rest of the folder may hold solutions."""
    _move_outside_files(source)
    folder = source.origin.parent
    found = {
        name: path
        for name in islice(_names_under(folder), _MOST_FILES)
        if (path := folder / name) not in left_out and path != source.origin
    }
    found = _modules_above(source) | found
    tests = [test for exercise in source.exercises for test in exercise.tests]
    public = [
        *(without_hidden(text_of(cell)) for cell in source.cells),
        *(t.public_part().code for t in tests),
    ]
    given = _referred_to(found, "\n".join(public))
    listed = {
        n
        for n in found
        for each in map(posixpath.normpath, source.listed_files)
        if f"{n}/".startswith(f"{each}/")
    }
    needed = _referred_to(found, "\n".join(test.code for test in tests))
    withheld = [posixpath.normpath(name) for name in source.settings.pop("hidden_files", ())]
    hidden = (needed - given - listed) | {
        n for n in listed for each in withheld if f"{n}/".startswith(f"{each}/")
    }
    room = MOST_BYTES
    for name in sorted(given | listed | needed):
        if _is_written_by_solution(name, source):
            continue
        room -= (size := found[name].stat().st_size)
        if room < 0:
            room += size
            source.notes.append(f"{name}: left out, as the files would pass {MOST_BYTES >> 20} MB.")
        else:
            source.files[name] = found[name].read_bytes()
    source.settings |= {"hidden_files": sorted(hidden)} if hidden else {}
    for name in source.listed_files:
        if not (folder / name).exists():
            source.notes.append(
                f"{source.origin.name}: it lists the file {name}, which is not there."
            )


def _modules_above(source: ImportedSource) -> dict[str, Path]:
    """A notebook that extends `sys.path` may import its course's shared modules."""
    text = "\n".join(map(text_of, source.cells))
    found: dict[str, Path] = {}
    names = {name.partition(".")[0] for name in imported_names(text)} if "sys.path" in text else ()
    for folder, name in product(source.origin.parents[2:0:-1], names):
        inside = {f"{name}/{each}": folder / name / each for each in _names_under(folder / name)}
        found |= inside if f"{name}/__init__.py" in inside else {}
        found |= {path.name: path} if (path := folder / f"{name}.py").is_file() else {}
    return found


def _names_under(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            f
            for f in folders
            if f[0] != "." and f != "__pycache__" and not Path(parent, f, "pyvenv.cfg").exists()
        )
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (
            p.relative_to(folder).as_posix() for p in paths if p.suffix != ".ipynb" and p.is_file()
        )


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
    starts = [f"{each}/" for each in quoted] + [
        each for each in quoted if "/" in each.strip(".")[1:]
    ]
    starts += re.findall(r"""["'](\w{3,})[{*%]""", text)
    data = sorted({*names} - code, key=len)
    found |= {
        name
        for name in data
        if ("." in name and name in text) or f"{name}/".startswith(tuple(starts))
    }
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
    return any(writes.search(text_of(cell)) for cell in source.cells if "SOLUTION" in text_of(cell))


def _move_outside_files(source: ImportedSource) -> None:
    """A path that leads out of the notebook's folder gets a place inside it."""
    texts = [
        *map(text_of, source.cells),
        *(t.code for each in source.exercises for t in each.tests),
    ]
    moved = {}
    for old in sorted({found for text in texts for found in _OUTSIDE.findall(text)}, reverse=True):
        path, new = source.origin.parent / old, old.lstrip("./")
        inside = {
            f"{new.rstrip('/')}/{n}": path / n for n in islice(_names_under(path), _MOST_FILES)
        }
        inside = {new: path} if path.is_file() and path.suffix != ".ipynb" else inside
        if (
            new
            and ".." not in new
            and inside
            and sum(p.stat().st_size for p in inside.values()) < MOST_BYTES
        ):
            source.files |= {name: each.read_bytes() for name, each in inside.items()}
            moved[old] = new
    if moved:
        source.settings["moved"] = moved
        source.replace_text(moved)
