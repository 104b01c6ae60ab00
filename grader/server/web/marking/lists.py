"""The lists that marking starts from: the items, one item's answers, and the saved comments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Path, Request, Response

from ....course.course import Assignment, review_id
from ....grades import answer_groups, marking
from ....grades.adjustments import check_points
from ....grades.hand_marks import SavedComment
from ....grades.marking import AnswerRow, MarkStore
from ...errors import NotFound
from ..listing import RequestedListing
from ..pages import page, redirect
from ..staff_forms import (
    FormText,
    checking,
    form_page,
    read_number,
    read_text,
    refuse_if_stale,
    version,
)
from .forms import LONGEST_COMMENT
from .site import CurrentSite

router = APIRouter()

_GROUPS_SHOWN = 10

CommentId = Annotated[int, Path(ge=1, lt=2**31)]


class ItemCount(NamedTuple):
    id: str
    title: str
    waiting: int
    marked: int
    taken: int


@router.get("/marking")
def overview(request: Request, site: CurrentSite, start: str = "") -> Response:
    """With `start`, go to an answer to that item which no other marker has."""
    if start:
        with site.writing() as store:
            id = marking.take_next(store, site.claim(0, start))
        return redirect(site.link("marking", id, start) if id else site.link("marking"))
    with site.reading() as store:
        items, comments = list(_counts(store, site.session)), store.comments()
    shown = {f"comment{each.id}": version(each.text, each.points) for each in comments}
    return form_page(request, "marking/overview", shown, site=site, items=items, comments=comments)


@router.get("/marking/{question}")
def list_answers(
    request: Request, site: CurrentSite, question: str, listing: RequestedListing, group: str = ""
) -> Response:
    with site.reading() as store:
        title = _titles(store.assignment).get(question)
        listed = marking.rows(store.works(), question)
    if title is None:
        raise NotFound
    numbers = {id: place for place, id in enumerate(sorted(row.id for row in listed), 1)}
    found = [row for row in listed if not group or group in (row.answer.same, row.answer.failure)]

    def name_of(row: AnswerRow) -> str:
        return "" if site.hides_names else row.name

    found.sort(key=lambda row: (row.answer.state != "waiting", name_of(row)))
    return page(
        request,
        "marking/answers",
        site=site,
        item=question,
        title=title,
        groups=sorted(_groups(listed), key=lambda each: -len(each[2]))[:_GROUPS_SHOWN],
        answers=listing.page_of(found, name_of),
        numbers=numbers,
        group=group,
    )


@router.get("/comments/{comment}")
def comment_page(request: Request, site: CurrentSite, comment: CommentId) -> Response:
    """The address at which a refused change is shown."""
    with site.reading() as store:
        _comment(store, comment)
    return overview(request, site)


@router.post("/comments/{comment}")
def change_comment(
    site: CurrentSite,
    comment: CommentId,
    text: FormText = "",
    points: FormText = "",
    shown: FormText = "",
) -> Response:
    with site.writing() as store:
        _change(store, _comment(store, comment), text, points, shown)
    return redirect(site.link("marking", saved=1))


def _change(store: MarkStore, saved: SavedComment, text: str, typed: str, shown: str) -> None:
    form = f"comment{saved.id}"
    with checking(f"{form}-text", f"Comment on {saved.question}"):
        if not (text := read_text(text, LONGEST_COMMENT)):
            raise ValueError("expected some text")
    with checking(f"{form}-points", "Points"):
        worth = saved.out_of or store.assignment.points
        check_points(points := read_number(typed), worth, saved.question, adds=True)
    if (text, points) == (saved.text, saved.points):
        return
    change = f"That comment is now “{saved.text}”, for {saved.points:+g}."
    refuse_if_stale(shown, version(saved.text, saved.points), f"{form}-text", change)
    marking.change_comment(store, saved.model_copy(update={"text": text, "points": points}))


def _comment(store: MarkStore, id: int) -> SavedComment:
    for each in store.comments():
        if each.id == id:
            return each
    raise NotFound


def _counts(store: MarkStore, session: str) -> Iterator[ItemCount]:
    summaries = {work.id: work.summary for work in store.works()}
    texts = list(summaries.values())
    for id, title in _titles(store.assignment).items():
        held = [summaries.get(each, "") for each in marking.held_by_others(store, id, session)]
        waiting = answer_groups.count(texts, id, "waiting")
        marked = answer_groups.count(texts, id, "marked")
        yield ItemCount(id, title, waiting, marked, answer_groups.count(held, id, "waiting"))


def _titles(assignment: Assignment) -> dict[str, str]:
    exercises = {id: each.spec.title for id, each in assignment.exercises.candidates.items()}
    reviews = {review_id(id): f"{exercises[id]}: review" for id in assignment.rubrics}
    questions = {id: each.spec.title for id, each in assignment.questions.candidates.items()}
    return exercises | reviews | questions


def _groups(listed: Sequence[AnswerRow]) -> Iterator[tuple[str, str, list[AnswerRow]]]:
    """The kind, key and members of each group of unmarked answers."""
    groups = defaultdict(list)
    for row in listed:
        if row.answer.state != "marked":
            groups["same", row.answer.same].append(row)
            groups["failure", row.answer.failure].append(row)
    return ((kind, key, rows) for (kind, key), rows in groups.items() if key and len(rows) > 1)
