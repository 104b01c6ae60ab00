"""Marking a class one item at a time, on any store: the server's database or a results folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple, Protocol

from ..course.course import Assignment
from ..execution.submission import Submission
from ..grading.results import ExerciseResult, Item, QuestionResult, Result
from ..grading.reviews import code_of
from ..grading.words import write_points, write_score
from .adjustments import LineComment
from .answer_groups import AnswerSummary, summary_of
from .hand_marks import HandMark, Marking, SavedComment, new_mark, rubric_of

# A marker who has opened an answer keeps it for this long.
CLAIM = timedelta(minutes=15)


class WorkToMark(NamedTuple):
    """The upload of one student's that is to be marked, with its `summary_text`."""

    id: int
    name: str
    summary: str


class AnswerRow(NamedTuple):
    id: int
    name: str
    answer: AnswerSummary


@dataclass(frozen=True)
class Answer:
    """One item of the upload `id`, as the grader left it.

    `owner` and `upload` are the store's keys. `names` identify the student, their label first.
    `overruled` says what else staff have entered that changes or stands over a mark.
    """

    id: int
    owner: str
    upload: str
    names: Sequence[str]
    result: Result
    item: Item
    mark: HandMark | None
    overruled: str = ""

    @property
    def exercise(self) -> ExerciseResult | None:
        """The automatic result of the code that this item is about."""
        id = getattr(self.item, "exercise", self.item.id)
        return next((each for each in self.result.exercises if each.id == id), None)

    @property
    def score(self) -> float | None:
        return self.mark.score_of(self.item) if self.mark else self.item.score

    @property
    def marking(self) -> Marking:
        return self.mark.marking(self.item) if self.mark else Marking()

    def describe(self) -> str:
        score = write_score(self.score, self.item.max_score)
        if self.mark is None:
            return f"{self.item.title} now has {score} before marking."
        return f"{self.mark.marker or 'Staff'} marked this {score}. {self.mark.comment}".strip()


class Claim(NamedTuple):
    """An answer that a marker has open. Two people may share a name, but not a `session`."""

    id: int
    item: str
    session: str
    marker: str


class MarkStore(Protocol):
    """One transaction on an assignment's marks. No other writer overlaps one that writes."""

    @property
    def assignment(self) -> Assignment: ...

    def works(self) -> Sequence[WorkToMark]: ...

    def answer(self, id: int, item: str) -> Answer | None: ...

    def submission(self, answer: Answer) -> Submission:
        """Raises GraderError, which says what to do, if the files were not kept."""

    def marks(self, item: str) -> Sequence[tuple[str, HandMark]]:
        """Every mark for the item, with its owner."""

    def save_mark(self, owner: str, mark: HandMark, action: str) -> None:
        """Store the mark and bring the grade up to date. `action` is a line for a log."""

    def comments(self) -> Sequence[SavedComment]: ...

    def save_comment(self, comment: SavedComment) -> SavedComment:
        """One with the id 0 is added."""

    def claims(self) -> Sequence[Claim]:
        """Those made within `CLAIM`."""

    def claim(self, claim: Claim) -> None:
        """In place of the session's earlier one."""

    def release(self, session: str) -> None: ...


def rows(works: Sequence[WorkToMark], item: str) -> list[AnswerRow]:
    summaries = ((work, summary_of(work.summary, item)) for work in works)
    return [AnswerRow(work.id, work.name, summary) for work, summary in summaries if summary]


def text_of(store: MarkStore, answer: Answer) -> str:
    """The code or prose whose lines take comments."""
    item = answer.item
    if isinstance(item, QuestionResult):
        return item.answer
    exercise = store.assignment.exercises.candidates.get(item.id)
    return code_of(exercise, item, store.submission(answer)) if exercise else ""


def comments_on(store: MarkStore, item: str) -> list[SavedComment]:
    return [each for each in store.comments() if each.question == item]


def keep_comment(store: MarkStore, item: Item, text: str, points: float) -> SavedComment:
    """The saved comment with this text and these points, which is added if there is none."""
    for each in comments_on(store, item.id):
        if (each.text, each.points_of(item.max_score)) == (text, points):
            return each
    new = SavedComment(question=item.id, text=text, points=points, out_of=item.max_score)
    return store.save_comment(new)


def change_comment(store: MarkStore, changed: SavedComment) -> None:
    """Every mark that uses the comment follows it."""
    store.save_comment(changed)
    saved = comments_on(store, changed.question)
    action = f"Changed a comment on {changed.question}: {changed.points:+g}. {changed.text}"
    for owner, mark in store.marks(changed.question):
        if changed.id in mark.sheet.comments:
            store.save_mark(owner, mark.with_comments(saved), action)


def mark_for(store: MarkStore, answer: Answer, marking: Marking, marker: str) -> HandMark:
    """Not yet stored. Raises ValueError if it gives more than the item is worth."""
    return new_mark(answer.item, answer.upload, marking, comments_on(store, answer.item.id), marker)


def rescored(store: MarkStore, answer: Answer, score: float, marker: str) -> HandMark:
    """The answer's mark, with whatever points must be added for it to come to `score`."""
    item, given = answer.item, answer.marking
    # Far enough below the maximum that the ticks and comments cannot pass it.
    given.points = -1000 * item.max_score
    mark = mark_for(store, answer, given, marker)
    given.points = round(given.points + score - mark.automatic - mark.points, 2)
    return mark_for(store, answer, given, marker)


def changes_nothing(answer: Answer, mark: HandMark) -> bool:
    if answer.mark is None:
        return mark.only_comments and mark.marking(answer.item) == Marking()
    return (mark.marking(answer.item), mark.score_of(answer.item)) == (answer.marking, answer.score)


def save(store: MarkStore, answer: Answer, mark: HandMark, note: str = "") -> None:
    action = f"Marked {answer.item.id}{note}: {write_points(mark.score)}. {mark.comment}"
    store.save_mark(answer.owner, mark, action.strip())


def held_by_others(store: MarkStore, item: str, session: str) -> dict[int, Claim]:
    return {c.id: c for c in store.claims() if c.item == item and c.session != session}


def take(store: MarkStore, wanted: Claim) -> Claim | None:
    """Keep other markers from being sent to an answer. Returns the claim of one who has it."""
    if other := held_by_others(store, wanted.item, wanted.session).get(wanted.id):
        store.release(wanted.session)
    else:
        store.claim(wanted)
    return other


def take_next(store: MarkStore, after: Claim) -> int | None:
    """Claim the next answer that waits and that no other marker has open, going round the class."""
    taken = held_by_others(store, after.item, after.session)
    listed = rows(store.works(), after.item)
    start = next((index + 1 for index, row in enumerate(listed) if row.id == after.id), 0)
    for row in (*listed[start:], *listed[:start]):
        if row.answer.state == "waiting" and row.id not in taken:
            store.claim(after._replace(id=row.id))
            return row.id
    store.release(after.session)
    return None


def alike(listed: Sequence[AnswerRow], id: int) -> dict[str, list[AnswerRow]]:
    """The other unmarked answers that are the `same` as this one, and that share its `failure`."""
    own = next((row.answer for row in listed if row.id == id), None)
    others = [row for row in listed if row.id != id and row.answer.state != "marked"]
    keys = {"same": own.same, "failure": own.failure} if own else {}
    groups = {
        kind: [row for row in others if getattr(row.answer, kind) == key]
        for kind, key in keys.items()
        if key
    }
    if groups.get("failure") == groups.get("same"):
        groups.pop("failure", None)
    return {kind: members for kind, members in groups.items() if members}


def mark_alike(store: MarkStore, model: Answer, ids: Sequence[int], by: Claim) -> int:
    """Give these answers the mark that `model` has, and return how many have it now.

    Left alone are those that have another mark, that another marker has open, that answer
    another variant of the question, or for which the mark would be too high.
    """
    taken, done = held_by_others(store, by.item, by.session), 0
    text = text_of(store, model) if model.marking.lines else ""
    for answer in filter(None, (store.answer(id, by.item) for id in ids if id not in taken)):
        if answer.overruled or _question(answer.item) != _question(model.item):
            continue
        marking = model.marking
        if marking.lines:
            marking.lines = list(_moved(marking.lines, text, text_of(store, answer)))
        try:
            mark = mark_for(store, answer, marking, by.marker)
        except ValueError:
            continue
        if changes_nothing(answer, mark):
            done += 1
        elif answer.mark is None:
            save(store, answer, mark, ", with a group")
            done += 1
    return done


def _question(item: Item) -> object:
    return getattr(item, "prompt_html", ""), rubric_of(item), item.max_score


def _moved(comments: Sequence[LineComment], old: str, new: str) -> Iterator[LineComment]:
    """Each comment on the line of `new` that is like its own, or else on no line."""
    lines = new.split("\n")
    before, after = (list(map(_shape, text.split("\n"))) for text in (old, new))
    for comment in comments:
        shape = _shape(comment.quote)
        places = [number for number, each in enumerate(after, 1) if each == shape]
        if comment.line and places and len(places) == before.count(shape):
            line = places[before[: comment.line - 1].count(shape) % len(places)]
            yield replace(comment, line=line, quote=lines[line - 1])
        else:
            yield replace(comment, line=0, quote="")


def _shape(line: str) -> str:
    """A line without its spacing and its variables' names."""
    return "".join(re.sub(r"(?<![\w.])[^\W\d]\w*", "x", line).split())
