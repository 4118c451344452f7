"""The same search and votes as scikit-learn estimators, for pipelines and grid searches."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knn_core.errors import InputError, check_choice, check_count
from knn_core.knn import algorithm, votes
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.evaluation import without_self
from knn_core.search.index import Index

METRICS = {
    "euclidean": "l2",
    "l2": "l2",
    "manhattan": "l1",
    "cityblock": "l1",
    "l1": "l1",
    "cosine": "cosine",
}


class _KNeighbors(BaseEstimator):
    def __init__(
        self, n_neighbors: int = 5, *, weights: str = "uniform", metric: str = "euclidean"
    ) -> None:
        self.n_neighbors, self.weights, self.metric = n_neighbors, weights, metric

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> Any:
        """The distances and row numbers of each row's nearest training rows.

        Without `X`, those of the training rows, each without itself.
        """
        check_is_fitted(self)
        k, index = self.n_neighbors if n_neighbors is None else n_neighbors, self._index
        if X is None:
            check_count("n_neighbors", k, 1, self.n_samples_fit_ - 1, "the other training rows")
            table = without_self(index.nearest(self._rows, k + 1), np.arange(self.n_samples_fit_))
        else:
            X = validate_data(self, X, reset=False, accept_sparse="csr")
            check_count("n_neighbors", k, 1, self.n_samples_fit_, "the number of training rows")
            table = index.nearest(X, k)
        return table if return_distance else table.indices

    def _remember(self, X: np.ndarray) -> None:
        check_choice("metric", self.metric, METRICS)
        check_choice("weights", self.weights, votes.WEIGHTS)
        if not isinstance(self.n_neighbors, int | np.integer) or self.n_neighbors < 1:
            raise InputError(
                f"n_neighbors must be a whole number from 1 up, but it is {self.n_neighbors}."
            )
        self._rows, self._index = X, Index(X, METRICS[self.metric])
        self.n_samples_fit_ = X.shape[0]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class KNeighborsClassifier(ClassifierMixin, _KNeighbors):
    """A vote among the nearest training rows; in a tie, the smallest label wins.

    Parameters
    ----------
    n_neighbors : k.
    weights : "uniform", or "distance" for 1/d.
    metric : "euclidean" (or "l2"), "manhattan" (or "cityblock", "l1") or "cosine".

    Examples
    --------
    >>> model = KNeighborsClassifier(3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5]]).tolist(), model.predict_proba([[0.5]]).round(2).tolist()
    (['a'], [[0.67, 0.33]])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y, accept_sparse="csr", order="C")
        check_classification_targets(labels)
        self._remember(rows)
        self.classes_, self._codes = np.unique(labels, return_inverse=True)
        return self

    def predict(self, X: ArrayLike | None) -> np.ndarray:
        """Each row's label. With None, each training row's, by the other rows."""
        winners = votes.at_last(algorithm.winner, self.kneighbors(X), self._codes, self.weights)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike | None) -> np.ndarray:
        """Each class's share of the votes, in the order of `classes_`."""
        counts = votes.tally(self.kneighbors(X), self._codes, self.weights, len(self.classes_))
        return votes.shares(counts)


class KNeighborsRegressor(RegressorMixin, _KNeighbors):
    """The mean of the nearest training rows' values. `y` may have several columns.

    Parameters
    ----------
    n_neighbors : k.
    weights : "uniform", or "distance" for 1/d.
    metric : "euclidean" (or "l2"), "manhattan" (or "cityblock", "l1") or "cosine".

    Examples
    --------
    >>> KNeighborsRegressor(2).fit([[0], [3], [9]], [10, 40, 0]).predict([[1]])
    array([25.])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, values = validate_data(
            self, X, y, accept_sparse="csr", order="C", multi_output=True, y_numeric=True
        )
        self._remember(rows)
        self._values = np.asarray(values, np.float64)
        return self

    def predict(self, X: ArrayLike | None) -> np.ndarray:
        """Each row's amount. With None, each training row's, by the other rows."""
        table: Neighbours = self.kneighbors(X)
        columns = self._values.reshape(len(self._values), -1).T
        means = np.column_stack([algorithm.means(table, y, self.weights)[:, -1] for y in columns])
        return means[:, 0] if self._values.ndim == 1 else means

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
