"""The sum behind the distance of two sparse rows, rounded as `np.sum` rounds it for dense ones.

NumPy adds a row's terms along a binary tree, which `sums` describes. Adding a zero changes
nothing, so it is enough to follow that tree over the other terms. A column's path from the root,
written in bits, tells how: the more leading bits two terms share, the sooner they are added.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from knn_core.search.compiler import compiled, inlined
from knn_core.search.sums import COSINE, L1, L2, LANES, LONGEST_PIECE

PATH_BITS = 62
LANE_BIT = LONGEST_PIECE // LANES - 1  # the bits below say when a term joins its running total
REST_BIT = LANE_BIT + 3  # above the lane's number: the terms that are left over, and added last
END = 1 << PATH_BITS  # beyond every path


class Terms(NamedTuple):
    """Row r's values stand from `starts[r]` to `starts[r + 1]`, in the order of their paths."""

    starts: np.ndarray
    paths: np.ndarray
    values: np.ndarray
    sizes: np.ndarray  # each row's sum of squares or, for L1, of absolute values
    longest: int  # the most values in a row
    is_whole: bool
    is_positive: bool


class Stack(NamedTuple):
    """The totals that wait to be added, each with the path of one of its terms."""

    paths: np.ndarray
    totals: np.ndarray


def new_stack() -> Stack:
    return Stack(np.empty(PATH_BITS + 1, np.int64), np.empty(PATH_BITS + 1))


def terms_of(rows: csr_array, metric: int) -> Terms:
    paths, values = rows.indices.astype(np.int64), rows.data.astype(np.float64)
    _to_paths(paths, rows.shape[1])
    by_path = csr_array((values, paths, rows.indptr.astype(np.int64)), (rows.shape[0], END))
    by_path.sort_indices()
    terms = Terms(
        by_path.indptr,
        by_path.indices,
        by_path.data,
        sizes=np.empty(rows.shape[0]),
        longest=int(np.diff(rows.indptr).max()),
        is_whole=np.array_equal(values, np.rint(values)),
        is_positive=bool(values.min(initial=0) >= 0),
    )
    _fill_sizes(terms, metric, new_stack())
    return terms


@compiled
def _to_paths(columns: np.ndarray, width: int) -> None:
    for i in range(len(columns)):
        place, size, path, bit = columns[i], width, 0, END >> 1
        while size > LONGEST_PIECE:
            half = size // (2 * LANES) * LANES
            if place < half:
                size = half
            else:
                place, size, path = place - half, size - half, path | bit
            bit >>= 1
        in_lanes = size - size % LANES
        if place < in_lanes:
            columns[i] = path | ((place % LANES) << LANE_BIT) | ((1 << (place // LANES)) >> 1)
        else:
            columns[i] = path | (1 << (REST_BIT + place - in_lanes))


@compiled
def _fill_sizes(terms: Terms, metric: int, stack: Stack) -> None:
    for row in range(len(terms.sizes)):
        depth = 0
        for i in range(terms.starts[row], terms.starts[row + 1]):
            value = terms.values[i]
            depth = _push(stack, depth, terms.paths[i], abs(value) if metric == L1 else value**2)
        terms.sizes[row] = _finish(stack, depth)


@inlined
def total(ours: Terms, one: int, theirs: Terms, other: int, metric: int, stack: Stack) -> float:
    """The sum of (a - b)², |a - b| or a b over the columns that either of two rows has."""
    i, i_stop = ours.starts[one], ours.starts[one + 1]
    j, j_stop = theirs.starts[other], theirs.starts[other + 1]
    depth = 0
    while i < i_stop or j < j_stop:
        our_path = ours.paths[i] if i < i_stop else END
        their_path = theirs.paths[j] if j < j_stop else END
        path, a, b = min(our_path, their_path), 0.0, 0.0
        if our_path == path:
            a, i = ours.values[i], i + 1
        if their_path == path:
            b, j = theirs.values[j], j + 1
        term = a * b if metric == COSINE else (a - b) ** 2 if metric == L2 else abs(a - b)
        if term != 0:
            depth = _push(stack, depth, path, term)
    return _finish(stack, depth)


@inlined
def _push(stack: Stack, depth: int, path: int, term: float) -> int:
    """First add up the waiting totals that are closer to each other than to the new term."""
    paths, totals = stack
    while depth > 1 and paths[depth - 2] ^ paths[depth - 1] < paths[depth - 1] ^ path:
        depth -= 1
        totals[depth - 1] += totals[depth]
    paths[depth], totals[depth] = path, term
    return depth + 1


@inlined
def _finish(stack: Stack, depth: int) -> float:
    result = 0.0
    for i in range(depth - 1, -1, -1):
        result += stack.totals[i]
    return result
