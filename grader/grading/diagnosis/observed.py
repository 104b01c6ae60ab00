"""Faults in what is observed of a call: its gradients, its figure, its draws and its steps."""

from ...course.group_checks import VECTORISED, excess_steps
from ...values.kinds.samples import Sample
from ...values.plots import Plot
from ..results import Headline
from .evidence import Diagnosis, Evidence

_WHAT_CUTS = (
    "`.item()`, `float()`, `.detach()`, `.data`, `.numpy()`, `torch.tensor(...)` around a tensor "
    "and `torch.no_grad()` all cut it. Use only PyTorch's own operations on the way to the result."
)


def cut_gradient(evidence: Evidence) -> Diagnosis | None:
    """Finds a gradient that does not arrive, or is wrong although the values are right."""
    if "torch" not in {name.partition(".")[0] for name in evidence.suite.task.packages}:
        return None
    rules = evidence.contract.results
    gradients = [name for name in evidence.wrong if rules[name].gradient or name.endswith("_grad")]
    values = [name for name in evidence.wrong if name not in gradients]
    for name in gradients:
        source = rules[name].gradient or name.removesuffix("_grad")
        cut = [answer for answer in evidence.wrong[name] if answer.verdict.results[name] is None]
        # A trial may give None for all the results that it could not get as far as.
        if cut and all(cut[0].verdict.results[other] is not None for other in values):
            text = f"The gradient is cut: none of it reaches `{source}`."
            return Diagnosis(Headline("interface", text, _WHAT_CUTS, "cut_gradient"), cut[0])
        if not values and not evidence.crashed:
            text = f"Your values are right, but their gradient with respect to `{source}` is not."
            advice = f"It may be cut along one of its paths. {_WHAT_CUTS}"
            answer = evidence.wrong[name][0]
            return Diagnosis(Headline("interface", text, advice, "partly_cut_gradient"), answer)
    return None


def wrong_figure(evidence: Evidence) -> Diagnosis | None:
    """Says whether a figure lacks its data, lacks its labels, or shows the wrong data."""
    name = next(iter(evidence.wrong), "")
    if not name or not isinstance(evidence.wrong[name][0].case.expected[name], Plot):
        return None
    answer = evidence.wrong[name][0]
    difference = answer.verdict.differences[name]
    mistake, general, advice = {
        "missing": (
            "nothing_drawn",
            "Your figure shows no data.",
            "Draw with matplotlib inside the function, on the current figure or on a new one. "
            "A line through a single point, without a marker, cannot be seen.",
        ),
        "labels": (
            "figure_labels",
            "Your figure shows the right data, but its labels are not as the task asks.",
            "The data are right. Set the words with `plt.xlabel`, `plt.ylabel`, `plt.title` and "
            "`plt.legend`, or with `ax.set`. Call them: `plt.xlabel = ...` sets nothing.",
        ),
    }.get(
        difference.kind,
        (
            None,
            "Your figure does not show the data that the task asks for.",
            "Print the x and y values that you pass to matplotlib, and compare them with the task.",
        ),
    )
    text = f"Your figure {difference.text}."
    return Diagnosis(Headline("difference", text, advice, mistake, general, general), answer)


def wrong_distribution(evidence: Evidence) -> Diagnosis | None:
    """Says whether random results never vary, are missing, or have the wrong frequencies."""
    for name, wrong in evidence.wrong.items():
        samples = [answer.verdict.results[name] for answer in wrong]
        if not all(isinstance(sample, Sample) for sample in samples):
            continue
        difference = wrong[0].verdict.differences[name]
        if difference.kind != "value":
            return None
        if all(map(_hardly_varies, samples, (answer.case.expected[name] for answer in wrong))):
            calls = "nearly every call" if any(each.changes for each in samples) else "every call"
            headline = Headline(
                "relation",
                f"Your `{name}` is the same in {calls}, but should be drawn at random.",
                "A seed inside a function or a class, such as `np.random.seed(0)` or "
                "`default_rng(0)`, starts the same numbers again each time. If you set one there, "
                "leave it out, or set it once at the top of your file.",
                "same_draw",
            )
        else:
            general = f"Your `{name}` does not have the distribution that the task asks for."
            advice = (
                "Chance cannot explain a gap so large. Print the probabilities that you draw "
                "with, and check that no call depends on the one before."
            )
            text = f"Your {difference.sentence(name)}"
            headline = Headline("difference", text, advice, general=general, cause=general)
        return Diagnosis(headline, wrong[0])
    return None


def _hardly_varies(mine: Sample, right: Sample) -> bool:
    """A seed that is taken from the clock, or set after the first draw, allows a few changes."""
    return mine.changes < min(len(mine.draws) / 100, right.changes / 10)


def too_many_steps(evidence: Evidence) -> Diagnosis | None:
    """Finds code whose results are all right, but whose steps grow too fast."""
    first = evidence.failing[0]
    check = first.case.group_check
    if evidence.wrong or evidence.crashed or check is None or check.cost is None:
        return None
    group = [a for a in evidence.answers if a.case.group == first.case.group]
    group.sort(key=lambda answer: answer.place)
    text = excess_steps(check.cost, [a.case for a in group], [a.outcome.steps for a in group])
    if not text or text != first.verdict.remark:
        return None
    advice = "Look for a loop inside a loop, or for work that is done again and again."
    if check.cost.source == VECTORISED:
        advice = "Loops, comprehensions, `np.vectorize` and `np.apply_along_axis` all run Python."
    general = "Your results are right, but the steps grow too fast with the size of the input."
    advice = f"The results are right. {advice}"
    return Diagnosis(Headline("property", text, advice, "too_many_steps", general, general), first)
