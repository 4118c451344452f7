"""The way into the search: check the rows, and hand them to the tuned or the plain route."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knn_core.errors import InputError, check_choice, check_k, check_rows
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.distances import METRICS
from knn_core.search import plain, warm_up
from knn_core.search.sizes import screen_bytes
from knn_core.sparse_rows import Matrix, as_sparse, dense, index_bytes, is_sparse

ROUTES = ("either", "plain", "tuned")
LARGEST_TUNED_K = 2048  # its sorted lists cost k² per query
WIDEST_TUNED = 33_000  # up to this width, sums of products of bytes fit in 32 bits
EXACT_IN_FLOAT = 2**53
QUICK_PRODUCTS = 5e9  # the plain route multiplies this many values in about a second
QUICK_L1 = 1e9


class Index:
    """Training rows, ready for exact search.

    Parameters
    ----------
    rows : one row of numbers per example, dense or in one of SciPy's sparse formats.
    metric : "l2", "l1" or "cosine".
    route : "plain", "tuned" or "either", which does not wait for a warm-up. The answers are the
        same to the last bit. What the tuned route cannot do is always left to the plain one.
    threads : for the tuned route; by default one per core.

    Examples
    --------
    >>> Index([[0], [3], [9]], route="plain").nearest([[8]], k=2).indices
    array([[2, 1]])
    """

    rows: Any  # a `Matrix`

    def __init__(
        self, rows: ArrayLike, metric: str = "l2", route: str = "either", threads: int | None = None
    ) -> None:
        check_choice("metric", metric, METRICS)
        check_choice("route", route, ROUTES)
        self.metric, self.route, self.threads = metric, route, threads
        self._tuned: Any = None  # built by the first search that takes that route
        self.is_sparse = is_sparse(rows)
        self.rows = as_sparse("X", rows) if self.is_sparse else check_rows("X", rows)
        if not self.rows.shape[0]:
            raise InputError("X has 0 rows. Train on at least one.")
        if not self.is_sparse:
            self._simplify(rows)

    def _simplify(self, rows: ArrayLike) -> None:
        self._columns, checked = list(getattr(rows, "columns", ())), self.rows
        self._origin = None
        wide_integers = checked.dtype.kind in "iu" and checked.itemsize == 8
        if (
            wide_integers
            and self.metric != "cosine"
            and max(-int(checked.min()), int(checked.max())) > EXACT_IN_FLOAT
        ):
            self._origin = checked[0].astype(object)  # Python's integers subtract without rounding
        self.rows = self._simplified(checked)
        self._is_copy = not (isinstance(rows, np.ndarray) and np.may_share_memory(rows, self.rows))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tuned": None}  # a pickle also loads where there is no Numba

    @property
    def nbytes(self) -> int:
        """The most memory that it keeps, now or later, beside the array that it was given."""
        if self.is_sparse:
            return index_bytes(self.rows)
        copy = self.rows.nbytes if self._is_copy else 0
        return copy + screen_bytes(self.rows)

    def align(self, queries: ArrayLike) -> Matrix:
        """The queries, checked and in the same form as `self.rows`."""
        if self.is_sparse:
            return as_sparse("X", queries, self.rows.shape[1])
        rows = check_rows(
            "X", dense(queries) if is_sparse(queries) else queries, self.rows.shape[1]
        )
        for ours, theirs in zip(self._columns, getattr(queries, "columns", ()), strict=False):
            if ours != theirs:
                raise InputError(
                    f"X has the column “{theirs}” where the training rows have “{ours}”. "
                    "Give both the same columns in the same order."
                )
        return self._simplified(rows)

    def nearest(self, queries: ArrayLike, k: int) -> Neighbours:
        queries, k = self.align(queries), check_k(k, self.rows.shape[0])
        if self._goes_plain(queries, k) or not (search := warm_up.tuned_search()):
            return plain.nearest(self.rows, queries, k, self.metric)
        if self.is_sparse and not self._tuned:
            from knn_core.search.inverted import InvertedSearch  # only now is Numba known to work

            self._tuned = InvertedSearch(self.rows, self.metric, self.threads)
        self._tuned = self._tuned or search(self.rows, self.metric, self.threads)
        return self._tuned.nearest(queries, k)

    def _goes_plain(self, queries: Matrix, k: int) -> bool:
        count, width = self.rows.shape
        has_half_floats = self.rows.dtype == np.float16  # Numba has none
        is_beyond = k > LARGEST_TUNED_K or width > WIDEST_TUNED or has_half_floats
        if not queries.shape[0] or (is_beyond and not self.is_sparse):
            return True
        if self.route == "either" and warm_up.is_running():
            quick = QUICK_L1 if self.metric == "l1" or self.is_sparse else QUICK_PRODUCTS
            return queries.shape[0] * count * width < quick
        return self.route == "plain"

    def _simplified(self, rows: np.ndarray) -> np.ndarray:
        """The same distances in contiguous rows of a usual type, and in bytes where possible."""
        if self._origin is not None:
            shifted = np.empty(rows.shape)
            for number, row in enumerate(rows):
                shifted[number] = row.astype(object) - self._origin
            return shifted
        kind = rows.dtype.newbyteorder("=")
        if kind.itemsize > 8:
            kind = np.dtype(np.float64)
        elif kind.kind != "f" and kind != np.uint8 and _fit_in_bytes(rows):
            kind = np.dtype(np.uint8)
        return np.ascontiguousarray(rows, kind)


def _fit_in_bytes(rows: np.ndarray) -> bool:
    return rows.min(initial=0) >= 0 and rows.max(initial=0) <= 255
