"""Previewing and applying edits to an assignment's files, with the regrade that they cause."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from ... import jobs, previews, regrades
from ...errors import Refusal
from ...storage.tables import Regrade
from ...terms import Terms
from ..pages import page, redirect
from ..request_context import Scene, StaffScene

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}/regrade")


@router.get("")
def preview(request: Request, scene: StaffScene) -> Response:
    with scene.site.database.reading() as db:
        regrade = db.get(Regrade, scene.activity.id)
        progress = regrade and regrades.progress(db, regrade)
        is_ready = regrade and regrade.state == "preview" and progress and not progress.waiting
        changes = _changes(db, scene, regrade) if regrade and is_ready else {}
    return page(request, "staff/regrade", regrade=regrade, progress=progress, **changes)


@router.post("")
def start(scene: StaffScene) -> Response:
    """If the assignment's file has been deleted, the applied version grades everything again."""
    site, version = scene.site, scene.version
    if scene.file_state != "deleted":
        version = site.catalogue.store(scene.activity.assignment, afresh=True)
        site.workers.ask(jobs.check_files, version)
    with site.database.writing() as db:
        regrades.start(db, scene.activity.id, version, scene.viewer.member.label)
    site.queue.wake()
    return redirect(f"{scene.url}/regrade")


@router.post("/apply")
def apply(
    scene: StaffScene, batch: Annotated[str, Form()], never_lower: Annotated[bool, Form()] = False
) -> Response:
    site, id = scene.site, scene.activity.id
    if never_lower:
        _check_none_is_lowered(scene, batch)
    with site.database.writing() as db:
        regrades.apply(db, id, batch, scene.viewer.member.label, never_lower)
    site.queue.wake()
    regrades.finish(site.database, site.catalogue, id)
    return redirect(f"{scene.url}/log?saved")


@router.post("/discard")
def discard(scene: StaffScene, batch: Annotated[str | None, Form()] = None) -> Response:
    with scene.site.database.writing() as db:
        regrades.discard(db, scene.activity.id, batch)
    return redirect(f"{scene.url}/regrade")


def _changes(db: Session, scene: Scene, regrade: Regrade) -> dict[str, Any]:
    old, new = scene.terms, _previewed(scene, regrade)
    return {
        "rules": previews.rule_changes(old, new),
        "files": list(previews.file_changes(db, old, new, regrade.version)),
        "grades": previews.grade_changes(db, old, new),
        "since_preview": scene.site.catalogue.state_of(
            scene.activity, scene.files, regrade.version
        ),
    }


def _previewed(scene: Scene, regrade: Regrade) -> Terms:
    return Terms(scene.activity, scene.site.catalogue.assignment(regrade.version))


def _check_none_is_lowered(scene: Scene, batch: str) -> None:
    with scene.site.database.reading() as db:
        regrade = regrades.current(db, scene.activity.id, batch)
        if regrade.state != "preview":
            return
        changes = previews.grade_changes(db, scene.terms, _previewed(scene, regrade))
    if lowered := [each.member.label for each in changes if each.cannot_be_held]:
        others = f" and {len(lowered) - 5} more" * (len(lowered) > 5)
        raise Refusal(
            f"Nothing was applied. The new rules would lower the grade of {', '.join(lowered[:5])}"
            f"{others}, which “Never lower a score” cannot prevent. Give them an extension or an "
            "override first, or apply the regrade without that box ticked.",
            HTTPStatus.CONFLICT,
        )
