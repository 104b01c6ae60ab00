"""From typed text to a tree, by recursive descent."""

import re
from collections.abc import Callable

from ..spelling import Unclear, rewritten
from .trees import Tree, substituted
from .vocabulary import MESSAGES, OPERATIONS, SPELLING, Vocabulary

MOST_TOKENS = 250
DEEPEST = 30
TALLEST_TOWER = 2
# The usual reading, and those in which `1/2x` is `1/(2x)`, `e^2x` is `e^(2x)`, and in which
# `sin x y` is `sin(x) y` and `√3a` is `√(3a)`.
READINGS = ("usual", "divisor", "exponent", "argument")
_CLOSING = {"(": ")", "[": "]", "{": "}"}

Token = float | str


def tokens_of(text: str, vocabulary: Vocabulary) -> list[Token]:
    tokens: list[Token] = []
    for number, word in re.findall(vocabulary.pattern, rewritten(text, SPELLING)):
        if not (number or word):
            raise Unclear(vocabulary.unknown)
        for token in vocabulary.tokens[word].split() if word else [number]:
            if token in vocabulary.refusals:
                raise Unclear(vocabulary.refusals[token])
            tokens.append(float(token) if number or token.isdecimal() else token)
    if len(tokens) > MOST_TOKENS:
        raise Unclear(MESSAGES["long"])
    return tokens


def parse(text: str, vocabulary: Vocabulary) -> Tree:
    return Parser(tokens_of(text, vocabulary), vocabulary).whole()


class Parser:
    def __init__(self, tokens: list[Token], vocabulary: Vocabulary, reading: str = "usual") -> None:
        self._rest: list[Token] = ["", *reversed(tokens)]
        self._vocabulary, self._reading = vocabulary, reading
        self._depth = self._height = 0
        self._in_bars = False

    def whole(self) -> Tree:
        tree = self._union() if self._vocabulary.sets else self._entries()
        self._expect("")
        return tree

    def _take(self, *wanted: str) -> str | None:
        return str(self._rest.pop()) if self._rest[-1] in wanted else None

    def _expect(self, *wanted: str) -> str:
        if (token := self._take(*wanted)) is None:
            raise Unclear(MESSAGES["set" if self._vocabulary.sets else "unreadable"])
        return token

    def _list(self, item: Callable[[], Tree], separator: str = ",") -> list[Tree]:
        items = [item()]
        while self._take(separator):
            items.append(item())
        return items

    def _union(self) -> Tree:
        pieces: list[Tree] = []
        while True:
            opening = self._expect(*_CLOSING)
            if opening != "{":
                low, _, high = self._sum(), self._expect(","), self._sum()
                pieces.append((opening + self._expect(")", "]"), low, high))
            elif not self._take("}"):
                pieces += (("{}", each) for each in self._list(self._element))
                self._expect("}")
            if not self._take("∪"):
                return ("∪", *pieces)

    def _element(self) -> Tree:
        return self._nested(self._union) if self._rest[-1] == "{" else self._sum()

    def _entries(self) -> Tree:
        """One formula, or entries between commas in rows between semicolons."""
        return _stacked(self._list(lambda: _stacked(self._list(self._sum)), ";"))

    def _sum(self) -> Tree:
        tree = self._product()
        while sign := self._take("+", "-"):
            tree = (sign, tree, self._product())
        return tree

    def _product(self) -> Tree:
        tree = self._signed(self._power)
        while sign := self._take("*", "·", "⊙", "/", "./") or "*" * self._factor_follows():
            factor = self._signed(self._power)
            while sign == "/" and self._reading == "divisor" and (inner := self._joined()):
                factor = (inner, factor, self._power())
            tree = (sign, tree, factor)
        return tree

    def _joined(self) -> str:
        return self._take("·") or "*" * self._factor_follows()

    def _factor_follows(self) -> bool:
        token = self._rest[-1]
        if token == "|":
            return not self._in_bars
        return self._atom_follows() or token in _CLOSING or token in self._vocabulary.arity

    def _atom_follows(self) -> bool:
        return isinstance(self._rest[-1], float) or self._rest[-1] in self._vocabulary.names

    def _signed(self, operand: Callable[[], Tree]) -> Tree:
        negative = False
        while sign := self._take("+", "-"):
            negative ^= sign == "-"
        return ("-", operand()) if negative else operand()

    def _power(self) -> Tree:
        tree = self._primary()
        while sign := self._take("^", ".^", "'", "!"):
            tree = (sign, tree) if sign in "'!" else (sign, tree, self._exponent())
        return tree

    def _exponent(self) -> Tree:
        self._height += 1
        if self._height > TALLEST_TOWER:
            raise Unclear(MESSAGES["tower"])
        tree = self._signed(self._raised)
        while self._reading == "exponent" and self._atom_follows():
            tree = ("*", tree, self._raised())
        self._height -= 1
        return tree

    def _raised(self) -> Tree:
        base = self._primary()
        return ("^", base, self._exponent()) if self._take("^") else base

    def _primary(self) -> Tree:
        if self._atom_follows():
            return self._rest.pop()
        if self._rest[-1] in self._vocabulary.arity:
            return self._nested(self._call, self._in_bars)
        opening = self._expect("|", *_CLOSING)
        tree = self._nested(self._sum, True) if opening == "|" else self._nested(self._entries)
        self._expect(_CLOSING.get(opening, "|"))
        if opening != "|":
            return tree
        if not (isinstance(tree, tuple) and tree[0] == "|"):
            return ("|", tree)
        order = self._take(*(f"_{p}" for p in range(1, 10))) or "_2"
        return ("‖", tree[1], float(order[1]))

    def _nested(self, inner: Callable[[], Tree], in_bars: bool = False) -> Tree:
        if self._depth == DEEPEST:
            raise Unclear(MESSAGES["long"])
        outer = self._depth, self._in_bars
        self._depth, self._in_bars = self._depth + 1, in_bars
        tree = inner()
        self._depth, self._in_bars = outer
        return tree

    def _call(self) -> Tree:
        """`f(x, y)`, `frac{x}{y}`, `sin^2(x)` or `sin 2x`."""
        name = str(self._rest.pop())
        count = self._vocabulary.arity[name]
        power = self._primary() if self._take("^") else None
        if opening := self._take("(", "["):
            self._in_bars = False
            arguments = self._list(self._sum)
            self._expect(_CLOSING[opening])
        elif self._rest[-1] == "{" or count > 1:
            arguments = [self._primary() for _ in range(count)]
        else:
            arguments = [self._bare_argument(name)]
        if len(arguments) != count:
            raise Unclear(MESSAGES["arguments"])
        tree: Tree = (name, *arguments)
        if name in OPERATIONS:
            tree = substituted(OPERATIONS[name], dict(zip("xy", arguments, strict=False)))
        return tree if power is None else ("^", tree, power)

    def _bare_argument(self, name: str) -> Tree:
        tree = self._signed(self._power)
        runs_on = (name in ("sqrt", "cbrt")) == (self._reading == "argument")
        while runs_on and (
            self._atom_follows() or (isinstance(tree, float) and self._rest[-1] == "(")
        ):
            tree = ("*", tree, self._power())
        return tree


def _stacked(items: list[Tree]) -> Tree:
    return (",", *items) if items[1:] else items[0]
