"""The one pipeline: dataset -> subsample -> features -> neighbour table -> votes."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knn_core.data import photos
from knn_core.data.dataset import Dataset, Rows
from knn_core.errors import InputError, check_choice, check_k
from knn_core.features import kinds
from knn_core.features.kinds import Features, Transform, in_blocks
from knn_core.knn import evaluation, votes
from knn_core.knn.distances import METRICS
from knn_core.knn.models import KNearestNeighbor, KNearestNeighborRegressor, NeighborModel
from knn_core.knn.neighbours import Neighbours, without_self
from knn_core.memo import KeepEverything, Memo

if TYPE_CHECKING:
    import pandas as pd

TABLE_DEPTHS = (10, 100, 500)  # a table is searched this deep, so that the next k needs no search


class Fitted(NamedTuple):
    transform: Transform
    X_train: np.ndarray  # as features


@dataclass(frozen=True, eq=False, init=False)
class Experiment:
    """One choice of data, features, metric and weights. Each step is computed once, on first use.

    Equal experiments give equal numbers, so one serves as a cache key; `str` gives its caption.
    `dataclasses.replace(run, metric="l1")` makes a variant that shares the steps in common.

    Parameters
    ----------
    source : the dataset.
    features : a name or a `Features`; by default "raw" for images and "standardised" for tables.
    metric : "l2", "l1" or "cosine".
    weights : "uniform", or "distance" for 1/d.
    rows : a subsample of `source`, which is drawn only when it is needed; by default all rows.
    memo : where the steps are kept; by default with the experiment.

    Examples
    --------
    >>> from knn_core import load_dataset
    >>> run = Experiment(load_dataset("wine"))
    >>> print(run)
    Wine · 125 training / 53 test, first rows · Standardised · L2
    >>> round(run.score(k=5), 3)
    0.962
    """

    source: Dataset
    features: Features
    metric: str
    weights: str
    rows: Rows | None
    memo: Memo = field(repr=False)

    def __init__(
        self,
        source: Dataset,
        features: str | Features | None = None,
        metric: str = "l2",
        weights: str = "uniform",
        rows: Rows | None = None,
        memo: Memo | None = None,
    ) -> None:
        if not isinstance(source, Dataset):
            raise InputError(
                f"An experiment needs a Dataset, not a {type(source).__name__}. "
                "Make one with load_dataset, read_table or read_images."
            )
        if not isinstance(features, Features):
            features = Features(kinds.usual(source) if features is None else features)
        features.check(source)
        check_choice("metric", metric, METRICS)
        check_choice("weights", weights, votes.WEIGHTS)
        # It is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(source=source, features=features, metric=metric, weights=weights)
        vars(self).update(rows=rows, memo=memo or KeepEverything())

    # What it is.

    @property
    def key(self) -> tuple[Hashable, Features, str, str]:
        """Its description in small values. Each step depends on the first few of them.

        The rows depend on key[0], their features on key[:2], and their neighbours on key[:3].
        """
        rows = self.source.identity_of(self.rows) if self.rows else self.source.identity
        return rows, self.features, self.metric, self.weights

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Experiment) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        parts = [self.rows_caption, self.features.title, METRICS[self.metric].title]
        if self.weights == "distance":
            parts.append("1/d weights")
        return " · ".join(parts)

    @property
    def rows_caption(self) -> str:
        (n_train, n_test, seed), name = self.sizes, self.source.title or self.source.name
        drawn = "first rows" if seed is None else f"seed {seed}"
        return f"{name} · {n_train:,} training / {n_test:,} test, {drawn}"

    @property
    def sizes(self) -> Rows:
        source = self.source
        return self.rows or Rows(len(source.X_train), len(source.X_test), source.seed)

    @property
    def learns(self) -> bool:
        """Whether features, gaps or categories must be fitted anew in each fold."""
        return self.features.learns or self.source.encoding is not None

    # Its steps, in order.

    @property
    def data(self) -> Dataset:
        """The rows in use."""
        source, rows = self.source, self.rows
        if rows is None:
            return source
        return self.memo.get(("rows", self.key[0]), lambda: source.subsample(*rows))

    def fitted(self) -> Fitted:
        """The features, fitted to the training rows."""

        def fit() -> Fitted:
            data = self.data
            transform = self.features.fit(data)
            X_train = in_blocks(transform, data.X_train, photos.copies_of(data))
            return Fitted(transform, X_train)

        return self.memo.get(("features", self.key[:2]), fit)

    def test_features(self) -> np.ndarray:
        def compute() -> np.ndarray:
            transform = self.fitted().transform
            pictures = photos.copies_of(self.data, test=True)
            return in_blocks(transform, self.data.X_test, pictures)

        return self.memo.get(("test features", self.key[:2]), compute)

    def model(self) -> NeighborModel:
        """The classifier or the regressor, trained on the features."""

        def train() -> NeighborModel:
            X, y = self.fitted().X_train, self.data.y_train
            if self.source.is_regression:
                return KNearestNeighborRegressor(self.metric, self.weights).train(X, y)
            return KNearestNeighbor(self.metric, self.weights).train(X, y)

        return self.memo.get(("model", self.key), train)

    def search(self, rows: np.ndarray, k: int, pictures: Sequence[bytes] = ()) -> Neighbours:
        """The neighbour table of new rows, given as raw values like `data.X_test`.

        For photos, `pictures` holds each one's `photos.sharp_copy`.
        """
        model = self.model()
        queries = in_blocks(self.fitted().transform, rows, pictures)
        return model.kneighbors(queries, k)

    def neighbours(self, k: int, training: bool = False) -> Neighbours:
        """The neighbour table of the test rows, or of the training rows, which find themselves."""
        depth = _depth(k, self.sizes.n_train)

        def search() -> Neighbours:
            queries = self.fitted().X_train if training else self.test_features()
            return self.model().kneighbors(queries, depth)

        return self.memo.get(("table", self.key[:3], depth, training), search).first(k)

    def others(self, numbers: np.ndarray, k: int) -> Neighbours:
        """The neighbour table of some training rows, each without itself."""
        queries = self.fitted().X_train[numbers]
        table = self.model().kneighbors(queries, k + 1)
        return without_self(table, numbers)

    def held_out(self, k: int, folds: int) -> Neighbours:
        """Each training row's neighbours outside its own fold."""
        depth = _depth(k, evaluation.largest_k(self.sizes.n_train, folds))
        key = "folds", self.key[:3], depth, folds
        return self.memo.get(key, lambda: self._search_folds(depth, folds)).first(k)

    def _search_folds(self, k: int, folds: int) -> Neighbours:
        data, features, everyone = self.data, self.features, np.arange(self.sizes.n_train)
        if not self.learns:  # they are the same in every fold, so compute them once
            if folds == len(everyone):
                return self.others(everyone, k)
            X = self.fitted().X_train
            data, features = replace(data, X_train=X), Features()
        table = Neighbours(np.empty((len(everyone), k)), np.empty((len(everyone), k), np.intp))
        for held in evaluation.fold_rows(data, folds):
            rest = np.delete(everyone, held)
            fold = Experiment(data.hold_out(rest, held), features, self.metric)
            distances, indices = fold.neighbours(k)
            table.distances[held], table.indices[held] = distances, rest[indices]
        return table

    # What the votes say.

    def score(
        self, k: int = votes.USUAL_K, measure: str | None = None, threshold: float = votes.MAJORITY
    ) -> float:
        """The test accuracy as a fraction or, for an amount, the root-mean-square error.

        Other measures are "balanced", "f1", "precision" and "recall". Of two classes, the rarer
        wins with more than `threshold` of the votes.
        """
        return float(self.scores([k], measure=measure, threshold=threshold)[0])

    def baseline(self, measure: str | None = None) -> float:
        """The test score of always giving the commonest class, or the mean."""
        return evaluation.baseline(self.data, self.data.y_test, measure)

    def scores(
        self,
        ks: Iterable[int],
        training: bool = False,
        measure: str | None = None,
        threshold: float = votes.MAJORITY,
    ) -> np.ndarray:
        """The score for each k, on the test rows or the training rows."""
        columns = _columns(ks, self.sizes.n_train)
        table, data = self.neighbours(columns.max() + 1, training), self.data
        truth = data.y_train if training else data.y_test
        return evaluation.scores(data, table, truth, self.weights, measure, threshold)[columns]

    def cross_validate(
        self,
        ks: Iterable[int],
        folds: int = 5,
        measure: str | None = None,
    ) -> np.ndarray:
        """The scores on the training rows, as (k, fold). A fold per row is leave-one-out."""
        columns = _columns(ks, evaluation.largest_k(self.sizes.n_train, folds))
        table = self.held_out(columns.max() + 1, folds)
        return evaluation.fold_scores(self.data, table, folds, self.weights, measure)[columns]

    def predict(
        self,
        source: Any = None,
        k: int = votes.USUAL_K,
        *,
        all_rows: bool = False,
        threshold: float = votes.MAJORITY,
        neighbours: bool = False,
    ) -> pd.DataFrame:
        """The new rows' own columns (or `file`), their `prediction` and its `vote share`.

        Parameters
        ----------
        source : a table's path or bytes, a DataFrame or one row as a dict; for images also a
            picture, a ZIP, a folder or a list of them. By default, the dataset's unlabelled rows.
        k : the number of neighbours.
        all_rows : whether to search every labelled row, not only the training rows.
        threshold : as for `score`.
        neighbours : whether to add a column that names them.

        Examples
        --------
        >>> from knn_core import load_dataset
        >>> data = load_dataset("wine")
        >>> Experiment(data).predict(data.X_test[:2]).columns[-2:].tolist()
        ['prediction', 'vote share']
        """
        from knn_core import predictions

        run = predictions.with_all_rows(self) if all_rows else self
        return predictions.predict(run, source, k, threshold, neighbours)


def _depth(k: int, n_train: int) -> int:
    k = check_k(k, n_train)
    for depth in TABLE_DEPTHS:
        if depth >= k:
            return min(depth, n_train)
    return k


def _columns(ks: Iterable[int], n_train: int) -> np.ndarray:
    if not isinstance(ks, Iterable) or not (checked := [check_k(k, n_train) for k in ks]):
        raise InputError("ks must list at least one k, as in [1, 3, 5].")
    return np.array(checked) - 1
