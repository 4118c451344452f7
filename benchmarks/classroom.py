"""One server under a class's load: `python -m benchmarks.classroom`."""

import pickle
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browser import move_k
from benchmarks.timing import header, ms, peak_memory, row
from benchmarks.workloads import full_size_cifar
from knn_core import accuracy_by_k, load_dataset
from knn_core.data.cifar import BATCHES
from tests.driver import Server, Visitor, chromium, serve

VISITORS, SUBSAMPLES = 30, 200
SIZES = (60_000, 20_000, 7000)


def thirty_visitors(browser: Browser, folder: Path) -> None:
    log, mnist = folder / "searches", load_dataset("mnist")
    right = {n: accuracy_by_k(mnist.subsample(n, 10_000), range(1, 101)) for n in SIZES}
    command = [sys.executable, "-m", "benchmarks.counting_server"]
    with serve(command, {"SEARCH_LOG": str(log)}) as server, peak_memory(server.pid) as peak:
        visitors = [Visitor(browser, server) for _ in range(VISITORS)]
        for number, visitor in enumerate(visitors):
            visitor.page.goto(f"{server.url}/choose_k?dataset=MNIST&k={number + 1}")
        for turn in (1, 2):
            for number, visitor in enumerate(visitors):
                box = visitor.page.get_by_label("Training rows", exact=True)
                box.fill(str(SIZES[(number + turn) % 3]))
                box.press("Enter")
                visitor.slider("k,").press("ArrowRight")
            for number, visitor in enumerate(visitors):  # each sees their own k on their own rows
                k = number + 1 + turn
                correct = round(10_000 * right[SIZES[(number + turn) % 3]][k - 1])
                visitor.sees(f"k = {k}: {correct} / 10000 correct")
        searches = len(log.read_text().splitlines())
        result = f"every readout right, {searches} searches, peak {peak()}"
        row(f"{VISITORS} visitors on {len(SIZES)} sizes of MNIST", result)
    for visitor in visitors:
        visitor.page.context.close()


def beside_a_busy_visitor(browser: Browser, server: Server) -> None:
    calm, busy = Visitor(browser, server), Visitor(browser, server)
    calm.open("/choose_k")
    time.sleep(8)  # the server loads the other pages' libraries

    def report(title: str) -> None:
        times = [move_k(calm, key) for key in ["ArrowRight", "ArrowLeft"] * 10]
        row(f"Moving k {title}", f"median {ms(median(times))}, slowest {ms(max(times))}")

    report("alone")
    busy.open("/race?dataset=CIFAR-10&size=Full")
    busy.page.get_by_role("button", name="Start the race").click()
    busy.sees("Tuned search")
    report("beside a full race")
    busy.page.goto(f"{server.url}/choose_k?dataset=CIFAR-10&train=50000&test=10000&metric=L1")
    busy.sees("Searching")
    report("beside an L1 search of all of CIFAR-10")
    busy.page.context.close()


def many_subsamples(browser: Browser, server: Server) -> None:
    visitor, random = Visitor(browser, server), np.random.default_rng(0)
    visitor.open("/choose_k?dataset=CIFAR-10&rows=Random")
    box = visitor.page.get_by_label("Training rows", exact=True)
    with peak_memory(server.pid) as peak:
        for size in random.choice(np.arange(1000, 50_000), SUBSAMPLES, replace=False):
            box.fill(str(size))
            box.press("Enter")
            visitor.sees(f"{size:,} training")
        row(f"{SUBSAMPLES} random draws of 1,000 to 50,000 CIFAR-10 rows", f"peak {peak()}")


def save_cifar(folder: Path) -> None:
    data = full_size_cifar()
    X = np.vstack([data.X_train, data.X_test]).reshape(6, -1, 1024, 3).transpose(0, 1, 3, 2)
    y = np.r_[data.y_train, data.y_test].reshape(6, -1)
    (home := folder / "cifar-10-batches-py").mkdir()
    for name, rows, labels in zip(BATCHES, X, y, strict=True):
        batch = {"data": rows.reshape(len(rows), -1), "labels": labels.tolist()}
        (home / name).write_bytes(pickle.dumps(batch, 4))


def main() -> None:
    header("Load", "Result")
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        thirty_visitors(browser, Path(folder))
        save_cifar(Path(folder))
        with serve(env={"KNN_DATA_DIR": folder}) as server:
            beside_a_busy_visitor(browser, server)
            many_subsamples(browser, server)


if __name__ == "__main__":
    main()
