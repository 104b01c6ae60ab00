"""The lines of a trial, where the YAML's keys imply them and no `run` spells them out."""

from collections.abc import Collection
from textwrap import indent
from typing import TYPE_CHECKING

from .signature import Signature, parse_signature

if TYPE_CHECKING:
    from .trial_spec import TrialSpec

PRINTED = "printed"
# Without a bound, code that reads to the end would run until it was out of memory.
_ENDLESS = """\
def endless(items):
    for _ in range(1000):
        yield from items
    raise RuntimeError("this iterator never ends, so it cannot be read to its end")"""


def trial_lines(spec: "TrialSpec") -> str | None:
    """The body of the trial, or None where it is one plain call."""
    iterators = _iterators(spec)
    setup = [_ENDLESS] if "endless" in spec.types.values() else []
    if spec.run:
        return "\n".join([*setup, *(f"{name} = {it}" for name, it in iterators.items()), spec.run])
    if spec.variables:
        return f"return {', '.join(spec.variables)}"
    if not (spec.class_ or iterators or spec.changes or spec.prints or spec.yields):
        return None
    lines, results = _on_an_object(spec) if spec.class_ else _one_call(spec)
    if spec.prints:
        setup.insert(0, "import contextlib, io")
        capture = "with contextlib.redirect_stdout(io.StringIO()) as captured:"
        lines = [capture, *(indent(line, "    ") for line in lines)]
    results += [*spec.changes, *["captured.getvalue()"] * bool(spec.prints)]
    setup = ["import itertools"] * bool(spec.yields) + setup
    return "\n".join([*setup, *lines, f"return {', '.join(results)}"])


def parameters_called(spec: "TrialSpec") -> list[str]:
    """The inputs that the implied lines pass on. An optional one counts if a case gives it."""
    signatures = map(parse_signature, [*spec.signatures, *spec.methods])
    return list(dict.fromkeys(name for each in signatures for name in _passed(each, spec.given)))


def _iterators(spec: "TrialSpec") -> dict[str, str]:
    makers = {"iterator": "iter", "endless": "endless"}
    return {name: f"{makers[kind]}({name})" for name, kind in spec.types.items() if kind in makers}


def _one_call(spec: "TrialSpec") -> tuple[list[str], list[str]]:
    call = _call(spec.signatures[0], spec)
    names = [_local(name, spec) for name in spec.returned]
    if not spec.yields:
        return [f"{', '.join(names)} = {call}" if names else call], names
    lines = [
        f"iterator = {call}",
        'assert hasattr(iterator, "__next__"), "expected an iterator, such as a generator"',
        f"{names[0]} = list(itertools.islice(iterator, {spec.yields.strip()}))",
    ]
    return lines, names


def _on_an_object(spec: "TrialSpec") -> tuple[list[str], list[str]]:
    """Call each method once. A result is what the method of its name gave, or an attribute."""
    made = _local(parse_signature(spec.signatures[0]).name.lower(), spec)
    lines, kept = [f"{made} = {_call(spec.signatures[0], spec)}"], {}
    for text in spec.methods:
        name, call = parse_signature(text).name, f"{made}.{_call(text, spec)}"
        if name in spec.returned:
            kept[name] = _local(name, spec)
        lines.append(f"{kept[name]} = {call}" if name in kept else call)
    return lines, [kept.get(name, f"{made}.{name}") for name in spec.returned]


def _local(name: str, spec: "TrialSpec") -> str:
    """A variable for a result, which hides nothing that the lines still need."""
    is_taken = name in {*spec.given, *spec.definitions, "list", "iter", "hasattr", "captured"}
    return f"{name}_result" if is_taken else name


def _call(text: str, spec: "TrialSpec") -> str:
    signature = parse_signature(text)
    args, kwargs = signature.bind(
        {name: _iterators(spec).get(name, name) for name in _passed(signature, spec.given)}
    )
    keywords = (f"{name}={value}" for name, value in kwargs.items())
    return f"{signature.name}({', '.join([*args, *keywords])})"


def _passed(signature: Signature, given: Collection[str]) -> list[str]:
    return [n for n in signature.parameters if n in given or n not in signature.optional]
