"""The page on which one answer is marked, alone or with those that are like it."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, Path, Request, Response

from ....grades import marking
from ....grades.marking import Answer, AnswerRow, MarkStore
from ..pages import redirect
from ..staff_forms import checking, form_page, refuse_if_stale
from .forms import MarkForm, mark_version, read_marking
from .site import CurrentSite, Site
from .work import ShownWork, answer_of, shown_work

router = APIRouter()

AnswerId = Annotated[int, Path(ge=1, lt=2**53)]

# A group is saved in several transactions, so that other work gets in between.
_GROUP_BATCH = 25
_MEMBERS_SHOWN = 3


@router.get("/marking/{submission}/{question}")
def answer_page(
    request: Request, site: CurrentSite, submission: AnswerId, question: str
) -> Response:
    with site.reading() as store:
        work = shown_work(store, answer_of(store, submission, question))
        listed = marking.rows(store.works(), question)
        groups = marking.alike(listed, submission)
        members = {kind: _members(store, rows, question) for kind, rows in groups.items()}
        comments = marking.comments_on(store, question)
    with site.writing() as store:
        other = marking.take(store, site.claim(submission, question))
    return form_page(
        request,
        "marking/answer",
        {"mark": mark_version(work.answer)},
        site=site,
        work=work,
        sent=getattr(request.state, "mark_form", None) or MarkForm.of(work.answer.marking),
        other=other,
        comments=comments,
        groups=groups,
        members=members,
        number=1 + sum(row.id < submission for row in listed),
        waiting=sum(row.answer.state == "waiting" for row in listed),
        neighbours=_neighbours(listed, submission),
    )


@router.post("/marking/{submission}/{question}")
def give_mark(
    request: Request,
    site: CurrentSite,
    submission: AnswerId,
    question: str,
    form: Annotated[MarkForm, Form()],
) -> Response:
    # For the page, if this is refused.
    request.state.mark_form = form
    with site.writing() as store:
        _save(store, site, answer_of(store, submission, question), form)
        marked = answer_of(store, submission, question)
    group = [id for id in form.group_ids if id != submission]
    outcome = {"saved": 1, "marked": _mark_group(site, marked, group), "of": len(group)}
    with site.writing() as store:
        return redirect(site.link("marking", *_following(store, site, marked), **outcome))


def _following(store: MarkStore, site: Site, marked: Answer) -> tuple[object, ...]:
    """The path to the next answer that waits or, if this one needed no marker, the next of all."""
    item = marked.item.id
    if marked.item.status == "needs_marking":
        id = marking.take_next(store, site.claim(marked.id, item))
        return (id, item) if id else ()
    id = _neighbours(marking.rows(store.works(), item), marked.id)[1]
    return (id, item) if id else (item,)


def _save(store: MarkStore, site: Site, answer: Answer, form: MarkForm) -> None:
    given = read_marking(store, answer, form, shown_work(store, answer).text)
    with checking("mark-points", "Points"):
        mark = marking.mark_for(store, answer, given, site.marker)
    if not marking.changes_nothing(answer, mark):
        refuse_if_stale(form.shown, mark_version(answer), "mark-points", answer.describe())
        marking.save(store, answer, mark)


def _mark_group(site: Site, model: Answer, ids: Sequence[int]) -> int:
    marked, by = 0, site.claim(model.id, model.item.id)
    for start in range(0, len(ids), _GROUP_BATCH):
        with site.writing() as store:
            marked += marking.mark_alike(store, model, ids[start : start + _GROUP_BATCH], by)
    return marked


def _members(store: MarkStore, rows: Sequence[AnswerRow], item: str) -> list[ShownWork]:
    answers = filter(None, (store.answer(row.id, item) for row in rows[:_MEMBERS_SHOWN]))
    return [shown_work(store, answer) for answer in answers]


def _neighbours(listed: Sequence[AnswerRow], id: int) -> tuple[int, int]:
    """The ids before and after this one, or 0."""
    ids = [0, *(row.id for row in listed), 0]
    return (ids[ids.index(id) - 1], ids[ids.index(id) + 1]) if id in ids else (0, 0)
