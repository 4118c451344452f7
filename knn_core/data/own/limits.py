"""How much a user's data may hold. Each limit is checked before the memory is spent."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from knn_core.errors import InputError

MEGABYTES = 200
UNPACKED_MEGABYTES = 500
ROWS = 500_000
COLUMNS = 13_000
CELLS = 60_000_000
EXCEL_CELLS = 5_000_000
IMAGES = 70_000
TEXTS = 150_000
WORDS = 12_000_000  # in all texts together
CLASSES = 200


def check_limit(count: float, limit: int, what: str, remedy: str) -> None:
    if count > limit:
        raise InputError(f"The file has {count:,.0f} {what}; the limit is {limit:,}. {remedy}.")


def check_shape(rows: int, columns: int, most_cells: int = CELLS) -> None:
    check_limit(rows, ROWS, "rows", "Keep a sample of them")
    check_limit(columns, COLUMNS, "columns", "Keep fewer, or shrink the images")
    check_limit(rows * columns, most_cells, "cells", "Keep fewer rows or columns")


def open_zip(content: bytes) -> zipfile.ZipFile:
    """Python reads no more from a member than its stated size, so those sizes can be trusted."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise InputError("The file is cut short or damaged. Save or send it again.") from None
    unpacked = sum(member.file_size for member in archive.infolist()) / 1e6
    check_limit(unpacked, UNPACKED_MEGABYTES, "MB when unpacked", "Pack less")
    return archive


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError:
        raise InputError(
            f"“{name}” in the archive is damaged or has a password. Pack it again without one."
        ) from None
