"""A phone's first and second visit over slow Wi-Fi: `python -m benchmarks.first_visit`."""

from typing import Any, NamedTuple

from benchmarks.pages import BARE
from benchmarks.timing import header, row
from tests.driver import Server, Visitor, chromium, serve

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
BYTES_PER_SECOND = 5_000_000 / 8  # a twentieth of a room's 100 Mbit/s
LINK = {
    "offline": False,
    "latency": 40,  # ms
    "downloadThroughput": BYTES_PER_SECOND,
    "uploadThroughput": BYTES_PER_SECOND,
}
CHART = ".nsewdrag"
# Per page: what shows its headline number, and what is drawn last.
PAGES = {"/digit": ("[data-k]", "[data-k] .card img"), "/choose_k": ("[data-k] .readout", CHART)}
STOPWATCH = """selectors => {
    window.shown = {};
    new MutationObserver(() => {
        for (const selector of selectors)
            if (document.querySelector(selector)) shown[selector] ??= performance.now() / 1000;
    }).observe(document, {subtree: true, childList: true, attributes: true});
}"""


class Visit(NamedTuple):
    megabytes: float  # files with their headers, and the WebSocket's messages
    headline_seconds: float
    whole_seconds: float


def visit_twice(
    visitor: Visitor, path: str, marks: tuple[str, str], link: dict[str, Any] | None = None
) -> list[Visit]:
    """With an empty cache, and then with what that visit left in it."""
    page, sizes, visits = visitor.page, [], []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    if link:
        network.send("Network.emulateNetworkConditions", link)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: sizes.append(len(f))))
    page.add_init_script(f"({STOPWATCH})({list(marks)})")
    for _ in range(2):
        page.goto(visitor.url + path)
        page.wait_for_selector(marks[-1], state="attached")
        visitor.settle()
        shown = page.evaluate("shown")
        visits.append(Visit(sum(sizes) / 1e6, *(shown[mark] for mark in marks)))
        page.goto("about:blank")
        sizes.clear()
    page.context.close()
    return visits


def main() -> None:
    with chromium() as browser:

        def measure(server: Server, path: str, marks: tuple[str, str]) -> list[Visit]:
            """On a server that has shown the page before, as the lecturer's has."""
            (lecturer := Visitor(browser, server)).open(path)
            lecturer.page.context.close()
            return visit_twice(Visitor(browser, server, **PHONE), path, marks, LINK)

        with serve(BARE) as server:
            results = {"A bare Streamlit page": measure(server, "/", ("h1", CHART))}
        with serve() as server:
            results |= {f"`{path}`": measure(server, path, marks) for path, marks in PAGES.items()}

    header(
        "First visit", "Data", "Headline", "Whole page", "Of the bare page's time", "Second visit"
    )
    bare = results["A bare Streamlit page"][0]
    for title, (first, second) in results.items():
        row(
            title,
            f"{first.megabytes:.2f} MB",
            f"{first.headline_seconds:.1f} s",
            f"{first.whole_seconds:.1f} s",
            f"{first.whole_seconds / bare.whole_seconds:.0%}",
            f"{second.megabytes * 1000:.0f} kB, {second.whole_seconds:.1f} s",
        )


if __name__ == "__main__":
    main()
