"""Gradescope: building an autograder, and being one."""
