"""The `grader` command. Only the chosen command's module is imported, so that help is instant.

Each command's module has `configure(parser)` and `run(options) -> exit code`.
"""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import GraderError
from ..threads import ONE_THREAD

COMMANDS = {
    "grade": "Grade one submission, a folder or an LMS download.",
    "adjust": "Record an extension or a manual mark in a results folder.",
    "review": "Mark a results folder by hand, in the browser.",
    "gradebook": "Fill an LMS's own gradebook file from a results folder.",
    "term": "Total several results folders, with weights, drops and free late days.",
    "similar": "List the pairs in a results folder whose work is unusually alike.",
    "init": "Start a course.",
    "import": "Add an assignment from nbgrader, otter-grader or pytest files.",
    "new": "Start an exercise, a question or an assignment.",
    "list": "Show a course's exercises, questions and assignments.",
    "validate": "Prove exercises and questions sound.",
    "handout": "Write the files that students work in.",
    "quiz": "Write quiz variants as pages or for an LMS.",
    "gradescope": "Write a Gradescope autograder.",
    "serve": "Run the web application.",
    "submit": "Send a file to a grading server.",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="grader", description="Auto-grading for numerical and machine-learning courses."
    )
    parser.add_argument("--version", action="version", version=f"eigen-grader {__version__}")
    course_help = "the course (default: this folder if it is one, else the built-in course)"
    parser.add_argument("--course", metavar="DIR", help=course_help)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            command.add_argument(
                "--course", metavar="DIR", default=argparse.SUPPRESS, help=course_help
            )
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _chosen_command(words: list[str]) -> str | None:
    rest = words[2:] if words[:1] == ["--course"] else words
    return next((word for word in rest if word in COMMANDS), None)


def _tune_process() -> None:
    os.environ.update(ONE_THREAD)
    # Some daemons pass it on ignored, and then no worker could be waited for.
    if sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # Looking for plug-ins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Imports leave no garbage, and by default looking for it takes a sixth of their time.
    gc.set_threshold(100_000)
    # Nor need the last collection go through every module's objects.
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> int:
    _tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Not list(): once imported, the command of that name hides it here.
    words = [*(sys.argv[1:] if arguments is None else arguments)]
    try:
        options = _parser(_chosen_command(words)).parse_args(words or ["--help"])
        if arguments is None:
            from ..course.time_limit import MOST_RESTARTS, end_command_when_stuck

            end_command_when_stuck(restarts=MOST_RESTARTS if options.command == "grade" else 0)
        return int(options.run(options))
    except (GraderError, OSError) as error:
        print(f"grader: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("grader: interrupted", file=sys.stderr)
        return 130
