import hashlib
import json

from tests.batch.harness import PARTLY


def test_a_score_held_by_the_first_release_keeps_its_value_and_then_its_share(room):
    room.hand_in({"s.py": PARTLY})
    room.grade("--never-lower")
    path = room.out / "state" / "students" / "s.jsonl"
    _, head, results = path.read_bytes().split(b"\n", 2)
    body = json.dumps(json.loads(head) | {"earlier": {"double": 8.0}}).encode() + b"\n" + results
    path.write_bytes(f'"{hashlib.sha256(body).hexdigest()}"\n'.encode() + body)
    room.adjust()
    assert (room.scores["s"], room.entries["s"]["held"]) == (8, 5.5)
    room.set_course("exercises: [{id: double, points: 20}]")
    room.grade()
    assert room.scores["s"] == 16
