import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from grader.errors import CourseError
from tests.grading.diagnosis.running import assessed, small_suite

POINTS = {"X": "whole(-9, 9, (4, 2))"}
SHOWS = {
    "plane": "{data: X, yours: result, expected: expected.result, your_arrow: 'result[0]',"
    " your_line: result, expected_arrow: X}",
    "clusters": "{data: X, your_labels: 'X[:, 0] > 0', your_centres: result, expected_centres: X}",
    "difference": "{yours: result, expected: expected.result}",
    "heatmap": "{tiled: 'np.tile(result, (3, 3))'}",
    "images": "{yours: result}",
}


def drawing(tmp_path, kind, shows=None, inputs=POINTS, more=""):
    picture = f"{{kind: {kind}, caption: 'A <b> `c`.', shows: {shows or SHOWS[kind]}}}"
    return small_suite(tmp_path, "lambda X: X", inputs, f"pictures: [{picture}]\n{more}")


def bitmaps(figure):
    found = re.findall(r"base64,([^\"]+)", figure.markup)
    return [np.array(Image.open(io.BytesIO(base64.b64decode(data)))) for data in found]


@pytest.mark.parametrize("kind", SHOWS)
@pytest.mark.parametrize(
    "answer",
    [
        lambda X: X + 1,
        lambda X: 0 * X,
        lambda X: X * 1e307,
        lambda X: X * 1e-320,
        lambda X: np.vstack([X[:2], [[np.nan, 1], [np.inf, -np.inf]]]),
        lambda X: (X + 1).astype(int).tolist(),
    ],
)
def test_any_numbers_of_the_right_shape_make_a_sound_picture(tmp_path, kind, answer):
    (figure,) = assessed(drawing(tmp_path, kind), answer).figures
    root = ElementTree.fromstring(figure.markup)
    assert root.get("aria-label") == "A <b> c."
    outlines = "".join(path.get("d") for path in root.iter("path"))
    assert not re.search(r"nan|inf|\d{6}", outlines)


@pytest.mark.parametrize("answer", [lambda X: X[0], lambda X: "text", lambda X: X + 1j])
def test_other_values_make_none(tmp_path, answer):
    result = assessed(drawing(tmp_path, "plane"), answer)
    assert (result.status, result.figures) == ("failed", ())


def test_an_image_holds_the_students_own_pixels(tmp_path):
    suite = drawing(tmp_path, "images", inputs={"X": "np.arange(24.0).reshape(2, 4, 3)"})
    (pixels,) = bitmaps(assessed(suite, lambda X: 20 * X - 30).figures[0])
    assert pixels.tolist() == (20 * np.arange(24) - 30).clip(0, 255).reshape(2, 4, 3).tolist()


def test_a_difference_leaves_out_what_the_rule_allows(tmp_path):
    rule = "returns: {result: {compare: signed_permutation, each: row}}"
    suite = drawing(tmp_path, "difference", inputs={"X": [[9, 0], [1, 5]]}, more=rule)
    figure = assessed(suite, lambda X: [[-1, -5], [9, 2]]).figures[0]
    assert (bitmaps(figure)[2][..., 3] > 0).tolist() == [[False, False], [False, True]]


def test_a_plane_puts_points_where_they_belong(tmp_path):
    shows = "{data: '[[0, 0], [4, 2]]', yours: result}"
    suite = drawing(tmp_path, "plane", shows, {"X": [0, 0]})
    markup = assessed(suite, lambda X: [4, 0]).figures[0].markup
    paths = {p.get("class"): p.get("d") for p in ElementTree.fromstring(markup).find("svg")}
    origin, corner, mine = re.findall(r"M([\d.]+) ([\d.]+)", paths["dot"] + paths["mine"])
    assert mine == (corner[0], origin[1])
    (left, low), (right, high) = np.array([origin, corner], dtype=float)
    assert right - left == pytest.approx(2 * (low - high), abs=0.3)


def test_a_picture_says_when_it_draws_another_case_than_the_one_shown(tmp_path):
    suite = drawing(tmp_path, "plane", "{yours: result}", {"X": "np.ones(1 + index)"})
    assert "another failing case" in assessed(suite, np.cos).figures[0].caption
    same = assessed(suite, lambda X: np.cos(X) if len(X) > 1 else X)
    assert same.figures[0].caption == "A <b> `c`."


@pytest.mark.parametrize(
    ("kind", "shows", "message"),
    [
        ("pie", "{a: X}", "expected 'plane'"),
        ("plane", "{your: result}", "did you mean `yours`"),
        ("plane", "{data: X}", "expected `yours` or"),
        ("difference", "{yours: result}", "expected `expected`"),
        ("images", "{a: X, b: X, c: X, d: X, e: X}", "at most 4"),
    ],
)
def test_a_faulty_declaration_is_refused_by_file_and_line(tmp_path, kind, shows, message):
    with pytest.raises(CourseError, match=rf"exercises/f.yaml:5: .*{message}"):
        drawing(tmp_path, kind, shows)
