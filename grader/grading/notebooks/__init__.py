"""Grading the tests of an assignment's own notebook or module, in one run of the student's."""
