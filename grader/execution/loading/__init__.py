"""Getting a function out of an untidy upload, by running only the code that it depends on.

This runs student code, so it belongs in the student's process.
"""

from .program import Program, warm_up
from .slicing import needed_source

__all__ = ["Program", "needed_source", "warm_up"]
