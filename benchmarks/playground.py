"""The playground at 1920x1080: steps of k and of a dragged query, other controls, and its size."""

from statistics import median, quantiles

from benchmarks.browser import steps_of_k, until_drawn
from tests.driver import Visitor, chromium, serve

FRAME = 0.016
KS = [*range(1, 50), *range(50, 501, 25)]  # about as a thumb meets them
VIEWS = {
    "100 points": "",
    "500 points": "points=500&noise=0.35",
    "500 points, 5 classes, p = 3": "shape=Spirals&points=500&classes=5&noise=0.3&p=3",
    "Penguins": "task=A+table",
    "A curve, 500 points": "task=A+curve&points=500",
}
PACKED = "document.querySelector('.scene').parentElement.knn.packed.length"
QUERY_STEPS = """async () => {
    const stage = document.querySelector('.stage'), times = [];
    const {pointerId, clientX, clientY} = stage.drag.start;
    for (let step = 1; step <= 40; step++) {
        await new Promise(requestAnimationFrame);
        const began = performance.now(), painted = new MessageChannel();
        const place = {clientX: clientX + 5 * step, clientY: clientY - 5 * step};
        stage.dispatchEvent(new PointerEvent('pointermove', {pointerId, ...place}));
        painted.port1.postMessage(0);
        await new Promise(done => { painted.port2.onmessage = done });
        times.push((performance.now() - began) / 1000);
    }
    return times;
}"""


def summary(seconds: list[float]) -> str:
    within = sum(step <= FRAME for step in seconds) / len(seconds)
    slow = quantiles(seconds, n=20)[-1]
    return (
        f"median {1000 * median(seconds):.1f} ms, 95% {1000 * slow:.1f} ms, {within:.0%} in a frame"
    )


def measure(visitor: Visitor, title: str) -> None:
    page = visitor.page
    print(f"{title}: a scene of {page.evaluate(PACKED) / 1000:.0f} kB")
    print("  k:", summary(steps_of_k(visitor, KS)))
    visitor.slide("k", "PageUp")

    box = page.locator("[data-name=plane] .marks").bounding_box()
    assert box
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.95 * box["height"])
    page.mouse.down()
    print("  the query:", summary(page.evaluate(QUERY_STEPS)))
    page.mouse.up()
    visitor.settle()

    weights = until_drawn(visitor, page.get_by_text("1/d", exact=True).click)
    page.locator("[data-tool]").last.click()
    visitor.settle()
    point = until_drawn(visitor, lambda: page.mouse.click(box["x"] + 9, box["y"] + 9))
    print(f"  other weights: {weights:.2f} s; a new point: {point:.2f} s")


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        for title, query in VIEWS.items():
            visitor = Visitor(browser, server, viewport={"width": 1920, "height": 1080})
            visitor.open(f"/playground?{query}")
            measure(visitor, title)
            visitor.page.context.close()
