import pytest

from grader.grades.regrades import ScoreChange


@pytest.mark.parametrize(
    ("scores", "maximums", "is_lower"),
    [
        ((4, 4), (4, 8), True),
        ((4, 8), (4, 8), False),
        ((0.67, 6.66), (1, 10), False),
        ((0.67, 6.5), (1, 10), True),
        ((6.67, 6.66), (10, 10), True),
    ],
)
def test_a_score_is_lower_only_if_its_share_falls_by_more_than_rounding(scores, maximums, is_lower):
    assert ScoreChange("s", "", *scores, *maximums).is_lower == is_lower
