"""One message for every way in which a dataset's file can be unreadable."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knn_core.errors import InputError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a broken pickle can raise nearly anything
        raise InputError(
            f"`{path}` is damaged or missing ({error}). Replace it, or remove this copy of the "
            "dataset and download it again."
        ) from None
