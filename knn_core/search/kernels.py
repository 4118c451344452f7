"""The inner loops of the search. Each query keeps its k nearest rows so far in a sorted list."""

from typing import Any, NamedTuple

import numpy as np

from knn_core.knn.distances import one_minus_cosine
from knn_core.search.compiler import compiled, inlined, lowest_bit
from knn_core.search.sums import L1, L2, Adder, total

FIRST_TILE_ROWS = 8192  # at most; a power of two
STRIPE = 32  # rows whose bounds are tested together, one per bit
_one_minus_cosine: Any = inlined(one_minus_cosine)


class Lists(NamedTuple):
    distances: np.ndarray
    found: np.ndarray
    offered: np.ndarray  # per query, how many rows have entered its list


class Pairs(NamedTuple):
    """A part of the training rows, a block of queries, and what it takes to measure a pair."""

    rows: np.ndarray
    first: int  # the number of rows[0] among all training rows
    queries: np.ndarray
    metric: int
    adder: Adder
    row_squares: np.ndarray  # squared lengths, for cosine only
    query_squares: np.ndarray


class Tile(NamedTuple):
    """bounds[j, q] is at most `scale` times the distance from query q to rows[numbers[j]].

    For L2 it bounds the squared distance. It leaves room for the rounding of float32.
    """

    bounds: np.ndarray
    numbers: np.ndarray
    scale: float


@inlined
def _distance(pairs: Pairs, q: int, row: int) -> float:
    result = total(pairs.queries[q], pairs.rows[row], pairs.metric, pairs.adder)
    if pairs.metric == L2:
        return np.sqrt(result)
    if pairs.metric == L1:
        return result
    return _one_minus_cosine(result, pairs.query_squares[q] * pairs.row_squares[row])


@inlined
def _offer(lists: Lists, q: int, distance: float, row: int) -> None:
    """Insert a row into one query's sorted list, if it belongs there."""
    distances, found, one = lists.distances[q], lists.found[q], np.uint64(1)
    if distance > distances[-1] or (distance == distances[-1] and row > found[-1]):
        return
    i = np.uint64(min(lists.offered[q], len(found) - 1))  # unsigned indices are quicker
    lists.offered[q] += 1
    while i and distances[i - one] >= distance:
        if distances[i - one] == distance and found[i - one] < row:  # the earlier row comes first
            break
        distances[i], found[i] = distances[i - one], found[i - one]
        i -= one
    distances[i], found[i] = distance, row


@compiled
def measure_all(pairs: Pairs, lists: Lists) -> None:
    """Offer every row to every query."""
    for row in range(len(pairs.rows)):
        for q in range(len(pairs.queries)):
            _offer(lists, q, _distance(pairs, q, row), pairs.first + row)


@compiled
def best_of_groups(bounds: np.ndarray, best: np.ndarray) -> None:
    """Deal the rows into len(best) groups, and note each group's least bound and its row.

    Both go in one integer: a float's leading bits sort as it does, and the rest hold the row.
    """
    for j in range(len(bounds)):
        group = best[j % len(best)]
        for q in range(len(group)):
            bits = np.float32(bounds[j, q]).view(np.int32)
            group[q] = min(group[q], np.int32(bits & -FIRST_TILE_ROWS | j))


@compiled
def measure_in_order(
    pairs: Pairs, tile: Tile, chosen: np.ndarray, order: np.ndarray, out: np.ndarray
) -> None:
    """Measure each query's chosen rows of the tile. `order` counts through them as one list."""
    k, flat = chosen.shape[1], chosen.flat
    for place in order:
        out[place] = _distance(pairs, place // k, tile.numbers[flat[place]])


@compiled
def offer_chosen(
    pairs: Pairs, lists: Lists, tile: Tile, chosen: np.ndarray, measured: np.ndarray
) -> None:
    """Offer each query its chosen rows, which may be `measured` already, and strike them off."""
    for q in range(len(chosen)):
        for place, j in enumerate(chosen[q]):
            if len(measured):
                distance = measured[q * chosen.shape[1] + place]
            else:
                distance = _distance(pairs, q, tile.numbers[j])
            _offer(lists, q, distance, pairs.first + tile.numbers[j])
            tile.bounds[j, q] = np.nan


@inlined
def _mark_passes(bounds: np.ndarray, limit: np.ndarray, hits: np.ndarray) -> None:
    """Set bit j of hits[q] if bounds[j, q] passes. With no branch, many are tested at once."""
    if len(limit) == 1:
        column, bits = bounds.flat, np.uint32(0)
        for j in range(len(bounds)):
            bits = np.uint32(bits | np.uint32(column[j] <= limit[0]) << np.uint32(j))
        hits[0] = bits
        return
    for j in range(len(bounds)):
        bit = np.uint32(1 << j)
        for q in range(len(limit)):
            hits[q] |= bit if bounds[j, q] <= limit[q] else np.uint32(0)


@inlined
def _limit(pairs: Pairs, lists: Lists, tile: Tile, q: int) -> float:
    """The largest bound of a row that could still enter the list."""
    last = lists.distances[q, -1]
    return tile.scale * (last * last if pairs.metric == L2 else last)


@compiled
def measure_promising(
    pairs: Pairs, lists: Lists, tile: Tile, limit: np.ndarray, hits: np.ndarray
) -> None:
    """Offer each query the rows whose bound is within its k-th distance so far."""
    for q in range(len(limit)):
        limit[q] = _limit(pairs, lists, tile, q)
    for start in range(0, len(tile.bounds), STRIPE):
        _mark_passes(tile.bounds[start : start + STRIPE], limit, hits)
        for q in range(len(limit)):
            while hits[q]:
                row = tile.numbers[start + lowest_bit(hits[q])]
                _offer(lists, q, _distance(pairs, q, row), pairs.first + row)
                hits[q] &= hits[q] - 1
                limit[q] = _limit(pairs, lists, tile, q)
