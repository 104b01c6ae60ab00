"""A function's signature as the YAML gives it, such as `scale(x, *, by=2)`."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Signature:
    name: str
    positional: tuple[str, ...]
    keyword_only: tuple[str, ...]
    optional: frozenset[str]

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.positional + self.keyword_only

    def lacking(self, given: Mapping[str, Any]) -> list[str]:
        return [name for name in self.parameters if name not in given and name not in self.optional]

    def bind(self, inputs: Mapping[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The inputs as `(args, kwargs)`, by position if possible: students may rename them."""
        count = next(
            (i for i, name in enumerate(self.positional) if name not in inputs),
            len(self.positional),
        )
        return (
            tuple(inputs[name] for name in self.parameters[:count]),
            {name: inputs[name] for name in self.parameters[count:] if name in inputs},
        )


@cache
def parse_signature(text: str) -> Signature:
    try:
        (definition,) = ast.parse(f"def {text.strip()}: pass").body
    except (SyntaxError, ValueError):
        raise ValueError(f"expected a signature such as `f(x, y)`, but found {text!r}") from None
    assert isinstance(definition, ast.FunctionDef)
    arguments = definition.args
    if arguments.vararg or arguments.kwarg:
        raise ValueError("expected every parameter to be named, with no *args or **kwargs")
    positional = tuple(a.arg for a in arguments.posonlyargs + arguments.args)
    keyword_only = tuple(a.arg for a in arguments.kwonlyargs)
    optional = {
        *positional[len(positional) - len(arguments.defaults) :],
        *(name for name, value in zip(keyword_only, arguments.kw_defaults, strict=True) if value),
    }
    return Signature(definition.name, positional, keyword_only, frozenset(optional))
