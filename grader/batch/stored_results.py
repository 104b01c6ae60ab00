"""One student's raw result as it is stored: four lines, of which most readers parse one or two.

They are a checksum, the record's own fields, the slim result and the whole result.
"""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..grades.grades import slim
from ..grades.people import Origin
from ..grading.results import Result
from ..grading.results_json import result_from_json, result_to_json

_PLAIN_FIELDS = ("upload", "grading", "scores", "earlier", "holds", "replaces")


@dataclass(frozen=True)
class Record:
    """`upload` and `grading` are fingerprints of what was graded and how.

    `earlier` has the item scores that this upload stood at before its last regrade, and `holds`
    says whether the total may fall below theirs. `replaces` is the fingerprint of an LMS upload
    whose place a loose file took.
    """

    origin: Origin
    upload: str
    grading: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)
    earlier: dict[str, float] = field(default_factory=dict)
    holds: bool = False
    replaces: str = ""
    slim_json: bytes = b""
    whole_json: bytes = b""

    @property
    def is_faulty(self) -> bool:
        return None in self.scores.values()

    @property
    def floor(self) -> dict[str, float] | None:
        return self.earlier if self.holds else None

    @property
    def standing(self) -> dict[str, float]:
        """The item scores that count now. A grader error sets no standard."""
        scores = {id: score for id, score in self.scores.items() if score is not None}
        held = self.holds and sum(self.earlier.values()) > sum(scores.values())
        return self.earlier if held or self.is_faulty else scores

    def slim_result(self) -> Result:
        return result_from_json(json.loads(self.slim_json))

    def whole_result(self) -> Result:
        return result_from_json(json.loads(self.whole_json))

    def with_result(self, result: Result, grading: str) -> "Record":
        return replace(
            self,
            grading=grading,
            scores={item.id: item.score for item in result.items},
            slim_json=json.dumps(result_to_json(slim(result))).encode(),
            whole_json=json.dumps(result_to_json(result)).encode(),
        )

    @cached_property
    def content(self) -> bytes:
        head = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        written = json.dumps({"origin": self.origin.to_json(), **head}).encode()
        body = b"\n".join((written, self.slim_json, self.whole_json, b""))
        return _checksum(body) + b"\n" + body

    @property
    def checksum(self) -> bytes:
        return self.content[: self.content.index(b"\n")]


def read_record(path: Path) -> Record | None:
    """None if it is missing or damaged, as after a power cut."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    checksum, _, body = content.partition(b"\n")
    if checksum != _checksum(body):
        return None
    head, slim_json, whole_json, _ = body.split(b"\n")
    fields = json.loads(head)
    origin = Origin.from_json(fields.pop("origin"))
    record = Record(origin, **fields, slim_json=slim_json, whole_json=whole_json)
    vars(record)["content"] = content
    return record


def _checksum(body: bytes) -> bytes:
    return f'"{hashlib.sha256(body).hexdigest()}"'.encode()
