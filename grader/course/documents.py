"""YAML files read into models, with every fault reported by file and line."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from ..errors import CourseError
from .images import Images

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Key = str | int
ModelT = TypeVar("ModelT", bound=BaseModel)

LARGEST_DOCUMENT = 2**21
DEEPEST_NESTING = 50
MOST_VALUES = 10**6
SPLIT_AT_COMMA = "Within `{ }` or `[ ]`, put quotes around text that holds a comma."
_TAG = "tag:yaml.org,2002:"
_NOT_TEXT = {_TAG + name for name in ("bool", "int", "float")}


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


class FaultAt(ValueError):
    """Raised by a model's validator to blame a place below the model itself."""

    def __init__(self, message: str, *path: Key) -> None:
        super().__init__(message)
        self.path = path


class _YamlLoader(yaml.CSafeLoader):
    """YAML 1.2's plain scalars: `1e-6` is a number, and `no`, `23:59` and dates are text."""

    yaml_implicit_resolvers: Any = {}  # noqa: RUF012


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?\d+(_\d+)*",
    "float": r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    _YamlLoader.add_implicit_resolver(_TAG + _tag, re.compile(rf"(?:{_pattern})\Z"), None)
_YamlLoader.add_constructor(_TAG + "int", lambda _, node: int(node.value))


class Document:
    """One YAML file, or the bytes of one that has no images. `name` is how messages refer to it."""

    def __init__(self, source: Path | bytes, name: str) -> None:
        self.name = name
        if (len(source) if isinstance(source, bytes) else source.stat().st_size) > LARGEST_DOCUMENT:
            raise CourseError(f"{name}: larger than {LARGEST_DOCUMENT >> 20} MiB; use a data file")
        self.content = source if isinstance(source, bytes) else source.read_bytes()
        try:
            self._check_events()
            self._root: Any = yaml.compose(self.content, _YamlLoader)
            if not isinstance(self._root, yaml.MappingNode):
                raise CourseError(f"{name}:1: expected `key: value` lines")
            self._check_node(self._root, 0)
            self.images = Images(None if isinstance(source, bytes) else source)
            self.data = self._constructed()
        except yaml.MarkedYAMLError as error:
            raise self._syntax_fault(error) from None
        except ValueError as error:
            raise CourseError(f"{name}: {error}") from None
        except yaml.YAMLError as error:
            problem = str(error).splitlines()[0]
            raise CourseError(f"{name}: {problem}; save the file as UTF-8") from None

    def parse(self, model: type[ModelT]) -> ModelT:
        """Raises CourseError. A number or a bool where text is wanted is the text as typed."""
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            faults = error.errors()
        scalars = [node for fault in faults for node in self._scalars_at(_path_of(fault))]
        if not (mistyped := [node for node in scalars if node.tag in _NOT_TEXT]):
            explained = (self._explain(model, fault) for fault in faults)
            raise CourseError("\n".join(dict.fromkeys(explained)))
        # Converting the values instead would turn `3.10` into "3.1", and `007` into "7".
        for node in mistyped:
            node.tag = _TAG + "str"
        self.data = self._constructed()
        return self.parse(model)

    def origin(self, *path: Key) -> str:
        """`file:line` of the deepest part of `path` that is there."""
        return f"{self.name}:{self._find(path)[1] + 1}"

    def _constructed(self) -> dict[Any, Any]:
        data: dict[Any, Any] = self.images.embed(_YamlLoader(b"").construct_document(self._root))
        return data

    def _find(self, path: Sequence[Key]) -> tuple[yaml.Node, int]:
        """The node of the deepest part of `path` that is there, and its line, counted from 0."""
        node, line = self._root, 0
        for key in path:
            if isinstance(node, yaml.MappingNode):
                found = [pair for pair in node.value if pair[0].value == str(key)]
                if found:
                    line, node = found[-1][0].start_mark.line, found[-1][1]
            elif isinstance(node, yaml.SequenceNode) and key in range(len(node.value)):
                node = node.value[key]
                line = node.start_mark.line
        return node, line

    def _scalars_at(self, path: Sequence[Key]) -> list[yaml.Node]:
        """What a fault at `path` may be about: a value, a list's items, or a mapping's keys."""
        is_key = path[-1:] == ("[key]",)
        node = self._find(path[:-2] if is_key else path)[0]
        if isinstance(node, yaml.MappingNode):
            return [key for key, _ in node.value] if is_key else []
        return node.value if isinstance(node, yaml.SequenceNode) else [node]

    def _check_events(self) -> None:
        # The C parser builds nodes by recursion, so depth is bounded before it runs.
        depth = 0
        for event in yaml.parse(self.content, _YamlLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST_NESTING:
                raise CourseError(f"{self.name}: nested more than {DEEPEST_NESTING} deep")

    def _check_node(self, node: yaml.Node, seen: int, depth: int = 0) -> int:
        """Refuse repeated keys and runaway aliases. Returns the running count of values."""
        if seen > MOST_VALUES or depth > DEEPEST_NESTING:
            raise CourseError(f"{self.name}: its aliases expand to too many values")
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                text, line = str(key.value), key.start_mark.line + 1
                if text in lines:
                    raise CourseError(
                        f"{self.name}:{line}: `{text}` is repeated; "
                        f"it is already on line {lines[text]}"
                    )
                lines[text] = line
                children.append(value)
        for child in children:
            seen = self._check_node(child, seen + 1, depth + 1)
        return seen

    def _syntax_fault(self, error: yaml.MarkedYAMLError) -> CourseError:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        context = ""
        if error.context and error.context_mark:
            context = f" ({error.context} on line {error.context_mark.line + 1})"
        advice = (
            "Indent with spaces, and put quotes around text that holds `: ` or starts with a symbol"
        )
        if found := re.search(rb"(?m)(^ *|:)\xc2\xa0", self.content):
            place = self.content.count(b"\n", 0, found.end()) + 1
            advice = f"Line {place} has a no-break space; type a plain one in its place"
        return CourseError(f"{self.name}:{line}: {error.problem}{context}. {advice}.")

    def _explain(self, model: type[BaseModel], details: "ErrorDetails") -> str:
        path = _path_of(details)
        if cause := details.get("ctx", {}).get("error"):
            problem = str(cause)
        elif details["type"] == "missing":
            problem = "this key is required"
        elif details["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            problem = f"unknown key{suggestion(str(path[-1]), _all_keys(model))}"
            if details["input"] is None:
                problem += f". {SPLIT_AT_COMMA}"
        else:
            wanted = re.sub(
                r"^Input should be|, unable to parse.*| or instance of \w+", "", details["msg"]
            )
            wanted = wanted.replace("valid ", "").replace("dictionary", "mapping")
            lead = "expected" if wanted.startswith(" ") else ""
            found = "nothing" if details["input"] is None else repr(str(details["input"])[:60])
            problem = f"{lead}{wanted}, but found {found}"
        place = " > ".join(str(key + 1 if isinstance(key, int) else key) for key in path)
        return f"{self.origin(*path)}: {place + ': ' if place else ''}{problem}"


def _path_of(details: "ErrorDetails") -> tuple[Key, ...]:
    cause = details.get("ctx", {}).get("error")
    return *details["loc"], *(cause.path if isinstance(cause, FaultAt) else ())


def suggestion(word: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(word.lower(), [k for k in known if k != word], n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


def _all_keys(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return [key for part in parts for key in part.get("properties", {})]
