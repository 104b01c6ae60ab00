"""A person, and what a download says about their submission."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

Lms = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "plain"]


@dataclass(frozen=True)
class Person:
    """What is known of someone; the rest is empty. Each kind of id has a field of its own.

    `sid` is the institution's student number. `participant` is Moodle's number for a student in
    one assignment. `labels` are names or ids of unknown kind, such as the stem of a file.
    """

    name: str = ""
    email: str = ""
    sid: str = ""
    username: str = ""
    canvas_id: str = ""
    participant: str = ""
    brightspace_id: str = ""
    group: str = ""
    labels: tuple[str, ...] = ()

    @property
    def ids(self) -> tuple[str, ...]:
        known = (self.canvas_id, self.participant, self.username, self.sid, self.email)
        return tuple(filter(None, known))

    @property
    def aliases(self) -> list[str]:
        """Everything that this person's handout may have been drawn for."""
        return list(
            filter(None, (*self.ids, *self.labels, self.name, self.email.partition("@")[0]))
        )

    def __str__(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.name and self.ids else self.handle

    @property
    def handle(self) -> str:
        return next(filter(None, (*self.ids, self.name, *self.labels)), "")

    def completed_by(self, other: "Person") -> "Person":
        """With `other`'s details where these are empty, and the labels of both."""
        known = {key: value for key, value in vars(self).items() if value}
        labels = tuple(dict.fromkeys((*self.labels, *other.labels)))
        return replace(replace(other, **known), labels=labels)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Person":
        return cls(**{**data, "labels": tuple(data.get("labels", ()))})


@dataclass(frozen=True)
class Origin:
    """What a download says about one submission. `members` is empty unless it is a group's.

    `submitted` is naive where the LMS gives no zone. `earlier` describes attempts not graded.
    `feedback_prefix` starts the name under which the LMS takes a feedback file back.
    """

    student: str
    lms: Lms = "plain"
    person: Person = field(default_factory=Person)
    members: tuple[Person, ...] = ()
    late: bool = False
    submitted: datetime | None = None
    earlier: tuple[str, ...] = ()
    feedback_prefix: str = ""
    notes: tuple[str, ...] = ()

    @property
    def authors(self) -> tuple[Person, ...]:
        return self.members or (self.person,)

    def for_loose_file(self, loose: "Origin") -> "Origin":
        """The student stays the same, but the LMS's time was that of other work."""
        notes = () if self.lms == "plain" else ("A loose file replaces the LMS's upload.",)
        return replace(self, late=False, submitted=None, notes=(*loose.notes, *notes))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"submitted": self.submitted and self.submitted.isoformat()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Origin":
        converted = {
            "person": Person.from_json(data["person"]),
            "members": tuple(map(Person.from_json, data["members"])),
            "submitted": data["submitted"] and datetime.fromisoformat(data["submitted"]),
            "earlier": tuple(data["earlier"]),
            "notes": tuple(data["notes"]),
        }
        return cls(**{**data, **converted})


def id_of(person: Person) -> str:
    """A roster's ids of unknown kind come before a name, which others may share."""
    return next(iter((*person.ids, *person.labels)), person.name)


def label_of(name: str, id: str) -> str:
    """Such as `Ada Quill (s1)`, or the id alone where the name adds nothing."""
    return f"{name} ({id})" if name not in ("", id) else id
