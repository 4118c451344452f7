"""Three indexes that spare a query from measuring every row.

Each is built once. Its search then names the rows to measure, the most promising first, and the
caller stops when it has measured enough. Whatever it has not reached by then is missed.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from knn_core import budget
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.evaluation import without_self
from knn_core.progress import track
from knn_core.search.index import Index
from knn_core.sparse_rows import Matrix, dense

type Measure = Callable[[Any], Any]  # the query's distance to one row or many, by their numbers

SMALLEST_LEAF = 8  # rows
SPLIT_SAMPLE = 64  # rows that show along which column a box is widest
KMEANS_VALUES = 16_000_000  # k-means learns from no more, which takes about a second
BLOCK_VALUES = 4_000_000  # as floats at a time
DEGREE = 12  # links from a row to its nearest, and at most as many back
CANDIDATES = 3  # nearest rows for each link, to choose from
DETOURS = 8  # only the nearest few are tried as ways to the others
THINNING = 4  # each level of the graph has one in so many rows of the level below


# A KD-tree halves the rows along one column, and each half again.


class Box(NamedTuple):
    rows: np.ndarray
    column: int = 0
    cut: float = 0
    halves: tuple[int, ...] = ()  # the numbers of the boxes below and above the cut


def build_tree(X: Matrix) -> list[Box]:
    leaf_size = max(SMALLEST_LEAF, math.isqrt(X.shape[0]) // 4)
    boxes = [Box(np.arange(X.shape[0]))]
    for number, box in enumerate(boxes):  # the list grows until all its last boxes are small
        if len(box.rows) > leaf_size:
            sample = dense(X[box.rows[:: len(box.rows) // SPLIT_SAMPLE + 1]])
            column = int(sample.var(axis=0).argmax())
            values = dense(X[box.rows, np.full(len(box.rows), column)])
            order, middle = np.argsort(values, kind="stable"), len(values) // 2
            cut = float(values[order[middle - 1]] + values[order[middle]]) / 2
            boxes[number] = Box(box.rows, column, cut, (len(boxes), len(boxes) + 1))
            boxes += [Box(box.rows[order[:middle]]), Box(box.rows[order[middle:]])]
    return boxes


def search_tree(boxes: list[Box], query: np.ndarray, measure: Measure, k: int) -> Iterator[int]:
    """Open the nearest box first. Stop when no other can hold a nearer row."""
    nearest = np.full(k, np.inf)
    waiting = [(0.0, 0)]  # a box is at least so far away, and has this number
    while waiting and waiting[0][0] <= nearest[-1]:
        gap, number = heapq.heappop(waiting)
        box = boxes[number]
        while box.halves:
            offset = query[box.column] - box.cut
            near, far = box.halves if offset < 0 else box.halves[::-1]
            heapq.heappush(waiting, (max(gap, abs(offset)), far))
            box = boxes[near]
        yield from box.rows
        nearest = np.sort(np.append(nearest, measure(box.rows)))[:k]


# An inverted file keeps each row in the cell of its nearest k-means centre.


class Cells(NamedTuple):
    centres: np.ndarray
    members: list[np.ndarray]


def build_cells(X: Matrix) -> Cells:
    """With as many cells as a cell has rows, choosing one costs as much as searching it."""
    from sklearn.cluster import KMeans

    size, count = X.shape[0], math.isqrt(X.shape[0])
    most = max(count, KMEANS_VALUES * size // max(X.size, 1))  # a sparse size leaves out the zeros
    sample = X[np.random.default_rng(0).permutation(size)[:most]]
    with budget.reserve(12 * (sample.size + count * X.shape[1] + BLOCK_VALUES)):
        kmeans = KMeans(count, init="random", n_init=1, max_iter=15, random_state=0)
        kmeans.fit(sample.astype(np.float32))
        cells, away = np.empty(size, np.intp), np.empty(size)
        for rows in track(blocks_of(X), "Filling the cells"):
            to_centres = kmeans.transform(X[rows].astype(np.float32))
            cells[rows], away[rows] = to_centres.argmin(axis=1), to_centres.min(axis=1)
    order = np.argsort(away, kind="stable")  # a row near its centre is more often a neighbour
    return Cells(kmeans.cluster_centers_, [order[cells[order] == cell] for cell in range(count)])


def search_cells(cells: Cells, query: np.ndarray, measure: Measure, k: int) -> Iterator[int]:
    """Measure the centres. Then go through the cells, the nearest first."""
    to_centres = np.sum((cells.centres - query) ** 2, axis=1)
    for cell in np.argsort(to_centres, kind="stable"):
        yield from cells.members[cell]


# A graph links each row to its neighbours. Links within ever thinner samples lead far away.


class Graph(NamedTuple):
    links: list[list[int]]
    start: int


def build_graph(X: Matrix, metric: str, degree: int = DEGREE) -> Graph:
    shuffled = np.random.default_rng(0).permutation(X.shape[0])
    links: list[list[int]] = [[] for _ in shuffled]
    size = len(shuffled)
    while size > 1:
        level = np.sort(shuffled[:size])
        rows = X if size == X.shape[0] else X[level]
        table = Index(rows, metric).nearest(rows, min(CANDIDATES * degree + 1, size))
        chosen = _links(without_self(table, np.arange(size)), degree)
        for row, others in zip(level.tolist(), chosen, strict=True):
            links[row] = level[others].tolist() + links[row]  # the long links come first
        size //= THINNING
    return Graph(links, int(shuffled[0]))


def _links(table: Neighbours, degree: int) -> list[list[int]]:
    """Each row's links to near rows in different directions, and then the links back."""
    distances, near = table
    is_needed = np.ones(near.shape, bool)
    for rank in track(range(min(DETOURS, near.shape[1])), "Linking"):
        via, later = near[:, rank], slice(rank + 1, None)
        for its_row, its_distance in zip(near[via].T, distances[via].T, strict=True):
            # A row needs no link to one that a nearer link of its own leads on to.
            leads_on = (near[:, later] == its_row[:, None]) & is_needed[:, [rank]]
            is_needed[:, later] &= ~(leads_on & (its_distance[:, None] < distances[:, later]))
    forward = [rows[needed][:degree].tolist() for rows, needed in zip(near, is_needed, strict=True)]
    links = [list(others) for others in forward]
    for rank in range(degree):  # the shortest first
        for row, others in enumerate(forward):
            if (
                rank < len(others)
                and len(back := links[others[rank]]) < 2 * degree
                and row not in back
            ):
                back.append(row)
    return links


def search_graph(graph: Graph, query: np.ndarray, measure: Measure, k: int) -> Iterator[int]:
    """Always take the next link of the nearest row found so far."""
    seen = {graph.start}
    found = [(measure(graph.start), graph.start)]
    yield graph.start
    while found:
        _, nearest = found[0]
        for row in graph.links[nearest]:
            if row not in seen:
                seen.add(row)
                heapq.heappush(found, (measure(row), row))
                yield row
                break
        else:
            heapq.heappop(found)  # it has no links left


def blocks_of(X: Matrix) -> list[slice]:
    """Stretches of rows that are small enough to be turned into floats, or into distances."""
    step = BLOCK_VALUES // max(X.shape[1], math.isqrt(X.shape[0])) + 1
    return [slice(start, start + step) for start in range(0, X.shape[0], step)]
