"""Kinds of value that several of the course's YAML formats share."""

import keyword
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ..execution.runtime.trials import compile_body
from ..values.rule import Comparison, Rule
from .documents import SPLIT_AT_COMMA
from .snippets import compile_expression, compile_statements

# What YAML's double quotes make of \alpha, \beta, \vec, \frac, \rho, \ell and \times.
_EATEN_BACKSLASH = re.compile(r"[\a\b\v\f\r\x1b][a-z]|\$.*\t[a-z]")


def _keeps_backslashes(text: str) -> str:
    if _EATEN_BACKSLASH.search(text):
        raise ValueError("double quotes swallow backslashes; use single quotes or a `|` block")
    return text


def _compiles(compiler: Callable[[str], object]) -> Callable[[Any], Any]:
    def check(source: Any) -> Any:
        try:
            if isinstance(source, str):
                compiler(source)
        except SyntaxError as error:
            advice = f". {SPLIT_AT_COMMA}" if "never closed" in error.msg else ""
            raise ValueError(f"expected Python, but: {error.msg}{advice}") from None
        return source

    return check


def _is_name(name: str) -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError(f"expected a Python name, but found {name!r}")
    return name


def _is_dotted_name(name: str) -> str:
    for part in name.split("."):
        _is_name(part)
    return "numpy" + name[2:] if name.startswith("np.") else name


def shorthand(key: str, short: Any, full: Any) -> BeforeValidator:
    """Let a bare string stand for `{key: string}`."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value,
        json_schema_input_type=short | full,
    )


PERCENT_SIGN = BeforeValidator(
    lambda value: value.rstrip("% ") if isinstance(value, str) else value,
    json_schema_input_type=float | str,
)

Name = Annotated[str, AfterValidator(_is_name)]
DottedName = Annotated[str, AfterValidator(_is_dotted_name)]
Text = Annotated[str, Field(min_length=1), AfterValidator(_keeps_backslashes)]
Expression = Annotated[Text, AfterValidator(_compiles(compile_expression))]
Body = Annotated[Text, AfterValidator(_compiles(compile_body))]
Statements = Annotated[Text, AfterValidator(_compiles(compile_statements))]
# A string is an expression, and anything else is the value itself.
Input = Annotated[Any, AfterValidator(_compiles(compile_expression))]
RuleSpec = Annotated[Rule, shorthand("compare", Comparison, Rule)]
Difficulty = Literal["easy", "medium", "hard"]
Format = Annotated[Literal[1], Field(description="The version of this file format.")]
