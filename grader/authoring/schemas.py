"""JSON Schemas, with which editors complete a course's YAML.

`python -m grader.authoring.schemas` refreshes those of the course in the current folder.
"""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema, StringSchema

from ..course.assignment_spec import AssignmentSpec
from ..course.exercise_spec import FunctionSpec, OneFunctionSpec, SeveralFunctionsSpec
from ..course.notebooks.spec import TestsAndFunctionSpec, TestsAndFunctionsSpec, TestsSpec
from ..course.question_spec import QuestionSpec
from ..files import write_atomically

_MODELS: dict[str, Any] = {
    "assignment": AssignmentSpec,
    "exercise": OneFunctionSpec
    | SeveralFunctionsSpec
    | TestsSpec
    | TestsAndFunctionSpec
    | TestsAndFunctionsSpec,
    "question": QuestionSpec,
}


class _Generator(GenerateJsonSchema):
    def str_schema(self, schema: StringSchema) -> JsonSchemaValue:
        """The models take a number for text, as in `equals: 0`."""
        return {**super().str_schema(schema), "type": ["string", "number"]}

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        """A `variable` needs no `cases`."""
        described = super().model_schema(schema)
        if issubclass(schema["cls"], FunctionSpec):
            described["required"].remove("cases")
            described["anyOf"] = [{"required": ["cases"]}, {"required": ["variable"]}]
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_line(noun: str) -> str:
    return f"# yaml-language-server: $schema=../schemas/{noun}.json\n"


def schema_files() -> dict[str, bytes]:
    return {f"schemas/{noun}.json": _schema(noun).encode() for noun in _MODELS}


def _schema(noun: str) -> str:
    schema = TypeAdapter(_MODELS[noun]).json_schema(schema_generator=_Generator)
    heading = {"$schema": _Generator.schema_dialect, "title": f"eigen-grader {noun}"}
    return json.dumps({**heading, **schema, **heading}, indent=1) + "\n"


if __name__ == "__main__":
    Path("schemas").mkdir(exist_ok=True)
    for name, content in schema_files().items():
        write_atomically(Path(name), content)
