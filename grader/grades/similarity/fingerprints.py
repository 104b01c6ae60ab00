"""What is compared of one upload: its answers' code and comments, and whose handout it is."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ...course.course import Assignment
from ...course.questions.slots import answers_in_files, handout_names
from ...course.suites import wanted_by
from ...execution.loading.parsing import Place, parse
from ...execution.submission import Cell, Source, Submission
from ...grading.pools import handout_owners
from .features import Features, text_hash
from .live_code import Body, Clause

MOST_LINES = 5_000
MOST_FEATURES = 50_000
OTHER_CODE = "other code"

_LONGEST_LINE = 300
_MOST_OWNERS = 20
_COMMENT_WORDS = 4
_WRITTEN_ANSWER = 40

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class GivenWork:
    """What every student was given: the names that each exercise asks for, and code."""

    wanted: Mapping[str, tuple[str, ...]]
    features: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Excerpt:
    """One top-level statement of an answer. `start` is its first line's number in `place`."""

    exercise: str
    place: str
    start: int
    lines: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """`code` and `comments` have rows of a hash, an excerpt's index and a line's index in it.

    `owner_ids` and `owner_codes` are whom the files say that they were drawn for.
    """

    excerpts: tuple[Excerpt, ...]
    code: Numbers
    comments: Numbers
    owner_ids: frozenset[str] = frozenset()
    owner_codes: frozenset[str] = frozenset()
    has_written_answer: bool = False


def wanted_names(assignment: Assignment) -> dict[str, tuple[str, ...]]:
    """In an assignment's own notebook, these are the names that its answer cells define."""
    cells = (cell for source in assignment.sources for cell in source.cells)
    solved = Source("", tuple(Cell(c.solved, 1) for c in cells if c.is_code and c.is_answer))
    answered = set(Body(node for node, _ in _statements([solved])).writers)
    wanted = {}
    for id, exercise in assignment.exercises.candidates.items():
        tests = " ".join(test.code for test in exercise.tested.tests) if exercise.tested else ""
        names = (name for each in wanted_by(exercise) for name in (each.name, *each.aliases))
        wanted[id] = (*names, *sorted(answered.intersection(re.findall(r"\w+", tests))))
    return wanted | {OTHER_CODE: tuple(sorted(answered.difference(*wanted.values())))}


def read_handout(wanted: Mapping[str, tuple[str, ...]], sources: Sequence[Source]) -> GivenWork:
    """Its code is read both whole and as an answer, since what is left out changes the hashes."""
    found = [fingerprint(sources, GivenWork(names)) for names in (wanted, {})]
    hashes = (rows[:, 0].tolist() for each in found for rows in (each.code, each.comments))
    return GivenWork(wanted, frozenset().union(*hashes))


def fingerprint(sources: Sequence[Source], handout: GivenWork) -> Fingerprint:
    places = dict(_statements(sources))
    body = Body(places)
    # The body of `if True:` is taken for top-level code.
    for node, place in list(places.items()):
        if isinstance(node, ast.If | ast.While):
            places |= {each: place for each in ast.walk(node) if isinstance(each, ast.stmt)}
    imported = dict(_imports(body.clauses))
    exercises = _exercise_of_clauses(body, handout.wanted, set(imported))
    features = Features(imported)
    excerpts: dict[ast.AST, tuple[int, Excerpt]] = {}
    code: list[tuple[int, int, int]] = []
    lines = {place: place.text.split("\n") for place in set(places.values())}
    room = MOST_LINES
    for clause in body.clauses:
        if clause not in exercises or room <= 0:
            continue
        top = _top_statement(clause)
        if top not in excerpts:
            excerpt = _excerpt(exercises[clause], top, places[top], lines[places[top]], room)
            excerpts[top] = len(excerpts), excerpt
            room -= len(excerpt.lines)
        index, excerpt = excerpts[top]
        own = (each for each in features.of(clause) if each[0] not in handout.features)
        code += sorted((feature, index, line - excerpt.start) for feature, line in own)
    shown = tuple(excerpt for _, excerpt in excerpts.values())
    comments = (row for row in _comments(shown) if row[0] not in handout.features)
    upload = Submission(tuple(sources))
    answers = answers_in_files(upload)
    ids = (*handout_owners(upload), *handout_names(upload))
    return Fingerprint(
        shown,
        _rows(code),
        _rows(comments),
        frozenset(id.casefold() for id in ids[:_MOST_OWNERS]),
        frozenset(sorted({a.owner for a in answers if a.owner})[:_MOST_OWNERS]),
        any(len(answer.text) >= _WRITTEN_ANSWER for answer in answers),
    )


def _statements(sources: Iterable[Source]) -> list[tuple[ast.stmt, Place]]:
    """A syntax error costs only the statement that it is in."""
    places = (Place(each.path, cell.number, cell.text) for each in sources for cell in each.code)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [(node, p) for p in places for node in parse(p) if isinstance(node, ast.stmt)]


def _exercise_of_clauses(
    body: Body, wanted: Mapping[str, Sequence[str]], libraries: set[str]
) -> dict[Clause, str]:
    """A helper belongs to the first exercise that uses it. With no answer, all code counts."""
    own = {
        id: [clause for name in names for clause in body.writers.get(name, ())]
        for id, names in wanted.items()
    }
    exercises = {clause: id for id in reversed(own) for clause in own[id]}
    if not exercises:
        return {clause: OTHER_CODE for clause in body.clauses if not _is_import(clause)}
    # A line such as `np.testing.assert_equal(...)` looks as if it changed the library.
    demos = {clause for clause in body.clauses if clause.writes <= libraries and not clause.inner}
    demos -= {*exercises, *(clause.parent for clause in body.clauses)}
    for id, clauses in own.items():
        others = demos | {clause for clause, owner in exercises.items() if owner != id}
        exercises |= dict.fromkeys(body.needed_by(clauses, but=others), id)
    return {clause: id for clause, id in exercises.items() if not _is_import(clause)}


def _is_import(clause: Clause) -> bool:
    return isinstance(clause.node, ast.Import | ast.ImportFrom)


def _imports(clauses: Iterable[Clause]) -> Iterator[tuple[str, str]]:
    for clause in clauses:
        if isinstance(clause.node, ast.Import | ast.ImportFrom):
            for each in clause.node.names:
                yield each.asname or each.name.partition(".")[0], each.name.rpartition(".")[2]
        yield from _imports(clause.inner)


def _top_statement(clause: Clause) -> ast.stmt:
    while clause.parent:
        clause = clause.parent
    assert isinstance(clause.node, ast.stmt)
    return clause.node


def _excerpt(exercise: str, node: ast.stmt, place: Place, lines: list[str], room: int) -> Excerpt:
    start = node.lineno
    end = min(node.end_lineno or start, start + room - 1)
    where = place.path if place.cell is None else f"{place.path}, cell {place.cell}"
    shown = [line[:_LONGEST_LINE] for line in lines[start - 1 : end]]
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node, clean=False):
        # The handout's docstring holds the whole task, and would fill the page.
        first, last = node.body[0].lineno - start, (node.body[0].end_lineno or start) - start
        shown[first + 1 : last] = [""] * len(shown[first + 1 : last])
    return Excerpt(exercise, where, start, tuple(shown))


def _comments(excerpts: Iterable[Excerpt]) -> Iterator[tuple[int, int, int]]:
    for index, excerpt in enumerate(excerpts):
        for number, line in enumerate(excerpt.lines):
            words = re.findall(r"\w+", line.partition("#")[2].casefold())
            if len(words) >= _COMMENT_WORDS:
                yield text_hash(f"# {' '.join(words)}"), index, number


def _rows(rows: Iterable[tuple[int, int, int]]) -> Numbers:
    return np.array(list(islice(rows, MOST_FEATURES)), dtype=np.int64).reshape(-1, 3)
