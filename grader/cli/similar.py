"""`grader similar`: list the pairs in a results folder whose work is unusually alike."""

import argparse
from pathlib import Path

from ..values.markup import printable

_MOST_PRINTED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It writes similar.html and similar.json in DIR, and changes no grade or report."
    )
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="a results folder written by `grader grade`")
    add(
        "--earlier",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="DIR",
        help="results folders of earlier terms, to compare this one with",
    )


def run(options: argparse.Namespace) -> int:
    from ..batch.similar import find_similar

    found = find_similar(options.results, earlier=options.earlier, course=options.course)
    print(f"Uploads compared: {found.compared}. Pairs worth a look: {len(found.pairs)}.")
    for pair in found.pairs[:_MOST_PRINTED]:
        print(printable(f"  {pair.students[0].name} and {pair.students[1].name}: {pair.summary}"))
    for note in found.notes:
        print(printable(note))
    print(f"For staff: {options.results / 'similar.html'}")
    return 0
