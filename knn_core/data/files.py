"""A user's file, given as a path or as its bytes."""

import os
from pathlib import Path
from typing import NamedTuple

from knn_core.errors import InputError

Source = str | os.PathLike[str] | bytes


class ReadOptions(NamedTuple):
    """How a table is cut into cells. What is None is proposed from the file."""

    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 if the columns have no names
    encoding: str | None = None
    sheet: str | None = None
    match_case: bool | None = None  # whether `Male` and `male` are two categories


def read_bytes(source: Source, most_megabytes: int) -> bytes:
    if not isinstance(source, str | os.PathLike | bytes | bytearray):
        raise InputError(f"Give a file's path or its bytes, not a {type(source).__name__}.")
    try:
        size = len(source) if isinstance(source, bytes | bytearray) else Path(source).stat().st_size
        if size > most_megabytes * 1e6:
            raise InputError(
                f"The file has {size / 1e6:,.0f} MB, more than the limit of {most_megabytes} MB. "
                "Save a smaller one."
            )
        content = (
            bytes(source) if isinstance(source, bytes | bytearray) else Path(source).read_bytes()
        )
    except OSError as error:
        raise InputError(f"Cannot open {source!s}: {error.strerror}. Check the path.") from None
    if not content:
        raise InputError("The file is empty (0 bytes). Save or send it again.")
    return content
