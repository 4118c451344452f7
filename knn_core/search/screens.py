"""Screens: ways to bound many distances at once, so that few of them need measuring.

A screen covers one part of the training rows. It deals the queries into `blocks`, one per task,
and gives each block its `tiles` of bounds, small enough for the processor's cache.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numkong
import numpy as np

from knn_core.search import kernels, threads
from knn_core.search.kernels import FIRST_TILE_ROWS, Tile
from knn_core.search.sketch import Sketcher, similar_groups

BLOCK_QUERIES = 256
BLOCK_VALUES = 1_000_000
TILE_ROWS = 1024
Rows = slice | np.ndarray


class Screen:
    """No screening: every pair is measured. For L1, and for a few queries."""

    def blocks(self, queries: np.ndarray, n_train: int) -> Sequence[Rows]:
        most = min(BLOCK_QUERIES, BLOCK_VALUES // queries.shape[1] + 1)
        worth_threads = queries.size * n_train > 20_000_000
        return threads.slices(len(queries), most, threads.COUNT if worth_threads else 1)

    def fill(self, search: kernels.Search) -> None:
        kernels.measure_all(search)


class TiledScreen(Screen):
    def tiles(self, queries: np.ndarray) -> Iterator[Tile]:
        raise NotImplementedError

    def fill(self, search: kernels.Search) -> None:
        count, k = search.keys.shape
        hits = np.zeros(count, np.uint32)
        for tile in self.tiles(search.queries):
            if not search.offered[0]:
                kernels.measure_chosen(search, tile, _likely_nearest(tile.bounds, k))
            kernels.measure_promising(search, tile, np.empty(count, tile.bounds.dtype), hits)


def _likely_nearest(bounds: np.ndarray, k: int) -> np.ndarray:
    """About the k least bounds per query, in order. Starting with them shuts most rows out."""
    bounds = bounds[:FIRST_TILE_ROWS]
    groups = min(max(4 * k, 128), len(bounds))
    best = np.full((groups, bounds.shape[1]), np.iinfo(np.int32).max, np.int32)
    kernels.best_of_groups(bounds, best)
    best = best.T.copy()
    best.sort()
    return best[:, :k] & (FIRST_TILE_ROWS - 1)


class ByteScreen(TiledScreen):
    """For pixels: exact keys, from dot products in integers."""

    def __init__(self, rows: np.ndarray, part: slice, metric: int) -> None:
        self.rows, self.metric = rows[part], metric
        self.numbers, self.squares = np.arange(part.start, part.stop), kernels.squares(self.rows)

    def tiles(self, queries: np.ndarray) -> Iterator[Tile]:
        packed, squares = numkong.dots_pack(queries), kernels.squares(queries)
        for tile in threads.slices(len(self.rows), 2 * TILE_ROWS):
            dots = np.asarray(numkong.dots_packed(self.rows[tile], packed))
            keys = np.empty(dots.shape)
            kernels.keys_from_dots(dots, self.squares[tile], squares, self.metric, keys)
            yield Tile(keys, self.numbers[tile], 1.0, True)


class SketchScreen(TiledScreen):
    """For any rows: lower bounds, from a float32 matrix product."""

    def __init__(self, rows: np.ndarray, part: slice, sketcher: Sketcher) -> None:
        self.sketcher, self.sketches = sketcher, sketcher.sketch(rows[part])
        self.numbers = np.arange(part.start, part.stop)

    def tiles(self, queries: np.ndarray) -> Iterator[Tile]:
        factor = self.sketcher.sketch_queries(queries)
        for tile in self._route(factor):
            yield Tile(self.sketches[tile] @ factor, self.numbers[tile], self.sketcher.scale, False)

    def _route(self, factor: np.ndarray) -> Sequence[Rows]:
        step = TILE_ROWS * BLOCK_QUERIES // factor.shape[1]
        cuts = [0, *range(max(FIRST_TILE_ROWS, step), len(self.numbers), step), len(self.numbers)]
        return [slice(*ends) for ends in pairwise(cuts)]


class ProjectedScreen(SketchScreen):
    """For large searches of wide rows: short sketches, whose bounds are cheap but loose.

    Like queries travel together and meet the likeliest rows first. That tightens their limits
    early, and a row fetched from memory for one query serves the others.
    """

    def __init__(self, rows: np.ndarray, part: slice, sketcher: Sketcher) -> None:
        super().__init__(rows, part, sketcher)
        groups = similar_groups(self.sketches, TILE_ROWS)
        order = np.concatenate(groups)
        self.sketches, self.numbers = self.sketches[order], self.numbers[order]
        self.groups = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, groups)]))]
        self.centres = np.array([self.sketches[group].mean(axis=0) for group in self.groups])

    def blocks(self, queries: np.ndarray, n_train: int) -> Sequence[Rows]:
        order = np.concatenate(
            [
                batch.start + group
                for batch in threads.slices(len(queries), 20_000)
                for group in similar_groups(self.sketcher.sketch(queries[batch]), BLOCK_QUERIES)
            ]
        )
        return [order[block] for block in super().blocks(queries, n_train)]

    def _route(self, factor: np.ndarray) -> Sequence[Rows]:
        route = [self.groups[i] for i in np.argsort((self.centres @ factor).mean(axis=1))]
        first = FIRST_TILE_ROWS // TILE_ROWS
        return [np.r_[tuple(route[:first])], *route[first:]]
