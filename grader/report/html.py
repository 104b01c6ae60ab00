"""One exercise's feedback as HTML. It uses no template library, so that handouts can carry it."""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from ..execution.protocol import Raised
from ..grading.results import ExerciseResult, FailingCase, Figure, GroupResult, Headline
from ..grading.words import STATUS_LABELS, adds_to, write_error, write_passed, write_score
from ..values.markup import Html, join, prose, tag, text_html

_GROUP_HEADINGS = ("Cases", "Passed", "Points")
_PARTIAL_CREDIT = (
    "A case passes only if all of it is right, but a part that is right throughout a group "
    "still earns its share."
)
_WRONG = '<span class="sign failed" role="img" aria-label="wrong">✗</span> '


@cache
def stylesheet(name: str = "style") -> Html:
    """A CSS file of this folder. The rules of `style` apply only within the class `eg`."""
    return Html((pkgutil.get_data(__name__, f"{name}.css") or b"").decode())


def badge(status: str) -> Html:
    sign, label = STATUS_LABELS[status]
    return tag("span", tag("span", sign, aria_hidden="true"), f" {label}", class_=f"badge {status}")


def feedback_html(result: ExerciseResult, *, points: bool = True) -> Html:
    """Everything below the exercise's heading."""
    return join(
        [
            _headline(result.headline) if result.headline else None,
            _error(result.load_error) if result.load_error else None,
            notes_html(result.notes),
            _case(result.case, result.headline, result.figures)
            if result.case
            else _figures(result.figures),
            _groups(result.groups, points),
        ]
    )


def notes_html(notes: Sequence[str]) -> Html:
    items = [tag("li", prose(note)) for note in notes]
    return tag("ul", *items, class_="notes") if items else Html()


def _headline(headline: Headline) -> Html:
    advice = tag("p", prose(headline.advice)) if headline.advice else None
    return tag("div", tag("p", tag("strong", prose(headline.text))), advice, class_="headline")


def _error(raised: Raised) -> Html:
    return tag("pre", write_error(raised), class_="trace")


def _case(case: FailingCase, headline: Headline | None, figures: Sequence[Figure]) -> Html:
    source = "a public example" if case.public else f"from “{case.group}”"
    details = tag(
        "div",
        tag(
            "div",
            _values("Input", case.inputs),
            _values("Yours", case.actual, case.wrong),
            _values("Expected", case.expected),
            class_="values",
        ),
        tag("p", "First difference: ", prose(case.difference), class_="difference")
        if adds_to(headline, case.difference)
        else None,
        _error(case.raised) if case.raised else None,
        tag("details", tag("summary", "What your code printed"), tag("pre", case.printed))
        if case.printed
        else None,
        tag("details", tag("summary", "Lines to repeat this case"), tag("pre", case.repeat))
        if case.repeat
        else None,
    )
    return join(
        [
            tag("h3", "Smallest failing case" if case.smallest else "A failing case"),
            join([tag("p", f"This test, {source}:", class_="quiet"), tag("pre", case.call)])
            if "\n" in case.call
            else tag("p", tag("code", case.call), f", {source}", class_="quiet"),
            tag("div", details, _figures(figures), class_="case"),
        ]
    )


def _values(heading: str, values: Mapping[str, str], wrong: Sequence[str] = ()) -> Html | None:
    if not values:
        return None
    rows = "".join(
        f"<div><dt>{_WRONG if name in wrong else ''}{text_html(name)}</dt>"
        f"<dd><pre>{text_html(text)}</pre></dd></div>"
        for name, text in values.items()
    )
    return Html(f'<div class="{heading.lower()}"><h4>{heading}</h4><dl>{rows}</dl></div>')


def _figures(figures: Sequence[Figure]) -> Html | None:
    drawn = [tag("figure", Html(f.markup), tag("figcaption", prose(f.caption))) for f in figures]
    return tag("div", *drawn, class_="figures") if drawn else None


def _groups(groups: Sequence[GroupResult], points: bool) -> Html | None:
    if not groups:
        return None
    head = "".join(f'<th scope="col">{word}</th>' for word in _GROUP_HEADINGS[: 2 + points])
    rows = "".join([_group_row(group, points) for group in groups])
    table = Html(
        f'<table class="groups"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
    )
    if points and any(group.score and group.passed < group.total for group in groups):
        return join([table, tag("p", _PARTIAL_CREDIT, class_="quiet")])
    if any(group.passed < group.total for group in groups):
        return table
    count = sum(group.total for group in groups)
    summary = "The one case passed" if count == 1 else f"All {count} cases passed"
    return tag("details", tag("summary", summary), table)


@lru_cache(maxsize=4096)
def _group_row(group: GroupResult, points: bool) -> Html:
    status = "passed" if group.passed == group.total else "failed"
    status = "not_attempted" if group.not_run == group.total else status
    worth = "none" if group.public else write_score(group.score, group.max_score)
    return Html(
        f'<tr><th scope="row"><span class="sign {status}">{STATUS_LABELS[status][0]}</span> '
        f"{text_html(group.name)}</th><td>{write_passed(group)}</td>"
        f"{f'<td>{worth}</td>' if points else ''}</tr>"
    )
