"""Reading what a marker sends, and showing it to them again."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from ....grades import marking
from ....grades.adjustments import LineComment, check_points
from ....grades.hand_marks import Marking, rubric_of
from ....grades.marking import Answer, MarkStore
from ....grading.words import write_points
from ..staff_forms import checking, read_number, read_text, version

LONGEST_COMMENT = 5000
_LONGEST_QUOTE = 500


class MarkForm(BaseModel):
    """`saved_line` goes with `saved_id`, and `line` with `line_text`, place by place.

    `line_kept` has the places of the comments to keep. Each `group` is a kind and answers' ids.
    """

    criteria: list[int] = []
    comments: list[int] = []
    saved_id: list[int] = []
    saved_line: list[str] = []
    line: list[str] = []
    line_text: list[str] = []
    line_kept: list[int] = []
    points: str = ""
    remark: str = ""
    reuse: bool = False
    group: list[str] = []
    shown: str = ""

    @classmethod
    def of(cls, given: Marking) -> "MarkForm":
        saved = [each for each in given.lines if each.saved]
        typed = [each for each in given.lines if not each.saved]
        return cls(
            criteria=given.criteria,
            comments=given.comments,
            saved_id=[each.saved for each in saved],
            saved_line=[str(each.line or "") for each in saved],
            line=[str(each.line or "") for each in typed],
            line_text=[each.text for each in typed],
            points=write_points(given.points),
            remark=given.remark,
        )

    @property
    def saved_lines(self) -> dict[int, str]:
        return dict(zip(self.saved_id, self.saved_line, strict=False))

    @property
    def typed_lines(self) -> list[tuple[str, str, bool]]:
        """Each comment's line and text, and whether to keep it."""
        rows = enumerate(zip(self.line, self.line_text, strict=False))
        return [(line, text, at in self.line_kept) for at, (line, text) in rows if text.strip()]

    @property
    def group_kinds(self) -> list[str]:
        return [each.partition(" ")[0] for each in self.group]

    @property
    def group_ids(self) -> list[int]:
        return list(dict.fromkeys(map(int, re.findall(r"[0-9]{1,15}", " ".join(self.group)))))


def mark_version(answer: Answer) -> str:
    item = answer.item
    return version(item.score, item.max_score, rubric_of(item), answer.mark and answer.mark.sheet)


def read_marking(store: MarkStore, answer: Answer, form: MarkForm, text: str) -> Marking:
    """Comments that are to be kept are saved here. `text` is what the lines are of."""
    item = answer.item
    with checking("mark-points", "Points"):
        check_points(points := read_number(form.points), item.max_score, item.title, adds=True)
    with checking("mark-remark", "Comment"):
        remark = read_text(form.remark, LONGEST_COMMENT)
        if form.reuse and not remark:
            raise ValueError("write the comment that you want to keep")
    with checking("mark-lines", "Comments on lines"):
        lines = list(dict.fromkeys(_line_comments(store, answer, form, text.split("\n"))))
    known = {each.id for each in marking.comments_on(store, item.id)}
    comments = {*form.comments, *(each.saved for each in lines)} & known
    if form.reuse:
        comments.add(marking.keep_comment(store, item, remark, points).id)
        points, remark = 0, ""
    return Marking(
        criteria=form.criteria,
        comments=sorted(comments),
        points=points,
        remark=remark,
        lines=sorted(lines, key=lambda each: (each.line, each.saved)),
    )


def _line_comments(
    store: MarkStore, answer: Answer, form: MarkForm, lines: Sequence[str]
) -> Iterator[LineComment]:
    saved = {each.id: each for each in marking.comments_on(store, answer.item.id)}
    placed = {id: line for id, line in form.saved_lines.items() if id in form.comments}
    for id in saved.keys() & placed.keys():
        if placed[id].strip():
            yield _on_line(placed[id], saved[id].text, lines, id)
    for line, typed, is_kept in form.typed_lines:
        text = read_text(typed, LONGEST_COMMENT)
        id = marking.keep_comment(store, answer.item, text, 0).id if is_kept else 0
        yield _on_line(line, text, lines, id)


def _on_line(typed: str, text: str, lines: Sequence[str], saved: int) -> LineComment:
    if not typed.strip():
        return LineComment(0, text, saved=saved)
    if (number := read_number(typed)) not in range(1, len(lines) + 1):
        raise ValueError(f"expected a line from 1 to {len(lines)}, not {number:g}")
    return LineComment(int(number), text, lines[int(number) - 1][:_LONGEST_QUOTE], saved)
