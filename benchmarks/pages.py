"""The pages in Chromium, beside a bare Streamlit page: `python -m benchmarks.pages`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import move_k, until_drawn
from benchmarks.timing import header, ms, row
from knn_core.search.warm_up import warm_up
from tests.driver import DASHBOARD, IDLE, Server, Visitor, chromium, serve

BARE = [*DASHBOARD[:-1], str(Path(__file__).with_name("bare_page.py"))]
Action = Callable[[Visitor], object]


def start_up(browser: Browser, command: list[str], drawn: str, env: dict[str, str]) -> float:
    visitor, start = Visitor(browser, Server("", 0)), time.perf_counter()
    with serve(command, env) as server:
        visitor.page.goto(server.url, wait_until="commit")
        visitor.page.wait_for_function(f"() => ({IDLE})() && document.querySelector('{drawn}')")
        elapsed = time.perf_counter() - start
    visitor.page.context.close()
    return elapsed


def against_the_bare_page(browser: Browser, ours: Server) -> None:
    header("Median", "Ours", "Bare page", "Ratio")

    def compare(title: str, pairs: list[tuple[float, float]]) -> None:
        own, bare = map(median, zip(*pairs, strict=True))
        row(title, ms(own), ms(bare), f"{own / bare:.2f}x")

    with serve(BARE) as server:
        bare, visitor = Visitor(browser, server), Visitor(browser, ours)
        bare.open("/")
        for name in ("Optdigits", "MNIST"):
            visitor.open(f"/choose_k?dataset={name}")
            keys = ["ArrowRight"] * 15 + ["ArrowLeft"] * 15
            compare(f"Move k, {name}", [(move_k(visitor, k), move_k(bare, k)) for k in keys])
    bare_start = partial(start_up, browser, BARE, ".nsewdrag", {})
    own_start = partial(start_up, browser, DASHBOARD, ".card img")
    compare("Start to drawn home page", [(own_start({}), bare_start()) for _ in range(5)])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        compare(
            "The same, nothing compiled", [(own_start({"NUMBA_CACHE_DIR": empty}), bare_start())]
        )


def press(name: str) -> Action:
    return lambda visitor: visitor.press(name)


def slide(label: str, key: str = "ArrowRight") -> Action:
    return lambda visitor: visitor.slide(label, key)


def pick(label: str, option: str) -> Action:
    return lambda visitor: visitor.pick(label, option)


def click(chart: str) -> Action:
    return lambda visitor: visitor.click_chart(chart, 0.36, 0.44)


CONTROLS: dict[str, dict[str, Action]] = {
    "/": {"k": slide("k,")},
    "/explore": {"Reshuffle": press("Reshuffle")},
    "/choose_k": {name: press(name) for name in ("L1", "1/d", "5 folds", "Leave one out")}
    | {name: pick("Features", name) for name in ("PCA", "HOG", "Deskewed")},
    "/choose_k?dataset=CIFAR-10": {name: press(name) for name in ("L1", "L2", "5 folds", "Off")}
    | {name: pick("Features", name) for name in ("Standardised", "PCA", "HOG")},
    "/mistakes": {"k": slide("k,"), "cell": click("matrix"), "Map": press("Map")}
    | {"point": click("map")},
    "/digit": {"stroke": lambda v: v.draw([(0.5, 0.2), (0.5, 0.8)]), "Example": press("Example")},
    "/playground": {name: slide(name) for name in ("k,", "Noise")}
    | {"query": click("plane"), "L1": press("L1"), "A curve": press("A curve")},
    "/lessons": {name: press(name) for name in ("Standardised", "Irrelevant features", "Indexes")}
    | {"Dimensions": slide("Dimensions")},
}


def controls(visitor: Visitor) -> None:
    header("Page", "Each control's first use, in ms")
    for path, actions in CONTROLS.items():
        visitor.open(path)
        times = {n: until_drawn(visitor, partial(act, visitor)) for n, act in actions.items()}
        row(f"`{path}`", ", ".join(f"{n.strip(',')} {1000 * t:.0f}" for n, t in times.items()))


def revisits(visitor: Visitor) -> None:
    header("Going back to", "Median", "Slowest")
    visitor.open("/")
    titles = ("Explore", "Mistakes", "Race", "Digit", "Playground", "Lessons", "Home", "Choose k")
    for title, actions in {
        "A page": [partial(visitor.go, title) for title in titles],
        "A dataset": [
            partial(visitor.pick, "Dataset", name) for name in ("MNIST", "CIFAR-10", "Optdigits")
        ],
    }.items():
        times = [until_drawn(visitor, action) for action in actions * 3][len(actions) :]
        row(title, ms(median(times)), ms(max(times)))


def main() -> None:
    warm_up()
    with chromium() as browser, serve() as server:
        visitor = Visitor(browser, server)
        visitor.open("/")
        time.sleep(8)  # the server loads the other pages' libraries
        controls(visitor)
        revisits(visitor)
        against_the_bare_page(browser, server)


if __name__ == "__main__":
    main()
