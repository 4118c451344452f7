"""The one error that users are meant to read, and the checks that raise it."""

from collections.abc import Collection
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

LARGEST_VALUE = 1e70  # cosine multiplies four values, which must stay finite in float64


class InputError(ValueError):
    """Something is wrong with the input. The message names the cause and the remedy.

    Parameters
    ----------
    message : written for the user, so that a program can show it as it is.

    Examples
    --------
    >>> from knn_core import KNearestNeighbor
    >>> try:
    ...     KNearestNeighbor(metric="l3")
    ... except InputError as error:
    ...     print(error)
    Unknown metric 'l3'. Choose one of: l2, l1, cosine.
    """


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {what} {value!r}. Choose one of: {', '.join(choices)}.")


def check_count(what: str, value: object, low: int, high: int, why: str) -> int:
    """Return `value` if it is a whole number from `low` to `high`; `why` explains `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            f"{what} must be a whole number from {low} to {high} ({why}), but it is {value}."
        )
    return int(value)


def check_k(k: object, n_train: int) -> int:
    return check_count("k", k, 1, n_train, "the number of training rows")


def check_rows(what: str, X: ArrayLike, width: int | None = None) -> np.ndarray:
    """Return `X` as a 2-D array of finite numbers, without copying it if it is one already."""
    try:
        rows = np.asarray(X)
        if rows.dtype.kind not in "buifc":
            rows = rows.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be rows of numbers, all of one length: {error}") from None
    if rows.dtype.kind == "c":
        raise InputError(f"{what} holds complex numbers. Give each part a column of its own.")
    if rows.ndim != 2 or rows.shape[1] == 0:
        raise InputError(
            f"{what} must have the shape (rows, values per row), but has the shape {rows.shape}. "
            "Flatten images with X.reshape(len(X), -1), and wrap a single row as [row]."
        )
    if width is not None and rows.shape[1] != width:
        raise InputError(
            f"{what} has {rows.shape[1]} values per row, but the training rows have {width}. "
            "Give both the same columns."
        )
    if rows.dtype.kind == "f" and rows.size:
        low, high = float(rows.min()), float(rows.max())
        if not -LARGEST_VALUE <= low <= high <= LARGEST_VALUE:  # NaN fails every comparison
            row, column = np.argwhere(~(np.abs(rows) <= np.float64(LARGEST_VALUE)))[0]
            value = "NaN" if np.isnan(rows[row, column]) else rows[row, column]
            raise InputError(
                f"{what} has {value} in row {row}, column {column}. Fill in, remove or rescale "
                f"it: every value must be a number within ±{LARGEST_VALUE:g}."
            )
    return rows
