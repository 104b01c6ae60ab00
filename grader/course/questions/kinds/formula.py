"""An answer that is a formula in the question's variables."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....errors import CourseError
from ....values import as_numbers
from ....values.numbers import is_finite
from ...documents import Key, suggestion
from ...domains import Domain, domain
from ..formulas.equality import Leeway, Values, equal
from ..formulas.for_browser import samples_for_browser, symbols
from ..formulas.parsing import READINGS, Parser, parse, tokens_of
from ..formulas.sample_points import ANY_CONSTANT, SamplePoints, Variables, samples_for
from ..formulas.trees import Tree, constant, substituted, tidied
from ..formulas.vocabulary import ALIASES, ARITY, MESSAGES, Vocabulary, vocabulary_for
from ..formulas.writing import formula_latex, name_latex, typed_formula
from ..notation import Latex
from ..spelling import Unclear
from ..templates import Template
from .scheme import (
    WRONG_SIGN,
    Built,
    Flaw,
    Judgement,
    MarkScheme,
    Option,
    QuestionMistake,
    SchemeSource,
)

_FREEDOMS = {
    "up_to_sign": " Either sign is accepted.",
    "up_to_scale": " A non-zero factor makes no difference, if it {}.",
    "up_to_constant": " An added term makes no difference, if it {}.",
}
_ROUNDED = "That is close, but not equal. If you rounded a number, write it exactly."
_FACTOR = "That is out by a constant factor. Look for a number that is missing or left over."
_TERM = "That is out by a constant. Look for a term that is missing or left over."


class Pattern(NamedTuple):
    """A formula, and how far another may differ from it and still match."""

    tree: Tree
    leeway: Leeway


@dataclass(frozen=True)
class Formula(MarkScheme):
    """A formula, which any formula with the same values matches.

    `varying` are the variables that a free constant or factor may not use; by default, all.
    """

    tree: Tree
    variables: Variables
    vocabulary: Vocabulary
    compare: str = "close"
    varying: tuple[str, ...] = ()
    mistakes: tuple[QuestionMistake[Tree], ...] = ()
    sampled_for: Tree | None = None

    @cached_property
    def samples(self) -> SamplePoints:
        tree = self.tree if self.sampled_for is None else self.sampled_for
        return samples_for(tree, self.variables, self.varying)

    @property
    def demand(self) -> str:
        allowed = [
            _described(name, kind)
            for name, kind in self.variables
            if kind != ANY_CONSTANT and name not in self.vocabulary.refusals
        ]
        what = "a set" if self.vocabulary.sets else "a formula" if allowed else "an exact value"
        names = " or ".join(f"${name_latex(name)}$" for name in self.varying)
        freedom = _FREEDOMS.get(self.compare, "").format(
            f"has no {names}" if names else "is constant"
        )
        refusals = "".join(f" {each}" for each in dict.fromkeys(self.vocabulary.refusals.values()))
        return f"Give {what}{' in ' * bool(allowed)}{', '.join(allowed)}.{freedom}{refusals}"

    @property
    def instruction(self) -> str:
        if self.vocabulary.sets:
            return f"{self.demand} Type it like `{{1, 2}}` or `(-inf, 0] U [1, 2)`."
        advice = (
            " `^T` transposes, and `.*` and `.^` work entry by entry." * self.samples.has_arrays
        )
        return f"{self.demand} Type it as you would write it, or in LaTeX.{advice}"

    @property
    def key(self) -> str:
        return typed_formula(self.tree)

    @property
    def shown_key(self) -> Template:
        return self.written(self.tree)

    def written(self, tree: Tree) -> Template:
        return Template("{{ formula }}", names={"formula": Latex(formula_latex(tree))})

    def as_options(self) -> tuple[Option, ...]:
        wrong = (Option(self.written(m.value), False, m.hint, m.name) for m in self.mistakes)
        return Option(self.written(self.tree), True), *wrong

    def read(self, text: str) -> Tree:
        return self._read(text)[0]

    def mark(self, text: str) -> Judgement:
        tree, values = self._read(text)
        if self._matches(values, self._accepted(self.tree)):
            return Judgement(1)
        if self._is_right_another_way(text, tree):
            raise Unclear(MESSAGES["ambiguous"])
        alike = (each for each, patterns in self._known if self._matches(values, patterns))
        return next((each.judgement for each in alike), Judgement(0))

    def may_be_right(self, text: str) -> bool:
        return self._is_right_another_way(text, None)

    def same(self, tree: Tree, other: Tree) -> bool:
        """Whether `tree` would pass if `other` were the answer. Raises Unclear as `read` does."""
        return self._matches(self._values(tree), self._accepted(other))

    def examples(self) -> Iterator[tuple[str, bool]]:
        yield self.key, True
        yield from ((typed_formula(each.value), False) for each in self.mistakes)

    def for_preview(self) -> dict[str, Any]:
        """What `formula.js` needs to show how a formula is read. It gives nothing away."""
        return {
            "vocabulary": vars(self.vocabulary),
            "symbols": symbols(self.vocabulary),
            "samples": samples_for_browser(samples_for(0.0, self.variables), 1),
        }

    def for_browser(self) -> dict[str, Any]:
        return {
            **self.for_preview(),
            "kind": "formula",
            "samples": samples_for_browser(self.samples),
            "tree": self.tree,
            "leeway": self._leeway,
            "eitherSign": self.compare == "up_to_sign",
            "mistakes": [(patterns, each.hint.html()) for each, patterns in self._known],
            "trivial": self._trivial,
        }

    def carried_from(self, text: str) -> Tree | None:
        """The answer as later parts take it. None if it is wrong, and trivial."""
        tree, values = self._read(text)
        return None if self._matches(values, self._trivial) else tree

    def with_answer(self, tree: Tree) -> "Formula | None":
        """The scheme for another right answer. None if that has become trivial."""
        if self._matches(self._values(tree), self._trivial):
            return None
        return replace(self, tree=tree, mistakes=(), sampled_for=self.tree)

    def _read(self, text: str) -> tuple[Tree, Values]:
        tokens = tokens_of(text, self.vocabulary)
        tree = Parser(tokens, self.vocabulary).whole()
        try:
            return tree, self._values(tree)
        except Unclear as usual:
            # In `x·w / w·w`, the shapes fit only if all of `w·w` divides.
            tree = Parser(tokens, self.vocabulary, "divisor").whole()
            with suppress(Unclear):
                return tree, self._values(tree)
            raise usual from None

    def _values(self, tree: Tree) -> Values:
        values, right = self.samples.values(tree), _known_values(self.samples, self.tree)
        if values.shapes != right.shapes:
            shapes = (self.samples.meanings.describe(each.shapes[0]) for each in (values, right))
            raise Unclear(MESSAGES["result"].format(*shapes))
        if np.isnan(values.errors).all():
            raise Unclear(MESSAGES["undefined"])
        return values

    def _is_right_another_way(self, text: str, tried: Tree | None) -> bool:
        seen = {tried}
        with suppress(Unclear):
            tokens = tokens_of(text, self.vocabulary)
            for reading in READINGS[1:]:
                with suppress(Unclear):
                    tree = Parser(tokens, self.vocabulary, reading).whole()
                    if tree not in seen and self.same(tree, self.tree):
                        return True
                    seen.add(tree)
        return False

    def _matches(self, values: Values, patterns: Iterable[Pattern]) -> bool:
        return any(equal(values, _known_values(self.samples, tree), how) for tree, how in patterns)

    @property
    def _leeway(self) -> Leeway:
        scaled = self.compare == "up_to_scale"
        return Leeway(self.compare == "up_to_constant", scaled, scaled and bool(self.varying))

    def _accepted(self, tree: Tree) -> list[Pattern]:
        trees = [tree, ("-", tree)] if self.compare == "up_to_sign" else [tree]
        return [Pattern(each, self._leeway) for each in trees]

    @cached_property
    def _known(self) -> list[tuple[QuestionMistake[Tree], list[Pattern]]]:
        """The author's mistakes and then the common ones, each with what matches it."""
        common = (
            (QuestionMistake(name, patterns[0].tree, Template(hint)), patterns)
            for name, patterns, hint in self._common_mistakes()
        )
        return [*((each, self._accepted(each.value)) for each in self.mistakes), *common]

    def _common_mistakes(self) -> Iterator[tuple[str, list[Pattern], str]]:
        right, leeway = self.tree, self._leeway
        if self.vocabulary.sets:
            return
        yield "wrong_sign", [Pattern(("-", right), leeway)], WRONG_SIGN
        yield "too_few_digits", [Pattern(right, leeway._replace(share=0.011))], _ROUNDED
        if not self._numbers and not self.samples.has_arrays:
            return
        scaled = leeway._replace(factor=True)
        yield "wrong_factor", [Pattern(right, scaled)], _FACTOR
        for name in self._numbers:
            hint = f"That is out by a factor with ${name_latex(name)}$ in it."
            yield "wrong_factor", [Pattern((sign, right, name), scaled) for sign in "*/"], hint
        if not leeway.factor and not self.varying:
            yield "wrong_constant", [Pattern(right, Leeway(constant=True))], _TERM

    @cached_property
    def _trivial(self) -> list[Pattern]:
        """Zero, any constant, and `a x + b` for each variable, unless the answer is that simple."""
        zero = ("*", 0.0, self.tree)
        patterns = [Pattern(zero, Leeway()), Pattern(zero, Leeway(constant=True))]
        patterns += (Pattern(name, Leeway(True, True)) for name in self.samples.groups[0].points)
        right = _known_values(self.samples, self.tree)
        return [each for each in patterns if not self._matches(right, [each])]

    @property
    def _numbers(self) -> list[str]:
        others = ("function", "imaginary_unit", ANY_CONSTANT.kind)
        return [name for name, of in self.variables if not of.shape and of.kind not in others]


def build(source: SchemeSource) -> Built:
    spec, variables = source.spec, _variables_of(source)
    known = [*dict(variables), *ARITY, *ALIASES, "trig", "e", "pi"]
    for key, names, allowed in (
        ("forbid", spec.forbid, known),
        ("varying", spec.varying, list(dict(variables))),
    ):
        for name in sorted({*names} - {*allowed}):
            raise CourseError(
                f"{source.origin(key)}: `{name}` is not known{suggestion(name, allowed)}"
            )
    if spec.compare in ("up_to_constant", "up_to_scale"):
        spare = (name for name in ("C", "c", "const") if name not in dict(variables))
        variables += tuple((name, ANY_CONSTANT) for name in spare)
    tree = read_authored(source, spec.answer, "answer")
    mistakes = source.mistakes(read_authored)
    vocabulary = _vocabulary(variables, spec.compare == "set", forbidden=tuple(spec.forbid))
    scheme = Formula(tree, variables, vocabulary, spec.compare, tuple(spec.varying), mistakes)
    return Built(scheme, Latex(formula_latex(tree)), _flaw(source, scheme))


def _variables_of(source: SchemeSource) -> Variables:
    """The question's variables, and any that the part adds."""
    given = source.question.spec.variables | source.spec.variables
    return tuple((name, domain(text)) for name, text in given.items())


def read_authored(
    source: SchemeSource, given: object, *path: Key, earlier: Mapping[str, Tree] = {}
) -> Tree:
    """The tree of an author's formula, with drawn values filled in by name or by `{{ }}`."""

    def written(value: Any) -> str:
        tree = _constant(value)
        return str(value) if tree is None else f"({typed_formula(tree)})"

    text, variables = source.filled(given, written, *path), _variables_of(source)
    words = {*re.findall(r"[^\W\d]\w*", text)} - {*dict(variables)}
    drawn = {name: _constant(source.names.get(name)) for name in sorted(words)}
    values = {name: tree for name, tree in drawn.items() if tree is not None} | dict(earlier)
    vocabulary = _vocabulary(variables, source.spec.compare == "set", tuple(values))
    try:
        if "a" in vocabulary.names and (found := re.search(r"\ba(sin|cos|tan)\b", text)):
            raise Unclear(f"`{found[0]}` is ambiguous; write `arc{found[1]}` or `a {found[1]}`")
        tree = parse(text, vocabulary)
    except Unclear as reason:
        raise CourseError(f"{source.origin(*path)}: `{text.strip()}`: {reason}") from None
    tree = substituted(tree, values)
    return tidied(tree) if values or text != given else tree


def _constant(value: Any) -> Tree | None:
    numbers = None if value is None or isinstance(value, str) else as_numbers(value)
    if numbers is None or numbers.dtype.kind not in "iuf" or numbers.ndim > 2:
        return None
    return constant(numbers) if is_finite(numbers) else ("/", 0.0, 0.0)


def _vocabulary(
    variables: Variables, sets: bool, others: tuple[str, ...] = (), forbidden: tuple[str, ...] = ()
) -> Vocabulary:
    return vocabulary_for(
        (*(name for name, of in variables if of.kind != "function"), *others),
        tuple((name, int(of.arguments[0])) for name, of in variables if of.kind == "function"),
        matrices=any(of.shape for _, of in variables),
        sets=sets,
        forbidden=forbidden,
    )


def _flaw(source: SchemeSource, scheme: Formula) -> Flaw | None:
    """A flaw if the answer is undefined, or a mistake equals it or another mistake."""
    try:
        _ = scheme.samples
    except Unclear as reason:
        return Flaw(f"{source.origin('answer')}: with these `variables`: {reason}")
    seen = [("the right answer", scheme.tree)]
    for index, each in enumerate(scheme.mistakes):
        try:
            gives = next((name for name, tree in seen if scheme.same(each.value, tree)), None)
        except Unclear as reason:
            return Flaw(f"{source.origin('mistakes', index)}: `{each.name}`: {reason}")
        if gives:
            return Flaw(f"{source.origin('mistakes', index)}: `{each.name}` gives {gives}", True)
        seen.append((f"the same as `{each.name}`", each.value))
    return None


@lru_cache(maxsize=2048)
def _known_values(samples: SamplePoints, tree: Tree) -> Values:
    return samples.values(tree)


def _described(name: str, of: Domain) -> str:
    """A variable and its domain, for the prompt."""
    words = of.kind.replace("_", " ")
    if of.shape:
        rows, columns = of.shape
        size = f"length ${rows}$" if columns == "1" else rf"${rows} \times {columns}$"
        words = size if of.kind in ("vector", "matrix") else f"{words}, {size}"
    elif of.kind == "between":
        words = f"between {' and '.join(of.arguments)}"
    return f"${name_latex(name)}$" + f" ({words})" * (words != "real")
