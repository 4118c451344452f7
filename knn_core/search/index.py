"""The way into the search: check the rows, and hand them to the tuned or the plain route."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from knn_core.errors import InputError, check_choice, check_k, check_rows
from knn_core.knn.distances import METRICS
from knn_core.knn.neighbours import Neighbours
from knn_core.progress import Progress, silent
from knn_core.search import plain, warm_up

if TYPE_CHECKING:
    from knn_core.search.tuned import TunedSearch

LARGEST_TUNED_K = 2048  # its sorted lists cost k² per query
EXACT_IN_FLOAT = 2**53


class Index:
    """Training rows, ready for exact search."""

    def __init__(self, rows: ArrayLike, metric: str = "l2") -> None:
        check_choice("metric", metric, METRICS)
        self._columns, rows = list(getattr(rows, "columns", ())), check_rows("X", rows)
        if not len(rows):
            raise InputError("X has 0 rows. Train on at least one.")
        self.metric, self._origin = metric, None
        wide_integers = rows.dtype.kind in "iu" and rows.itemsize == 8 and metric != "cosine"
        if wide_integers and max(-int(rows.min()), int(rows.max())) > EXACT_IN_FLOAT:
            self._origin = rows[0].astype(object)  # Python's integers subtract without rounding
        self.rows = self._simplified(rows)

    @property
    def nbytes(self) -> int:
        """The most memory that it keeps beside the rows, now or after later searches."""
        return min(len(self.rows) * (4 * self.rows.shape[1] + 20), 64_000_000)

    def align(self, queries: ArrayLike) -> np.ndarray:
        """The queries, checked and in the same form as `self.rows`."""
        rows = check_rows("X", queries, self.rows.shape[1])
        for ours, theirs in zip(self._columns, getattr(queries, "columns", ()), strict=False):
            if ours != theirs:
                raise InputError(
                    f"X has the column “{theirs}” where the training rows have “{ours}”. "
                    "Give both the same columns in the same order."
                )
        return self._simplified(rows)

    def nearest(self, queries: ArrayLike, k: int, progress: Progress = silent) -> Neighbours:
        queries, k = self.align(queries), check_k(k, len(self.rows))
        early = warm_up.is_running() and self._quick(queries)
        if k > LARGEST_TUNED_K or not len(queries) or early:
            return plain.nearest(self.rows, queries, k, self.metric, progress)
        return self._tuned.nearest(queries, k, progress)

    def _quick(self, queries: np.ndarray) -> bool:
        """Whether the plain route would take about a second at most."""
        product = plain.expands_exactly(self.rows, queries, self.metric)
        return len(queries) * self.rows.size < (1e10 if product else 5e8)

    @cached_property
    def _tuned(self) -> "TunedSearch":
        from knn_core.search.tuned import TunedSearch  # importing Numba takes a moment

        return TunedSearch(self.rows, self.metric)

    def _simplified(self, rows: np.ndarray) -> np.ndarray:
        """The same distances in a type that the kernels take, and in bytes where possible."""
        if self._origin is not None:
            return (rows.astype(object) - self._origin).astype(np.float64)
        if rows.dtype in (np.uint8, np.float32, np.float64) or not rows.size:
            return rows
        if rows.dtype.kind == "f":
            return rows.astype(np.float32 if rows.itemsize <= 4 else np.float64)
        if rows.min() >= 0 and rows.max() <= 255:
            return rows.astype(np.uint8)
        return rows.astype(rows.dtype.newbyteorder("="), copy=False)
