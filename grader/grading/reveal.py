"""Cutting a result down to what the assignment lets its student see."""

from dataclasses import replace

from ..course.suite import Reveal
from .results import ExerciseResult, QuestionResult, Result


def revealed(result: Result, level: Reveal) -> Result:
    """The result as its student may see it, which is never with the messages for staff."""
    return replace(
        result,
        exercises=tuple(_exercise(exercise, level) for exercise in result.exercises),
        questions=tuple(_question(question, level) for question in result.questions),
    )


def _exercise(whole: ExerciseResult, level: Reveal) -> ExerciseResult:
    headline = whole.headline and replace(whole.headline, cause="")
    result = replace(whole, staff_message=None, wrong_outputs=None, headline=headline)
    if level == "everything" and result.case and result.case.fixed:
        # It will grade the next upload too, which could hard-code it.
        level = "hints"
    if level == "everything" or result.status == "grader_error":
        return result
    if level == "hints":
        return _without_hidden_cases(result)
    # From here on nothing that the student's process wrote is shown: it could carry inputs out.
    bare = ExerciseResult(result.id, result.title, result.score, result.max_score, result.status)
    if level == "groups":
        return replace(bare, groups=result.groups)
    return replace(bare, status="failed") if result.status in ("error", "timeout") else bare


def _without_hidden_cases(result: ExerciseResult) -> ExerciseResult:
    result = replace(result, figures=tuple(figure for figure in result.figures if figure.public))
    if result.case is None or result.case.public:
        return result
    headline = result.headline
    if headline and headline.general:
        headline = replace(headline, text=headline.general)
    return replace(result, case=None, headline=headline)


def _question(whole: QuestionResult, level: Reveal) -> QuestionResult:
    result = replace(whole, staff_message=None)
    if level == "everything":
        return result
    result = result.without_solution()
    if level == "hints" or result.status in ("unclear", "grader_error"):
        return result
    return replace(result, feedback="", mistake=None)
