"""A user's file, given as a path or as its bytes."""

import os
from pathlib import Path

from knn_core.errors import InputError

Source = str | os.PathLike[str] | bytes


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
