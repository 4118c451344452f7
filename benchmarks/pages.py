"""The pages in Chromium, beside a bare Streamlit page: `python -m benchmarks.pages`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser

from benchmarks.browser import step_of_bare_page, steps_of_k, until_drawn
from benchmarks.timing import header, ms, row
from knn_core.search.warm_up import warm_up
from tests.driver import DASHBOARD, IDLE, Server, Visitor, chromium, serve

BARE = [*DASHBOARD[:-1], str(Path(__file__).with_name("bare_page.py"))]
Action = Callable[[Visitor], object]
DRAGGED = [
    *("/", "/choose_k", "/mistakes", "/mistakes?view=Map", "/digit"),
    *("/playground", "/playground?task=A+curve"),
    *("/?dataset=CIFAR-10", "/choose_k?dataset=MNIST", "/mistakes?dataset=MNIST"),
]
SCENE_BYTES = "document.querySelector('.scene').parentElement.knn.packed.length"


def start_up(browser: Browser, command: list[str], drawn: str, env: dict[str, str]) -> float:
    visitor, start = Visitor(browser, Server("", 0)), time.perf_counter()
    with serve(command, env) as server:
        visitor.page.goto(server.url, wait_until="commit")
        visitor.page.wait_for_function(f"() => ({IDLE})() && document.querySelector('{drawn}')")
        elapsed = time.perf_counter() - start
    visitor.page.context.close()
    return elapsed


def dragging(browser: Browser, ours: Server) -> None:
    header("A step of k", "Median", "95th percentile", "Against the bare page", "Data sent")
    with serve(BARE) as server:
        (bare := Visitor(browser, server)).open("/")
        bare.page.wait_for_selector(".nsewdrag")
        keys = ["ArrowRight"] * 10 + ["ArrowLeft"] * 10
        slow = [step_of_bare_page(bare, key) for key in keys]
        bare.page.context.close()
    row("A bare Streamlit page", ms(median(slow)), ms(quantiles(slow, n=20)[-1]), "", "")
    visitor = Visitor(browser, ours)
    for path in DRAGGED:
        visitor.open(path)
        times, size = steps_of_k(visitor), visitor.page.evaluate(SCENE_BYTES)
        cells = ms(median(times)), ms(quantiles(times, n=20)[-1])
        row(f"`{path}`", *cells, f"{median(slow) / median(times):.0f}x", f"{size / 1000:.0f} kB")
    visitor.page.context.close()


def starting(browser: Browser) -> None:
    header("From the command to the drawn home page", "Ours", "Bare page", "Ratio")

    def compare(title: str, env: dict[str, str], repeats: int) -> None:
        pairs = [
            (
                start_up(browser, DASHBOARD, ".card img", env),
                start_up(browser, BARE, ".nsewdrag", {}),
            )
            for _ in range(repeats)
        ]
        own, bare = map(median, zip(*pairs, strict=True))
        row(title, ms(own), ms(bare), f"{own / bare:.2f}x")

    compare("Median of three", {}, 3)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        compare("With nothing compiled", {"NUMBA_CACHE_DIR": empty}, 1)


def press(name: str) -> Action:
    return lambda visitor: visitor.press(name)


def slide(label: str, key: str = "ArrowRight") -> Action:
    return lambda visitor: visitor.slide(label, key)


def pick(label: str, option: str) -> Action:
    return lambda visitor: visitor.pick(label, option)


def click(chart: str) -> Action:
    return lambda visitor: visitor.click_chart(chart, 0.36, 0.44)


CONTROLS: dict[str, dict[str, Action]] = {
    "/": {"Another query": press("Another query"), "Dataset": pick("Dataset", "Handwriting")},
    "/explore": {"Reshuffle": press("Reshuffle")},
    "/choose_k": {name: press(name) for name in ("L1", "1/d", "10 folds", "Leave one out")}
    | {name: pick("Features", name) for name in ("HOG", "Deskewed", "Stroke directions")},
    "/choose_k?dataset=CIFAR-10": {name: press(name) for name in ("L1", "L2", "5 folds", "Off")}
    | {name: pick("Features", name) for name in ("Standardised", "PCA", "HOG")},
    "/mistakes": {"cell": click("matrix"), "Per class": press("Per class"), "Map": press("Map")},
    "/digit": {"stroke": lambda v: v.draw([(0.5, 0.2), (0.5, 0.8)]), "Example": press("Example")},
    "/playground": {"Noise": slide("Noise"), "query": click("plane"), "A curve": press("A curve")},
    "/lessons": {name: press(name) for name in ("Standardised", "Irrelevant features", "Indexes")},
}


def controls(visitor: Visitor) -> None:
    header("Page", "Each control's first use, in ms")
    for path, actions in CONTROLS.items():
        visitor.open(path)
        times = {n: until_drawn(visitor, partial(act, visitor)) for n, act in actions.items()}
        row(f"`{path}`", ", ".join(f"{n} {1000 * t:.0f}" for n, t in times.items()))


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
        dragging(browser, server)
        starting(browser)


if __name__ == "__main__":
    main()
