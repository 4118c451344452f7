"""Screens: ways to bound many distances at once, so that few of them need measuring.

A screen covers one part of the training rows. It deals the queries into `blocks`, one per task,
and gives each block its `tiles` of bounds, small enough for the processor's cache.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_core.search import kernels, products, rounding, sums, threads
from knn_core.search.choice import FEW_QUERIES
from knn_core.search.compiler import frozen
from knn_core.search.kernels import FIRST_TILE_ROWS, Lists, Pairs, Tile
from knn_core.search.sketch import Sketcher, similar_groups, times_one_query

BLOCK_QUERIES = 256
QUERY_VALUES = 1_000_000  # in one block, at most
TILE_PAIRS = 2**19  # with fewer, the threads wait for each other's Python
TILE_ROWS = 1024  # of projected rows
FIRST_TILES = 4  # of those, that are taken as one
WORTH_THREADS = 20_000_000  # products of two values; less work is done before a thread starts
LONG_ROW_BYTES = 1024  # from here on, fetching a row takes longer than measuring it
NOTHING = np.empty(0)
Rows = slice | np.ndarray


class Part(NamedTuple):
    rows: np.ndarray
    first: int  # the number of rows[0] among all training rows
    metric: int
    thread_count: int


class Screen:
    """No screening: every pair is measured."""

    def __init__(self, part: Part) -> None:
        self.rows, self.first, self.metric, self.thread_count = part
        self.squares = self._squares(self.rows)

    def blocks(self, queries: np.ndarray) -> Sequence[Rows]:
        most = min(BLOCK_QUERIES, QUERY_VALUES // queries.shape[1] + 1)
        is_large = queries.size * len(self.rows) > WORTH_THREADS
        return threads.slices(len(queries), most, self.thread_count if is_large else 1)

    def fill(self, queries: np.ndarray, lists: Lists) -> None:
        kernels.measure_all(self._pairs(queries), lists)

    def _pairs(self, queries: np.ndarray) -> Pairs:
        adder, squares = sums.adder(queries.shape[1]), self._squares(queries)
        return Pairs(
            self.rows, self.first, frozen(queries), self.metric, adder, self.squares, squares
        )

    def _squares(self, rows: np.ndarray) -> np.ndarray:
        return sums.squares(rows) if self.metric == sums.COSINE else NOTHING


class TiledScreen(Screen):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.numbers = np.arange(len(self.rows))

    def tiles(self, queries: np.ndarray) -> Iterator[Tile]:
        raise NotImplementedError

    def fill(self, queries: np.ndarray, lists: Lists) -> None:
        pairs, count = self._pairs(queries), len(queries)
        limit, hits = np.empty(count, np.float32), np.zeros(count, np.uint32)
        for tile in self.tiles(pairs.queries):
            if not lists.offered[0]:
                self._start(pairs, lists, tile)
            kernels.measure_promising(pairs, lists, tile, limit, hits)

    def _start(self, pairs: Pairs, lists: Lists, tile: Tile) -> None:
        """Fill the lists with the likeliest rows, which shuts most others out."""
        k = lists.found.shape[1]
        if self.rows[0].nbytes < LONG_ROW_BYTES or len(pairs.queries) < FEW_QUERIES:
            chosen, measured = _likely_nearest(tile.bounds, k), NOTHING
        else:  # row by row, so that a wide row comes from memory once for all its queries
            chosen = _likely_nearest(tile.bounds, k + k // 8)  # about so many pass anyway
            order = np.argsort(chosen.astype(np.uint16), axis=None, kind="stable")
            measured = np.empty(chosen.size)
            kernels.measure_in_order(pairs, tile, chosen, order, measured)
        kernels.offer_chosen(pairs, lists, tile, chosen, measured)

    def _stretches(self, query_count: int) -> list[slice]:
        """Rows for each tile. A long first one gives the lists a good start."""
        step = TILE_PAIRS // query_count
        cuts = [0, *range(max(FIRST_TILE_ROWS, step), len(self.rows), step), len(self.rows)]
        return [slice(*ends) for ends in pairwise(cuts)]


def _likely_nearest(bounds: np.ndarray, k: int) -> np.ndarray:
    """About the k least bounds per query, in order."""
    bounds = bounds[:FIRST_TILE_ROWS]
    groups = min(max(4 * k, 128), len(bounds))
    best = np.full((groups, bounds.shape[1]), np.iinfo(np.int32).max, np.int32)
    kernels.best_of_groups(bounds, best)
    best = best.T.copy()
    best.sort()
    return best[:, :k] & (FIRST_TILE_ROWS - 1)


class ByteScreen(TiledScreen):
    """For pixels and other bytes: their distances in whole numbers, by a matrix product."""

    scale = 1.0

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.rounded = self._round(self.rows, self.thread_count)

    def tiles(self, queries: np.ndarray) -> Iterator[Tile]:
        count, rounded = len(queries), self._round(queries)
        by_product = self.metric != sums.L1 and count >= FEW_QUERIES
        multiply = products.by(rounded.bytes) if by_product else None
        for tile in self._stretches(count):
            rows = self.rounded.of(tile)
            if multiply:
                dots = multiply(rows.bytes)
                rounding.bounds_from_dots(dots, rows, rounded)
                bounds = dots.view(np.float32)
            else:
                bounds = np.empty((len(rows.bytes), count), np.float32)
                rounding.bounds_pair_by_pair(rows, rounded, self.metric, bounds)
            yield Tile(bounds, self.numbers[tile], self.scale)

    def _round(self, rows: np.ndarray, thread_count: int = 1) -> rounding.Rounded:
        return rounding.unchanged(rows)


class RoundedScreen(ByteScreen):
    """For other wide rows: the same on the rows rounded to bytes, less their rounding errors."""

    def __init__(self, part: Part) -> None:
        self.rounder = rounding.Rounder(part.rows, part.metric)
        self.scale = self.rounder.scale
        super().__init__(part)

    def _round(self, rows: np.ndarray, thread_count: int = 1) -> rounding.Rounded:
        return self.rounder.round(rows, thread_count)


class SketchScreen(TiledScreen):
    """For narrow rows: lower bounds, from a float32 matrix product."""

    def __init__(self, part: Part, sketcher: Sketcher | None = None) -> None:
        super().__init__(part)
        self.sketcher = sketcher or Sketcher(self.rows, self.metric)
        self.sketches = self.sketcher.sketch(self.rows, self.thread_count)

    def tiles(self, queries: np.ndarray) -> Iterator[Tile]:
        factor = self.sketcher.sketch_queries(queries)
        if len(queries) == 1 and self.sketcher.axes is None:
            bounds = np.zeros((len(self.rows), 1), np.float32)
            times_one_query(self.sketches.T, factor[:, 0], bounds[:, 0])
            yield Tile(bounds, self.numbers, self.sketcher.scale)
            return
        for tile in self._route(factor):
            yield Tile(self.sketches[tile] @ factor, self.numbers[tile], self.sketcher.scale)

    def _route(self, factor: np.ndarray) -> Sequence[Rows]:
        return self._stretches(factor.shape[1])


class ProjectedScreen(SketchScreen):
    """For large searches of wide rows: short sketches, whose bounds are cheap but loose.

    Like queries travel together and meet the likeliest rows first. That tightens their limits
    early, and a row fetched from memory for one query serves the others.
    """

    def __init__(self, part: Part, sketcher: Sketcher) -> None:
        super().__init__(part, sketcher)
        groups = similar_groups(self.sketches, TILE_ROWS)
        self.numbers = np.concatenate(groups)
        self.sketches = self.sketches[self.numbers]
        self.groups = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, groups)]))]
        self.centres = np.array([self.sketches[group].mean(axis=0) for group in self.groups])

    def blocks(self, queries: np.ndarray) -> Sequence[Rows]:
        order = []
        for batch in threads.slices(len(queries), 20_000):
            sketches = self.sketcher.sketch(queries[batch], self.thread_count)
            order += [batch.start + group for group in similar_groups(sketches, BLOCK_QUERIES)]
        numbers = np.concatenate(order)
        return [numbers[block] for block in super().blocks(queries)]

    def _route(self, factor: np.ndarray) -> Sequence[Rows]:
        route = [self.groups[i] for i in np.argsort((self.centres @ factor).mean(axis=1))]
        return [np.r_[tuple(route[:FIRST_TILES])], *route[FIRST_TILES:]]
