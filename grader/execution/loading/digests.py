"""The code that an answer is made of, found without running it."""

import ast
import hashlib
from collections.abc import Iterable, Iterator, Sequence

from ..protocol import Wanted
from ..submission.records import Submission
from .dependencies import Dependencies
from .finding import candidates
from .statements import DEFINITIONS, Statement
from .uploads import Upload


def needed_source(text: str, names: Iterable[str]) -> str:
    """The statements of a tidy script that `names` depend on, without their comments."""
    upload = Upload(Submission.of_script(text))
    script = upload.script(upload.sources[0])
    needed = Dependencies(upload, script, names).needed
    return "".join(f"{ast.unparse(s.node)}\n" for s in script.statements if s in needed)


def code_digest(submission: Submission, wanted: Sequence[Wanted]) -> str:
    """A digest of the code that the wanted names depend on.

    Other answers, comments, docstrings, spacing and file names make no difference to it. Data
    files do not count either, so two uploads with one digest may still behave differently.
    """
    try:
        parts = list(_parts(Upload(submission), wanted))
    except RecursionError:
        parts = [cell.text for source in submission.sources for cell in source.code]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _parts(upload: Upload, wanted: Sequence[Wanted]) -> Iterator[str]:
    for one in wanted:
        yield one.name
        for candidate in candidates(upload, one)[:1]:
            dependencies = Dependencies(upload, candidate.script, [candidate.name])
            yield from (_text(s) for s in dependencies.statements if s in dependencies.needed)
            yield from (item.text for item in candidate.unparsed)


def _text(statement: Statement) -> str:
    for node in ast.walk(statement.node):
        if isinstance(node, DEFINITIONS) and ast.get_docstring(node) is not None:
            node.body[:1] = [] if node.body[1:] else [ast.Pass()]
    return ast.dump(statement.node)
