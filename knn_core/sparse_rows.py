"""Rows that are nearly all zeros, as counts of words are. SciPy stores only their other values."""

from typing import TYPE_CHECKING, Any

import numpy as np

from knn_core.errors import LARGEST_VALUE, InputError, check_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

type Matrix = np.ndarray | csr_array  # a sparse one has no `len`: use `shape[0]`


def is_sparse(X: object) -> bool:
    return hasattr(X, "tocsr")  # asking SciPy would import it, for data that never needs it


def dense(X: Any) -> np.ndarray:
    """The rows in float64, with their zeros written out."""
    return X.astype(np.float64).toarray() if is_sparse(X) else X.astype(np.float64)


def written_out(a: Any, b: Any) -> tuple[np.ndarray, np.ndarray]:
    """Two sets of rows as arrays, without the columns of sparse ones that hold only zeros."""
    if not is_sparse(a):
        return a, b
    used = np.union1d(a.indices, b.indices)
    return a[:, used].toarray(), b[:, used].toarray()


def index_bytes(rows: csr_array) -> int:
    """What their tuned search keeps: each value by row and by column, and where it stands."""
    return 28 * rows.nnz + 24 * rows.shape[0] + 8 * rows.shape[1]


def as_sparse(what: str, X: Any, width: int | None = None) -> csr_array:
    """`check_rows` for a sparse result, in which each row's columns are in order and distinct."""
    from scipy.sparse import csr_array

    if not is_sparse(X):
        return csr_array(check_rows(what, X, width).astype(np.float64, copy=False))
    check_rows(what, np.empty((0, *X.shape[1:]), X.dtype), width)
    rows = csr_array(X)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    if (bad := np.flatnonzero(~(np.abs(rows.data) <= np.float64(LARGEST_VALUE)))).size:
        row = np.searchsorted(rows.indptr, bad[0], side="right") - 1
        raise InputError(
            f"{what} has {rows.data[bad[0]]} in row {row}, column {rows.indices[bad[0]]}. Fill in, "
            f"remove or rescale it: every value must be a number within ±{LARGEST_VALUE:g}."
        )
    return rows
