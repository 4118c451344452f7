"""Hart's condensed nearest neighbour: keep only the rows that 1-NN would otherwise get wrong.

Go through the rows in order. Whenever the rows kept so far give one the wrong label, keep it too.
Repeat until a whole pass keeps none. Rows deep inside a class are never needed.
"""

from collections.abc import Callable

import numpy as np

from knn_core import budget
from knn_core.knn.algorithm import Neighbours
from knn_core.progress import track
from knn_core.sparse_rows import Matrix

type Search = Callable[[Matrix, int], Neighbours]  # from queries and k

BLOCK_ROWS = 512  # are searched together; the result is the same for any size


def condense(X: Matrix, y: np.ndarray, search_in: Callable[[Matrix], Search]) -> np.ndarray:
    """The numbers of the rows to keep, in rising order.

    >>> from knn_core.search.index import Index
    >>> X, y = np.array([[0], [1], [2], [7], [8], [9]]), np.array([0, 0, 0, 1, 1, 1])
    >>> condense(X, y, lambda rows: Index(rows).nearest)
    array([0, 3])
    """
    kept, is_kept = [0], np.arange(len(y)) == 0
    nearest, distance = np.zeros(len(y), np.intp), np.full(len(y), np.inf)  # of the kept rows
    blocks = np.split(np.arange(len(y)), range(BLOCK_ROWS, len(y), BLOCK_ROWS))
    met = [0] * len(blocks)  # how many of the kept rows each block has been measured against

    def offer(rows: np.ndarray, candidates: np.ndarray, distances: np.ndarray) -> None:
        is_earlier_tie = (distances == distance[rows]) & (candidates < nearest[rows])
        wins = (distances < distance[rows]) | is_earlier_tie
        nearest[rows[wins]], distance[rows[wins]] = candidates[wins], distances[wins]

    before = 0
    while before < len(kept):
        before = len(kept)
        for number, rows in enumerate(track(blocks, "Condensing")):
            new, features = np.sort(kept[met[number] :]), X[rows]
            if len(new):
                with budget.reserve(2 * X.dtype.itemsize * X.size * len(new) / len(y)):
                    table = search_in(X[new])(features, 1)
                offer(rows, new[table.indices[:, 0]], table.distances[:, 0])
            search_block = search_in(features)
            for row in rows.tolist():
                if y[nearest[row]] != y[row] and not is_kept[row]:
                    kept.append(row)
                    is_kept[row] = True
                    table = search_block(X[[row]], len(rows))
                    offer(rows[table.indices[0]], np.full(len(rows), row), table.distances[0])
            met[number] = len(kept)
    return np.sort(kept)
