"""Errors carried forward: marking a later part from the student's own earlier answers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from .formulas.trees import Tree, nodes, substituted
from .kinds import Formula, Judgement, MarkScheme, Numbers
from .spelling import Unclear
from .variants import QuestionPart

CARRIED = "This follows from your earlier answer, so the slip there costs nothing here."


def mark_part(
    part: QuestionPart, text: str, parts: Sequence[QuestionPart], texts: Mapping[str, str]
) -> Judgement:
    """Mark one of `parts`. `texts` are the answers to all of them, by label."""
    judgement = part.scheme.mark(text)
    if judgement.credit == 1:
        return judgement
    with suppress(Unclear):
        given = _own_answers(part, parts, texts)
        scheme = carried_scheme(part, parts, given) if given else None
        if scheme and scheme.mark(text).credit == 1:
            earlier = (each for each in parts if each.name in given)
            slipped = any(each.scheme.mark(texts[each.label]).credit < 1 for each in earlier)
            return Judgement(1, CARRIED * slipped)
    return judgement


def may_be_right(
    part: QuestionPart, text: str, parts: Sequence[QuestionPart], texts: Mapping[str, str]
) -> bool:
    """Whether an unclear answer earns its marks under one of its readings."""
    schemes: list[MarkScheme | None] = [part.scheme]
    with suppress(Unclear):
        if given := _own_answers(part, parts, texts):
            schemes.append(carried_scheme(part, parts, given))
    return any(scheme.may_be_right(text) for scheme in schemes if scheme)


def earlier_parts(part: QuestionPart, parts: Sequence[QuestionPart]) -> list[QuestionPart]:
    """The earlier parts whose answers this one builds on."""
    names = {*nodes(part.carried.tree)} if part.carried else set()
    return [each for each in parts if each.name in names]


def carried_scheme(
    part: QuestionPart, parts: Sequence[QuestionPart], given: Mapping[str, Tree]
) -> Numbers | Formula | None:
    """The part's scheme for these earlier answers, and the right ones where none is `given`."""
    assert part.carried and isinstance(part.scheme, Numbers | Formula)
    right = {
        e.name: e.scheme.tree for e in parts if e.name and isinstance(e.scheme, Numbers | Formula)
    }
    tree = substituted(part.carried.tree, {**right, **given})
    return part.scheme.with_answer(substituted(tree, part.carried.at))


def _own_answers(
    part: QuestionPart, parts: Sequence[QuestionPart], texts: Mapping[str, str]
) -> dict[str, Tree]:
    """The earlier answers that can be carried, by name: those that are readable and not trivial."""
    given = {}
    for each in earlier_parts(part, parts):
        assert isinstance(each.scheme, Numbers | Formula)
        with suppress(Unclear):
            if (tree := each.scheme.carried_from(texts.get(each.label, ""))) is not None:
                given[each.name] = tree
    return given
