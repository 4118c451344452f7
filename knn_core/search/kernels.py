"""The inner loops of the search: from rough distances to each query's exact list of neighbours.

A query measures its roughly nearest rows first. The k-th of them sets a limit on the rough distance
of any row that could still be nearer, and the few rows within that limit are measured too.
"""

from typing import Any, NamedTuple

import numpy as np

from knn_core.knn.algorithm import one_minus_cosine
from knn_core.search import packing
from knn_core.search.compiler import compiled, inlined, lowest_bit
from knn_core.search.instructions import SPAN, bits_within, prefetch
from knn_core.search.packing import CACHE_LINE, NEVER, Packed
from knn_core.search.sums import COSINE, L1, L2, Adder, total

GROUPS_PER_NEIGHBOUR = 4  # with so many, the k nearest rows seldom share a group
FETCHED_AHEAD = 4096  # bytes of rows that are on their way from memory while one is measured
_one_minus_cosine: Any = inlined(one_minus_cosine)


class Task(NamedTuple):
    rows: np.ndarray
    queries: np.ndarray
    row_squares: np.ndarray  # squared lengths, for cosine only
    query_squares: np.ndarray
    metric: int
    adder: Adder
    zoom: float  # steps of rough distance per unit of true distance
    errors: np.ndarray  # per query, in steps: its own rounding error and the largest of any row
    is_rough: bool  # False if the distances of the bytes are the true ones
    first_count: int  # about so many rows are measured first; at least k
    chunk: int  # so many rows stay in the processor's cache while all their pairs are measured


class Room(NamedTuple):
    """Memory to work in, since these loops cannot allocate."""

    rough: np.ndarray  # a line for each query of a block, and a spare one
    per_query: np.ndarray  # three whole numbers each
    per_pair: np.ndarray  # four whole numbers each
    measured: np.ndarray  # a float per pair


@compiled
def search(
    task: Task, rows: Packed, words: np.ndarray, room: Room, lists: np.ndarray, found: np.ndarray
) -> int:
    """Fill in the queries' distances and row numbers. Return how many pairs were measured."""
    low, high, offered = room.per_query[0], room.per_query[1], room.per_query[2]
    places, numbers, order = room.per_pair[0], room.per_pair[1], room.per_pair[2]
    pairs, spare = 0, room.rough[-1]
    for first in range(0, len(words), len(low)):
        block = words[first : first + len(low)]
        rough = room.rough[: len(block)]
        packing.distances(block, rows, high, rough)
        for q in range(len(block)):
            low[q], high[q], offered[q] = 0, _first_limit(rough[q], task.first_count, spare), 0
        for _ in range(2 if task.is_rough else 1):
            start = 0
            while start < rough.shape[1]:
                count, start = _list_pairs(rough, low, high, start, task.chunk, places, numbers)
                measured = room.measured[:count]
                _measure(task, first, places, numbers, rough, measured)
                _sort_roughly(measured, room.per_pair[3], order)
                for pair in order[:count]:
                    i = np.uint32(pair)
                    place, query = np.uint32(places[i]), np.uint32(first + places[i])
                    _offer(lists[query], found[query], offered[place], measured[i], numbers[i])
                    offered[place] += 1
                pairs += count
            for q in range(len(block)):
                low[q], high[q] = high[q] + 1, _limit(task, first + q, lists[first + q, -1])
    return pairs


@inlined
def _first_limit(line: np.ndarray, k: int, room: np.ndarray) -> int:
    """A limit that holds the k least values and few others.

    The values are dealt into groups. If k groups have their least within the limit, it will do.
    """
    least = room[: -(-GROUPS_PER_NEIGHBOUR * k // SPAN) * SPAN]
    for i in range(len(least)):
        least[i] = line[i]
    for start in range(len(least), len(line), len(least)):
        some = line[start : start + len(least)]
        for i in range(len(some)):
            least[i] = min(least[i], some[i])
    low, high = NEVER, 0
    for i in range(len(least)):
        low, high = min(low, least[i]), max(high, min(least[i], NEVER - 1))
    while low < high:  # a binary search
        middle, count = (low + high) // 2, np.int32(0)
        for i in range(len(least)):
            count = np.int32(count + (least[i] <= np.int32(middle)))
        if count == k:
            return middle
        low, high = (low, middle) if count > k else (middle + 1, high)
    return high


@inlined
def _limit(task: Task, q: int, distance: float) -> int:
    """The largest rough distance of a row that is truly no farther than `distance`."""
    straight = np.sqrt(2 * distance) if task.metric == COSINE else distance
    steps = straight * task.zoom * (1 + 1e-9) + task.errors[q]  # float64 errs by far less
    return int(min(steps if task.metric == L1 else steps * steps, NEVER - 1))


@inlined
def _list_pairs(
    rough: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    start: int,
    chunk: int,
    queries: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    """List the pairs from low to high while there is room. Return their count and the next row."""
    count = 0
    while start < rough.shape[1] and count + len(rough) * chunk <= len(rows):
        stop = min(start + chunk, rough.shape[1])
        for q in range(len(rough)):
            for span in range(start, stop if low[q] <= high[q] else start, SPAN):
                bits = bits_within(rough[q], span, low[q], high[q])
                while True:  # two at a time, found or not, since a branch on each is slower
                    for _ in range(2):
                        i = np.uint64(count)
                        queries[i], rows[i] = q, span + np.int64(lowest_bit(bits))
                        bits, count = bits & (bits - np.uint64(1)), count + (bits != 0)
                    if not bits:
                        break
        start = stop
    return count, start


@inlined
def _measure(
    task: Task, first: int, places: np.ndarray, rows: np.ndarray, rough: np.ndarray, out: np.ndarray
) -> None:
    """The true distance of each pair. Its query is given by its place after `first`."""
    row_bytes = task.rows[0].nbytes
    ahead, fetched = FETCHED_AHEAD // row_bytes + 1, min(row_bytes, FETCHED_AHEAD)
    for i in range(len(out)):
        q, row = np.uint32(first + places[i]), np.uint32(rows[i])
        if not task.is_rough:
            out[i] = rough[np.uint32(places[i]), row]
            continue
        coming = task.rows[np.uint32(rows[min(i + ahead, len(out) - 1)])]
        for byte in range(0, fetched, CACHE_LINE):
            prefetch(coming, byte)
        out[i] = total(task.queries[q], task.rows[row], task.metric, task.adder)
        if task.metric == COSINE:
            out[i] = _one_minus_cosine(out[i], task.query_squares[q] * task.row_squares[row])
    if task.metric == L2:
        for i in range(len(out)):
            out[i] = np.sqrt(out[i])


@inlined
def _sort_roughly(values: np.ndarray, room: np.ndarray, order: np.ndarray) -> None:
    """A counting sort into narrow buckets. It leaves `_offer` next to nothing to move."""
    low, high, places = np.inf, 0.0, room[: len(values)]
    for value in values:
        low, high = min(low, value), max(high, value)
    per_unit = (len(values) - 1) / max(high - low, 1e-290)  # equal values must not divide by zero
    for i in range(len(places)):
        places[i] = 0
    for value in values:
        places[np.uint32((value - low) * per_unit)] += 1
    before = 0
    for i in range(len(places)):
        places[i], before = before, before + places[i]
    for i, value in enumerate(values):
        bucket = np.uint32((value - low) * per_unit)
        order[np.uint32(places[bucket])] = i
        places[bucket] += 1


@inlined
def _offer(distances: np.ndarray, found: np.ndarray, size: int, distance: float, row: int) -> None:
    """Insert a row into a sorted list that has been offered `size` rows, if it belongs there."""
    if size >= len(found) and (distance, row) > (distances[-1], found[-1]):
        return
    i, one = np.uint64(min(size, len(found) - 1)), np.uint64(1)  # unsigned indices are quicker
    while i and distances[i - one] >= distance:
        if distances[i - one] == distance and found[i - one] < row:  # the earlier row comes first
            break
        distances[i], found[i] = distances[i - one], found[i - one]
        i -= one
    distances[i], found[i] = distance, row
