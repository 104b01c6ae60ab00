from datetime import datetime

import pytest

from grader.lms.times import time_in


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 5 January 2027, 2:25 PM",
        "Tuesday, January 5, 2027, 2:25\u202fPM",
        "mardi 5 janvier 2027, 14:25",
        "martes, 5 de enero de 2027, 14:25",
        "Dienstag, 5. Januar 2027, 14:25",
        "2027-01-05 14:25:07",
        "2027年 01月 5日(火曜日) 14:25",
        "Jan 5, 2027 225 PM",
    ],
)
def test_a_time_is_read_in_the_teachers_language(text):
    assert time_in(text) == datetime(2027, 1, 5, 14, 25)


@pytest.mark.parametrize(
    "text",
    [
        "-",
        "1/5/2027 14:25",
        "13/5/27 14:25",
        "marți, 5 ianuarie 2027, 14:25",
        "5. marraskuuta 2027 14:25",
    ],
)
def test_a_time_in_doubt_is_not_guessed(text):
    assert time_in(text) is None
