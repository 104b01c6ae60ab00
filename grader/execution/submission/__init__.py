"""Reading an upload into scripts, notebooks and data files, without parsing or running Python."""

from .reading import read_path, read_submission
from .records import Cell, Source, Submission

__all__ = ["Cell", "Source", "Submission", "read_path", "read_submission"]
