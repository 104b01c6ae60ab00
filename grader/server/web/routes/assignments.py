"""A course's assignments: the list, the statement, the handout, and handing in."""

import secrets
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from ....handout.sheet import sheet_for
from ....report import question_forms
from ... import jobs, submissions
from ...errors import Refusal
from ...storage.columns import now
from ...storage.tables import Link
from ...submissions import Work
from ..access import AnyMember, CurrentSite, SignedIn, forgery_check
from ..intake import PASTED_NAME, hand_in, receiving_work
from ..pages import download, page, redirect
from ..request_context import MemberScene, Scene, scene_of, scenes_of

router = APIRouter(prefix="/courses/{course}")


@router.get("")
def course_page(request: Request, site: CurrentSite, viewer: AnyMember) -> Response:
    scenes = scenes_of(site, viewer)
    with site.database.reading() as db:
        rows = [(scene, scene.standing(db, viewer.member)) for scene in scenes]
        links = db.scalars(select(Link).filter_by(cohort_id=viewer.cohort.id).order_by(Link.id))
        faults = site.catalogue.faults()
        return page(request, "course", rows=rows, links=links.all(), faults=faults)


@router.get("/assignments/{assignment}")
def assignment_page(request: Request, scene: MemberScene) -> Response:
    return _assignment_page(request, scene)


@router.get("/assignments/{assignment}/handout")
def handout(request: Request, scene: MemberScene) -> Response:
    request.app.state.rates.handouts.spend(scene.viewer.member.id)
    archive = scene.ask(jobs.handout)
    return download(f"{scene.activity.assignment}.zip", archive, "application/zip")


@router.post("/assignments/{assignment}/submissions")
async def submit(
    request: Request, site: CurrentSite, viewer: SignedIn, assignment: str
) -> Response:
    scene = await run_in_threadpool(scene_of, request, site, viewer, assignment)
    async with receiving_work(request, scene) as work:
        await forgery_check(request)
        try:
            submission = await run_in_threadpool(hand_in, scene, work)
        except Refusal as refusal:
            # The form comes back with what was typed still in it.
            return await run_in_threadpool(_assignment_page, request, scene, work, refusal)
    return redirect(f"{viewer.home}/submissions/{submission.id}")


def _assignment_page(
    request: Request, scene: Scene, work: Work | None = None, refusal: Refusal | None = None
) -> Response:
    member, assignment = scene.viewer.member, scene.terms.assignment
    with scene.site.database.reading() as db:
        allowance = scene.allowance(db, member)
        attempts = scene.attempts(db, allowance.standing)
        answers = work.answers if work else submissions.latest_answers(db, allowance.history)
    return page(
        request,
        "assignment",
        refusal.status if refusal else HTTPStatus.OK,
        allowance=allowance,
        attempts=attempts,
        barred=allowance.refusal(now()),
        refusal=refusal,
        sheet=sheet_for(assignment, member.subject),
        quiz=scene.ask(jobs.quiz_form, answers) if assignment.spec.questions else None,
        quiz_style=question_forms.stylesheet(),
        code=work.files.get(PASTED_NAME, b"").decode(errors="replace") if work else "",
        key=secrets.token_hex(16),
    )
