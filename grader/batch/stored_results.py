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
from ..grades.regrades import Scores, held_after
from ..grading.results import Result
from ..grading.results_json import result_from_json, result_to_json
from ..lms.gradebooks import SubmissionStatus

_PLAIN_FIELDS = (
    *("upload", "grading", "scores", "earlier", "holds", "replaces"),
    *("draw", "packages", "ids", "previous_scores", "previous_time", "previous_marks"),
)


@dataclass(frozen=True)
class StoredResult:
    """`upload` and `grading` are fingerprints of what was graded and how.

    `earlier` has the gradings that this upload stood at before its last regrade, and `holds`
    keeps the total from falling below theirs. `replaces` is the fingerprint of an LMS upload
    whose place a loose file took. `draw` is added to the folder's seed to give this upload's
    cases, and `packages` is a digest of what was installed then. `ids` are those that the student
    was known by. `status` is from Moodle's worksheet.
    `previous_scores` and `previous_time` are those of the student's upload before this, and
    `previous_marks` are the scores that staff had set by then.
    """

    origin: Origin
    upload: str
    grading: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)
    earlier: list[Scores] = field(default_factory=list)
    holds: bool = False
    replaces: str = ""
    draw: int = 0
    packages: str = ""
    ids: list[str] = field(default_factory=list)
    status: SubmissionStatus | None = None
    previous_scores: dict[str, float | None] = field(default_factory=dict)
    previous_time: str = ""
    previous_marks: dict[str, str] = field(default_factory=dict)
    slim_json: bytes = b""
    whole_json: bytes = b""

    @property
    def is_faulty(self) -> bool:
        return None in self.scores.values()

    @property
    def held(self) -> list[Scores]:
        return self.earlier if self.holds else []

    @property
    def held_after_regrade(self) -> list[Scores]:
        """They are kept even if not held, since `--never-lower` may be given afterwards."""
        return held_after(self.slim_result(), self.earlier if self.is_faulty else self.held)

    def may_gain_from(self, packages: str) -> bool:
        """Whether code lost marks under other packages. Version 0.1.0 did not record them."""
        if self.packages == packages:
            return False
        if not self.packages:
            return b"ModuleNotFoundError" in self.whole_json
        return any(each.status != "passed" for each in self.slim_result().exercises)

    def slim_result(self) -> Result:
        return result_from_json(json.loads(self.slim_json))

    def whole_result(self) -> Result:
        return result_from_json(json.loads(self.whole_json))

    def with_result(self, result: Result, grading: str) -> "StoredResult":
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
        head["status"] = self.status and vars(self.status)
        written = json.dumps({"origin": self.origin.to_json(), **head}).encode()
        body = b"\n".join((written, self.slim_json, self.whole_json, b""))
        return _checksum(body) + b"\n" + body

    @property
    def checksum(self) -> bytes:
        return self.content[: self.content.index(b"\n")]


def read_record(path: Path) -> StoredResult | None:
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
    fields["status"] = SubmissionStatus(**fields["status"]) if fields.get("status") else None
    record = StoredResult(origin, **fields, slim_json=slim_json, whole_json=whole_json)
    if isinstance(fields["earlier"], dict):
        return replace(record, earlier=_with_maximums(fields["earlier"], record))
    vars(record)["content"] = content
    return record


def _with_maximums(scores: dict[str, float], record: StoredResult) -> list[Scores]:
    """Version 0.1.0 kept bare item scores, and held them against the present maximums."""
    if not scores:
        return []
    worth = {item.id: item.max_score for item in record.slim_result().items}
    return [{id: [scores.get(id, 0), worth.get(id, 0)] for id in worth | scores}]


def _checksum(body: bytes) -> bytes:
    return f'"{hashlib.sha256(body).hexdigest()}"'.encode()
