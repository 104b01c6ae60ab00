"""Regrading an assignment, with a preview first."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from ... import regrades
from ...errors import Refusal
from ..pages import page, redirect
from ..request_context import StaffScene

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}/regrade")


@router.get("")
def preview(request: Request, scene: StaffScene) -> Response:
    with scene.site.database.reading() as db:
        progress = regrades.progress(db, scene.activity.id)
        is_ready = progress and not progress.waiting
        differences = regrades.differences(db, scene.terms) if is_ready else []
    return page(request, "staff/regrade", progress=progress, differences=differences)


@router.post("")
def start(scene: StaffScene) -> Response:
    site = scene.site
    site.catalogue.reload()
    site.apply_policies()
    with site.database.writing() as db:
        regrades.start(db, scene.activity.id)
        if regrades.progress(db, scene.activity.id) is None:
            raise Refusal("The course's files were read again. There is nothing to regrade yet.")
    site.queue.wake()
    return redirect(f"{scene.url}/regrade")


@router.post("/apply")
def apply(
    scene: StaffScene, batch: Annotated[str, Form()], never_lower: Annotated[bool, Form()] = False
) -> Response:
    with scene.site.database.reading() as db:
        progress = regrades.progress(db, scene.activity.id)
    if progress is None or progress.batch != batch or progress.waiting:
        message = "That preview is unfinished, or is no longer the current one."
        raise Refusal(message, HTTPStatus.CONFLICT)
    regrades.apply(scene.site.database, scene.terms, batch, scene.viewer.member.label, never_lower)
    return redirect(f"{scene.url}/log?saved")


@router.post("/discard")
def discard(scene: StaffScene) -> Response:
    with scene.site.database.writing() as db:
        regrades.discard(db, scene.activity.id)
    return redirect(f"{scene.url}/regrade")
