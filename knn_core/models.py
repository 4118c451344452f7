"""The classifier and the regressor: check the input, search, then vote or average."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from knn_core.errors import InputError, check_choice, check_count, check_k, check_rows
from knn_core.knn import algorithm, votes
from knn_core.knn.algorithm import Neighbours, nearest_in
from knn_core.knn.distances import BY_LOOPS, METRICS
from knn_core.search import plain
from knn_core.search.index import Index
from knn_core.sparse_rows import dense

MOST_FRACTIONAL_LABELS = 10  # ratings in half stars are still classes


class NeighborModel:
    """What both models share: they remember the training rows and find the nearest ones."""

    def __init__(self, metric: str = "l2", weights: str = "uniform") -> None:
        check_choice("metric", metric, METRICS)
        check_choice("weights", weights, votes.WEIGHTS)
        self.metric, self.weights = metric, weights
        self._index: Index | None = None

    def train(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the rows `X`, dense or sparse, and their labels or amounts `y`.

        An array of rows is not copied, so train again after changing it.
        """
        index, labels = Index(X, self.metric), np.asarray(y)
        if labels.shape != (index.rows.shape[0],):
            raise InputError(
                f"X has {index.rows.shape[0]} rows, but y has the shape {labels.shape}. "
                "Give a flat list with one label per row."
            )
        if labels.dtype.kind in "fOU":
            _check_complete(labels if labels.dtype.kind == "f" else np.asarray(y, object))
        self._remember(labels)
        self._index = index
        return self

    @property
    def nbytes(self) -> int:
        """The most memory that it keeps, now or after any search, beside the `X` it was given."""
        index = self._trained()
        return index.nbytes + 8 * index.rows.shape[0]  # a label's number, or an amount

    def kneighbors(self, X: ArrayLike, k: int = 1) -> Neighbours:
        """The distances and row numbers of each row's k nearest training rows."""
        return self._trained().nearest(X, k)

    def predict(self, X: ArrayLike, k: int = 1, num_loops: int | None = None) -> np.ndarray:
        """Predict with the tuned search or, given 2, 1 or 0 loops, a teaching implementation."""
        if num_loops is None:
            return self._answer(self.kneighbors(X, k))
        check_count("num_loops", num_loops, 0, 2, "or None for the tuned search")
        index = self._trained()
        k, test = check_k(k, index.rows.shape[0]), dense(index.align(X))
        dists = self._distances(X, num_loops)
        if num_loops == 0:  # its rounding could decide between rows that are nearly as far
            return self._answer(plain.settle(dists, test, index.rows, k, self.metric))
        return self.predict_labels(dists, k)

    def compute_distances_two_loops(self, X: ArrayLike) -> np.ndarray:
        """The matrix of distances, (test rows, training rows), computed pair by pair."""
        return self._distances(X, 2)

    def compute_distances_one_loop(self, X: ArrayLike) -> np.ndarray:
        """The matrix of distances, (test rows, training rows), computed one test row at a time."""
        return self._distances(X, 1)

    def compute_distances_no_loops(self, X: ArrayLike) -> np.ndarray:
        """The matrix of distances, (test rows, training rows), computed all at once."""
        return self._distances(X, 0)

    def predict_labels(self, dists: ArrayLike, k: int = 1) -> np.ndarray:
        """Predict from a distance matrix with the shape (test rows, training rows)."""
        n_train, matrix = self._trained().rows.shape[0], check_rows("dists", dists)
        if matrix.shape[1] != n_train:
            raise InputError(
                f"dists has {matrix.shape[1]} columns, but needs one for each of the "
                f"{n_train} training rows."
            )
        return self._answer(nearest_in(matrix, check_k(k, n_train)))

    def _distances(self, X: ArrayLike, num_loops: int) -> np.ndarray:
        index = self._trained()
        test, train = dense(index.align(X)), dense(index.rows)
        return BY_LOOPS[num_loops](test, train, METRICS[self.metric])

    def _trained(self) -> Index:
        if self._index is None:
            raise InputError("The model has 0 training rows. Call train(X, y) first.")
        return self._index

    def _remember(self, y: np.ndarray) -> None:
        raise NotImplementedError

    def _answer(self, table: Neighbours) -> np.ndarray:
        raise NotImplementedError


class KNearestNeighbor(NeighborModel):
    """Predicts the label with most votes among the k nearest rows; in a tie, the smallest.

    Parameters
    ----------
    metric : "l2", "l1" or "cosine".
    weights : "uniform", or "distance" for 1/d. If some neighbours are at distance zero, 1/d
        lets only those vote.

    Examples
    --------
    >>> model = KNearestNeighbor().train([[0], [1], [9]], ["near", "near", "far"])
    >>> model.predict([[2], [7]], k=1).tolist()
    ['near', 'far']
    >>> model.kneighbors([[7]], k=2)
    Neighbours(distances=array([[2., 6.]]), indices=array([[2, 1]]))
    """

    def _remember(self, y: np.ndarray) -> None:
        try:
            classes, codes = np.unique(y, return_inverse=True)
        except TypeError as error:
            raise InputError(f"Labels must be all numbers or all text: {error}.") from None
        seldom_repeat = len(classes) > min(MOST_FRACTIONAL_LABELS, len(y) / 2)
        if seldom_repeat and (fraction := _first_fraction(classes)):
            raise InputError(
                f"y looks continuous: {len(classes)} different values in {len(y)} rows, such as "
                f"{fraction:g}. Predict an amount with KNearestNeighborRegressor or, if these are "
                "classes, give them as text."
            )
        self._classes, self._codes = classes, codes

    def _answer(self, table: Neighbours) -> np.ndarray:
        return self._classes[votes.at_last(algorithm.winner, table, self._codes, self.weights)]


class KNearestNeighborRegressor(NeighborModel):
    """Predicts the mean, plain or weighted by 1/d, of the k nearest rows' values.

    Parameters
    ----------
    metric : "l2", "l1" or "cosine".
    weights : "uniform", or "distance" for 1/d.

    Examples
    --------
    >>> model = KNearestNeighborRegressor().train([[0], [3], [9]], [10, 40, 0])
    >>> model.predict([[1]], k=2)
    array([25.])
    """

    def _remember(self, y: np.ndarray) -> None:
        self._values = check_rows("y", y[:, None])[:, 0].astype(np.float64)

    def _answer(self, table: Neighbours) -> np.ndarray:
        return algorithm.means(table, self._values, self.weights)[:, -1]


def _check_complete(y: np.ndarray) -> None:
    from pandas import isna

    if (missing := np.flatnonzero(isna(y))).size:
        raise InputError(f"y has None or NaN in row {missing[0]}. Label that row or remove it.")


def _first_fraction(labels: np.ndarray) -> float | None:
    floats = (label for label in labels if isinstance(label, float | np.floating))
    return next((float(label) for label in floats if not label.is_integer()), None)
