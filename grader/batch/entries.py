"""One submission as results.json gives it."""

from typing import Any

from ..grades.grades import Grade
from ..grading.results import ExerciseResult, QuestionResult
from .folder import report_name
from .terms import Terms

_SHARED = ("id", "title", "score", "max_score", "status", "mistake", "staff_message")


def entry(terms: Terms, grade: Grade) -> dict[str, Any]:
    student, result = terms.origin.student, grade.result
    return {
        "student": student,
        "name": terms.name,
        "score": grade.score,
        "max_score": result.max_score,
        "report": report_name(student),
        "raw_score": result.score,
        "held": grade.held,
        "penalty": grade.penalty,
        "adjustment": grade.adjustment,
        "late": grade.lateness.late,
        "pending": grade.pending,
        "reasons": grade.reasons,
        "unreadable": result.unreadable,
        "notes": result.notes,
        "exercises": [_exercise(each) for each in result.exercises],
        "questions": [_question(each) for each in result.questions],
        "origin": terms.origin.to_json(),
    }


def _exercise(result: ExerciseResult) -> dict[str, Any]:
    return {
        **{name: getattr(result, name) for name in (*_SHARED, "file", "notes")},
        "headline": result.headline and result.headline.text,
        "advice": result.headline and result.headline.advice,
        "groups": [vars(group) for group in result.groups],
    }


def _question(result: QuestionResult) -> dict[str, Any]:
    return {name: getattr(result, name) for name in (*_SHARED, "answer", "feedback")}
