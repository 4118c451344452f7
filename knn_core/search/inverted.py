"""The tuned search for sparse rows, through an inverted index, as a search engine has.

For each column, the index lists the rows that have a value there. A row's distance from a query
follows from its own length and the columns that they share, so only the query's lists are read.
That rough score is rounded differently from the teaching code's distance. So the few rows that
may be among the first k are measured again, and the answer is that of the same rows written out.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from knn_core import budget
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.distances import rounding_share
from knn_core.progress import report
from knn_core.search import sparse_sums, threads
from knn_core.search.compiler import compiled, inlined
from knn_core.search.sparse_sums import Terms
from knn_core.search.sums import CODES, COSINE, L1, L2
from knn_core.sparse_rows import index_bytes

TASK_QUERIES = 128  # a search can be stopped between two tasks
FEWEST_GROUPS, GROUPS_PER_NEIGHBOUR = 512, 8  # so that few of the nearest rows share a group
EXACT_BELOW = 2.0**50  # sums of whole numbers are not rounded below this


class Lists(NamedTuple):
    """Column c's rows and values stand from `starts[c]` to `starts[c + 1]`."""

    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray  # for cosine, those of the rows scaled to length 1


class Task(NamedTuple):
    metric: int
    lists: Lists
    bases: np.ndarray  # each row's score if it shares no column with the query
    rows: Terms
    queries: Terms
    slack: float  # how far rounding can move a score
    is_whole: bool  # then the scores of L2 and L1 are exact
    is_positive: bool  # then a score of 0 for cosine means that no column is shared


class InvertedSearch:
    def __init__(self, rows: csr_array, metric: str, thread_count: int | None = None) -> None:
        self.metric, self.thread_count = CODES[metric], thread_count or threads.COUNT
        with budget.reserve(2 * index_bytes(rows)):
            self.rows = sparse_sums.terms_of(rows, self.metric)
            by_column = rows.tocsc()
            values = by_column.data.astype(np.float64)
            self.bases = self.rows.sizes
            if self.metric == COSINE:
                values /= np.sqrt(self.rows.sizes + (self.rows.sizes == 0))[by_column.indices]
                self.bases = np.zeros(rows.shape[0])
            starts, numbers = (
                by_column.indptr.astype(np.uint64),
                by_column.indices.astype(np.uint32),
            )
            self.lists = Lists(starts, numbers, values)

    def nearest(self, queries: csr_array, k: int) -> Neighbours:
        count, n_train = queries.shape[0], len(self.bases)
        rows, asked = self.rows, sparse_sums.terms_of(queries, self.metric)
        largest = 1.0 if self.metric == COSINE else rows.sizes.max() + asked.sizes.max()
        task = Task(
            self.metric,
            self.lists,
            self.bases,
            rows,
            asked,
            slack=8 * rounding_share(rows.longest + asked.longest) * largest,
            is_whole=bool(rows.is_whole and asked.is_whole and largest < EXACT_BELOW),
            is_positive=rows.is_positive and asked.is_positive,
        )
        columns, values = queries.indices.astype(np.int64), queries.data.astype(np.float64)
        table = Neighbours(np.empty((count, k)), np.empty((count, k), np.intp))
        groups = min(n_train, max(FEWEST_GROUPS, GROUPS_PER_NEIGHBOUR * k))

        def fill(first: int) -> None:
            report("Searching", first / count)
            room = np.empty(n_train), np.empty(groups), sparse_sums.new_stack()
            _search(task, columns, values, first, min(first + TASK_QUERIES, count), *room, *table)

        threads.run_all(fill, range(0, count, TASK_QUERIES), self.thread_count)
        return table


@compiled
def _search(
    task: Task,
    columns: np.ndarray,
    values: np.ndarray,
    first: int,
    stop: int,
    scores: np.ndarray,
    minima: np.ndarray,
    stack: sparse_sums.Stack,
    distances: np.ndarray,
    indices: np.ndarray,
) -> None:
    for query in range(first, stop):
        own = slice(task.queries.starts[query], task.queries.starts[query + 1])
        _score(task, columns[own], values[own], task.queries.sizes[query], scores)
        nearest, found = distances[query], indices[query]
        # Row r is in group r % groups. The best rows of k groups are k rows, so none of the
        # k nearest scores worse than the k-th of those.
        _group_minima(scores, minima)
        nearest[:], found[:] = np.inf, 0
        for group in range(len(minima)):
            _insert(minima[group], group, nearest, found)
        limit = nearest[-1] + task.slack
        nearest[:] = np.inf
        for group in range(len(minima)):
            if minima[group] <= limit:
                for row in range(group, len(scores), len(minima)):
                    if scores[row] <= limit:
                        _insert(
                            _distance(task, query, row, scores[row], stack), row, nearest, found
                        )


@inlined
def _score(
    task: Task, columns: np.ndarray, values: np.ndarray, size: float, scores: np.ndarray
) -> None:
    """A score for each row that rises with its distance from the query."""
    for row in range(len(scores)):
        scores[row] = task.bases[row]
    starts, rows, theirs = task.lists
    for i in range(len(columns)):
        places, a = range(starts[columns[i]], starts[columns[i] + 1]), values[i]
        if task.metric == L1:  # a shared column adds |a - b| in place of |a| + |b|
            for place in places:
                scores[rows[place]] += abs(a - theirs[place]) - abs(a) - abs(theirs[place])
        else:  # for L2, (a - b)² in place of a² + b²
            factor = 2 * a if task.metric == L2 else a / math.sqrt(size + (size == 0))
            for place in places:
                scores[rows[place]] -= factor * theirs[place]


@inlined
def _group_minima(scores: np.ndarray, minima: np.ndarray) -> None:
    minima[:] = np.inf
    for start in range(0, len(scores), len(minima)):
        some = scores[start : start + len(minima)]
        for group in range(len(some)):
            minima[group] = some[group] if some[group] < minima[group] else minima[group]


@inlined
def _distance(task: Task, query: int, row: int, score: float, stack: sparse_sums.Stack) -> float:
    """As in `knn.algorithm`. Where thousands of rows tie, the score already tells it."""
    if task.metric == COSINE and task.is_positive and score == 0:
        return 1.0
    if task.metric != COSINE and task.is_whole:
        total = score + task.queries.sizes[query]
    else:
        total = sparse_sums.total(task.queries, query, task.rows, row, task.metric, stack)
    if task.metric != COSINE:
        return math.sqrt(total) if task.metric == L2 else total
    squares = task.queries.sizes[query] * task.rows.sizes[row]
    return 1 - np.sign(total) * math.sqrt(min(total * total / (squares + (squares == 0)), 1))


@inlined
def _insert(distance: float, row: int, distances: np.ndarray, rows: np.ndarray) -> None:
    """Put it into a sorted list, if it beats the last. Of equal ones, the earlier row is first."""
    place = len(rows)
    while place and (distance, row) < (distances[place - 1], rows[place - 1]):
        place -= 1
        if place + 1 < len(rows):
            distances[place + 1], rows[place + 1] = distances[place], rows[place]
    if place < len(rows):
        distances[place], rows[place] = distance, row
