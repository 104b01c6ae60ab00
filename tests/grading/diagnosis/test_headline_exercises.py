from functools import cache

import pytest

from grader import Course
from grader.grading.feedback_faults import feedback_faults
from tests.grading.diagnosis.answers.labels import labelled
from tests.grading.diagnosis.running import assessed, suite_of, told

EXERCISES = ("storage_counts", "projection", "power_iteration", "msp", "kmeans_vq")
ANSWERS = [
    pytest.param(name, answer, id=f"{name}-{answer.__name__}")
    for name in EXERCISES
    for answer in labelled(name)
]


@cache
def suites(name):
    return [suite_of(Course(), name, seed) for seed in range(3)]


@pytest.mark.parametrize(("name", "answer"), ANSWERS)
def test_answers_get_the_verdict_and_the_headline_of_their_label(name, answer):
    for suite in suites(name):
        result = assessed(suite, answer)
        if answer.label is None:
            assert result.score == 10
        else:
            assert result.score < 10
            assert result.mistake == answer.label[0]
            assert answer.label[1] in told(result)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_declared_mistake_gets_its_own_name(name):
    mistakes = Course().exercises[name].reference.mistakes
    named = [assessed(suites(name)[0], mistake.function).mistake for mistake in mistakes]
    assert named == [mistake.name for mistake in mistakes]


@pytest.mark.parametrize("name", EXERCISES)
def test_properties_conditions_and_pictures_are_sound(name):
    assert feedback_faults(suites(name)[0]) == []
