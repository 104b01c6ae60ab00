from dataclasses import replace

import numpy as np
import pytest

from grader.execution.runtime.drawing import Drawing
from grader.grading.pictures.plots import draw_plots
from grader.values import Rule, compare
from grader.values.codec import plain
from grader.values.description import write_value
from grader.values.plots import Plot

plt = pytest.importorskip("matplotlib.pyplot")
pd = pytest.importorskip("pandas")

X, Y = np.array([1, 2, 3]), np.array([0.5, 0.8, 1])
LABELS = "plt.xlabel('k'); plt.ylabel('share')"
LINE = f"plt.plot(X, Y); {LABELS}"
BARS = "plt.bar(['a', 'b', 'c'], Y)"
EITHER = Rule("figure", marks=("line", "points"))


def drawn(code):
    drawing = Drawing()
    with drawing.recording():
        exec(code, {"plt": plt, "pd": pd, "np": np, "X": X, "Y": Y})
    return plain(drawing.plot())


def difference(mine, right, rule=EITHER):
    found = compare(rule, drawn(mine), drawn(right))
    return found and found.text


@pytest.mark.parametrize(
    "code",
    [
        "ax = plt.Figure().subplots(); ax.plot(X, Y, 'o-'); ax.set(xlabel='a', ylabel='b')",
        f"plt.scatter(X[[2, 0, 1]], Y[[2, 0, 1]]); {LABELS}",
        f"plt.plot(X[::-1], Y[::-1]); {LABELS}; plt.show(); plt.close()",
        f"plt.step(X, Y); plt.axhline(0.9); plt.bar(X, Y / 2); {LABELS}; plt.clf()",
        f"[plt.plot(x, y, 'o') for x, y in zip(X, Y)]; plt.plot([1, 3], [1, 1]); {LABELS}",
        f"[plt.plot(X[i : i + 2], Y[i : i + 2]) for i in (0, 1)]; {LABELS}",
        f"plt.plot(Y); plt.xticks(range(3), X); {LABELS}",
        f"plt.plot(['PC1', 'PC2', 'PC3'], Y); {LABELS}",
        f"plt.stem(X, Y); {LABELS}; plt.figure()",
        "pd.Series(Y, X).plot(xlabel='k', ylabel='share')",
        "plt.bar(X, Y); plt.xlabel('k'); ax = plt.twinx(); ax.plot(X, Y); ax.set_ylabel('s')",
        "f, (a, b) = plt.subplots(2); a.plot(Y); b.plot(X, Y); f.supxlabel('k'); f.supylabel('s')",
    ],
)
def test_the_same_data_is_accepted_however_it_was_drawn(code):
    assert difference(code, LINE) is None


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("plt.figure()", "shows no data"),
        (f"plt.plot(X, Y, visible=False); {LABELS}", "shows no data"),
        (f"plt.plot(X, Y, linestyle=''); {LABELS}", "shows no data"),
        (f"plt.plot(Y); {LABELS}", "has the point (0, 0.5), and lacks (1, 0.5)"),
        (f"plt.plot(X[:2], Y[:2]); {LABELS}", "draws 2 points, but should draw 3"),
        (f"plt.plot(X[[1, 0, 2]], Y[[1, 0, 2]]); {LABELS}", "the right points in the wrong order"),
        (f"plt.bar(X, Y); {LABELS}", "as upright bars, and not as a line or markers"),
        (f"[plt.plot(x, y) for x, y in zip(X, Y)]; {LABELS}", "but should draw 3"),
        ("plt.plot(X, Y); plt.xlabel('k'); plt.ylabel(' ')", "has no label on the y axis"),
        (f"plt.plot(X, Y); plt.figure(); {LABELS}", "has no label on the x axis"),
    ],
)
def test_a_wrong_figure_is_told_what_is_wrong(code, text):
    assert text in difference(code, LINE)


@pytest.mark.parametrize(
    ("mine", "right", "options", "text"),
    [
        ("pd.Series(Y, list('abc')).plot.bar()", BARS, {}, None),
        ("plt.bar(list('cba'), Y[::-1])", BARS, {}, "categories of its x axis in the wrong order"),
        ("plt.bar(list('cba'), Y[::-1])", BARS, {"row_order": False}, None),
        ("plt.bar(list('cba'), Y)", BARS, {}, "has the point ('c', 0.5), and lacks ('a', 0.5)"),
        ("plt.bar(range(3), Y)", BARS, {}, "has the point (?, 0.5)"),
        ("pd.Series(Y, X).plot.bar()", "plt.bar(X, Y)", {}, None),
        ("plt.stairs(*np.histogram(Y, 2))", "plt.hist(Y, 2)", {}, None),
        ("plt.hist(Y, 3)", "plt.hist(Y, 2)", {}, "draws 3 points, but should draw 2"),
        ("plt.pcolormesh(np.eye(2)); plt.colorbar()", "plt.imshow(np.eye(2))", {}, None),
        ("plt.imshow(-np.eye(2))", "plt.imshow(np.eye(2))", {}, "entry [0, 0] is -1"),
        ("plt.plot(X, Y)", "plt.semilogy(X, Y)", {}, "a log scale on its y axis"),
        ("plt.vlines(2, 0, 9)", "plt.axvline(2)", {}, None),
        ("plt.axvline(3)", "plt.axvline(2)", {}, "lacks a vertical line at 2"),
        ("plt.pie(X * 2)", "plt.pie(X)", {}, None),
        ("plt.plot(X, Y)", "plt.scatter(X, Y)", {}, "as a line, and not as markers"),
        ("plt.plot(X, Y, X, X)", "plt.plot(X, Y)", {"extras": False}, "also draws a line"),
        ("plt.plot(X, Y)", LINE, {"labels": "free"}, None),
        (LINE.replace("'k'", "'K '"), LINE, {"labels": "same"}, None),
        (LINE.replace("'k'", "'n'"), LINE, {"labels": "same"}, "has 'n' as its label on the x"),
        ("plt.plot(Y)", "plt.plot(Y, label='a'); plt.legend()", {}, "has no legend"),
        ("plt.plot(Y)", "[ax.plot(Y) for ax in plt.subplots(2)[1]]", {}, "but should have 2"),
    ],
)
def test_bars_images_scales_and_options(mine, right, options, text):
    found = difference(mine, right, Rule("figure", **options))
    assert found is None if text is None else text in found


def test_a_recording_neither_sees_nor_disturbs_the_figures_that_were_open():
    plt.switch_backend("agg")
    before = plt.figure()
    plt.plot(X, X)
    assert len(drawn("plt.plot(X, Y); plt.close('all')").panels[0].series) == 1
    assert plt.gcf() is before
    assert compare(Rule(), plain(before), drawn("plt.plot(X, X)")) is None
    plt.close(before)


def test_a_students_words_reach_the_page_only_as_text():
    plot = drawn("plt.bar(['<b>'], [1], label='<i>'); plt.legend(); plt.title('<script>')")
    markup = draw_plots({"yours": plot})
    assert "&lt;script&gt;" in markup
    assert not any(tag in markup for tag in ("<b>", "<i>", "<script"))
    assert "title '<script>'" in write_value(plot)


@pytest.mark.parametrize("number", [0, 1e-320, 1e308, -np.inf, np.nan])
@pytest.mark.parametrize("scale", ["linear", "log"])
def test_any_numbers_can_be_compared_and_drawn(number, scale):
    right = drawn(LINE)
    (panel,) = right.panels
    series = replace(
        panel.series[0], data=np.array([[1, number], [-number, 1], [number, 2]], float)
    )
    odd = Plot([replace(panel, series=[series], scales=[scale] * 2, ticks=[{1e308: "9"}, {}])])
    assert compare(EITHER, odd, right)
    with np.errstate(all="ignore"):
        assert "nan" not in draw_plots({"yours": odd})


def test_forged_fields_are_refused():
    (panel,) = drawn(LINE).panels
    for forge in (
        lambda: replace(panel.series[0], mark="<svg>"),
        lambda: replace(panel.series[0], data=np.zeros(3)),
        lambda: replace(panel, ticks=[{"a": 1}, {}]),
        lambda: Plot([None]),
    ):
        with pytest.raises(ValueError, match="expected"):
            forge()
