"""The tuned search: round the rows to bytes once, then search blocks of queries in parallel."""

import threading

import numpy as np

from knn_core.budget import reserve
from knn_core.knn.algorithm import Neighbours
from knn_core.progress import report
from knn_core.search import kernels, packing, sums, threads
from knn_core.search.compiler import frozen
from knn_core.search.instructions import GROUP, SPAN
from knn_core.search.projection import Projector
from knn_core.search.rounding import Rounder, spread
from knn_core.search.sizes import screen_bytes

CACHED_BYTES = 400_000  # so much stays in the cache of one core
ROUGH_BYTES = 16_000_000  # of one thread's rough distances, unless GROUP queries need more
LONGEST_CHUNK = 2048  # rows; there must be room to list all of a chunk's pairs
BLOCK_QUERIES = 128  # at most so many share each fetch of a row
TASK_QUERIES = 256  # at most; a search reports, and can be stopped, between two tasks
PAIR_BYTES = 24  # for a pair in `kernels.Room`
SCRATCH_BYTES = 4_000_000  # per thread, for whatever is not counted
# Less work is done before a second thread is up to speed:
VALUES_WORTH_THREADS, PAIRS_WORTH_THREADS = 3_000_000, 500_000
# Projecting costs time per row and query, and saves time per pair. It was measured to pay above:
PROJECTED_ROWS, PROJECTED_PAIRS_A_ROW, PROJECTED_WIDTHS = 15_000, 2000, range(512, 16_385)
MOST_MEASURED = 0.02  # beyond this share of the pairs, a projection loses more than it saves


class Screen:
    """The training rows as packed bytes, and the search through them."""

    def __init__(self, rows: np.ndarray, rounder: Rounder | Projector, thread_count: int) -> None:
        self.rows, self.rounder, self.thread_count = rows, rounder, thread_count
        self.metric, self.squares = rounder.metric, sums.squares(rows, rounder.metric)
        self.packed, errors = packing.room_for(len(rows), rounder.width, self.metric), []

        def pack(block: slice) -> None:
            rounded = rounder.round(rows[block])
            packing.pack(rounded.words, block.start, self.packed)
            errors.append(rounded.errors.max())

        blocks = threads.slices(len(rows), CACHED_BYTES // rows.shape[1] + 1, GROUP)
        threads.run_all(pack, blocks, thread_count if rows.size > VALUES_WORTH_THREADS else 1)
        self.error, self.line = max(errors), len(self.packed.sizes)
        self.chunk = min(CACHED_BYTES // rows[0].nbytes, LONGEST_CHUNK) // SPAN * SPAN or SPAN
        # Wide rows take long to fetch, so more queries share each fetch. Otherwise few do, so that
        # their rough distances stay in the cache.
        block = min(rounder.width // 32, BLOCK_QUERIES, ROUGH_BYTES // (4 * self.line))
        self.block = block // GROUP * GROUP or GROUP

    def nearest(self, queries: np.ndarray, k: int) -> Neighbours:
        def fill(task: slice) -> None:
            report("Searching", task.start / len(queries))
            self.fill(queries[task], table.distances[task], table.indices[task])

        shape = len(queries), k
        count = self.thread_count if len(queries) * self.line > PAIRS_WORTH_THREADS else 1
        most = min(TASK_QUERIES, -(-len(queries) // count))
        each = (self.block + 1) * 4 * self.line + self.block * self._pairs(k) * PAIR_BYTES
        each += most * 9 * queries.shape[1] + SCRATCH_BYTES  # the queries as floats and as bytes
        with reserve(16 * len(queries) * k + count * each):
            table = Neighbours(np.empty(shape), np.empty(shape, np.intp))
            threads.run_all(fill, threads.slices(len(queries), most, GROUP), count)
        return table

    def nearest_to_few(self, queries: np.ndarray, k: int) -> tuple[Neighbours, int]:
        """For work too short to share out or to report on. It also counts the pairs measured."""
        table = Neighbours(np.empty((len(queries), k)), np.empty((len(queries), k), np.intp))
        return table, self.fill(queries, *table)

    def fill(self, queries: np.ndarray, distances: np.ndarray, found: np.ndarray) -> int:
        if queries.dtype != self.rows.dtype:  # each pair of types would be compiled anew
            lossless = np.can_cast(queries.dtype, self.rows.dtype)
            queries = queries.astype(self.rows.dtype if lossless else np.float64)
        queries, k, block = frozen(queries), found.shape[1], min(len(queries), self.block)
        words, errors = self.rounder.round(queries)
        task = kernels.Task(
            self.rows,
            queries,
            self.squares,
            sums.squares(queries, self.metric),
            self.metric,
            sums.adder(queries.shape[1]),
            self.rounder.zoom,
            errors + self.error,
            not self.rounder.keeps(queries),
            min(k * self.rounder.spare, len(self.rows)),
            self.chunk,
        )
        pairs = block * self._pairs(k)
        room = kernels.Room(
            packing.aligned(block + 1, self.line),
            np.empty((3, block), np.int32),
            np.empty((4, pairs), np.int32),
            np.empty(pairs),
        )
        return kernels.search(task, self.packed, words, room, distances, found)

    def _pairs(self, k: int) -> int:
        """Per query, room for its usual pairs and for one more chunk."""
        return 2 * k * self.rounder.spare + self.chunk


class TunedSearch:
    def __init__(self, rows: np.ndarray, metric: str, thread_count: int | None = None) -> None:
        self.rows, self.metric = frozen(rows), sums.CODES[metric]
        self.thread_count = thread_count or threads.COUNT
        self._screen: Screen | None = None
        self._building = threading.Lock()

    def nearest(self, queries: np.ndarray, k: int) -> Neighbours:
        if len(queries) == 1:
            return (self._screen or self._build()).nearest_to_few(queries, k)[0]
        if self._may_project(queries):
            with reserve(Projector.nbytes(self.rows)):
                screen = Screen(self.rows, Projector(self.rows), self.thread_count)
                trial = spread(queries, 16)
                if screen.nearest_to_few(trial, k)[1] < MOST_MEASURED * len(trial) * len(self.rows):
                    return screen.nearest(queries, k)
                del screen
        return (self._screen or self._build()).nearest(queries, k)

    def _build(self) -> Screen:
        with reserve(screen_bytes(self.rows) + self.thread_count * SCRATCH_BYTES), self._building:
            if self._screen is None:  # another thread may have been building it
                rounder = Rounder(self.rows, self.metric)
                self._screen = Screen(self.rows, rounder, self.thread_count)
            return self._screen

    def _may_project(self, queries: np.ndarray) -> bool:
        """Whether these may be pictures, and the search could repay projecting them."""
        (size, width), count = self.rows.shape, len(queries)
        if size < PROJECTED_ROWS or size * count / (size + count) < PROJECTED_PAIRS_A_ROW:
            return False
        are_bytes = self.rows.dtype == queries.dtype == np.uint8
        return are_bytes and width in PROJECTED_WIDTHS and self.metric == sums.L2
