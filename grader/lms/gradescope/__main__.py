"""What the autograder's scripts run: `python -m grader.lms.gradescope check|grade ROOT`."""

import sys
from pathlib import Path

from ...course.time_limit import MOST_RESTARTS, end_command_when_stuck
from ...errors import GraderError
from ...execution.sandbox import prove_confinement
from .autograder import grade, load_assignment
from .bundle import check

if __name__ == "__main__":
    action, root = sys.argv[1], Path(sys.argv[2])
    try:
        if action == "check":
            prove_confinement()
            check(load_assignment(root))
        else:
            end_command_when_stuck(restarts=MOST_RESTARTS)
            grade(root)
    except GraderError as error:
        sys.exit(f"grader: {error}")
