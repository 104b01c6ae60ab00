"""`grader similar`: copies found and false pairs beside copydetect, or time at 5,000 students."""

import argparse
import ast
import json
import random
import re
import subprocess
import tempfile
from dataclasses import replace
from itertools import combinations, cycle
from pathlib import Path

from grader.batch.folder import ResultsFolder
from grader.batch.stored_results import read_record
from grader.batch.stored_sources import sources_in
from grader.course.course import Course
from grader.grades.people import Origin
from grader.handout.build import Handouts

from .disguises import as_notebook, disguised
from .measure import GRADER, measure

CLASSES = Path(__file__).with_name("similar_classes")
COPIES_BY_PROGRAM = 12

# Run by copydetect's own Python. These are its defaults, and the pairs that its report shows.
PEER = """
import json, sys
from copydetect import CopyDetector
detector = CopyDetector(
    test_dirs=[sys.argv[1]], boilerplate_dirs=[sys.argv[2]], extensions=["py"], silent=True
)
detector.run()
print(json.dumps([row[2:4] for row in detector.get_copied_code_list()]))
"""

Pairs = set[frozenset[str]]


def read_class(assignment: str) -> tuple[dict[str, str], dict[str, str]]:
    """Each student's code, and the source of each copy."""
    parts = re.split(
        r"^=== (\w+)(?: from (\w+))?\n", (CLASSES / f"{assignment}.txt").read_text(), flags=re.M
    )
    students = list(zip(parts[1::3], parts[2::3], parts[3::3], strict=True))
    return {id: code for id, _, code in students}, {id: of for id, of, _ in students if of}


def wanted(assignment: str) -> set[str]:
    exercises = Course().assignments[assignment].exercises.candidates.values()
    return {name for exercise in exercises for name in exercise.definitions}


def planted_class(assignment: str, seed: int) -> tuple[dict[str, str], dict[str, str]]:
    """Adds copies by program, each of another student who has not been copied yet."""
    codes, sources = read_class(assignment)
    rng, kept = random.Random(seed), wanted(assignment)
    untouched = sorted(codes.keys() - {*sources, *sources.values()})
    for number, source in enumerate(rng.sample(untouched, COPIES_BY_PROGRAM)):
        id = f"copy{number}_level{1 + number % 3}"
        codes[id], sources[id] = disguised(codes[source], kept, rng, 1 + number % 3), source
    return codes, sources


def our_pairs(root: Path, assignment: str, codes: dict[str, str]) -> Pairs:
    (root / "class").mkdir()
    for number, (id, code) in enumerate(codes.items()):
        name, text = (f"{id}.py", code) if number % 3 else (f"{id}.ipynb", as_notebook(code))
        (root / "class" / name).write_text(text)
    measure(GRADER, "grade", assignment, root / "class", "--out", root / "out")
    measure(GRADER, "similar", root / "out")
    pairs = json.loads((root / "out" / "similar.json").read_bytes())["pairs"]
    return {frozenset(pair["students"]) for pair in pairs}


def peer_pairs(root: Path, assignment: str, codes: dict[str, str], python: Path) -> Pairs:
    """It reads no notebooks, so it gets every answer as a script, and the handout too."""
    scripts, handout = root / "scripts", root / "handout"
    scripts.mkdir()
    handout.mkdir()
    for id, code in codes.items():
        (scripts / f"{id}.py").write_text(code)
    given = Handouts(Course().assignments[assignment]).files()[f"{assignment}.py"]
    (handout / "handout.py").write_bytes(given)
    output = subprocess.check_output([python, "-c", PEER, scripts, handout])
    return {frozenset(Path(path).stem for path in pair) for pair in json.loads(output)}


def accuracy(assignment: str, seed: int, peer: Path | None) -> None:
    codes, sources = planted_class(assignment, seed)
    copies = set(map(frozenset, sources.items()))
    honest = sum(frozenset(pair) not in copies for pair in combinations(codes, 2))
    print(f"{assignment}, seed {seed}: {len(codes)} students, {honest} honest pairs")
    with tempfile.TemporaryDirectory() as scratch:
        found = {"grader similar": our_pairs(Path(scratch), assignment, codes)}
        if peer:
            found["copydetect"] = peer_pairs(Path(scratch), assignment, codes, peer)
    for tool, pairs in found.items():
        missed = sorted("/".join(sorted(pair)) for pair in copies - pairs)
        print(
            f"  {tool}: {len(copies & pairs)} of {len(copies)} copies, "
            f"{len(pairs - copies)} false pairs; missed: {', '.join(missed) or 'none'}"
        )


def large_class(size: int) -> dict[str, str]:
    """Each answer is another student's of the small class, in a disguise of its own."""
    rng, kept = random.Random(0), wanted("headline")
    codes, sources = read_class("headline")
    trees = [ast.parse(code) for id, code in codes.items() if id not in sources]
    functions = [node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)]
    imports = {ast.unparse(n) for tree in trees for n in tree.body if n not in functions}
    helpers = [ast.unparse(node) for node in functions if node.name not in kept]
    answers = {name: [ast.unparse(n) for n in functions if n.name == name] for name in sorted(kept)}

    def work() -> str:
        code = "\n".join(map(rng.choice, answers.values()))
        used = [each for each in helpers if re.split(r"[ (]", each)[1] + "(" in code]
        needed = [each for each in sorted(imports) if re.search(rf"\b{each.split()[-1]}\b", code)]
        return disguised("\n".join(["import numpy as np", *needed, *used, code]), kept, rng, 3)

    return {f"s{number:05}": work() for number in range(size)}


def enlarge(folder: ResultsFolder, codes: dict[str, str]) -> None:
    """Replace a graded class by a larger one that has its results, as grading takes minutes."""
    paths = sorted(folder.records.iterdir())
    records = list(filter(None, map(read_record, paths)))
    for path in paths:
        path.unlink()
    for (id, code), graded in zip(codes.items(), cycle(records), strict=False):
        record = replace(graded, origin=Origin(id), ids=[id])
        folder.record(id).write_bytes(record.content)
        folder.sources_file(id).write_bytes(sources_in({"a.py": code.encode()}).content(record))


def speed(size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        our_pairs(Path(scratch), "headline", read_class("headline")[0])
        folder = ResultsFolder(Path(scratch, "out"))
        enlarge(folder, large_class(size))
        cost = measure(GRADER, "similar", folder.root)
    print(f"{size} students: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, {cost.memory_mb:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a Python that has copydetect")
    parser.add_argument("--classes", nargs="+", default=["headline", "pca"])
    parser.add_argument("--seed", type=int, default=0, help="picks the copies made by program")
    parser.add_argument("--students", type=int, nargs="+", help="time classes of these sizes")
    options = parser.parse_args()
    for size in options.students or ():
        speed(size)
    for assignment in () if options.students else options.classes:
        accuracy(assignment, options.seed, options.peer)


if __name__ == "__main__":
    main()
