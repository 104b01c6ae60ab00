"""Faults that show without drawing a case."""

import html
import importlib.util
import pkgutil
import re
from urllib.parse import unquote

from ..course.exercise import Exercise
from ..course.images import LARGEST_IMAGE, MEDIA_TYPES
from ..course.markdown import markdown_html
from ..errors import GraderError
from ..execution.sandbox.launch import import_packages
from .findings import Findings

_BAD_MATHS = re.compile(r'<code class="bad-maths">(.*?)</code>', re.DOTALL)
# The converter passes a command that it does not know through as an identifier.
_UNKNOWN_COMMAND = re.compile(r"<mi[^>]*>(\\[A-Za-z]+)</mi>")
_MISSING_IMAGE = re.compile(r'<img src="(?!data:)([^"]*)"')

# NumPy 2 added these, and a course must forbid them for the students and machines that have it.
_NOT_IN_EVERY_NUMPY = {
    f"numpy.{home}{name}"
    for home, names in {
        "": "astype concat cumulative_prod cumulative_sum matrix_transpose matvec permute_dims "
        "pow trapezoid unique_all unique_counts unique_inverse unique_values vecdot vecmat",
        "linalg.": "cross diagonal matmul matrix_norm matrix_transpose outer svdvals tensordot "
        "trace vecdot vector_norm",
    }.items()
    for name in names.split()
}


def check_maths(page: str, origin: str, findings: Findings) -> None:
    """Look for maths and images that do not show in `page`, which was rendered from Markdown."""
    for link in _MISSING_IMAGE.findall(page):
        findings.fault(
            f"{origin}: the image {unquote(html.unescape(link))} would not be shown",
            f"Pages use no network. Save it in data/ as {', '.join(MEDIA_TYPES)}, within "
            f"{LARGEST_IMAGE >> 20} MB, and write `![description](file name)`.",
        )
    for formula in _BAD_MATHS.findall(page) + _UNKNOWN_COMMAND.findall(page):
        findings.fault(f"{origin}: this maths does not render: {html.unescape(formula).strip()}")


def lint_exercise(exercise: Exercise, findings: Findings) -> None:
    spec, origin = exercise.spec, exercise.document.origin
    check_maths(markdown_html(spec.statement), origin("statement"), findings)
    for part in exercise.parts:
        for index, example in enumerate(part.spec.examples):
            place = part.origin("examples", index)
            check_maths(markdown_html(example.explanation), place, findings)
            if not (example.states_result or example.raises or part.spec.variables):
                findings.warn(f"{place}: with no `returns`, nothing confirms this example")
        # Only a result that is compared with the reference's can be stated.
        can_be_stated = any(rule.judges_value for rule in part.spec.results.values())
        if can_be_stated and not part.spec.examples and not part.spec.variables:
            findings.warn(f"{part.origin()}: `{part.name}` has no public example")
    if spec.forbidden and exercise.variables:
        findings.fault(
            f"{origin('forbidden')}: this cannot hold for a variable",
            "The whole file is run to get it, other answers too. Ask for a function.",
        )
    for index, name in enumerate(spec.forbidden):
        _check_forbidden(name, origin("forbidden", index), findings)
    try:
        import_packages(spec.packages)
    except GraderError as error:
        findings.fault(f"{origin('packages')}: {error}")
    if not exercise.reference.alternatives and exercise.definitions.keys() - exercise.variables:
        findings.warn(
            f"reference/{exercise.id}.py has no @alternative",
            "Add one in plain loops, to show that the tolerances and the time limit are fair.",
        )


def _check_forbidden(name: str, origin: str, findings: Findings) -> None:
    package = name.partition(".")[0]
    if importlib.util.find_spec(package) is None:
        if "." in name:
            findings.warn(f"{origin}: cannot confirm `{name}`, as {package} is not installed")
        else:
            findings.fault(
                f"{origin}: `{name}` is not a module, so it forbids nothing",
                f"Give the whole dotted name, such as `builtins.{name}` or `numpy.{name}`.",
            )
        return
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        if name not in _NOT_IN_EVERY_NUMPY:
            findings.fault(f"{origin}: `{name}` does not exist, so it forbids nothing")
