"""What stands for a value that cannot leave the student's process."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Opaque:
    """Stands in for a returned object that is not plain data."""

    type_name: str
