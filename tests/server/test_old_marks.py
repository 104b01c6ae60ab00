"""In version 0.1.0 a mark added to the automatic score. Migrating one changes no grade."""

import copy
from contextlib import closing

import pytest

from grader.course.policy_spec import DeadlineSpec
from grader.grades.deadlines import Deadline
from grader.grades.grades import grade_attempt
from grader.grading.results_json import result_from_json
from grader.server import grades
from grader.server.data_folder import DataFolder
from grader.server.storage.tables import StoredSubmission
from tests.server.test_upgrade import OLD, restore


# The mark adds 1.5 to an essay out of 6, beside one other point. Scores are as 0.1.0 gave them.
@pytest.mark.parametrize(
    ("automatic", "floor", "score"),
    [(2, None, 4.5), (5, None, 7), (0, {"sum": 1, "essay": 3}, 5.5), (3, {"essay": 1}, 5.5)],
)
def test_a_mark_on_a_partly_automatic_answer(tmp_path, new_database, automatic, floor, score):
    tables = copy.deepcopy(OLD["tables"])
    (mark,) = (each for each in tables["marks"] if each["points"] == 1.5)
    key = mark["activity_id"], mark["member_id"]
    *_, row = (
        each for each in tables["submissions"] if (each["activity_id"], each["member_id"]) == key
    )
    row["floor"] = floor
    for question in row["summary"]["questions"]:
        question["score"] = {"sum": 1, "primes": 0, "essay": automatic}[question["id"]]
    with closing(DataFolder(tmp_path).database(new_database())) as database:
        with database.engine.begin() as connection:
            restore(connection, tables)
        database.migrate()
        with database.reading() as db:
            submission, given = db.get(StoredSubmission, row["id"]), grades.marks_of(db, *key)
    attempt = grades.attempt_of(submission, result_from_json(submission.summary), given)
    assert grade_attempt(attempt, Deadline(DeadlineSpec())).score == score
