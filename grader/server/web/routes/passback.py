"""The links from an LMS, and the state of each grade's delivery to it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import Select, func, select

from ... import grades, launches, outbox
from ...errors import NotFound, Refusal
from ...storage.tables import Coursework, Delivery, Link, Member
from ..access import CurrentBackend, RowId, Staff
from ..listing import RequestedListing
from ..pages import page, redirect
from ..request_context import RequestContext, StaffContext, context_of

router = APIRouter(prefix="/courses/{course}")


@router.post("/links/{link}")
def connect_link(
    request: Request,
    backend: CurrentBackend,
    viewer: Staff,
    link: RowId,
    assignment: Annotated[str, Form()],
) -> Response:
    coursework = context_of(request, backend, viewer, assignment).coursework
    with backend.database.writing() as db:
        found = db.get(Link, link)
        if found is None or found.course_id != viewer.course.id:
            raise NotFound
        if found.coursework_id not in (None, coursework.id):
            taken = db.get_one(Coursework, found.coursework_id).assignment
            raise Refusal(f"This link already opens `{taken}`.", HTTPStatus.CONFLICT)
        launches.connect(db, found, db.get_one(Coursework, coursework.id))
    return redirect(f"{viewer.home}?saved")


@router.get("/assignments/{assignment}/deliveries")
def list_deliveries(request: Request, context: StaffContext, listing: RequestedListing) -> Response:
    deliveries = _deliveries(context)
    counts = deliveries.with_only_columns(Delivery.state, func.count()).group_by(Delivery.state)
    rows = deliveries.add_columns(Link, Member).join(Member, Member.id == Delivery.member_id)
    troubled_first = rows.order_by(
        Delivery.state == "delivered", Member.sort_key, Member.id, Link.id
    )
    with context.backend.database.reading() as db:
        listed = listing.read(db, troubled_first)
        return page(request, "staff/deliveries", deliveries=listed, counts=db.execute(counts).all())


@router.post("/assignments/{assignment}/deliveries/retry")
def retry_now(context: StaffContext, everyone: Annotated[bool, Form()] = False) -> Response:
    """With `everyone`, the grades that were delivered are also read back."""
    left_alone = ("withdrawn",) if everyone else ("withdrawn", "delivered")
    unsent = _deliveries(context).where(Delivery.state.not_in(left_alone))
    with context.backend.database.writing() as db:
        for delivery in db.scalars(unsent):
            outbox.hurry(delivery)
    return redirect(f"{context.url}/deliveries")


@router.post("/assignments/{assignment}/deliveries/{link}/{member}")
def overwrite(context: StaffContext, link: RowId, member: RowId) -> Response:
    cell = _deliveries(context).where(Delivery.link_id == link, Delivery.member_id == member)
    with context.backend.database.writing() as db:
        delivery = db.scalar(cell.where(Delivery.state != "withdrawn"))
        if delivery is None:
            raise NotFound
        outbox.overwrite(delivery)
        cause = context.by_viewer("Chose to overwrite the grade in the LMS")
        grades.log(db, context.coursework, cause, member_id=member)
    return redirect(f"{context.url}/deliveries")


def _deliveries(context: RequestContext) -> Select[Delivery]:
    query = select(Delivery).join(Link, Link.id == Delivery.link_id)
    return query.where(Link.coursework_id == context.coursework.id)
