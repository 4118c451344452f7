"""kNN on points that fit in one picture: two columns and a class, or one column and an amount."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset, stratified_order
from knn_core.errors import InputError
from knn_core.features.extractors import Features
from knn_core.knn import evaluation
from knn_core.knn.algorithm import Neighbours, nearest_in, search
from knn_core.knn.condensing import condense
from knn_core.knn.distances import METRICS, Metric
from knn_core.progress import report

MOST_POINTS = 500  # of a table; more would hide the regions. It is the largest k, too.
MOST_TEST_ROWS = 1000
BLOCK_PAIRS = 60_000  # measured at a time, so that they stay in the processor's cache
VOTING_PAIRS = 300_000  # neighbours who vote at a time


class Point(NamedTuple):
    x: float
    y: float  # the second column or, on a curve, the amount
    label: int = 0


class Plane:
    """A few hundred training points, and the way in which their neighbours are found.

    Parameters
    ----------
    data : two columns and classes, or one column and amounts.
    metric : one of `METRICS`, or `minkowski(p)`.
    weights : "uniform", or "distance" for 1/d.
    features : "raw" or "standardised". Queries are always in the data's own units.

    Examples
    --------
    >>> from knn_core.teaching import toy
    >>> plane = Plane(toy.points("blobs", 20, classes=2, noise=0))
    >>> plane.answers(np.array([[0.6, 0.3]]))[0, :5].tolist()
    [0, 0, 0, 0, 0]
    """

    def __init__(
        self,
        data: Dataset,
        metric: Metric = METRICS["l2"],
        weights: str = "uniform",
        features: str = "raw",
    ) -> None:
        self.data, self.metric, self.weights, self.features = data, metric, weights, features
        self.largest_k = min(len(data.X_train), MOST_POINTS)
        self._transform = Features(features).fit(data)
        self._train = self._features_of(data.X_train)

    def neighbours(self, queries: np.ndarray) -> Neighbours:
        """The neighbour table, as deep as k goes."""
        return self._search(queries, self.largest_k, nearest_in)

    def answers(self, queries: np.ndarray) -> np.ndarray:
        """Per query and k: the winning label, or the mean."""
        return evaluation.answers(self.data, self.neighbours(queries), self.weights)

    def condensed(self) -> tuple[np.ndarray, Plane]:
        """The numbers of Hart's condensed points, and the plane with only those."""
        distance = self.metric.distance
        kept = condense(
            self._train, self.data.y_train, lambda rows: partial(search, rows, distance=distance)
        )
        fewer = self.data.thinned(kept, "condensed")
        return kept, Plane(fewer, self.metric, self.weights, self.features)

    def survey(self, places: np.ndarray, k: int) -> Iterator[Neighbours]:
        """The neighbour tables of thousands of places, a part at a time."""
        step = VOTING_PAIRS // k
        for start in range(0, len(places), step):
            report("Voting", start / len(places))
            yield self._search(places[start : start + step], k, sorted_at_once)

    def _search(
        self, queries: np.ndarray, k: int, rank: Callable[[np.ndarray, int], Neighbours]
    ) -> Neighbours:
        rows, step = self._features_of(queries), BLOCK_PAIRS // len(self._train) + 1
        table = Neighbours(np.empty((len(rows), k)), np.empty((len(rows), k), np.intp))
        for start in range(0, len(rows), step):
            block = slice(start, start + step)
            dists = self.metric.distance(rows[block, None], self._train)
            table.distances[block], table.indices[block] = rank(dists, k)
        return table

    def _features_of(self, rows: np.ndarray) -> np.ndarray:
        # Stored column by column, two columns add up several times as fast.
        return np.asfortranarray(self._transform(rows), np.float64)


def sorted_at_once(dists: np.ndarray, k: int) -> Neighbours:
    """Like `nearest_in`, to 12 digits and without its loop, for a matrix of many short rows.

    The last bits of each distance make way for its row number. One plain sort then gives both,
    with the earlier row first among equals.
    """
    last_bits = 2 ** dists.shape[1].bit_length() - 1
    keys = np.ascontiguousarray(dists).view(np.int64) & ~last_bits
    keys |= np.arange(dists.shape[1])
    keys.sort(axis=1)
    return Neighbours((keys[:, :k] & ~last_bits).view(np.float64), keys[:, :k] & last_bits)


def places(data: Dataset) -> np.ndarray:
    """Where the training points stand in the picture, as (across, up)."""
    return np.c_[data.X_train, data.y_train] if data.is_regression else data.X_train


def edited(data: Dataset, moved: Mapping[int, Point], added: Sequence[Point]) -> Dataset:
    """With some training points in other places, and new ones after the last."""
    new = np.array(added).reshape(-1, 3)
    at = np.vstack([places(data), new[:, :2]])
    for row, point in moved.items():
        at[row] = point.x, point.y
    if data.is_regression:
        return replace(data, X_train=at[:, :1], y_train=at[:, 1])
    return replace(data, X_train=at, y_train=np.r_[data.y_train, new[:, 2].astype(np.intp)])


def from_table(table: Dataset, columns: Sequence[int]) -> Dataset:
    """Some columns of a table, in the rows that have them all. Of a long table, a fair sample."""
    names = [table.feature_names[column] for column in columns]

    def rows(y: np.ndarray, origin: np.ndarray, most: int) -> np.ndarray:
        known = np.ones(len(y), bool)
        if table.encoding and table.records:  # a filled gap would be a point where none was seen
            for source in table.encoding.sources[list(columns)]:
                known &= ~np.isnan(table.records.columns[source].values[origin])
        if not len(kept := np.flatnonzero(known)):
            raise InputError(
                f"Too few rows have a value for {' and '.join(names)}. Choose other columns."
            )
        return kept[np.sort(stratified_order(y[kept], 0, table.is_regression)[:most])]

    train = rows(table.y_train, table.origin_train, MOST_POINTS)
    test = rows(table.y_test, table.origin_test, MOST_TEST_ROWS)
    return Dataset(
        table.shown_name,
        table.X_train[train[:, None], list(columns)].astype(np.float64),
        table.y_train[train],
        table.X_test[test[:, None], list(columns)].astype(np.float64),
        table.y_test[test],
        table.class_names,
        feature_names=names,
        target_name=table.target_name,
    )
