"""Stopwatches inside the browser, which leave out the time that driving it takes."""

from collections.abc import Callable, Iterable

from tests.driver import IDLE, Visitor

START = """() => {
    if (window.watched) return;
    window.watched = true;
    for (const kind of ['pointerup', 'keydown', 'change'])
        addEventListener(kind, () => { window.began = performance.now() }, true);
    new MutationObserver(() => { window.changed = performance.now() })
        .observe(document.querySelector('main'), {subtree: true, childList: true, attributes: true,
            characterData: true});
}"""
MARKED = """k => document.querySelector('.js-plotly-plot')?._fullLayout?.shapes[0].x0 == k
    && performance.now() - window.began"""
STEPS = """async wanted => {
    const input = document.querySelector('.k-slider input'), times = [];
    const ks = wanted.filter(k => k <= input.max);
    input.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));  // held from here on
    for (const k of [...ks, ...ks.toReversed().slice(1)]) {
        await new Promise(requestAnimationFrame);
        const began = performance.now(), painted = new MessageChannel();
        input.value = k;
        input.dispatchEvent(new Event('input'));
        painted.port1.postMessage(0);  // it arrives once this frame is laid out and painted
        await new Promise(done => { painted.port2.onmessage = done });
        times.push(performance.now() - began);
    }
    return times;
}"""


def until_drawn(visitor: Visitor, action: Callable[[], object]) -> float:
    """The seconds from an action's last click or key to the page's last change."""
    visitor.page.evaluate(START)
    action()
    visitor.settle()
    return visitor.page.evaluate("window.changed - window.began") / 1000


def steps_of_k(visitor: Visitor, ks: Iterable[int] = range(1, 101)) -> list[float]:
    """With the slider held, the seconds from each step of k to its painted frame."""
    return [milliseconds / 1000 for milliseconds in visitor.page.evaluate(STEPS, list(ks))]


def step_of_bare_page(visitor: Visitor, key: str) -> float:
    """The seconds from an arrow key on its slider to its chart with the new k marked."""
    visitor.page.evaluate(START)
    slider = visitor.slider("k")
    k = int(slider.get_attribute("aria-valuetext") or 0) + (1 if key == "ArrowRight" else -1)
    slider.press(key)
    milliseconds = visitor.page.wait_for_function(MARKED, arg=k).json_value()
    visitor.page.wait_for_function(IDLE)
    return milliseconds / 1000
