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


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )


class FaultAt(ValueError):
    """Raised by a model's validator to blame a place below the model itself."""

    def __init__(self, message: str, *path: Key) -> None:
        super().__init__(message)
        self.path = path


class _Loader(yaml.CSafeLoader):
    """YAML 1.2's plain scalars: `1e-6` is a number, and `no`, `23:59` and dates are text."""

    yaml_implicit_resolvers: Any = {}  # noqa: RUF012


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?\d+(_\d+)*",
    "float": r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None
    )
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value))


class Document:
    """One YAML file, or the bytes of one that has no images. `name` is how messages refer to it."""

    def __init__(self, source: Path | bytes, name: str) -> None:
        self.name = name
        if (len(source) if isinstance(source, bytes) else source.stat().st_size) > LARGEST_DOCUMENT:
            raise CourseError(f"{name}: larger than {LARGEST_DOCUMENT >> 20} MiB; use a data file")
        self.content = source if isinstance(source, bytes) else source.read_bytes()
        try:
            self._check_events()
            loader = _Loader(self.content)
            self._root: yaml.Node | None = loader.get_single_node()
            if not isinstance(self._root, yaml.MappingNode):
                raise CourseError(f"{name}:1: expected `key: value` lines")
            self._check_node(self._root, 0)
            self.images = Images(None if isinstance(source, bytes) else source)
            self.data: dict[Any, Any] = self.images.embed(loader.construct_document(self._root))
        except yaml.MarkedYAMLError as error:
            raise self._syntax_fault(error) from None
        except ValueError as error:
            raise CourseError(f"{name}: {error}") from None
        except yaml.YAMLError as error:
            problem = str(error).splitlines()[0]
            raise CourseError(f"{name}: {problem}; save the file as UTF-8") from None

    def parse(self, model: type[ModelT]) -> ModelT:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            faults = [self._explain(model, details) for details in error.errors()]
            raise CourseError("\n".join(dict.fromkeys(faults))) from None

    def origin(self, *path: Key) -> str:
        """`file:line` of the deepest part of `path` that is there."""
        node, line = self._root, 0
        for key in path:
            if isinstance(node, yaml.MappingNode):
                found = [pair for pair in node.value if pair[0].value == str(key)]
                if found:
                    line, node = found[-1][0].start_mark.line, found[-1][1]
            elif isinstance(node, yaml.SequenceNode) and key in range(len(node.value)):
                node = node.value[key]
                line = node.start_mark.line
        return f"{self.name}:{line + 1}"

    def _check_events(self) -> None:
        # The C parser builds nodes by recursion, so depth is bounded before it runs.
        depth = 0
        for event in yaml.parse(self.content, _Loader):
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
        return CourseError(
            f"{self.name}:{line}: {error.problem}{context}. Indent with spaces, and put quotes "
            "around text that holds `: ` or starts with a symbol."
        )

    def _explain(self, model: type[BaseModel], details: "ErrorDetails") -> str:
        cause = details.get("ctx", {}).get("error")
        path = (*details["loc"], *(cause.path if isinstance(cause, FaultAt) else ()))
        if cause is not None:
            problem = str(cause)
        elif details["type"] == "missing":
            problem = "this key is required"
        elif details["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            problem = f"unknown key{suggestion(str(path[-1]), _all_keys(model))}"
        else:
            wanted = re.sub(
                r"^Input should be|, unable to parse.*| or instance of \w+", "", details["msg"]
            )
            wanted = wanted.replace("valid ", "").replace("dictionary", "mapping")
            lead = "expected" if wanted.startswith(" ") else ""
            problem = f"{lead}{wanted}, but found {str(details['input'])[:60]!r}"
        place = " > ".join(str(key + 1 if isinstance(key, int) else key) for key in path)
        return f"{self.origin(*path)}: {place + ': ' if place else ''}{problem}"


def suggestion(word: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(word.lower(), [k for k in known if k != word], n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


def _all_keys(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return [key for part in parts for key in part.get("properties", {})]
