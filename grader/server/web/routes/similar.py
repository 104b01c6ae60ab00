"""The staff's tab of similar work: the list of pairs, and each pair side by side."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from ....grades.similarity.pairs import Comparison, Pair
from ....report.html import stylesheet
from ....report.similar import sections
from ...errors import Refusal
from ...similar import ComparisonRun, uploads_since
from ...storage.tables import StoredSubmission
from ..access import RowId
from ..listing import Listing, RequestedListing
from ..pages import page, redirect
from ..request_context import RequestContext, StaffContext

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}/similar")


@router.get("")
def list_pairs(request: Request, context: StaffContext, listing: RequestedListing) -> Response:
    return _list_page(request, context, listing)


@router.post("")
def compare_again(context: StaffContext) -> Response:
    context.backend.comparisons.latest(context.rules, again=True)
    return redirect(f"{context.url}/similar")


@router.get("/{submission}")
def show_pair(
    request: Request,
    context: StaffContext,
    submission: RowId,
    other: Annotated[str, Query(max_length=20)] = "",
) -> Response:
    with context.backend.database.reading() as db:
        stored = db.get(StoredSubmission, submission)
        if stored is None or stored.coursework_id != context.coursework.id:
            raise Refusal("There is no such submission here.", HTTPStatus.NOT_FOUND)
    found = _outcome(context.backend.comparisons.latest(context.rules))
    for pair in found.pairs if isinstance(found, Comparison) else ():
        if {student.id for student in pair.students} == {str(submission), other}:
            style = stylesheet("similar")
            return page(request, "staff/pair", pair=pair, sections=sections(pair), style=style)
    return _list_page(request, context, Listing(), is_gone=found is not None)


def _list_page(
    request: Request, context: RequestContext, listing: Listing, is_gone: bool = False
) -> Response:
    run = context.backend.comparisons.latest(context.rules)
    found = _outcome(run)
    with context.backend.database.reading() as db:
        newer = uploads_since(db, context.coursework, run)
    pairs = listing.page_of(found.pairs if isinstance(found, Comparison) else (), _searched_text)
    facts = {"found": found, "pairs": pairs, "at": run.at, "newer": newer, "is_gone": is_gone}
    return page(request, "staff/similar", **facts)


def _outcome(run: ComparisonRun) -> Comparison | str | None:
    return run.outcome.result() if run.outcome.done() else None


def _searched_text(pair: Pair) -> str:
    return " ".join(text for each in pair.students for text in (each.name, *each.ids))
