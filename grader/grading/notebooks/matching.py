"""Matching a student's cells to the handout's, to know where each test belongs.

Ids and equal texts match first. The rest match by their words, the names that they define, and the
gap that they stand in. Nothing here parses or runs the student's code.
"""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from ...course.notebooks.outline import Outline, OutlineCell, cell_label
from ...execution.submission.records import Cell, Source
from ..words import fenced

# One of the student's cells, or the id of an exercise whose tests run at that point.
Step = Cell | str

_ALIKE = 0.5
_WHOLE_NOTEBOOK = "This task is marked on the whole notebook. Its new and changed cells follow."
# A little less than an answer may hold.
_LONGEST_WORK = 19_800
_SETUP_CELL = "def find_the_checks("
_CHECK_CALL = re.compile(r"""^[ \t]*(?:\w+\.)?check\(["']([^"'\n]+)["']\)""", re.MULTILINE)
_DEFINED = re.compile(r"^(?:(?:def|class) +(\w+)|([\w, ]{1,200}?) *=(?!=))", re.MULTILINE)
_COMMENT = re.compile(r"#.*")


@dataclass(frozen=True)
class _Text:
    text: str

    @cached_property
    def squeezed(self) -> str:
        return "".join(self.text.split())

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @cached_property
    def defined(self) -> set[str]:
        return {n.strip() for a, b in _DEFINED.findall(self.text) for n in (a or b).split(",")}

    def likeness(self, others: Sequence["_Text"]) -> float:
        return max(len(self.words & o.words) / (len(self.words | o.words) or 1) for o in others)


@dataclass
class _Own:
    """A student's cell. `place` is the index of the handout's cell that it stands for."""

    cell: Cell
    is_code: bool
    text: _Text
    place: int | None = None
    is_in_order: bool = False
    is_labelled: bool = False


class AuthorCells:
    """The author's cells, made ready to be matched many times."""

    def __init__(self, outline: Outline) -> None:
        self.cells = outline.cells
        self.texts = [list(map(_Text, _forms(cell, outline))) for cell in self.cells]
        self.defined = [{name for text in each for name in text.defined} for each in self.texts]
        self.by_label = {cell.label: place for place, cell in enumerate(self.cells)}
        self.by_check = {id: place for place, cell in enumerate(self.cells) for id in cell.checks}
        self.by_text: dict[tuple[bool, str], list[int]] = defaultdict(list)
        for place, cell in enumerate(self.cells):
            for text in {each.squeezed for each in self.texts[place]}:
                self.by_text[cell.is_code, text].append(place)


class Match:
    """One notebook of a student's, set against the handout."""

    def __init__(self, handout: AuthorCells, source: Source) -> None:
        self.source, self._handout = source, handout
        own = [_Own(cell, True, _Text(cell.text)) for cell in source.code]
        own += [_Own(cell, False, _Text(cell.text)) for cell in source.prose]
        self._own = sorted(own, key=lambda each: each.cell.number or 0)
        if source.is_notebook:
            self._match_labels()
            self._match_texts()
        self.sure = len({each.place for each in self._own} - {None})
        if source.is_notebook:
            self._mark_order()
            self._match_the_rest()
            self._mark_order()

    def as_written(self) -> list[Step]:
        """The cells in the student's order, with each test where its check cell is or would be."""
        steps: list[Step] = []
        done = 0
        for own in self._own:
            if own.is_in_order and own.place is not None and own.place > done:
                steps += self._tests_between(done, own.place)
                done = own.place
            steps += self._run_of(own)
            if own.is_in_order and own.place == done and self._handout.cells[done].checks:
                steps += self._tests_between(done, done + 1)
                done += 1
        return steps + self._tests_between(done, len(self._handout.cells))

    def as_handed(self) -> list[Step]:
        """The cells in the handout's order, with the given cells that were deleted put back."""
        if not self.source.is_notebook:
            return self.as_written()
        groups: dict[int, list[_Own]] = defaultdict(list)
        trailing: dict[int, list[_Own]] = defaultdict(list)
        last = -1
        for own in self._own:
            last = own.place if own.is_in_order and own.place is not None else last
            (trailing[last] if own.place is None else groups[own.place]).append(own)
        steps: list[Step] = [step for own in trailing[-1] for step in self._run_of(own)]
        for place, cell in enumerate(self._handout.cells):
            is_given = cell.is_code and not cell.is_answer and not cell.checks
            if is_given and not groups[place] and _COMMENT.sub("", cell.handed).strip():
                steps.append(Cell(cell.handed, place + 1))
            # A blank copy must not undo the answer.
            for own in sorted(groups[place], key=lambda each: not self._is_blank(each)):
                steps += self._run_of(own)
            steps += cell.checks
            steps += [step for own in trailing[place] for step in self._run_of(own)]
        return steps

    @cached_property
    def answered(self) -> set[int]:
        """The places of the answer cells that the student has written in."""
        filled = {own.place for own in self._own if not self._is_blank(own)}
        return {p for p, cell in enumerate(self._handout.cells) if cell.is_answer and p in filled}

    def is_untouched(self, id: str) -> bool:
        """Whether the answer cell above the exercise's check cell is there, and as it was given."""
        above = range(self._handout.by_check[id] - 1, -1, -1)
        cells = self._handout.cells
        place = next((p for p in above if cells[p].is_answer and cells[p].is_code), None)
        is_there = place is not None and any(own.place == place for own in self._own)
        return is_there and place not in self.answered

    def answer_to(self, question: str) -> str:
        """What the student wrote for a question that is marked by hand, as Markdown."""
        places = {p for p, cell in enumerate(self._handout.cells) if cell.question == question}
        if any(self._handout.cells[place].locked for place in places):
            return self._whole_work()
        return "\n\n".join(self._written(own for own in self._own if own.place in places))

    def _whole_work(self) -> str:
        """A mark holds while the answer is the same, so a digest stands for what does not fit."""
        checks = set(self._handout.by_check.values())
        work = (own for own in self._own if not own.cell.text.startswith(_SETUP_CELL))
        cells = self._written(own for own in work if own.place not in checks)
        fitting = bisect_right(list(accumulate(len(text) + 2 for text in cells)), _LONGEST_WORK)
        if rest := cells[fitting:]:
            digest = hashlib.sha256(ascii(rest).encode()).hexdigest()[:12]
            cells[fitting:] = [f"(More cells are in the notebook itself: {len(rest)}, {digest}.)"]
        return "\n\n".join([_WHOLE_NOTEBOOK, *cells])

    def _written(self, cells: Iterable[_Own]) -> list[str]:
        """Those that are not as they were handed out, as Markdown."""
        own = (each for each in cells if each.text.squeezed and not self._is_blank(each))
        return [fenced(each.cell.text) if each.is_code else each.cell.text for each in own]

    def _is_blank(self, own: _Own) -> bool:
        if own.place is None:
            return False
        return own.text.squeezed == self._handout.texts[own.place][0].squeezed

    def _tests_between(self, start: int, stop: int) -> list[Step]:
        return [id for cell in self._handout.cells[start:stop] for id in cell.checks]

    def _run_of(self, own: _Own) -> list[Step]:
        """Nothing for a copy of a test, since the course's own runs instead."""
        if not own.is_code or own.place is None:
            return [own.cell] if own.is_code else []
        original = self._handout.cells[own.place]
        if original.checks:
            rest = _COMMENT.sub("", _CHECK_CALL.sub("", own.cell.text)).strip()
            return [] if not rest or self._is_copy_of_test(own, own.place) else [own.cell]
        if original.locked and own.is_labelled:
            return [replace(own.cell, text=original.handed)]
        return [own.cell]

    def _is_copy_of_test(self, own: _Own, place: int) -> bool:
        is_alike = own.text.likeness(self._handout.texts[place]) >= _ALIKE
        return is_alike and own.text.defined <= self._handout.defined[place]

    def _match_labels(self) -> None:
        """Copying a cell copies its id, which then belongs to the copy most like the original."""
        handout, claims = self._handout, defaultdict(list)
        for own in self._own:
            call = _CHECK_CALL.search(own.cell.text) if own.is_code else None
            if call:
                own.place = handout.by_check.get(call[1], handout.by_label.get(cell_label(call[1])))
            place = handout.by_label.get(cell_label(own.cell.label))
            if (
                own.place is None
                and place is not None
                and handout.cells[place].is_code == own.is_code
            ):
                claims[place].append(own)
        for place, claimants in claims.items():
            best = max(claimants, key=lambda own: own.text.likeness(handout.texts[place]))
            best.place, best.is_labelled = place, True

    def _match_texts(self) -> None:
        last = -1
        for own in self._own:
            places = self._handout.by_text.get((own.is_code, own.text.squeezed))
            if own.place is None and places:
                own.place = next((place for place in places if place > last), places[-1])
            last = last if own.place is None else own.place

    def _match_the_rest(self) -> None:
        taken = {own.place for own in self._own}
        anchors = [(at, o.place or 0) for at, o in enumerate(self._own) if o.is_in_order]
        for at, own in enumerate(self._own):
            if own.place is not None:
                continue
            after = bisect_right(anchors, (at, 0))
            start = anchors[after - 1][1] if after else 0
            gap = range(
                start, anchors[after][1] if after < len(anchors) else len(self._handout.cells)
            )
            scores = {
                place: self._score(own, place, place in gap, place in taken)
                for place, cell in enumerate(self._handout.cells)
                if cell.is_code == own.is_code
            }
            best = max(scores, key=lambda p: (scores[p], -abs(p - start)), default=None)
            own.place = best if best is not None and scores[best] >= _ALIKE else None

    def _score(self, own: _Own, place: int, is_in_gap: bool, is_taken: bool) -> float:
        cell, likeness = self._handout.cells[place], own.text.likeness(self._handout.texts[place])
        if cell.checks:
            return likeness + is_in_gap / 2 if self._is_copy_of_test(own, place) else 0
        shares_names = own.is_code and bool(own.text.defined & self._handout.defined[place])
        if cell.is_answer:
            return likeness + shares_names / 2 + is_in_gap / 2
        if is_taken:
            return 0
        return likeness + is_in_gap / 2 if likeness >= _ALIKE or (shares_names and is_in_gap) else 0

    def _mark_order(self) -> None:
        """Mark the longest run of cells that stand in the handout's order."""
        ends: list[int] = []
        runs: list[tuple[_Own, int]] = []
        for own in self._own:
            own.is_in_order = False
            if own.place is not None:
                length = bisect_right(ends, own.place)
                ends[length : length + 1] = [own.place]
                runs.append((own, length))
        wanted = len(ends) - 1
        for own, length in reversed(runs):
            if length == wanted:
                own.is_in_order, wanted = True, wanted - 1


def _forms(cell: OutlineCell, outline: Outline) -> Iterator[str]:
    """The texts that the cell may have in an upload, the handed one first."""
    yield from (cell.handed, cell.solved)
    for id in cell.checks:
        for test in outline.exercises[id].tests:
            yield from filter(None, (test.code, test.public_part().code))
