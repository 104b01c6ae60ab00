"""The data files that a case puts in place of the handout's."""

import csv
import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import CourseError


def file_content(name: str, value: Any, origin: str) -> bytes:
    """Text, bytes, a table as CSV, or an array as `.npy` or as rows of numbers."""
    if isinstance(value, bytes | str):
        return value.encode() if isinstance(value, str) else value
    if name.endswith(".npy") and isinstance(value, np.ndarray):
        binary = io.BytesIO()
        np.save(binary, value, allow_pickle=False)
        return binary.getvalue()
    text = io.StringIO()
    separator = {"csv": ",", "tsv": "\t"}.get(name.rpartition(".")[2].lower(), " ")
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    try:
        if hasattr(value, "to_csv"):
            value.to_csv(text, sep=separator, index=False, lineterminator="\n")
        elif isinstance(value, Mapping):
            columns = (np.asarray(column).tolist() for column in value.values())
            writer.writerows([list(value), *zip(*columns, strict=True)])
        else:
            writer.writerows(np.reshape(value, (len(value), -1)).tolist())
    except (TypeError, ValueError):
        raise CourseError(
            f"{origin}: expected text, bytes, an array, a DataFrame, or a dict of columns "
            "of one length"
        ) from None
    return text.getvalue().encode()
