"""Stopwatches inside the browser, which leave out the time that driving it takes."""

from collections.abc import Callable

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


def until_drawn(visitor: Visitor, action: Callable[[], object]) -> float:
    """The seconds from an action's last click or key to the page's last change."""
    visitor.page.evaluate(START)
    action()
    visitor.settle()
    return visitor.page.evaluate("window.changed - window.began") / 1000


def move_k(visitor: Visitor, key: str) -> float:
    """The seconds from an arrow key on the slider to the chart with the new k marked."""
    visitor.page.evaluate(START)
    slider = visitor.slider("k,")
    k = int(slider.get_attribute("aria-valuetext") or 0) + (1 if key == "ArrowRight" else -1)
    slider.press(key)
    milliseconds = visitor.page.wait_for_function(MARKED, arg=k).json_value()
    visitor.page.wait_for_function(IDLE)
    return milliseconds / 1000
