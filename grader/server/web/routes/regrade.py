"""Previewing and applying edits to an assignment's files, with the regrade that they cause."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response

from ... import jobs, previews, regrades
from ...errors import Refusal
from ...rules import Rules
from ...storage.tables import Regrade
from ..listing import Listing
from ..pages import page, redirect
from ..request_context import RequestContext, StaffContext

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}/regrade")


@router.get("")
def preview(
    request: Request, context: StaffContext, listing: Annotated[Listing, Depends()]
) -> Response:
    with context.backend.database.reading() as db:
        regrade = db.get(Regrade, context.coursework.id)
        progress = regrade and regrades.progress(db, regrade)
        is_ready = regrade and regrade.state == "preview" and progress and not progress.waiting
    changes = _changes(context, regrade, listing) if regrade and is_ready else {}
    return page(request, "staff/regrade", regrade=regrade, progress=progress, **changes)


@router.post("")
def start(context: StaffContext) -> Response:
    """Preview the current files or, if they have been deleted, the applied version."""
    backend, version = context.backend, context.version
    if context.file_state != "deleted":
        version = backend.assignments.store(context.coursework.assignment, afresh=True)
        backend.workers.ask(jobs.check_files, version)
    with backend.database.writing() as db:
        regrades.start(db, context.coursework.id, version, context.viewer.member.label)
    backend.queue.wake()
    return redirect(f"{context.url}/regrade")


@router.post("/apply")
def apply(
    context: StaffContext,
    batch: Annotated[str, Form()],
    never_lower: Annotated[bool, Form()] = False,
) -> Response:
    backend, id = context.backend, context.coursework.id
    if never_lower:
        _check_none_is_lowered(context, batch)
    with backend.database.writing() as db:
        regrades.apply(db, id, batch, context.viewer.member.label, never_lower)
    backend.queue.wake()
    regrades.finish(backend.database, backend.assignments, id)
    return redirect(f"{context.url}/log?saved")


@router.post("/discard")
def discard(context: StaffContext, batch: Annotated[str | None, Form()] = None) -> Response:
    with context.backend.database.writing() as db:
        regrades.discard(db, context.coursework.id, batch)
    return redirect(f"{context.url}/regrade")


def _changes(context: RequestContext, regrade: Regrade, listing: Listing) -> dict[str, Any]:
    backend, old, new = context.backend, context.rules, _previewed(context, regrade)
    previews.complete(backend.database, old, new, regrade)
    since_preview = backend.assignments.state_of(context.coursework, context.files, regrade.version)
    with backend.database.reading() as db:
        return {
            "rule_changes": previews.rule_changes(old, new),
            "files": list(previews.file_changes(db, old, new, regrade.version)),
            "totals": previews.totals(db, context.coursework.id),
            "grades": listing.read(db, previews.grade_changes(context.coursework.id)),
            "read_change": previews.read_change,
            "since_preview": since_preview,
        }


def _previewed(context: RequestContext, regrade: Regrade) -> Rules:
    return Rules(context.coursework, context.backend.assignments.assignment(regrade.version))


def _check_none_is_lowered(context: RequestContext, batch: str) -> None:
    database = context.backend.database
    with database.reading() as db:
        regrade = regrades.current(db, context.coursework.id, batch)
    if regrade.state != "preview":
        return
    previews.complete(database, context.rules, _previewed(context, regrade), regrade)
    with database.reading() as db:
        changes = db.execute(previews.grade_changes(context.coursework.id)).all()
    read = previews.read_change
    if lowered := [member.label for member, text in changes if text and read(text).cannot_be_held]:
        others = f" and {len(lowered) - 5} more" * (len(lowered) > 5)
        raise Refusal(
            f"Nothing was applied. The new rules would lower the grade of {', '.join(lowered[:5])}"
            f"{others}, which “Never lower a score” cannot prevent. Give them an extension or an "
            "override first, or apply the regrade without that box ticked.",
            HTTPStatus.CONFLICT,
        )
