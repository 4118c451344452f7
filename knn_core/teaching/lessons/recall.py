"""What the indexes of `approximate.py` find when a query may measure only some of the rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from knn_core import budget
from knn_core.errors import InputError
from knn_core.experiment import Experiment, kept
from knn_core.knn import evaluation
from knn_core.knn.algorithm import Neighbours
from knn_core.progress import track
from knn_core.sparse_rows import Matrix, dense
from knn_core.teaching import approximate
from knn_core.teaching.approximate import Measure

K = 10  # recall is usually stated for so many neighbours
QUERIES = 200  # test rows; they measure recall to about a percentage point
STOPS = 48  # of the slider
FEWEST_ROWS = 30  # with fewer, an index has nothing to skip
MOST_ROWS = 60_000  # the graph is built by searching every row, which takes minutes beyond that
BYTES_PER_ROW = 3000  # of the graph's tables and lists while they are built


class Method(NamedTuple):
    build: Callable[[Matrix, str], Any]
    search: Callable[[Any, np.ndarray, Measure, int], Iterator[int]]
    centres: Callable[[Any], int] = lambda index: 0  # distances that it spends before any row


METHODS = {
    "KD-tree": Method(lambda X, metric: approximate.build_tree(X), approximate.search_tree),
    "Inverted file": Method(
        lambda X, metric: approximate.build_cells(X),
        approximate.search_cells,
        lambda cells: len(cells.centres),
    ),
    "Graph": Method(approximate.build_graph, approximate.search_graph),
}


class Outcome(NamedTuple):
    """Of one method, for each number of distances."""

    found: Neighbours  # the K nearest of the rows measured, as (stop, query, neighbour)
    recall: np.ndarray  # the share of the true neighbours among them
    score: np.ndarray


class TradeOff(NamedTuple):
    n_train: int
    stops: np.ndarray  # how many distances a query may measure
    queries: np.ndarray  # their numbers among the test rows
    exact: np.ndarray  # their true neighbours
    exact_score: float
    outcomes: dict[str, Outcome]

    def frame(self) -> pd.DataFrame:
        columns = {"distances": self.stops, "share measured": self.stops / self.n_train}
        return pd.concat(
            [
                pd.DataFrame({"index": name} | columns | {"recall": one.recall, "score": one.score})
                for name, one in self.outcomes.items()
            ],
            ignore_index=True,
        )


def within_reach(run: Experiment) -> Experiment:
    """The experiment itself or, if it has more than MOST_ROWS, with only that many."""
    if run.sizes.n_train <= MOST_ROWS:
        return run
    return replace(run, rows=run.sizes._replace(n_train=MOST_ROWS))


@kept("features", "metric", "weights")
def trade_off(run: Experiment) -> TradeOff:
    """Every method's recall and score, from a few distances a query to one for every row."""
    size, data = run.sizes.n_train, run.data
    if size < FEWEST_ROWS:
        raise InputError(f"An index needs {FEWEST_ROWS} training rows or more, not {size}.")
    numbers = np.linspace(0, run.sizes.n_test - 1, min(QUERIES, run.sizes.n_test)).astype(np.intp)
    fewest = int(size**0.5) + K  # the inverted file's centres, and a full answer
    stops = np.unique(np.geomspace(fewest, size, STOPS).round().astype(np.intp))
    queries = run.test_features()[numbers]
    exact = run.model().kneighbors(queries, K)
    tables = search_all(run.fitted().X_train, queries, run.metric, exact, stops)

    def score(table: Neighbours) -> float:
        return float(evaluation.scores(data, table, data.y_test[numbers], run.weights)[-1])

    outcomes = {}
    for name, (distances, found) in tables.items():
        scores = [score(Neighbours(*table)) for table in zip(distances, found, strict=True)]
        outcomes[name] = Outcome(tables[name], recall(found, exact), np.array(scores))
    return TradeOff(size, stops, numbers, exact.indices, score(exact), outcomes)


def recall(found: np.ndarray, exact: Neighbours) -> np.ndarray:
    """The share of the true neighbours in a table of row numbers, or in each of several."""
    return are_true(found, exact.indices).mean(axis=(-2, -1))


def are_true(found: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Whether each row that was found is among its query's true neighbours."""
    return np.any(found[..., None] == true[:, None, :], axis=-1)


def search_all(
    X: Matrix, queries: Matrix, metric: str, exact: Neighbours, stops: np.ndarray
) -> dict[str, Neighbours]:
    """Each method's neighbour table for every stop, as (stop, query, neighbour)."""
    from sklearn.preprocessing import normalize

    shape = len(stops), *exact.indices.shape
    tables = {name: Neighbours(np.empty(shape), np.empty(shape, np.intp)) for name in METHODS}
    is_cosine = metric == "cosine"  # then the tree and the cells take rows of length one
    copy = 8 * X.size if is_cosine else 0
    with budget.reserve(copy + (BYTES_PER_ROW + 16 * shape[1]) * X.shape[0]):
        space = normalize(X.astype(np.float32)) if is_cosine else X
        points = dense(normalize(queries) if is_cosine else queries)
        indexes = {name: method.build(space, metric) for name, method in METHODS.items()}
        for q, distances in enumerate(
            track(_all_distances(X, queries, metric, exact), "Searching")
        ):
            measure = (np.sqrt(2 * distances) if is_cosine else distances).__getitem__
            for name, method in METHODS.items():
                rows = method.search(indexes[name], points[q], measure, K)
                counts = np.maximum(stops - method.centres(indexes[name]), K)
                found = _nearest_so_far(rows, counts, distances, exact.indices[q])
                tables[name].indices[:, q], tables[name].distances[:, q] = found, distances[found]
    return tables


def _all_distances(X: Matrix, queries: Matrix, metric: str, exact: Neighbours) -> np.ndarray:
    """The methods look their distances up here, which is far quicker in Python than measuring.

    The true neighbours get their exact ones, and no rounding may bring another row as near.
    """
    from sklearn.metrics import pairwise_distances

    test, blocks = queries.astype(np.float64), track(approximate.blocks_of(X), "Measuring")
    matrix = np.hstack([pairwise_distances(test, X[rows], metric) for rows in blocks])
    np.maximum(matrix, np.nextafter(exact.distances[:, -1:], np.inf), out=matrix)
    np.put_along_axis(matrix, exact.indices, exact.distances, axis=1)
    return matrix


def _nearest_so_far(
    rows: Iterator[int], counts: np.ndarray, distances: np.ndarray, true: np.ndarray
) -> np.ndarray:
    """For each count, the K nearest among the first so many rows."""
    found = np.tile(true, (len(counts), 1))
    nearest = np.empty(0, np.intp)
    for stop, more in enumerate(np.diff(counts, prepend=0)):
        seen = np.append(nearest, np.fromiter(islice(rows, more), np.intp))
        found[stop] = nearest = seen[np.lexsort((seen, distances[seen]))[:K]]
        if np.array_equal(nearest, true):
            break  # nothing can change any more
    return found
