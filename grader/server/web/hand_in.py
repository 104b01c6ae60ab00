"""From what a page or the API sent to a submission, or to a refusal that loses nothing."""

import threading
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus

from sqlalchemy.orm import Session

from ...course.questions.paper import paper_for
from ...course.questions.slots import answers_in_files
from ...errors import UnreadableUpload
from ...execution.submission import Submission, read_submission
from .. import jobs, submissions
from ..answers import Answers, FieldProblem
from ..drafts import CODE, PASTED_NAME, Draft, Edit
from ..errors import Refusal
from ..resubmission import file_digests
from ..storage.columns import now
from ..storage.tables import StoredSubmission
from ..submissions import SentWork
from ..tokens import digest
from .intake import Sent
from .request_context import RequestContext

# A small archive can unpack to hundreds of megabytes.
_UNPACKING = threading.Semaphore(2)


class WorkRefusal(Refusal):
    """Work that the student must correct before it can be handed in."""

    def __init__(self, *problems: FieldProblem) -> None:
        message = " ".join(f"{each.label}: {each.message}" for each in problems)
        super().__init__(f"{message} No attempt was used.", HTTPStatus.UNPROCESSABLE_ENTITY)
        self.problems = problems


@dataclass(frozen=True)
class Accepted:
    """A `repeat` is an earlier submission of the same work, sent by another request."""

    submission: StoredSubmission
    is_repeat: bool


def draft_of(db: Session, context: RequestContext) -> Draft:
    return Draft(db, context.coursework.id, context.viewer.member.id)


def hand_in(context: RequestContext, sent: Sent) -> Accepted:
    work, member = _work(context, sent), context.viewer.member
    with context.backend.database.writing() as db:
        submission = submissions.accept(db, context.rules, member, work)
        if sent.shown:
            draft_of(db, context).clear(sent.values, sent.key, sent.shown.seen_at)
    context.backend.queue.wake()
    return Accepted(submission, submission.fingerprint != work.fingerprint)


def keep_refused(context: RequestContext, sent: Sent) -> None:
    """Put a refused form into the draft, with its files."""
    with context.backend.database.writing() as db:
        draft, moment = draft_of(db, context), now()
        current = draft.contents().values
        filled_in = draft.handed_in(sent.shown.filled_from if sent.shown else None)
        seen_at = sent.shown.seen_at if sent.shown else moment
        unseen = draft.typed_elsewhere(sent.key, seen_at)
        texts = {name: sent.values.get(name, "") for name in {*current, *sent.values}}
        draft.save(
            [
                Edit(name, text, sent.key, seen_at, moment)
                for name, text in texts.items()
                if text.strip() != current.get(name, "").strip()
                # A field that this page left alone must not undo another page's typing.
                and not (name in unseen and text in ("", filled_in.get(name)))
            ]
        )
        if sent.files or (sent.shown and not sent.shown.attached):
            draft.keep_files({} if _doubled_name(sent) else dict(sent.files))


def _work(context: RequestContext, sent: Sent) -> SentWork:
    with context.backend.database.reading() as db:
        draft = draft_of(db, context)
        typed, filled_in = _split(draft, sent)
        code = typed.pop(CODE, None), filled_in.pop(CODE, None)
        files = _new_files(draft, sent, code[0])
        if not files:
            # Nothing new was uploaded, so there is nothing for filled-in answers to give way to.
            if sent.shown:
                typed, filled_in = {**filled_in, **typed}, {}
            files = _earlier_files(db, context, draft, sent, code[1])
    if not (files or typed):
        field = "files" if context.takes_code else "questions"
        raise WorkRefusal(FieldProblem(field, "Your work", "There is nothing to grade."))
    upload = _read(files)
    answers = _answers(context, typed, filled_in, upload)
    same = _digest(context, files, upload, answers)
    return SentWork(files, answers.form, answers.uploaded, same, sent.arrived_at, sent.key)


def _answers(
    context: RequestContext,
    typed: Mapping[str, str],
    filled_in: Mapping[str, str],
    upload: Submission | None,
) -> Answers:
    if not (typed or context.rules.assignment.spec.questions):
        return Answers()
    in_files = answers_in_files(upload) if upload else []
    answers = context.ask(jobs.merge_answers, typed, filled_in, in_files)
    if answers.problems:
        raise WorkRefusal(*answers.problems)
    if not answers.uploaded and _is_for_another_assignment(context, answers.other_owners):
        message = "Its answers come from the handout of another assignment."
        raise WorkRefusal(FieldProblem("files", "Your file", message))
    return answers


def _is_for_another_assignment(context: RequestContext, owners: Collection[str | None]) -> bool:
    """Assignments can share a question, so only the code in an answer's name tells them apart."""
    this = context.rules.assignment
    if not owners or paper_for(this, None).owner in owners:
        return False
    others = [each for each in context.backend.assignments.in_files() if each.id != this.id]
    readers = context.viewer.member.subject, None
    return set(owners) <= {paper_for(each, reader).owner for each in others for reader in readers}


def _split(draft: Draft, sent: Sent) -> tuple[dict[str, str], dict[str, str]]:
    """What the student typed, and what comes from an earlier submission.

    A request that is not from a page, and names no answer, is filled in as the page would be.
    """
    given = {name: text for name, text in sent.values.items() if text.strip()}
    if sent.shown:
        before = draft.handed_in(sent.shown.filled_from)
        same = {n: text for n, text in given.items() if text.strip() == before.get(n, "").strip()}
        return {name: text for name, text in given.items() if name not in same}, same
    if draft.last_attempt is None or sent.values.keys() - {CODE}:
        return given, {}
    return given, draft.typed_answers(draft.last_attempt.id)


def _new_files(draft: Draft, sent: Sent, code: str | None) -> dict[str, bytes]:
    if name := _doubled_name(sent):
        raise WorkRefusal(FieldProblem("files", "Your files", f"Two are named {name}."))
    files = dict(sent.files)
    if not files and sent.shown and sent.shown.attached:
        files = draft.kept_files()
    if files and code:
        message = "Send either files or pasted code, so that it is clear which to grade."
        raise WorkRefusal(FieldProblem(CODE, "Your code", message))
    return _pasted(code) if code else files


def _earlier_files(
    db: Session, context: RequestContext, draft: Draft, sent: Sent, filled_in_code: str | None
) -> dict[str, bytes]:
    """The code that goes with new answers, so that changing an answer does not cost it."""
    is_wanted = sent.shown.attached if sent.shown else any(map(str.strip, sent.values.values()))
    if is_wanted and draft.last_attempt and context.takes_code:
        return submissions.files_of(db, draft.last_attempt.id)
    return _pasted(filled_in_code) if filled_in_code else {}


def _pasted(code: str) -> dict[str, bytes]:
    return {PASTED_NAME: code.encode(errors="replace")}


def _doubled_name(sent: Sent) -> str | None:
    counts = Counter(name for name, _ in sent.files)
    return next((name for name, count in counts.items() if count > 1), None)


def _read(files: Mapping[str, bytes]) -> Submission | None:
    """Read an upload, if possible. One that is unreadable is still stored and reported on."""
    try:
        with _UNPACKING:
            return read_submission(files) if files else Submission(())
    except UnreadableUpload:
        return None


def _digest(
    context: RequestContext, files: Mapping[str, bytes], upload: Submission | None, answers: Answers
) -> str:
    """A digest of the work that ignores zip dates and a lone file's name.

    A notebook's text cells and saved outputs count only where a marker may see them.
    """
    parts: list[object] = [
        sorted({**answers.uploaded, **answers.form}.items()),
        [(each.slot, each.owner, each.code, each.text) for each in answers.others],
    ]
    if upload is None:
        parts.append(file_digests(files))
    elif context.takes_code:
        parts += [[cell.text.rstrip() for cell in source.code] for source in upload.sources]
        if len(upload.sources) > 1 or upload.files:
            parts += [[source.path for source in upload.sources], file_digests(upload.files)]
        if context.rules.assignment.rubrics or context.rules.assignment.cell_questions:
            parts += [content for _, content in file_digests(upload.notebooks)]
    return digest(repr(parts))
