"""nbgrader's `### AUTOTEST` directives, turned into assertions on what the solution gives."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ...errors import GraderError

_DIRECTIVE = re.compile(r"\s*#.*?AUTOTEST(.*)")
_PLACEHOLDER = re.compile(r"\{\{\s*snippet\s*\}\}")
# For a course with no autotests.yml.
_DEFAULT_TEMPLATES = {
    "default": [{"test": "type({{snippet}})"}, {"test": "{{snippet}}"}],
    "float": [{"test": "type({{snippet}})"}, {"test": "round({{snippet}}, 2)"}],
    "set": [{"test": "type({{snippet}})"}, {"test": "sorted(map(str, {{snippet}}))"}],
}
_RECORD = "__solution_gives__"

# The text that the solution gives for each comparison, by its line's index and its expression.
Texts = Mapping[tuple[int, str], str]


class Autotest(NamedTuple):
    """An expression that the directive at index `line` compares with the solution's."""

    line: int
    expression: str
    message: str = ""


def snippets_in(code: str) -> list[Autotest]:
    """The expressions of the directives, as the author wrote them."""
    return [
        Autotest(at, snippet.strip())
        for at, line in enumerate(code.split("\n"))
        if (directive := _DIRECTIVE.fullmatch(line))
        for snippet in directive[1].split(";")
        if snippet.strip()
    ]


def types_in(code: str) -> list[Autotest]:
    return [Autotest(line, f"type({snippet})") for line, snippet, _ in snippets_in(code)]


def read_templates(notebook: Path) -> dict[str, Any]:
    """From the autotests.yml beside the notebook, or else that of its course."""
    for path in (folder / "autotests.yml" for folder in notebook.resolve().parents[:3]):
        if path.is_file():
            try:
                kernels = yaml.safe_load(path.read_bytes())
                return _DEFAULT_TEMPLATES | dict(
                    (kernels.get("python3") or kernels["python"])["templates"]
                )
            except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError):
                raise GraderError(f"{path} has no `templates` for python3.") from None
    return _DEFAULT_TEMPLATES


def from_templates(code: str, types: Texts, templates: Mapping[str, Any]) -> list[Autotest]:
    """What to compare of each snippet, given the solution's texts for `types_in(code)`."""
    found = []
    for line, snippet, _ in snippets_in(code):
        name = types.get((line, f"type({snippet})"), "").removeprefix("<class '").removesuffix("'>")
        key = next((key for key in templates if _ends(key) == _ends(name)), "default")
        found += [
            Autotest(line, _filled(each["test"], snippet), _filled(each.get("fail", ""), snippet))
            for each in templates[key]
        ]
    return found


def recording(code: str, autotests: Sequence[Autotest]) -> str:
    """The code with a last expression that gives the `Texts` of these autotests."""

    def record(each: Autotest, directive: str) -> str:
        key = each.line, each.expression
        return f"{directive.partition('#')[0]}{_RECORD}[{key!r}] = str({each.expression})"

    return f"{_RECORD} = {{}}\n{_rewritten(code, autotests, record)}\n{_RECORD}"


def with_assertions(code: str, autotests: Sequence[Autotest], texts: Texts) -> str:
    """A hashed directive's answer stays unreadable in the handout."""

    def assertion(each: Autotest, directive: str) -> str:
        indent, _, options = directive.partition("AUTOTEST")[0].partition("#")
        expected = texts.get((each.line, each.expression), "")
        reason = f", {each.message!r}" if each.message else ""
        if "HASHED" not in options:
            return f"{indent}assert str({each.expression}) == {expected!r}{reason}"
        salt = hashlib.sha256(each.expression.encode()).hexdigest()[:8]
        digest = hashlib.sha256((expected + salt).encode()).hexdigest()
        hashed = f"hashlib.sha256((str({each.expression}) + {salt!r}).encode()).hexdigest()"
        return f"{indent}import hashlib\n{indent}assert {hashed} == {digest!r}{reason}"

    return _rewritten(code, autotests, assertion)


def _rewritten(
    code: str, autotests: Sequence[Autotest], write: Callable[[Autotest, str], str]
) -> str:
    """The code with each directive replaced by what is written for its autotests."""
    lines = []
    for at, line in enumerate(code.split("\n")):
        lines += [write(each, line) for each in autotests if each.line == at] or [line]
    return "\n".join(lines)


def _ends(type_name: str) -> tuple[str, str]:
    """Its package and its last name, since the modules in between differ between versions."""
    return type_name.partition(".")[0], type_name.rpartition(".")[2]


def _filled(template: str, snippet: str) -> str:
    return _PLACEHOLDER.sub(lambda _: snippet, str(template))
