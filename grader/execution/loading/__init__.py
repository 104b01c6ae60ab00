"""Running a student's upload as Python would, and finding the wanted names in it.

`Program` runs student code, so it belongs in the student's process. The rest only parses.
"""

from .digests import CodeDigests, needed_source
from .program import Program

__all__ = ["CodeDigests", "Program", "needed_source"]
