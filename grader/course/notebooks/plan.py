"""All of a notebook's tests, split once for the whole class."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import CourseError
from ...execution.loading.names import bound_names, read_names
from ...execution.runtime.notebook_steps import RECORDER
from . import scopes, syntax
from .outline import Outline, OutlineCell, Test
from .probes import ProbeWriter, SplitTest
from .scopes import STUDENTS, Binding, Scope
from .splitting import Splitter
from .syntax import Unsealed

# An exercise's id, and a test's place in it.
TestKey = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Plan:
    """`whole` has every test. `first` is the same without what is both hidden and unsealed.

    The student's code can read whatever its process is sent. So `first` is run first, and answers
    for all the tests that it has in full. Only the rest, `apart`, need a run of `whole`.
    """

    outline: Outline

    @cached_property
    def whole(self) -> dict[TestKey, SplitTest]:
        return dict(_NotebookReader(self.outline).split(set()))

    @cached_property
    def apart(self) -> set[TestKey]:
        unsealed = (key for key, split in self.whole.items() if split.unsealed)
        return {key for key in unsealed if self.test(key).has_hidden_part}

    @cached_property
    def first(self) -> dict[TestKey, SplitTest]:
        return dict(_NotebookReader(self.outline).split(self.apart)) if self.apart else self.whole

    def test(self, key: TestKey) -> Test:
        return self.outline.exercises[key[0]].tests[key[1]]


class _NotebookReader:
    """Goes through the author's notebook, keeping track of what each name stands for."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._scope = outline, Scope()
        self._helpers = {
            name.removesuffix(".py").replace("/", "."): syntax.statements_of(text)
            for name, text in outline.modules.items()
        }
        cells = [cell for cell in outline.cells if cell.is_code and not cell.checks]
        self._mentioned = {word for cell in cells for word in re.findall(r"\w+", cell.solved)}

    def split(self, public_only: set[TestKey]) -> Iterator[tuple[TestKey, SplitTest]]:
        for cell in self._outline.cells:
            if cell.is_code and not self._outline.is_module:
                self._read_cell(cell)
            for id in cell.checks:
                for index, test in enumerate(self._outline.exercises[id].tests):
                    test = test.public_part() if (id, index) in public_only else test
                    yield (id, index), self._split(test, f"{id}, test {index + 1}")

    def _read_cell(self, cell: OutlineCell) -> None:
        names = self._scope.names
        for statement in syntax.statements_of(cell.solved):
            touched = read_names(statement) & names.keys()
            lost = {name for name in touched if not (names[name].statement or names[name].function)}
            names.update(dict.fromkeys(lost | bound_names(statement), STUDENTS))
            if isinstance(statement, ast.Import | ast.ImportFrom):
                is_given = not cell.is_answer or ast.unparse(statement) in cell.handed
                if is_given or isinstance(statement, ast.Import):
                    found = scopes.imported(statement, self._helpers)
                    names.update((n, replace(each, is_doubtful=not is_given)) for n, each in found)
            elif isinstance(statement, ast.FunctionDef) and not cell.is_answer:
                is_named_so = statement.name.startswith(("test", "check"))
                is_check = is_named_so and syntax.asserts(statement)
                names[statement.name] = Binding(function=statement if is_check else None)

    def _split(self, test: Test, name: str) -> SplitTest:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                try:
                    return self._write(test, name, _why_unsealed(test))
                except Unsealed as reason:
                    return self._write(test, name, str(reason))
                except Exception as error:
                    # The author's own values are at work here, and may raise anything.
                    return self._write(test, name, f"splitting it raises {type(error).__name__}")
        except (SyntaxError, Unsealed) as error:
            raise CourseError(f"{name}: {error}") from None

    def _write(self, test: Test, name: str, unsealed: str) -> SplitTest:
        """An unsealed test is sent as it stands. The notebook's names change only on success."""
        statements = syntax.parse_test(test.code, test.hidden)
        writer = ProbeWriter(Scope(dict(self._scope.names)), sends_checks=bool(unsealed))
        has_value = test.partial_credit or test.shows is not None
        last = statements.pop() if has_value and statements else None
        if last is not None and not isinstance(last, ast.Expr):
            raise SyntaxError("expected its last line to be an expression")
        number, printed = next(writer.numbers), next(writer.numbers)
        with writer.block() as body:
            if unsealed:
                self._write_unsealed(writer, statements)
            else:
                Splitter(writer, self._helpers, test.prints is not None).read(statements)
            if last:
                with writer.at(last):
                    writer.see(number, "see" if test.partial_credit else "see_shown", last.value)
                    if test.shows is not None:
                        writer.check_text(number, ast.unparse(last), test.shows)
        if test.prints is not None:
            printing = syntax.expression(f"{RECORDER}.see_printed({printed})")
            body = [ast.With([ast.withitem(printing)], body)]
            with writer.at(syntax.parse_test("pass", test.hidden)[0]):
                writer.check_text(printed, "the printed text", test.prints)
        if not unsealed and not (writer.checks or writer.has_judged):
            raise Unsealed("it compares nothing, and fails only by an error")
        with writer.block() as final:
            self._leave_names(writer, test)
        writer.write(ast.Try(body, [], [], final))
        return writer.finish(name, test.isolated, unsealed, number if test.partial_credit else None)

    def _write_unsealed(self, writer: ProbeWriter, statements: list[ast.stmt]) -> None:
        names = writer.scope.names
        for statement in statements:
            with writer.at(statement):
                writer.write_whole(statement)
            changed = {n for n in syntax.changed_names(statement) if not writer.scope[n].is_library}
            names.update(dict.fromkeys(changed | bound_names(statement), STUDENTS))
            if isinstance(statement, ast.Import | ast.ImportFrom):
                names.update(scopes.imported(statement, self._helpers))
            elif isinstance(statement, ast.FunctionDef):
                names[statement.name] = scopes.defined(statement, writer.scope)

    def _leave_names(self, writer: ProbeWriter, test: Test) -> None:
        """Later cells see what a public test defined, unless it was only an expectation."""
        if test.isolated:
            return
        names = writer.scope.names
        for name, binding in list(names.items()):
            is_input = not (binding.is_expected or binding.statement)
            is_new = binding is not self._scope.names.get(name)
            if is_new and not binding.is_hidden and (is_input or name in self._mentioned):
                writer.send_if_possible(name)
        # The probe may have ended before it got to a name, so later ones send it again.
        self._scope.names = {
            name: replace(each, is_sent=False) if _can_be_sent_again(each) else each
            for name, each in names.items()
        }


def _can_be_sent_again(binding: Binding) -> bool:
    is_value = binding.value is not scopes.UNKNOWN and not binding.is_library
    return is_value and not binding.has_escaped


def _why_unsealed(test: Test) -> str:
    if test.partial_credit:
        return "it works out its own points"
    return "" if test.sealed else "its file says `sealed: false`"
