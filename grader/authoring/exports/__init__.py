"""Quizzes as files: exams to print, a practice page, and packages for Canvas and Moodle."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
