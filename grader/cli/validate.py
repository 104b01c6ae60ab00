"""`grader validate`: prove exercises and questions sound."""

import argparse
from pathlib import PurePath
from textwrap import indent

from ..authoring.findings import Findings
from ..authoring.validation import DEFAULT_SEEDS, choose, validate
from ..batch.workers import open_authoring_pool
from ..course.course import Course
from ..course.packages import install_command
from ..execution.sandbox.support import can_confine
from ..values.markup import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="exercises, questions or assignments (default: all)")
    seeds_help = f"how many sets of cases to draw (default: {DEFAULT_SEEDS})"
    add("--seeds", type=_count, default=DEFAULT_SEEDS, metavar="N", help=seeds_help)
    add("--mutants", action="store_true", help="also put slips into each reference")
    add("--jobs", type=_count, metavar="N", help="how many processes (default: one a core)")


def run(options: argparse.Namespace) -> int:
    course = Course(options.course)
    subjects = choose(course, [_id(word) for word in options.ids])
    width = max((len(subject.id) for subject in subjects), default=0)
    unsound, left_out = [], {}
    with open_authoring_pool(course, options.jobs, runs_uploads=True) as pool:
        for subject, found in validate(
            pool, subjects, seeds=options.seeds, mutants=options.mutants
        ):
            verdict = "skip" if found.missing else "ok" if found.sound else "FAIL"
            line = f"{verdict:<4}  {subject.noun:<10}  {subject.id:<{width}}  {_summary(found)}"
            print(printable(f"{line.rstrip()}\n{indent(found.written(), '      ')}").rstrip())
            unsound += [] if found.sound else [subject.id]
            if found.missing:
                left_out[subject.id] = found.missing
    if not can_confine():
        print("This system cannot confine student code, so `grade` and `serve` will refuse here.")
    if left_out:
        command = install_command(name for names in left_out.values() for name in names)
        print(f"Left out for want of libraries: {', '.join(left_out)}. Install them: {command}")
    tried = len(subjects) - len(left_out)
    print(f"{tried - len(unsound)} of {tried} sound", end="")
    print(f"; to put right: {', '.join(unsound)}" if unsound else ".")
    return int(bool(unsound or (left_out and not tried)))


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 10**6:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to a million")
    return int(text)


def _id(word: str) -> str:
    """The shell completes file names, so those serve as ids too."""
    path = PurePath(word)
    return path.stem if path.suffix.lower() in (".yaml", ".yml", ".py") else word


def _summary(findings: Findings) -> str:
    if findings.missing:
        return f"needs {', '.join(sorted(findings.missing))}"
    counts, peaks = findings.counts, findings.peaks
    facts = [
        f"{counts[name]} {name if counts[name] > 1 else name.removesuffix('s')}"
        for name in ("seeds", "tests", "variants", "alternatives", "mistakes")
        if counts[name]
    ]
    if "constant" in peaks:
        facts += [f"a constant earns {peaks['constant']:.0f}%", f"slowest {peaks['seconds']:.2f} s"]
    if "mutants" in counts:
        facts.append(f"{counts['killed']} of {counts['mutants']} mutants killed")
        facts += [f"{counts['equivalent']} equivalent"] if counts["equivalent"] else []
    return ", ".join(facts)
