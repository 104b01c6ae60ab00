"""The code that an answer is made of, found without running it."""

import ast
import hashlib
import marshal
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

from ..protocol import Wanted
from ..submission.records import Submission
from .finding import candidates, spelling
from .names import DEFINITIONS
from .scripts import Script
from .statements import Statement
from .uploads import UploadFolder
from .usage import REFLECTIVE_ATTRIBUTES, REFLECTIVE_NAMES

# About 3,000 lines, which take a quarter of a second.
MAX_ANALYSED_CHARS = 120_000

# These reach code without naming it, or read docstrings or a source file as text.
_READS_CODE = frozenset("__doc__ doctest gc ipynb ipytest modules py pytest unittest".split())  # noqa: SIM905
_ANYTHING = "*"
# Later formats write equal values differently, depending on which objects are shared.
_WITHOUT_REFERENCES = 2
_IMPORT_CHECK = ast.parse("from check import check").body[0]


def needed_source(text: str, names: Iterable[str]) -> str:
    """The statements of a tidy script that `names` depend on, without their comments."""
    upload = UploadFolder(Submission.of_script(text))
    script = upload.script(upload.sources[0])
    needed = upload.dependencies(script).needed_for(names)
    return "".join(f"{ast.unparse(s.node)}\n" for s in script.statements if s in needed)


class CodeDigests:
    """Digests of the parts of an upload that bear on an answer. It is parsed once for all.

    Where it is too long or too deeply nested to analyse, each digest is of all its code.
    """

    def __init__(self, submission: Submission) -> None:
        self._upload = UploadFolder(submission)
        texts = [cell.text for source in submission.sources for cell in source.code]
        self._is_analysed = sum(map(len, texts)) <= MAX_ANALYSED_CHARS
        self._text = _digest(texts)
        paths = [source.path for source in submission.sources]
        data = sorted(item for item in submission.files.items() if item[0] not in paths)
        self._files = _digest([paths, [(n, hashlib.sha256(d).hexdigest()) for n, d in data]])
        self.whole = _digest([self._files, self._text])
        self._dump, self._header = cache(_dump), cache(_header)

    def needed(self, wanted: Sequence[Wanted]) -> str:
        """Of the code that the wanted names seem to depend on.

        Other answers, comments, docstrings, spacing and file names make no difference to it. Data
        files do not count either, so two uploads with one digest may still behave differently.
        """
        try:
            return _digest(self._needed(wanted)) if self._is_analysed else self._text
        except RecursionError:
            return self._text

    def reachable(self, wanted: Sequence[Wanted]) -> str:
        """Of all the code and data, but for the bodies of functions that are never called.

        Those are the plain top-level functions that nothing mentions, starting from the wanted
        names and the top-level code. So two uploads with one digest do behave alike.
        """
        # `ast.dump` refuses a number of thousands of digits.
        with suppress(RecursionError, ValueError):
            if self._is_analysed and (uncalled := self._uncalled(wanted)):
                return _digest([self._files, *self._without(uncalled, wanted)])
        return self.whole

    def _needed(self, wanted: Sequence[Wanted]) -> Iterator[object]:
        for one in wanted:
            yield one.name
            for candidate in candidates(self._upload, one)[:1]:
                dependencies = self._upload.dependencies(candidate.script)
                needed = dependencies.needed_for([candidate.name])
                yield from (self._dump(s) for s in dependencies.statements if s in needed)
                yield from (item.text for item in candidate.unparsed)

    @cached_property
    def _scripts(self) -> list[Script]:
        upload = self._upload
        ways = (True, False) if len(upload.sources) > 1 else (True,)
        return [upload.script(source, as_main) for source in upload.sources for as_main in ways]

    @cached_property
    def _mentions(self) -> dict[Statement, set[str]]:
        """The words of each statement. The handout's `check(answer)` does nothing here."""
        statements = [each for script in self._scripts for each in script.statements]
        binders = [
            each for each in statements if "check" in each.names.binds | each.names.later_binds
        ]
        is_inert = not self._upload.sources_named_by(_IMPORT_CHECK) and all(
            ast.dump(each.node) == ast.dump(_IMPORT_CHECK) for each in binders
        )
        return {
            each: set()
            if is_inert and binders and _is_check(each.node)
            else _words(" ".join(field for field in self._dump(each) if isinstance(field, str)))
            for each in statements
        }

    @cached_property
    def _uses(self) -> tuple[set[str], dict[str, set[str]]]:
        """The words of the code that always runs, and those of each plain function's body."""
        always, functions = set[str](), defaultdict[str, set[str]](set)
        for statement, words in self._mentions.items():
            if name := _plain_function(statement):
                functions[name] |= words
                words = _words(self._header(statement.node))
            always |= words
        return always, functions

    def _uncalled(self, wanted: Sequence[Wanted]) -> set[Statement]:
        if any(script.unparsed for script in self._scripts):
            return set()
        always, functions = self._uses
        seen = always | {spelling(name) for one in wanted for name in (one.name, *one.aliases)}
        uncalled = set(functions)
        while called := uncalled & seen:
            uncalled -= called
            seen = seen.union(*(functions[name] for name in called))
        if _ANYTHING in seen:
            return set()
        return {each for each in self._mentions if _plain_function(each) in uncalled}

    def _without(self, uncalled: set[Statement], wanted: Sequence[Wanted]) -> Iterator[object]:
        # Which of several files holds the answer depends on how much each has filled in.
        yield [found.path for one in wanted for found in candidates(self._upload, one)]
        for script in self._scripts:
            cut = {statement.place for statement in script.statements if statement in uncalled}
            yield [place.text for place in script.places if place not in cut]
            for each in script.statements:
                if each in uncalled:
                    yield each.cell, sorted(each.names.binds), self._header(each.node)
                elif each.place in cut:
                    yield each.cell, self._dump(each)


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(marshal.dumps(list(parts), _WITHOUT_REFERENCES)).hexdigest()


def _dump(statement: Statement) -> list[object]:
    """The fields of all its nodes, without docstrings. `ast.dump` takes several times as long."""
    definitions = (node for node in statement.nodes if isinstance(node, DEFINITIONS))
    docstrings = [node.body[0] for node in definitions if ast.get_docstring(node, clean=False)]
    left_out = {*docstrings, *(vars(node)["value"] for node in docstrings)}
    fields: list[object] = [type(statement.node).__name__]
    for node in statement.nodes:
        for name in () if node in left_out else node._fields:
            value = getattr(node, name, None)
            if isinstance(value, list):
                items = [_plain(item) for item in value if item not in left_out]
                fields += len(items), *items
            else:
                fields.append(_plain(value))
    return fields


def _plain(value: object) -> object:
    """A node stands as its kind, in a tuple so that it cannot be taken for a string."""
    return (type(value).__name__,) if isinstance(value, ast.AST) else value


def _words(text: str) -> set[str]:
    """Names, attributes and the words in strings, which a library may take for names."""
    words = set(re.findall(r"\w+", text))
    is_reflective = words & (REFLECTIVE_NAMES | _READS_CODE) or any(
        map(REFLECTIVE_ATTRIBUTES.fullmatch, words)
    )
    return {_ANYTHING} if is_reflective else set(map(spelling, words))


def _plain_function(statement: Statement) -> str | None:
    node = statement.node
    is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
    return spelling(vars(node)["name"]) if is_plain else None


def _header(node: ast.stmt) -> str:
    """What is run when a function is defined."""
    assert isinstance(node, ast.FunctionDef)
    return " ".join(ast.dump(part) for part in (node.args, node.returns) if part)


def _is_check(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [] | [ast.Name() | ast.Constant()], [])):
            return True
    return False
