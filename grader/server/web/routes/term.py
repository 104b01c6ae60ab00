"""The term: a student's own standing, and the staff's table, settings and exports."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from ....errors import CourseError, GraderError
from ....grades.term.table import term_table
from ....lms.gradebooks import read_gradebook
from ....lms.term_filling import fill_term
from ....report.term import TermRow, falling_behind, term_values
from ... import term, term_settings
from ...backend import Backend
from ...storage.columns import now
from ...storage.tables import Coursework
from ..access import AnyMember, CurrentBackend, RowId, SignedIn, Staff, Viewer, member_of
from ..listing import RequestedListing
from ..pages import csv_download, redirect
from ..request_context import contexts_of
from ..staff_forms import (
    FieldRefusal,
    FormText,
    checking,
    form_page,
    read_file,
    read_text,
    refuse_if_stale,
    version,
)

MAX_EXPORT_BYTES = 10 << 20

router = APIRouter(prefix="/courses/{course}")


class TermView:
    """The term as one viewer may see it: a student gets only the assignments that they can open."""

    def __init__(self, backend: Backend, viewer: Viewer) -> None:
        self.backend, self.viewer, self.url = backend, viewer, f"{viewer.home}/term"
        self._all = contexts_of(backend, viewer)
        if viewer.member.is_staff:
            with backend.database.reading() as db:
                shown = [each for each in self._all if term.is_set(db, each.coursework)]
        else:
            shown = [each for each in self._all if (each.rules.deadline.opens_at or now()) <= now()]
        self.contexts = {each.coursework.assignment: each for each in shown}
        self.course = term.CourseTerm(
            backend.database, viewer.course.id, [each.rules for each in shown]
        )

    def page(
        self, request: Request, name: str, shown: Mapping[str, str] | None = None, **values: object
    ) -> Response:
        return form_page(
            request, f"term/{name}", shown or {}, **values, **term_values(self.course.term)
        )

    def settings(self) -> tuple[str, str]:
        """The text of those in force, and of the course's file."""
        with self.backend.database.reading() as db:
            in_force = term_settings.text_in_force(db, self.viewer.course.id)
        return in_force, term_settings.text_in_file(self.backend.assignments.files.root)

    def doubts(self) -> Iterator[str]:
        known = [each.coursework.assignment for each in self._all]
        yield from self.course.term.doubts(known)
        for each in self.contexts.values():
            if not each.coursework.visible:
                yield f"{each.title} is hidden. It counts here, but not on students' own pages."
        query = select(Coursework).filter_by(course_id=self.viewer.course.id)
        with self.backend.database.reading() as db:
            for other in db.scalars(query.where(Coursework.assignment.not_in(known))).all():
                if term.is_set(db, other):
                    yield f"`{other.assignment}` does not load, so it is left out of the totals."


def _for_staff(backend: CurrentBackend, viewer: Staff) -> TermView:
    return TermView(backend, viewer)


StaffView = Annotated[TermView, Depends(_for_staff)]


@router.get("/standing")
def own_standing(request: Request, backend: CurrentBackend, viewer: AnyMember) -> Response:
    view = TermView(backend, viewer)
    (standing,) = view.course.standings([viewer.member.id])
    links = {id: context.url for id, context in view.contexts.items()}
    return view.page(request, "standing", standing=standing, links=links)


@router.get("/term")
def table(request: Request, view: StaffView, listing: RequestedListing) -> Response:
    with view.backend.database.reading() as db:
        listed = listing.read(db, term.students(view.viewer.course.id))
    members = [member for (member,) in listed.rows]
    standings = view.course.standings([member.id for member in members])
    rows = [
        TermRow(member.label, f"{view.url}/students/{member.id}", standing)
        for member, standing in zip(members, standings, strict=True)
    ]
    in_force, in_file = view.settings()
    facts = {"doubts": list(view.doubts()), "is_file_waiting": in_file not in ("", in_force)}
    return view.page(request, "table", None, students=listed, rows=rows, **facts)


@router.get("/term.csv")
def export_table(view: StaffView) -> Response:
    rows = view.course.whole_class().values()
    return csv_download("term.csv", term_table(view.course.term, rows))


@router.get("/term/behind")
def list_behind(request: Request, view: StaffView) -> Response:
    rows = (
        TermRow(person.name or person.email or subject, f"{view.url}/students/{id}", standing)
        for id, (subject, person, standing) in view.course.whole_class().items()
    )
    behind = falling_behind(view.course.term, rows)
    return view.page(request, "behind", behind=behind)


@router.get("/term/topics")
def list_topics(request: Request, view: StaffView) -> Response:
    return view.page(request, "topics", topics=view.course.mastery().topics)


@router.get("/term/log")
def show_log(request: Request, view: StaffView) -> Response:
    with view.backend.database.reading() as db:
        changes = db.scalars(term_settings.changes(view.viewer.course.id)).all()
    return view.page(request, "log", changes=changes)


@router.get("/term/settings")
def settings_page(request: Request, view: StaffView) -> Response:
    in_force, in_file = view.settings()
    shown = {"term": version(in_force)}
    return view.page(request, "settings", shown, in_force=in_force, in_file=in_file)


@router.post("/term/settings")
def save_settings(view: StaffView, settings: FormText = "", shown: FormText = "") -> Response:
    try:
        term_settings.parse(text := term_settings.tidied(settings))
    except CourseError as error:
        raise FieldRefusal("term-settings", str(error)) from None
    with view.backend.database.writing() as db:
        if text != (current := term_settings.text_in_force(db, view.viewer.course.id)):
            change = "The settings in force are shown below yours."
            refuse_if_stale(shown, version(current), "term-settings", change)
            term_settings.log(db, view.viewer.member, "Changed the settings", text)
    return redirect(f"{view.url}?saved")


@router.get("/term/students/{member}")
def student_page(request: Request, view: StaffView, member: RowId) -> Response:
    with view.backend.database.reading() as db:
        student, excuses = member_of(db, view.viewer, member), term.excuses(db, member)
    return view.page(
        request,
        "student",
        {"excuse": version(excuses)},
        student=student,
        standing=view.course.standings([member])[0],
        excuses=excuses,
        links={id: f"{each.url}/students/{member}" for id, each in view.contexts.items()},
    )


@router.post("/term/students/{member}")
def set_excused(
    view: StaffView,
    member: RowId,
    excused: Annotated[list[str] | None, Form()] = None,
    reason: FormText = "",
    shown: FormText = "",
) -> Response:
    ticked = set(excused or ()) & view.contexts.keys()
    with view.backend.database.writing() as db:
        student, current = member_of(db, view.viewer, member), term.excuses(db, member)
        with checking("excuse-reason", "Reason"):
            note = read_text(reason, 500)
        if changed := sorted(ticked ^ (current.keys() & view.contexts.keys())):
            change = f"They are now excused from {', '.join(current) or 'nothing'}."
            refuse_if_stale(shown, version(current), "excuse-reason", change)
        for id in changed:
            rules = view.contexts[id].rules
            term.excuse(db, rules, view.viewer.member, student, note if id in ticked else None)
    return redirect(f"{view.url}/students/{member}?saved")


@router.get("/term/export")
def export_page(request: Request, view: StaffView) -> Response:
    return view.page(request, "export", filled=None)


@router.post("/term/export")
async def fill_export(request: Request, backend: CurrentBackend, viewer: SignedIn) -> Response:
    name, data = await read_file(request, viewer, MAX_EXPORT_BYTES)
    return await run_in_threadpool(_fill, request, backend, viewer, name, data)


def _fill(request: Request, backend: Backend, viewer: Viewer, name: str, data: bytes) -> Response:
    """The filled file is part of the page, beside what staff should read before they use it."""
    view = TermView(backend, viewer)
    try:
        if not name:
            raise GraderError("Choose a file.")
        gradebook = read_gradebook(Path(name), data)
        report = fill_term(gradebook, view.course.term, view.course.whole_class().values())
    except GraderError as error:
        raise FieldRefusal("export-file", str(error)) from None
    content = b64encode(gradebook.table.content()).decode()
    filled = {"name": f"filled-{name}", "content": content, "rows": len(gradebook.students)}
    return view.page(request, "export", filled=filled, report=report)
