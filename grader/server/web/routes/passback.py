"""The links from an LMS, and the state of each grade's delivery to it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy import Select, func, select

from ... import grades, launches, outbox
from ...errors import NotFound, Refusal
from ...storage.tables import Activity, Delivery, Link, Member
from ..access import CurrentSite, RowId, Staff
from ..listing import Listing
from ..pages import page, redirect
from ..request_context import Scene, StaffScene, scene_of

router = APIRouter(prefix="/courses/{course}")


@router.post("/links/{link}")
def connect_link(
    request: Request,
    site: CurrentSite,
    viewer: Staff,
    link: RowId,
    assignment: Annotated[str, Form()],
) -> Response:
    activity = scene_of(request, site, viewer, assignment).activity
    with site.database.writing() as db:
        found = db.get(Link, link)
        if found is None or found.cohort_id != viewer.cohort.id:
            raise NotFound
        if found.activity_id not in (None, activity.id):
            taken = db.get_one(Activity, found.activity_id).assignment
            raise Refusal(f"This link already opens `{taken}`.", HTTPStatus.CONFLICT)
        launches.connect(db, found, db.get_one(Activity, activity.id))
    return redirect(f"{viewer.home}?saved")


@router.get("/assignments/{assignment}/deliveries")
def list_deliveries(
    request: Request, scene: StaffScene, listing: Annotated[Listing, Depends()]
) -> Response:
    deliveries = _deliveries(scene)
    counts = deliveries.with_only_columns(Delivery.state, func.count()).group_by(Delivery.state)
    rows = deliveries.add_columns(Link, Member).join(Member, Member.id == Delivery.member_id)
    troubled_first = rows.order_by(
        Delivery.state == "delivered", Member.sort_key, Member.id, Link.id
    )
    with scene.site.database.reading() as db:
        listed = listing.read(db, troubled_first)
        return page(request, "staff/deliveries", deliveries=listed, counts=db.execute(counts).all())


@router.post("/assignments/{assignment}/deliveries/retry")
def retry_now(scene: StaffScene, everyone: Annotated[bool, Form()] = False) -> Response:
    """With `everyone`, the grades that were delivered are also read back."""
    left_alone = ("withdrawn",) if everyone else ("withdrawn", "delivered")
    unsent = _deliveries(scene).where(Delivery.state.not_in(left_alone))
    with scene.site.database.writing() as db:
        for delivery in db.scalars(unsent):
            outbox.hurry(delivery)
    return redirect(f"{scene.url}/deliveries")


@router.post("/assignments/{assignment}/deliveries/{link}/{member}")
def overwrite(scene: StaffScene, link: RowId, member: RowId) -> Response:
    cell = _deliveries(scene).where(Delivery.link_id == link, Delivery.member_id == member)
    with scene.site.database.writing() as db:
        delivery = db.scalar(cell.where(Delivery.state != "withdrawn"))
        if delivery is None:
            raise NotFound
        outbox.overwrite(delivery)
        cause = scene.by_viewer("Chose to overwrite the grade in the LMS")
        grades.log(db, scene.activity, cause, member_id=member)
    return redirect(f"{scene.url}/deliveries")


def _deliveries(scene: Scene) -> Select[Delivery]:
    query = select(Delivery).join(Link, Link.id == Delivery.link_id)
    return query.where(Link.activity_id == scene.activity.id)
