"""The inner loops of the search, compiled by Numba. They release the GIL and share no state.

A *key* ranks rows as the distance does: it is the distance, or for L2 its square. Each query
keeps its best k keys so far, and their rows, in a sorted list.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from knn_core.knn.distances import one_minus_cosine

L2, L1, COSINE = range(3)
CODES = {"l2": L2, "l1": L1, "cosine": COSINE}
FIRST_TILE_ROWS = 4096  # at most; a power of two
WIDEST_BYTES = 33_000  # up to this width, sums of products of bytes fit in 32 bits


class Search(NamedTuple):
    """The search of one block of queries, with the lists that it fills."""

    rows: np.ndarray
    queries: np.ndarray
    metric: int
    keys: np.ndarray
    found: np.ndarray
    offered: np.ndarray  # per query, how many rows have entered its list


class Tile(NamedTuple):
    """bounds[j, q] is at most `scale` times the key of training row numbers[j] for query q."""

    bounds: np.ndarray
    numbers: np.ndarray
    scale: float
    exact: bool  # the bounds are the keys themselves


# Without Numba's runtime a kernel cannot allocate, but threads do not fight over reference counts.
_kernel = partial(njit, cache=True, nogil=True, error_model="numpy", _nrt=False)
compiled = _kernel()
inlined = _kernel(forceinline=True)
summing = _kernel(forceinline=True, fastmath={"reassoc"})  # any order of adding will do
_one_minus_cosine: Callable[[float, float], float] = inlined(one_minus_cosine)  # type: ignore[assignment]


@summing
def _byte_key(a: np.ndarray, b: np.ndarray, metric: int) -> float:
    # Numba widens integers to 64 bits. Narrowing each step again lets it use byte instructions.
    total = aa = bb = np.int32(0)
    if metric == L2:
        for i in range(len(a)):
            gap = np.int32(np.int16(np.int16(a[i]) - np.int16(b[i])))
            total = np.int32(total + np.int32(gap * gap))
    elif metric == L1:
        for i in range(len(a)):
            total = np.int32(total + abs(np.int32(np.int32(a[i]) - np.int32(b[i]))))
    else:
        for i in range(len(a)):
            x, y = np.int32(a[i]), np.int32(b[i])
            total, aa, bb = np.int32(total + x * y), np.int32(aa + x * x), np.int32(bb + y * y)
        return _one_minus_cosine(float(total), float(aa) * float(bb))
    return float(total)


@summing
def _key(a: np.ndarray, b: np.ndarray, metric: int) -> float:
    if isinstance(a[0], np.uint8) and isinstance(b[0], np.uint8) and len(a) <= WIDEST_BYTES:
        return _byte_key(a, b, metric)
    total = aa = bb = 0.0
    if metric == L2:
        for i in range(len(a)):
            gap = np.float64(a[i]) - np.float64(b[i])
            total += gap * gap
    elif metric == L1:
        for i in range(len(a)):
            total += abs(np.float64(a[i]) - np.float64(b[i]))
    else:
        for i in range(len(a)):
            x, y = np.float64(a[i]), np.float64(b[i])
            total, aa, bb = total + x * y, aa + x * x, bb + y * y
        return _one_minus_cosine(total, aa * bb)
    return total


@inlined
def _offer(search: Search, q: int, key: float, row: int) -> None:
    """Insert a row into one query's sorted list, if it belongs there."""
    keys, found, one = search.keys[q], search.found[q], np.uint64(1)
    if key > keys[-1] or (key == keys[-1] and row > found[-1]):
        return
    i = np.uint64(min(search.offered[q], len(keys) - 1))  # unsigned indices are quicker
    search.offered[q] += 1
    while i and keys[i - one] >= key:
        if keys[i - one] == key and found[i - one] < row:  # a tie: the earlier row comes first
            break
        keys[i], found[i] = keys[i - one], found[i - one]
        i -= one
    keys[i], found[i] = key, row


@compiled
def measure_all(search: Search) -> None:
    """Offer every row to every query."""
    rows, queries, metric = search.rows, search.queries, search.metric
    for row in range(len(rows)):
        for q in range(len(queries)):
            _offer(search, q, _key(queries[q], rows[row], metric), row)


@inlined
def _measure(search: Search, tile: Tile, j: int, q: int) -> None:
    row = tile.numbers[j]
    if tile.exact:
        _offer(search, q, tile.bounds[j, q], row)
    else:
        _offer(search, q, _key(search.queries[q], search.rows[row], search.metric), row)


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
def measure_chosen(search: Search, tile: Tile, chosen: np.ndarray) -> None:
    """Offer each query its chosen rows of the tile, and strike them off."""
    for q in range(len(chosen)):
        for j in chosen[q]:
            _measure(search, tile, j, q)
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


@compiled
def measure_promising(search: Search, tile: Tile, limit: np.ndarray, hits: np.ndarray) -> None:
    """Offer each query the rows whose bound is within its k-th best key so far."""
    bounds = tile.bounds
    for q in range(len(limit)):
        limit[q] = search.keys[q, -1] * tile.scale
    for start in range(0, len(bounds), 32):
        _mark_passes(bounds[start : start + 32], limit, hits)
        for q in range(len(limit)):
            while hits[q]:
                lowest: int = trailing_zeros(hits[q])  # type: ignore[call-arg]
                _measure(search, tile, start + lowest, q)
                hits[q] &= hits[q] - 1
                limit[q] = search.keys[q, -1] * tile.scale


@compiled
def keys_from_dots(
    dots: np.ndarray, aa: np.ndarray, bb: np.ndarray, metric: int, out: np.ndarray
) -> None:
    for i in range(len(aa)):
        for j in range(len(bb)):
            if metric == L2:
                out[i, j] = aa[i] - 2.0 * dots[i, j] + bb[j]
            else:
                out[i, j] = _one_minus_cosine(np.float64(dots[i, j]), aa[i] * bb[j])


@compiled
def centre(
    rows: np.ndarray, shrink: np.ndarray, origin: np.ndarray, zoom: float, out: np.ndarray
) -> None:
    """(rows * shrink - origin) * zoom, computed in float64 and rounded once."""
    for i in range(len(rows)):
        for j in range(len(origin)):
            out[i, j] = (rows[i, j] * shrink[i] - origin[j]) * zoom


@compiled
def _squares(rows: np.ndarray, zero: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(rows)):
        out[i] = _key(rows[i], zero, L2)


def squares(rows: np.ndarray) -> np.ndarray:
    """Each row's squared length."""
    out = np.empty(len(rows))
    _squares(frozen(rows), frozen(np.zeros_like(rows[0])), out)
    return out


def frozen(array: np.ndarray) -> np.ndarray:
    """Contiguous and read-only, since Numba compiles anew for every other kind of array."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
