"""What `Index` is for sparse rows. Its answers are those of the same rows written out."""

from typing import TYPE_CHECKING, Any

import numpy as np

from knn_core.errors import InputError, check_k
from knn_core.knn.algorithm import Neighbours
from knn_core.progress import track
from knn_core.search import plain, warm_up
from knn_core.search.index import QUICK_L1, Index
from knn_core.sparse_rows import as_sparse, dense

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BYTES_PER_VALUE = 28  # that the tuned route keeps: by row with its path, and by column with its row


class SparseIndex(Index):
    def _remember(self, rows: Any) -> None:
        self.rows = as_sparse("X", rows)
        if not self.rows.shape[0]:
            raise InputError("X has 0 rows. Train on at least one.")

    @property
    def nbytes(self) -> int:
        count, width = self.rows.shape
        return BYTES_PER_VALUE * self.rows.nnz + 24 * count + 8 * width

    def align(self, queries: Any) -> csr_array:
        return as_sparse("X", queries, self.rows.shape[1])

    def nearest(self, queries: Any, k: int) -> Neighbours:
        count, width = self.rows.shape
        queries, k = self.align(queries), check_k(k, count)
        is_quick = queries.shape[0] * count * width < QUICK_L1  # even if all rows are written out
        would_wait = self.route == "either" and warm_up.is_running() and is_quick
        is_plain = self.route == "plain" or would_wait or not queries.shape[0]
        if is_plain or not warm_up.tuned_search():
            return self._nearest_plain(queries, k)
        from knn_core.search.inverted import InvertedSearch

        self._tuned = self._tuned or InvertedSearch(self.rows, self.metric, self.threads)
        return self._tuned.nearest(queries, k)

    def _nearest_plain(self, queries: csr_array, k: int) -> Neighbours:
        """scikit-learn's matrix of distances, settled as that of dense rows is."""
        from sklearn.metrics import pairwise_distances

        shape, rows = (queries.shape[0], k), self.rows.astype(np.float64)
        table = Neighbours(np.empty(shape), np.empty(shape, np.intp))
        step = plain.BLOCK_VALUES // max(rows.shape) + 1
        for start in track(range(0, shape[0], step), "Searching"):
            block = slice(start, start + step)
            test = dense(queries[block])
            rough = pairwise_distances(queries[block].astype(np.float64), rows, self.metric)
            # Its rounding grows with the distance from zero, since it does not centre the rows.
            offsets = 0 if self.metric == "cosine" else np.linalg.norm(test, axis=1)
            found = plain.settle(rough, test, rows, k, self.metric, offsets)
            table.distances[block], table.indices[block] = found
        return table
