"""nbgrader's `### AUTOTEST` directives, turned into assertions on what the solution gives."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ...errors import GraderError

_DIRECTIVE = re.compile(r"(\s*)#(.*?)AUTOTEST(.*)")
_PLACEHOLDER = re.compile(r"\{\{\s*snippet\s*\}\}")
# For a course with no autotests.yml.
_DEFAULT_TEMPLATES = {
    "default": [{"test": "type({{snippet}})"}, {"test": "{{snippet}}"}],
    "float": [{"test": "type({{snippet}})"}, {"test": "round({{snippet}}, 2)"}],
    "set": [{"test": "type({{snippet}})"}, {"test": "sorted(map(str, {{snippet}}))"}],
}


def snippets_in(code: str) -> dict[int, list[str]]:
    """The expressions of each directive, by its line's index."""
    found = ((at, _DIRECTIVE.fullmatch(line)) for at, line in enumerate(code.split("\n")))
    return {at: [s.strip() for s in each[3].split(";") if s.strip()] for at, each in found if each}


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


def checks_for(
    snippet: str, type_text: str | None, templates: Mapping[str, Any]
) -> list[tuple[str, str]]:
    """The expressions to compare for a value of that type, each with its message."""
    name = (type_text or "").removeprefix("<class '").removesuffix("'>")
    same = (
        key
        for key in templates
        if key.split(".")[0] == name.split(".")[0] and key.split(".")[-1] == name.split(".")[-1]
    )
    return [
        (_filled(each["test"], snippet), _filled(each.get("fail", ""), snippet))
        for each in templates[next(same, "default")]
    ]


def assertion(directive: str, expression: str, message: str, expected: str) -> str:
    """A hashed directive's answer stays unreadable in the handout."""
    found = _DIRECTIVE.fullmatch(directive)
    assert found
    indent, reason = found[1], f", {message!r}" if message else ""
    if "HASHED" not in found[2]:
        return f"{indent}assert str({expression}) == {expected!r}{reason}"
    salt = hashlib.sha256(expression.encode()).hexdigest()[:8]
    digest = hashlib.sha256((expected + salt).encode()).hexdigest()
    hashed = f"hashlib.sha256((str({expression}) + {salt!r}).encode()).hexdigest()"
    return f"{indent}import hashlib\n{indent}assert {hashed} == {digest!r}{reason}"


def with_lines(code: str, lines: Mapping[int, list[str]]) -> str:
    """The code with each directive replaced by its `lines`."""
    return "\n".join(new for at, old in enumerate(code.split("\n")) for new in lines.get(at, [old]))


def _filled(template: str, snippet: str) -> str:
    return _PLACEHOLDER.sub(lambda _: snippet, str(template))
