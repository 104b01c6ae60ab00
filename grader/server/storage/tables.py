"""The tables. A change here needs a migration in `migrations/versions`.

The database calls a course a cohort, and coursework an activity.
"""

from datetime import datetime
from typing import Any, ClassVar, Literal

from sqlalchemy import JSON, Double, Enum, ForeignKey, Index, MetaData, UniqueConstraint, event
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from ...grades.regrades import Scores
from ...lms.lti.parties import Platform
from ...lms.lti.vocabulary import Role
from .columns import SORTED_TEXT, AnyText, UtcDateTime, now, sort_key_of

# The server's administrator is a member of each course, under an id that no LMS or roster gives.
ADMINISTRATOR = ""

TokenKind = Literal["link", "session", "api", "invitation"]
SubmissionState = Literal["queued", "graded", "unreadable", "fault"]
DeliveryState = Literal["waiting", "delivered", "refused", "superseded", "overridden", "withdrawn"]


class Base(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: AnyText,
        float: Double,
        datetime: UtcDateTime,
        list[str]: JSON,
        list[float]: JSON,
        dict[str, Any]: JSON(none_as_null=True),
        Literal: Enum(native_enum=False, length=16),
    }


class Numbered(Base):
    __abstract__ = True
    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class Registration(Numbered):
    """An LMS. `unapproved` lists deployments that have sent an otherwise sound launch."""

    __tablename__ = "registrations"
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)
    issuer: Mapped[str]
    client_id: Mapped[str]
    auth_url: Mapped[str]
    token_url: Mapped[str]
    keyset_url: Mapped[str]
    token_audience: Mapped[str]
    deployments: Mapped[list[str]]
    unapproved: Mapped[list[str]] = mapped_column(default=list)

    @property
    def platform(self) -> Platform:
        urls = (self.auth_url, self.token_url, self.keyset_url)
        deployments = tuple(self.deployments)
        return Platform(self.issuer, self.client_id, *urls, deployments, self.token_audience)


class Login(Base):
    """A launch between its two steps. Only the browser that began it knows `proof`."""

    __tablename__ = "logins"
    state: Mapped[str] = mapped_column(primary_key=True)
    nonce: Mapped[str]
    proof: Mapped[str]
    storage_target: Mapped[str]
    expires_at: Mapped[datetime] = mapped_column(index=True)
    registration_id: Mapped[int] = mapped_column(ForeignKey(Registration.id))
    registration: Mapped[Registration] = relationship(lazy="joined")


class CourseInstance(Numbered):
    """What the pages call a course: one class of students, from an LMS or a roster."""

    __tablename__ = "cohorts"
    __table_args__ = (UniqueConstraint("registration_id", "deployment", "context"),)
    title: Mapped[str]
    registration_id: Mapped[int | None] = mapped_column(ForeignKey(Registration.id))
    deployment: Mapped[str | None]
    context: Mapped[str | None]
    roster_url: Mapped[str] = mapped_column(default="")

    @property
    def in_lms(self) -> bool:
        return self.registration_id is not None


def _course_column(**options: Any) -> Mapped[Any]:
    return mapped_column("cohort_id", ForeignKey(CourseInstance.id), key="course_id", **options)


class Member(Numbered):
    """A person in one course. `subject` is the LMS's or the roster's id for them."""

    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("course_id", "subject"),)
    course_id: Mapped[int] = _course_column()
    course: Mapped[CourseInstance] = relationship()
    subject: Mapped[str]
    name: Mapped[str] = mapped_column(default="")
    email: Mapped[str] = mapped_column(default="")
    role: Mapped[Role]
    active: Mapped[bool] = mapped_column(default=True)
    # Lists of people are ordered and searched by this.
    sort_key: Mapped[str] = mapped_column(SORTED_TEXT)

    @property
    def label(self) -> str:
        return self.name or self.email or self.subject

    @property
    def is_administrator(self) -> bool:
        return self.subject == ADMINISTRATOR

    @property
    def is_staff(self) -> bool:
        return self.role == "staff"


@event.listens_for(Member, "before_insert")
@event.listens_for(Member, "before_update")
def _set_sort_key(_mapper: object, _connection: object, member: Member) -> None:
    member.sort_key = sort_key_of(member.name, member.email, member.subject)


class RosterChange(Numbered):
    """A line of a course's log of people. `details` has a sentence for each person concerned."""

    __tablename__ = "roster_changes"
    course_id: Mapped[int] = _course_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    details: Mapped[list[str]] = mapped_column(default=list)


class Token(Base):
    """The digest of a secret. One with no member belongs to the server's administrator."""

    __tablename__ = "tokens"
    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[TokenKind]
    expires_at: Mapped[datetime] = mapped_column(index=True)
    member_id: Mapped[int | None] = mapped_column(ForeignKey(Member.id), index=True)
    member: Mapped[Member | None] = relationship(lazy="joined")


class VersionFile(Base):
    """The content of a course file, stored once however many versions have it."""

    __tablename__ = "version_files"
    digest: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes] = mapped_column(deferred=True)


class Version(Base):
    """An assignment's files at one time: the digest of each, by its path in the course."""

    __tablename__ = "versions"
    digest: Mapped[str] = mapped_column(primary_key=True)
    files: Mapped[dict[str, Any]]


class Coursework(Numbered):
    """An assignment as set in one course. `policy` has the rules that its grades follow."""

    __tablename__ = "activities"
    __table_args__ = (UniqueConstraint("course_id", "assignment"),)
    course_id: Mapped[int] = _course_column()
    assignment: Mapped[str]
    visible: Mapped[bool] = mapped_column(default=False)
    due: Mapped[datetime | None]
    policy: Mapped[str] = mapped_column(default="")
    # The digest of the applied version. There is none until the files have loaded once.
    version: Mapped[str | None]
    # Students can appeal between these. Without a closing time they cannot.
    appeals_open: Mapped[datetime | None]
    appeals_close: Mapped[datetime | None]
    links: Mapped[list["Link"]] = relationship(viewonly=True)
    regrade: Mapped["Regrade | None"] = relationship(viewonly=True)


def _coursework_column(**options: Any) -> Mapped[Any]:
    return mapped_column("activity_id", ForeignKey(Coursework.id), key="coursework_id", **options)


class Link(Numbered):
    """A place in an LMS course that opens the tool, and the gradebook column behind it."""

    __tablename__ = "links"
    __table_args__ = (UniqueConstraint("course_id", "resource"),)
    course_id: Mapped[int] = _course_column()
    resource: Mapped[str]
    title: Mapped[str] = mapped_column(default="")
    line_item: Mapped[str] = mapped_column(default="")
    coursework_id: Mapped[int | None] = _coursework_column(index=True)


class StoredSubmission(Numbered):
    """An attempt's row. `summary` is its result without feedback; `fingerprint` finds repeats."""

    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("member_id", "coursework_id", "fingerprint"),
        Index(None, "state", "id"),
    )
    coursework_id: Mapped[int] = _coursework_column(index=True)
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id))
    fingerprint: Mapped[str]
    # Of the work alone, whichever request brought it.
    digest: Mapped[str | None]
    arrived_at: Mapped[datetime]
    seed: Mapped[int]
    size: Mapped[int]
    state: Mapped[SubmissionState] = mapped_column(default="queued")
    summary: Mapped[dict[str, Any] | None]
    # Its gradings from before regrades that were not to lower any total.
    held: Mapped[list[Scores] | None] = mapped_column("floor", JSON(none_as_null=True))
    # The student was told that it used no attempt, which holds even once a regrade mends it.
    is_free: Mapped[bool] = mapped_column(default=False)


class Content(Base):
    """The bulk of a submission, apart so that lists stay quick."""

    __tablename__ = "contents"
    submission_id: Mapped[int] = mapped_column(ForeignKey(StoredSubmission.id), primary_key=True)
    answers: Mapped[dict[str, Any]]
    # The answers in its files, with which to fill in the next form.
    uploaded_answers: Mapped[dict[str, Any] | None]
    result: Mapped[dict[str, Any] | None]
    # Each exercise's `resubmission.Draw`. One that is missing has the submission's seed.
    draws: Mapped[dict[str, Any] | None]


class File(Numbered):
    __tablename__ = "files"
    submission_id: Mapped[int] = mapped_column(ForeignKey(StoredSubmission.id), index=True)
    name: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


class DraftField(Base):
    """What a member has typed in one field. `page` is the open form that wrote it.

    `other_text` came from another page and lost. With no `text`, that is all there is.
    """

    __tablename__ = "draft_fields"
    coursework_id: Mapped[int] = _coursework_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id), primary_key=True)
    field: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    other_text: Mapped[str | None]
    page: Mapped[str]
    typed_at: Mapped[datetime]
    saved_at: Mapped[datetime]


class DraftFile(Numbered):
    """A file that came with a form which was refused."""

    __tablename__ = "draft_files"
    __table_args__ = (Index(None, "coursework_id", "member_id"),)
    coursework_id: Mapped[int] = _coursework_column()
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id))
    name: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


class Regrade(Base):
    """An assignment's latest regrade. `actor` and `at` are of the preview, until it is applied."""

    __tablename__ = "regrades"
    coursework_id: Mapped[int] = _coursework_column(primary_key=True)
    batch: Mapped[str]
    version: Mapped[str] = mapped_column(ForeignKey(Version.digest))
    state: Mapped[Literal["preview", "applying", "applied"]]
    actor: Mapped[str]
    at: Mapped[datetime]
    # The id of the last submission that was handed in before the preview began.
    newest_submission: Mapped[int]
    never_lower: Mapped[bool]


class PreviewResult(Base):
    """A submission graded again for a preview. It has no result while it waits its turn."""

    __tablename__ = "trials"
    submission_id: Mapped[int] = mapped_column(ForeignKey(StoredSubmission.id), primary_key=True)
    batch: Mapped[str]
    state: Mapped[SubmissionState] = mapped_column(default="queued", index=True)
    summary: Mapped[dict[str, Any] | None]
    result: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)


class GradeRecord(Base):
    """A member's grade in one assignment, with their extension and override."""

    __tablename__ = "standings"
    coursework_id: Mapped[int] = _coursework_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id), primary_key=True)
    launched: Mapped[bool] = mapped_column(default=False)
    extension: Mapped[datetime | None]
    extra_attempts: Mapped[int] = mapped_column(default=0)
    override: Mapped[float | None]
    override_out_of: Mapped[float | None]
    comment: Mapped[str] = mapped_column(default="")
    score: Mapped[float | None]
    maximum: Mapped[float | None]
    submission_id: Mapped[int | None] = mapped_column(ForeignKey(StoredSubmission.id))
    # An attempt that could count once these questions of it are marked.
    unmarked_id: Mapped[int | None] = mapped_column(ForeignKey(StoredSubmission.id))
    unmarked: Mapped[list[str]] = mapped_column(default=list)
    # For the statistics and the grade table: the submission that they show, its outcome, and the
    # grade's cells as JSON. Such texts are null in rows from version 0.1.0 until first needed.
    shown_id: Mapped[int | None]
    outcome: Mapped[str | None] = mapped_column(default="", deferred=True)
    cells: Mapped[str | None] = mapped_column(default="", deferred=True)
    # For the marking pages: a summary of the attempt to mark, or else of the one that counts.
    answers: Mapped[str | None] = mapped_column(default="", deferred=True)
    # For a regrade's preview: the change to this grade as JSON, if any, and the points gained.
    # They hold for the preview and rules that the key names, until the grade is worked out again.
    preview_key: Mapped[str | None]
    preview_change: Mapped[str | None]
    preview_gain: Mapped[float | None]

    @property
    def needs_marking(self) -> bool:
        return self.unmarked_id is not None


class TermEntry(Base):
    """What the term needs of a grade record, apart from it so that a whole class is read quickly.

    `summary` and `shares` are JSON, and null in migrated rows until first needed. `excuse` is the
    staff's reason for leaving the assignment out of this member's total.
    """

    __tablename__ = "term_entries"
    __table_args__ = ({"sqlite_with_rowid": False},)
    coursework_id: Mapped[int] = _coursework_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id), primary_key=True)
    summary: Mapped[str | None]
    shares: Mapped[str | None]
    excuse: Mapped[str | None]


class TermChange(Numbered):
    """A line of the term's log. The newest `settings`, which are YAML, are those in force."""

    __tablename__ = "term_changes"
    course_id: Mapped[int] = _course_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    settings: Mapped[str | None]


class Mark(Base):
    """A member's `HandMark`."""

    __tablename__ = "marks"
    coursework_id: Mapped[int] = _coursework_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id), primary_key=True)
    question: Mapped[str] = mapped_column(primary_key=True)
    answer_digest: Mapped[str] = mapped_column(primary_key=True)
    sheet: Mapped[dict[str, Any]]
    rubric_points: Mapped[float]
    points: Mapped[float]
    automatic: Mapped[float] = mapped_column(server_default="0")
    out_of: Mapped[float] = mapped_column(server_default="0")
    comment: Mapped[str]
    marker: Mapped[str] = mapped_column(server_default="")


class RubricComment(Numbered):
    """A remark that markers saved to use again, and the points that go with it."""

    __tablename__ = "rubric_comments"
    coursework_id: Mapped[int] = _coursework_column(index=True)
    question: Mapped[str]
    text: Mapped[str]
    points: Mapped[float]
    out_of: Mapped[float | None]


class MarkerClaim(Base):
    """The answer that a marker has open. `session` is a digest of theirs."""

    __tablename__ = "claims"
    session: Mapped[str] = mapped_column(primary_key=True)
    marker: Mapped[str]
    submission_id: Mapped[int] = mapped_column(ForeignKey(StoredSubmission.id))
    question: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)


class Appeal(Numbered):
    """An appeal against an item's mark, which the `reply` took from `before` to `after`."""

    __tablename__ = "appeals"
    __table_args__ = (
        UniqueConstraint("submission_id", "item"),
        Index(None, "coursework_id", "member_id"),
    )
    coursework_id: Mapped[int] = _coursework_column()
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id))
    submission_id: Mapped[int] = mapped_column(ForeignKey(StoredSubmission.id))
    item: Mapped[str]
    title: Mapped[str]
    reason: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
    reply: Mapped[str] = mapped_column(default="")
    replied_by: Mapped[str] = mapped_column(default="")
    replied_at: Mapped[datetime | None]
    before: Mapped[float | None]
    after: Mapped[float | None]
    out_of: Mapped[float | None]


class Change(Numbered):
    """A line of the log, which is only ever added to."""

    __tablename__ = "changes"
    __table_args__ = (Index(None, "coursework_id", "member_id"),)
    coursework_id: Mapped[int] = _coursework_column()
    member_id: Mapped[int | None] = mapped_column(ForeignKey(Member.id))
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    before: Mapped[float | None]
    after: Mapped[float | None]


class Delivery(Base):
    """The outbox: the newest grade for one cell of an LMS gradebook.

    Grades in the LMS are kept here as fractions of their maximum.
    """

    __tablename__ = "deliveries"

    link_id: Mapped[int] = mapped_column(ForeignKey(Link.id), primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey(Member.id), primary_key=True)
    score: Mapped[float]
    maximum: Mapped[float]
    submitted_at: Mapped[datetime | None]
    # The `submitted_at` last posted as a new submission, and whether that post may have been lost.
    announced_at: Mapped[datetime | None]
    announcement_unsure: Mapped[bool] = mapped_column(default=False)
    # Goes with every try of this grade, so that a repeat changes nothing.
    stamp: Mapped[datetime]
    # What the LMS held when it was last read.
    held: Mapped[float | None]
    # Grades that may be written over: ours, and those that staff agreed to replace.
    replaceable: Mapped[list[float]] = mapped_column("offered", default=list)
    # Staff agreed to replace whichever grade is read next.
    overwrite: Mapped[bool] = mapped_column(default=False)
    # This grade has been seen in the LMS, so a further try only reads.
    was_delivered: Mapped[bool] = mapped_column(default=False)
    state: Mapped[DeliveryState]
    message: Mapped[str]
    tries: Mapped[int]
    tried_at: Mapped[datetime | None]
    next_try_at: Mapped[datetime | None] = mapped_column(index=True)
