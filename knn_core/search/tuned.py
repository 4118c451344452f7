"""The tuned search: choose a screen, then let blocks of queries fill their lists in parallel."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property, partial

import numpy as np

from knn_core.knn.neighbours import Neighbours
from knn_core.progress import Progress, part, silent
from knn_core.search import kernels, screens, threads
from knn_core.search.sketch import Sketcher, spread

PART_BYTES = 64_000_000  # the training rows are screened in parts that take this much memory
FEW_QUERIES = 8
ScreenOf = Callable[[slice], screens.Screen]


class TunedSearch:
    def __init__(self, rows: np.ndarray, metric: str) -> None:
        self.rows, self.metric = kernels.frozen(rows), kernels.CODES[metric]

    def nearest(self, queries: np.ndarray, k: int, progress: Progress = silent) -> Neighbours:
        # BLAS's idle threads spin, which would take the cores from the search's own.
        with threads.single_threaded_blas() if len(queries) > 1 else nullcontext():
            return self._search(queries, k, progress)

    def _search(self, queries: np.ndarray, k: int, progress: Progress) -> Neighbours:
        keys, found = np.full((len(queries), k), np.inf), np.zeros((len(queries), k), np.intp)
        offered = np.zeros(len(queries), np.intp)

        def fill(screen: screens.Screen, block: screens.Rows) -> None:
            lists = keys[block], found[block], offered[block]
            screen.fill(
                kernels.Search(self.rows, kernels.frozen(queries[block]), self.metric, *lists)
            )
            if not isinstance(block, slice):  # picked by number, so those were copies
                keys[block], found[block], offered[block] = lists

        screen_of, bytes_per_row = self._plan(queries, k)
        size = len(self.rows)
        for rows in threads.slices(
            size, PART_BYTES // bytes_per_row + 1 if bytes_per_row else size
        ):
            screen = screen_of(rows)
            share = part(progress, rows.start / size, rows.stop / size)
            threads.run_all(partial(fill, screen), screen.blocks(queries, size), share)
        return Neighbours(np.sqrt(keys, out=keys) if self.metric == kernels.L2 else keys, found)

    def _plan(self, queries: np.ndarray, k: int) -> tuple[ScreenOf, int]:
        """The quickest kind of screen for this search, and its memory per training row."""
        (size, width), count = self.rows.shape, len(queries)
        pixels = self.rows.dtype == queries.dtype == np.uint8 and width <= kernels.WIDEST_BYTES
        sketch_bytes = 4 * width + 20
        fits = size * sketch_bytes <= PART_BYTES
        if self.metric == kernels.L1 or (count < FEW_QUERIES and (pixels or not fits)):
            return lambda rows: screens.Screen(), 0
        large = size * count / (size + count) > 1200 and size > 8000
        if large and 256 <= width <= 16_384 and (short := self._short_sketcher(queries, k)):
            return partial(screens.ProjectedScreen, self.rows, sketcher=short), 8 * short.width
        if pixels and width > 96:
            return partial(screens.ByteScreen, self.rows, metric=self.metric), 16
        if not fits:
            sketcher = Sketcher(self.rows, self.metric)
            return partial(screens.SketchScreen, self.rows, sketcher=sketcher), sketch_bytes
        return lambda rows: self._whole_sketch, 0

    @cached_property
    def _whole_sketch(self) -> screens.Screen:
        """Kept, so that a trained model answers further queries at once."""
        with threads.single_threaded_blas():
            sketcher = Sketcher(self.rows, self.metric)
            return screens.SketchScreen(self.rows, slice(0, len(self.rows)), sketcher)

    def _short_sketcher(self, queries: np.ndarray, k: int) -> Sketcher | None:
        """A projection, if on a sample it rules out most rows. On noise it does not."""
        sketcher = Sketcher(self.rows, self.metric, axes=round(2.6 * self.rows.shape[1] ** 0.5))
        rows, probes = spread(self.rows[1:], 1024), spread(queries, 32)
        trial = TunedSearch(rows, list(kernels.CODES)[self.metric])
        reach = trial.nearest(probes, -(-k * len(rows) // len(self.rows))).distances[:, -1]
        limit = sketcher.scale * (reach**2 if self.metric == kernels.L2 else reach)
        passing = np.mean(sketcher.sketch(rows) @ sketcher.sketch_queries(probes) <= limit)
        return sketcher if passing < 0.15 else None
