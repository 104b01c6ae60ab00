"""The course's code is stopped even inside compiled code, and costs no student their marks."""

import subprocess
import sys
from contextlib import nullcontext

import pytest

from grader.batch.workers import WorkerSettings, open_pool
from grader.cli import main
from grader.course import time_limit as limits
from grader.course.time_limit import Stuck, time_limit
from grader.grading.grader import Grader
from tests.batch.harness import PATIENCE, RIGHT, WRONG, Classroom
from tests.batch.workers import jobs
from tests.courses import DOUBLE, DOUBLE_REFERENCE, upload, write_course

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no CPU timer")

# It never looks for a signal or lets another thread run, and ends by itself within a minute.
STUCK = "sum(range(10**9))"
QUICK = DOUBLE + "limits: {seconds: 0.1}\n"
MISTAKES = f'''
from grader.author import mistake
{DOUBLE_REFERENCE}
@mistake
def sticks(x):
    """Never shown."""
    return {STUCK}

@mistake
def unchanged(x):
    """You left it as it was."""
    return x
'''
NAMED = "reference/double.py, mistake `sticks`: stuck"


def python(script, *words):
    command = [sys.executable, "-c", script, *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def test_a_process_that_cannot_start_again_ends_with_the_files_name():
    done = python(
        "from grader.course.time_limit import end_command_when_stuck, time_limit\n"
        "end_command_when_stuck()\n"
        f"with time_limit('reference/x.py', 0.01): {STUCK}"
    )
    assert (done.returncode, done.stderr.strip()) == (
        1,
        "grader: reference/x.py: stuck past its time limit, in code that cannot be interrupted",
    )


def test_a_program_that_uses_the_package_is_never_ended():
    done = python(
        "import time, grader.course.time_limit as limits\n"
        "start = time.process_time()\n"
        "sum(range(10**7))\n"
        "count = int(10**7 * 2 / (time.process_time() - start))\n"
        "try:\n"
        "    with limits.time_limit('x.py', 0.01): sum(range(count))\n"
        "except limits.CourseError as error: print(error)"
    )
    assert (done.returncode, done.stdout) == (0, "x.py: still running after 0.01 s of CPU time\n")


def test_ctrl_c_in_stuck_code_ends_the_command_rather_than_start_it_again():
    done = python(
        "import signal, grader.course.time_limit as limits\n"
        "limits.end_command_when_stuck(restarts=1)\n"
        "signal.signal(signal.SIGALRM, signal.default_int_handler)\n"
        "signal.setitimer(signal.ITIMER_REAL, 0.5)\n"
        f"with limits.time_limit('reference/x.py', 0.01): {STUCK}"
    )
    assert (done.returncode, done.stderr.count("\n"), "Going on" in done.stderr) == (1, 1, False)


def test_only_the_inputs_that_got_stuck_are_skipped(monkeypatch):
    with time_limit("x.py", 1, "these"):
        monkeypatch.setattr(limits.state, "skipped", [limits.state.running])
    with pytest.raises(Stuck), time_limit("x.py", 1, "those"), time_limit("x.py", 1, "these"):
        pass
    with time_limit("x.py", 1, "those"):
        pass


def test_a_worker_grades_without_a_stuck_mistake(tmp_path, caplog):
    course = write_course(tmp_path, double=(QUICK, MISTAKES))
    with open_pool(course, WorkerSettings(jobs=1)) as pool:
        (result,) = pool.submit(jobs.grade, "hw", upload(WRONG)).result(PATIENCE).exercises
    assert (result.status, result.headline.mistake) == ("failed", "unchanged")
    assert NAMED in caplog.text


def test_validation_names_a_stuck_mistake(tmp_path, capsys):
    write_course(tmp_path, double=(QUICK, MISTAKES))
    assert main(["validate", "double", "--seeds=1", "--jobs=1", f"--course={tmp_path}"]) == 1
    assert NAMED in capsys.readouterr().out


def test_the_grade_command_goes_on_without_a_stuck_reference_or_mistake(tmp_path, capsys):
    room = Classroom(tmp_path, capsys)
    halve = QUICK.replace("double(", "halve("), f"def halve(x): return {STUCK}"
    room.set_course(double=(QUICK, MISTAKES), halve=halve)
    room.hand_in({"ada.py": RIGHT, "bo.py": WRONG})
    done = python(
        "import grader.cli, grader.course.suites as suites\n"
        "suites.PREPARATION_ALLOWANCE = 0.3\n"
        "grader.cli.main()",
        *room.words("--jobs=1"),
    )
    statuses = {id: [e["status"] for e in each["exercises"]] for id, each in room.entries.items()}
    assert statuses == {"ada": ["passed", "grader_error"], "bo": ["failed", "grader_error"]}
    assert "reference/halve.py: stuck" in done.stdout
    assert NAMED in done.stderr and "Traceback" not in done.stderr


def test_a_check_that_loops_on_one_answer_leaves_only_that_answer_unscored(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "JUDGING_ALLOWANCE", 0.05)
    check = """
returns: {y: shape}
check: |
  for _ in range(10**6):
      if np.allclose(y, 2 * x):
          return 1
  return 0
"""
    course = write_course(tmp_path, double=(DOUBLE + check, DOUBLE_REFERENCE))
    with Grader(course.assignments["hw"]) as grader:
        looping, right = (grader.grade(upload(code), "s").exercises[0] for code in (WRONG, RIGHT))
    assert (looping.status, looping.score, right.status) == ("grader_error", None, "passed")
    assert "exercises/double.yaml, judging an answer: still running" in looping.staff_message


def test_stopped_answers_are_judged_under_keys_of_their_own(tmp_path, monkeypatch):
    keys = []
    monkeypatch.setattr(
        "grader.course.suite.judging_limit", lambda *key: keys.append(key) or nullcontext()
    )
    exits = "def double(x):\n    return {} * x if len(x) < 9 else exit()"
    with Grader(write_course(tmp_path).assignments["hw"]) as grader:
        for factor in (2, 3, 2):
            assert grader.grade(upload(exits.format(factor)), "s").exercises[0].status == "error"
    assert keys[0] == keys[2] != keys[1]
