"""How large an upload may be."""

from dataclasses import dataclass

from ...errors import UnreadableUpload

MB = 2**20
MAX_UPLOAD_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 250 * MB
MAX_FILES = 5_000
# Entries in one archive, ignored ones too: a virtual environment can hold tens of thousands.
MAX_ENTRIES = 100_000
MAX_NESTING = 4
MAX_CODE_BYTES = 2 * MB
MAX_CELLS = 10_000
MAX_KEPT_BYTES = 32 * MB


@dataclass
class Budget:
    """Counts the files and bytes that are read, and refuses those past the limit."""

    size: int = MAX_UNPACKED_BYTES
    files: int = MAX_FILES
    size_used: int = 0
    files_used: int = 0

    @property
    def size_left(self) -> int:
        return self.size - self.size_used

    def spend(self, size: int, files: int = 1) -> None:
        self.size_used += size
        self.files_used += files
        if self.size_used > self.size:
            raise UnreadableUpload(
                f"The upload holds more than the limit of {self.size / MB:g} MB. "
                "Leave out large data files, and clear the outputs of notebooks."
            )
        if self.files_used > self.files:
            raise UnreadableUpload(
                f"The upload holds more than the limit of {self.files:,} files. "
                "Hand in only your code and the files that it needs."
            )
