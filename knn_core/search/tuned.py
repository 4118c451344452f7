"""The tuned search: choose a screen, then let blocks of queries fill their lists in parallel."""

import math
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import numpy as np

from knn_core.knn.algorithm import Neighbours
from knn_core.search import choice, screens, sums, threads
from knn_core.search.compiler import frozen
from knn_core.search.kernels import Lists
from knn_core.search.sketch import Sketcher, spread

MakeScreen = Callable[[screens.Part], screens.Screen]
SCREENS: dict[str, MakeScreen] = {
    "none": screens.Screen,
    "bytes": screens.ByteScreen,
    "rounded": screens.RoundedScreen,
    "sketch": screens.SketchScreen,
}
# Projecting costs time per row and query, and saves time per pair. It was measured to pay above:
PROJECTED_ROWS, PROJECTED_PAIRS_A_ROW, PROJECTED_WIDTHS = 15_000, 2000, range(256, 16_385)
MOST_PASSING = 0.15  # the share of pairs that a projection may leave to be measured


class TunedSearch:
    def __init__(self, rows: np.ndarray, metric: str, thread_count: int | None = None) -> None:
        self.rows, self.metric = frozen(rows), metric
        self.thread_count = thread_count or threads.COUNT
        self._keeps = choice.kept_screens(rows, metric)
        self._kept: dict[str, screens.Screen] = {}
        self._building = threading.Lock()

    def nearest(self, queries: np.ndarray, k: int) -> Neighbours:
        shape = len(queries), k
        lists = Lists(np.full(shape, np.inf), np.zeros(shape, np.intp), np.zeros(shape[0], np.intp))
        name = choice.screen_for(self.rows, self.metric, queries.dtype, len(queries))
        is_large = self._is_large(queries)
        # BLAS's idle threads spin, which would take the cores from the search's own.
        crowded = is_large or (name == "sketch" and len(queries) > 1)
        with threads.single_threaded_blas() if crowded else nullcontext():
            if is_large and (short := self._short_sketcher(queries, k)):
                make = partial(screens.ProjectedScreen, sketcher=short)
                self._in_parts(make, 8 * short.width * len(self.rows), queries, lists)
            elif name in self._keeps:
                self._fill(self._kept_screen(name), queries, lists)
            else:
                nbytes = choice.screen_bytes(self.rows, name)
                self._in_parts(SCREENS[name], nbytes, queries, lists)
        return Neighbours(lists.distances, lists.found)

    def _is_large(self, queries: np.ndarray) -> bool:
        """Whether the search could repay projecting its rows and queries."""
        (size, width), count = self.rows.shape, len(queries)
        many = size > PROJECTED_ROWS and size * count / (size + count) > PROJECTED_PAIRS_A_ROW
        return many and width in PROJECTED_WIDTHS and self.metric != "l1"

    def _short_sketcher(self, queries: np.ndarray, k: int) -> Sketcher | None:
        """A projection, if on a sample it rules out most rows. On noise it does not."""
        axes = round(2.6 * self.rows.shape[1] ** 0.5)
        sketcher = Sketcher(self.rows, sums.CODES[self.metric], axes)
        rows, probes = spread(self.rows[1:], 1024), spread(queries, 32)
        trial = TunedSearch(rows, self.metric, thread_count=1)
        sample_k = math.ceil(k * len(rows) / len(self.rows))
        reach = trial.nearest(probes, sample_k).distances[:, -1]
        limit = sketcher.scale * (reach**2 if self.metric == "l2" else reach)
        passing = np.mean(sketcher.sketch(rows) @ sketcher.sketch_queries(probes) <= limit)
        return sketcher if passing < MOST_PASSING else None

    def _kept_screen(self, name: str) -> screens.Screen:
        if name not in self._kept:
            with self._building:
                if name not in self._kept:  # another thread may have been building it
                    self._kept[name] = SCREENS[name](self._part(slice(0, len(self.rows))))
        return self._kept[name]

    def _in_parts(self, make: MakeScreen, nbytes: int, queries: np.ndarray, lists: Lists) -> None:
        size = len(self.rows)
        for rows in threads.slices(size, size * choice.PART_BYTES // nbytes + 1):
            self._fill(make(self._part(rows)), queries, lists)

    def _part(self, rows: slice) -> screens.Part:
        return screens.Part(self.rows[rows], rows.start, sums.CODES[self.metric], self.thread_count)

    def _fill(self, screen: screens.Screen, queries: np.ndarray, lists: Lists) -> None:
        def fill(block: screens.Rows) -> None:
            own = Lists(lists.distances[block], lists.found[block], lists.offered[block])
            screen.fill(queries[block], own)
            if not isinstance(block, slice):  # picked by number, so those were copies
                lists.distances[block], lists.found[block], lists.offered[block] = own

        if len(queries) == 1:  # the commonest call, and too short to share out or to report on
            screen.fill(queries, lists)
        else:
            threads.run_all(fill, screen.blocks(queries), self.thread_count)
