"""Timing and printing, shared by the benchmarks."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import psutil


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(works: Sequence[Callable[[], object]], budget: float = 10) -> list[float]:
    """Each one's least time. Taking turns spreads a slow spell of the machine over all of them."""
    start = time.perf_counter()
    rounds: list[list[float]] = []
    while len(rounds) < 5 and time.perf_counter() - start < budget:
        rounds.append([best_of(work, 0.1) for work in works])
    return [min(times) for times in zip(*rounds, strict=True)]


def best_of(work: Callable[[], object], budget: float = 1.0) -> float:
    """The least time of as many runs as start within the budget."""
    time.sleep(0.3)  # let the last contender's threads stop spinning
    times = [seconds(work)]
    while sum(times) < budget:
        times.append(seconds(work))
    return min(times)


@contextmanager
def peak_memory(pid: int) -> Iterator[Callable[[], str]]:
    """Gives a function that tells the process's largest resident size so far."""
    process, done = psutil.Process(pid), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield lambda: f"{max(sizes) / 1e6:,.0f} MB"
    finally:
        done.set()
        watcher.join()


def ms(duration: float) -> str:
    return f"{duration * 1000:,.0f} ms" if duration >= 0.1 else f"{duration * 1000:.3g} ms"


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
