"""Results as JSON data, and back."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from .results import Result


@cache
def _adapter() -> TypeAdapter[Result]:
    return TypeAdapter(Result)


def result_to_json(result: Result) -> dict[str, Any]:
    data: dict[str, Any] = _adapter().dump_python(result, mode="json")
    return data


def result_from_json(data: dict[str, Any]) -> Result:
    return _adapter().validate_python(data)
