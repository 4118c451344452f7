"""The one pipeline: dataset -> subsample -> features -> neighbour table -> votes."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple

import numpy as np

from knn_core import budget, kinds
from knn_core.data import photos
from knn_core.data.dataset import Dataset, Rows
from knn_core.data.records import Queries
from knn_core.data.spelling import listed
from knn_core.errors import InputError, check_choice, check_k
from knn_core.features.extractors import Features, extract
from knn_core.features.transform import Transform
from knn_core.knn import auditing, evaluation, votes
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.condensing import condense
from knn_core.knn.distances import METRICS
from knn_core.memo import KeepEverything, Memo
from knn_core.models import KNearestNeighbor, KNearestNeighborRegressor, NeighborModel
from knn_core.search.index import Index
from knn_core.sparse_rows import Matrix

if TYPE_CHECKING:
    import pandas as pd

    from knn_core.predictions import Predictions

TABLE_DEPTHS = (10, 100, 500)  # a table is searched this deep, so that the next k needs no search


class Fitted(NamedTuple):
    transform: Transform
    X_train: Matrix  # as features


type Step[**P, Result] = Callable[Concatenate[Experiment, P], Result]


def kept[**P, Result](*settings: str) -> Callable[[Step[P, Result]], Step[P, Result]]:
    """Compute a step once for all experiments that have the same rows and these same settings."""

    def decorate(step: Step[P, Result]) -> Step[P, Result]:
        @wraps(step)
        def once(run: Experiment, /, *args: P.args, **named: P.kwargs) -> Result:
            depends_on = [run.identity, *(getattr(run, name) for name in settings)]
            key = step, *depends_on, *args, *named.items()
            return run.memo.get(key, lambda: step(run, *args, **named))

        return once

    return decorate


@dataclass(frozen=True, eq=False, init=False)
class Experiment:
    """One choice of data, features, metric and weights. Each step is computed once, on first use.

    Equal experiments give equal numbers, so one serves as a cache key; `str` gives its caption.
    `dataclasses.replace(run, metric="l1")` makes a variant that shares the steps in common.

    Parameters
    ----------
    source : the dataset.
    features : a name or a `Features`; by default "raw" for images, "standardised" for tables and
        "tfidf" for text.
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
                "Make one with load_dataset, read_table, read_images or read_texts."
            )
        kind = kinds.of(source)
        if not isinstance(features, Features):
            features = Features(kind.usual_features if features is None else features)
        if features.name not in kind.features:
            raise InputError(
                f"The {features.name} features do not apply to {source.name}. "
                f"Choose one of: {', '.join(kind.features)}."
            )
        check_choice("metric", metric, METRICS)
        check_choice("weights", weights, votes.WEIGHTS)
        # It is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(source=source, features=features, metric=metric, weights=weights)
        vars(self).update(rows=rows, memo=memo or KeepEverything())

    # What it is.

    @property
    def identity(self) -> Hashable:
        """Stands for the rows in use, without holding or drawing them."""
        return self.source.identity_of(self.rows) if self.rows else self.source.identity

    @property
    def key(self) -> Hashable:
        """Its whole description, in small values."""
        return self.identity, self.features, self.metric, self.weights

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Experiment) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return self.caption()

    def caption(self, without: str | None = None) -> str:
        """Names the rows and the settings, but for one in which several experiments differ."""
        parts = {"features": self.features.title, "metric": METRICS[self.metric].title}
        if self.weights == "distance":
            parts["weights"] = "1/d weights"
        if self.source.chosen_columns:
            parts = {"columns": listed(list(self.source.chosen_columns), 3)} | parts
        return " · ".join([self.rows_caption, *(parts[name] for name in parts if name != without)])

    @property
    def rows_caption(self) -> str:
        (n_train, n_test, seed), name = self.sizes, self.source.shown_name
        drawn = "first rows" if seed is None else f"seed {seed}"
        return f"{name} · {n_train:,} training / {n_test:,} test, {drawn}"

    @property
    def sizes(self) -> Rows:
        source = self.source
        return self.rows or Rows(len(source.X_train), len(source.X_test), source.seed)

    @property
    def learns(self) -> bool:
        """Whether features, gaps or categories must be fitted anew in each fold."""
        return self.features.extractor.learns or self.source.encoding is not None

    # Its steps, in order.

    @property
    def data(self) -> Dataset:
        """The rows in use."""
        return self.source if self.identity == self.source.identity else self._subsample()

    @kept()
    def _subsample(self) -> Dataset:
        return self.source.subsample(*self.sizes)

    @kept("features")
    def fitted(self) -> Fitted:
        """The features, fitted to the training rows."""
        data = self.data
        transform = self.features.fit(data)
        return Fitted(transform, extract(transform, data.X_train, photos.copies_of(data)))

    @kept("features")
    def test_features(self) -> Matrix:
        """The test rows, transformed as the training rows were."""
        data = self.data
        return extract(self.fitted().transform, data.X_test, photos.copies_of(data, test=True))

    @kept("features", "metric", "weights")
    def model(self) -> NeighborModel:
        """The classifier or the regressor, trained on the features."""
        X, y = self.fitted().X_train, self.data.y_train
        if self.source.is_regression:
            return KNearestNeighborRegressor(self.metric, self.weights).train(X, y)
        return KNearestNeighbor(self.metric, self.weights).train(X, y)

    def search(self, rows: np.ndarray, k: int, pictures: Sequence[bytes] = ()) -> Neighbours:
        """The neighbour table of new rows, given as raw values like `data.X_test`.

        For photos, `pictures` holds each one's `photos.sharp_copy`.
        """
        return self.model().kneighbors(extract(self.fitted().transform, rows, pictures), k)

    def neighbours(self, k: int, training: bool = False) -> Neighbours:
        """The neighbour table of the test rows, or of the training rows, which find themselves."""
        return self._neighbours(_depth(k, self.sizes.n_train), training).first(k)

    @kept("features", "metric")
    def _neighbours(self, k: int, training: bool) -> Neighbours:
        queries = self.fitted().X_train if training else self.test_features()
        return self.model().kneighbors(queries, k)

    def others(self, rows: np.ndarray | slice, k: int) -> Neighbours:
        """The neighbour table of some training rows, each without itself."""
        table = self.model().kneighbors(self.fitted().X_train[rows], k + 1)
        with budget.reserve(2 * table.indices.nbytes):
            return evaluation.without_self(table, np.arange(self.sizes.n_train)[rows])

    def held_out(self, k: int, folds: int) -> Neighbours:
        """Each training row's neighbours outside its own fold."""
        depth = _depth(k, evaluation.largest_k(self.sizes.n_train, folds))
        return self._held_out(depth, folds).first(k)

    @kept("features", "metric")
    def _held_out(self, k: int, folds: int) -> Neighbours:
        data, features, n_train = self.data, self.features, self.sizes.n_train
        if not self.learns:  # they are the same in every fold, so compute them once
            if folds == n_train:
                return self.others(slice(None), k)
            data, features = replace(data, X_train=self.fitted().X_train), Features()
        with budget.reserve(16 * n_train * k):
            table = Neighbours(np.full((n_train, k), np.inf), np.full((n_train, k), -1, np.intp))
        for held in evaluation.fold_rows(data, folds):
            rest = np.delete(np.arange(n_train), held)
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
        wins with more than `threshold` of the votes; 0.5 is the ordinary vote, with its tie rule.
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

    # The training rows themselves.

    def condensed(self) -> Experiment:
        """The same experiment on Hart's condensed training rows, which are meant for k = 1.

        Examples
        --------
        >>> from knn_core import load_dataset
        >>> small = Experiment(load_dataset("optdigits")).condensed()
        >>> small.sizes.n_train, round(small.score(k=1), 3)
        (305, 0.963)
        """
        return replace(self, source=self._condensed(), rows=None)

    @kept("features", "metric")
    def _condensed(self) -> Dataset:
        if self.source.is_regression:
            raise InputError(f"Condensing needs classes, and {self.source.name} has amounts.")
        X, y = self.fitted().X_train, self.data.y_train
        needed = condense(X, y, lambda rows: Index(rows, self.metric).nearest)
        return self.data.thinned(needed, "condensed")

    def suspects(self) -> pd.DataFrame:
        """The training rows, most doubtful label first. `row` is the position in `data.X_train`.

        Examples
        --------
        >>> from knn_core import load_dataset
        >>> Experiment(load_dataset("wine")).suspects().columns.tolist()
        ['row', 'label', 'neighbours say', 'doubt', 'loneliness']
        """
        return auditing.suspects(self.data, self.audit())

    def duplicates(self) -> pd.DataFrame:
        """The test rows, and then the training rows, that are at distance 0 from a training row."""
        return auditing.duplicates(self.data, self.audit())

    @kept("features", "metric")
    def audit(self) -> auditing.Audit:
        """What `suspects` and `duplicates` are read from."""
        if (n_train := self.sizes.n_train) < 2:
            raise InputError("One training row has no neighbours to judge it. Use at least two.")
        others = self.others(slice(None), min(auditing.DEPTH, n_train - 1))
        return auditing.audit(self.data, others, self.neighbours(1))

    # New rows.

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
            picture, a ZIP, a folder or a list of them; for text also a string or a list of
            them. By default, the dataset's unlabelled rows.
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
        from knn_core.predictions import as_returned

        run = self.with_all_rows() if all_rows else self
        found = run.search_new(run.read_queries(source), k)
        if found.records.notes:
            warnings.warn(" ".join(found.records.notes), stacklevel=2)
        return as_returned(found.frame(threshold, neighbours), source)

    def read_queries(self, source: Any = None) -> Queries:
        """The rows that `predict` is given or, without any, those that came without a label."""
        data = self.source
        if source is not None:
            return kinds.of(data).read_queries(source)
        if data.unlabelled is None:
            raise InputError(f"{data.name} has no unlabelled rows. Give the rows to predict.")
        return data.unlabelled

    def search_new(self, queries: Queries, k: int) -> Predictions:
        """Those rows' neighbours."""
        from knn_core.predictions import Predictions

        X = kinds.of(self.data).encode(queries)
        table = self.search(X, k, queries.records.pictures)
        return Predictions(self.data, self.weights, queries.records, X, table)

    def with_all_rows(self) -> Experiment:
        """The same experiment, but it searches its test rows too."""
        return replace(self, source=self._all_labelled(), rows=None)

    @kept()
    def _all_labelled(self) -> Dataset:
        return self.data.all_for_training()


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
