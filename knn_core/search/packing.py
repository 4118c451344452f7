"""The distances between rows of bytes, in whole numbers and many at once.

Both kinds are the sizes of two rows, less twice their overlap:

    L2 squared:  Σ (a - b)² = Σ a² + Σ b² - 2 Σ a b
    L1:          Σ |a - b|  = Σ a  + Σ b  - 2 Σ min(a, b)

Bytes go in words of four. The training rows are packed in stripes, so that one vector holds the
same word of many rows, and meets that word of a query in one step.
"""

from typing import NamedTuple

import numpy as np

from knn_core.search.compiler import compiled, inlined
from knn_core.search.instructions import (
    GROUP,
    SHIFT,
    SPAN,
    STRIPE,
    l1_of_group,
    l1_of_one,
    l2_of_group,
    l2_of_one,
)
from knn_core.search.sums import L1

NEVER = 2**31 - 1  # the distance of the rows that only fill up the last stripes
CACHE_LINE = 64  # bytes; a vector that lies across two of them loads at half the speed


class Packed(NamedTuple):
    stripes: np.ndarray  # (stripe, word, row within the stripe)
    sizes: np.ndarray
    row_count: int
    metric: int


def room_for(count: int, width: int, metric: int) -> Packed:
    filled_up = -(-count // SPAN) * SPAN
    stripes = aligned(filled_up, -(-width // 4)).reshape(filled_up // STRIPE, -1, STRIPE)
    return Packed(stripes, np.zeros(filled_up, np.int32), count, metric)


def aligned(height: int, width: int) -> np.ndarray:
    """An empty matrix of int32 that starts on a cache line."""
    spare = np.empty(height * width + CACHE_LINE // 4, np.int32)
    start = -spare.__array_interface__["data"][0] % CACHE_LINE // 4
    return spare[start : start + height * width].reshape(height, width)


@compiled
def pack(words: np.ndarray, first: int, out: Packed) -> None:
    """Put rows in their places, from row number `first` on."""
    flip = np.int32(0 if out.metric == L1 else SHIFT * 0x01010101)  # takes SHIFT from each byte
    for i in range(len(words)):
        stripe, lane = out.stripes[(first + i) // STRIPE], np.uint64((first + i) % STRIPE)
        out.sizes[first + i] = _size(words[i], out.metric, 0)
        for word in range(words.shape[1]):
            stripe[word, lane] = words[i, word] ^ flip


@inlined
def _size(words: np.ndarray, metric: int, shift: int) -> np.int32:
    """A query's size also makes up for the rows' shift, since a b = a (b - shift) + a shift."""
    total = squares = np.int32(0)
    for i in range(len(words)):
        for bits in (0, 8, 16, 24):
            byte = np.int32(np.int32(words[i] >> bits) & 255)
            total, squares = np.int32(total + byte), np.int32(squares + np.int32(byte * byte))
    return total if metric == L1 else np.int32(squares - 2 * shift * total)


@compiled
def distances(queries: np.ndarray, rows: Packed, sizes: np.ndarray, out: np.ndarray) -> None:
    """Fill out[q, row], for queries given as words. `sizes` is room for a number per query."""
    for q in range(len(queries)):
        sizes[q] = _size(queries[q], rows.metric, SHIFT)
    in_groups = len(queries) // GROUP * GROUP
    for number in range(len(rows.stripes)):
        stripe, start = rows.stripes[number], number * STRIPE
        for q in range(0, in_groups, GROUP):
            if rows.metric == L1:
                l1_of_group(queries[q:], sizes[q:], stripe, rows.sizes, out[q:], start)
            else:
                l2_of_group(queries[q:], sizes[q:], stripe, rows.sizes, out[q:], start)
        for q in range(in_groups, len(queries)):
            if rows.metric == L1:
                l1_of_one(queries[q:], sizes[q:], stripe, rows.sizes, out[q:], start)
            else:
                l2_of_one(queries[q:], sizes[q:], stripe, rows.sizes, out[q:], start)
    for q in range(len(queries)):
        for row in range(rows.row_count, out.shape[1]):
            out[q, row] = NEVER
