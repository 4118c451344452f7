"""The chart of scores against k."""

from collections.abc import Callable, Mapping

import numpy as np

from knn_ui.views import colours
from knn_ui.views.chart import INK, Axis, Chart, Trace, extent, line
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

TICKS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500]
OTHERS = [
    (colours.PURPLE, "dash"),
    (colours.GREEN, "dot"),
    (colours.OLIVE, "longdash"),
    (colours.BROWN, "dashdot"),
    (colours.CYAN, "solid"),
    (colours.SLATE, "longdashdot"),
]
DASHES = {"dot": "2 3", "dash": "7 4", "longdash": "12 4", "dashdot": "7 3 2 3"}  # as Plotly's look


def ks_of(scores: np.ndarray) -> np.ndarray:
    return np.arange(1, len(scores) + 1)


def lines(curves: Mapping[str, np.ndarray]) -> list[Trace]:
    """The first curve stands out, and the others are there to compare it with."""
    (name, chosen), *others = curves.items()
    traces = [line(ks_of(chosen), chosen, name, colours.BLUE, width=4)]
    for number, (name, scores) in enumerate(others):
        traces.append(line(ks_of(scores), scores, name, *OTHERS[number % len(OTHERS)]))
    return traces


def by_k(
    scene: Scene, traces: list[Trace], title: str, are_shares: bool, highest: float = np.inf
) -> Chart:
    """A dot on the first trace follows k, and a click sets k. The chart ends at `highest`."""
    chosen = traces[0]["y"]
    largest = len(chosen)
    low, high = extent(np.concatenate([trace["y"] for trace in traces]).clip(max=highest))
    y = Axis(title, (low, high))
    if are_shares:
        y = Axis(title, (max(low, -0.01), min(high, 1 + (high - low) / 40)), {"tickformat": ".1~%"})
    ticks = {"tickvals": [k for k in TICKS if k <= largest], "tickformat": "d"}
    x = Axis("k (neighbours, log scale)", (0.93, 1.07 * largest), ticks, log=True)
    chart = Chart(x, y, [trace | {"hoverinfo": "skip"} for trace in traces])

    def mark(k: int) -> Html:
        rule, dot = chart.rule(k), chart.place(k, chosen[k - 1], "cx", "cy")
        look = t'r="0.55em" fill="{colours.BLUE}" stroke="{INK}" stroke-width="2"'
        return rule if chosen[k - 1] > high else t"{rule}<circle {dot} {look}/>"

    edges = [0, *(x.share((k * (k + 1)) ** 0.5) for k in range(1, largest)), 100]
    chart.marks += [
        t'<rect class="hover" data-set="k={k}" x="{edges[k - 1]:.2f}%" height="100%" '
        t'width="{edges[k] - edges[k - 1]:.2f}%" fill="none"><title>k = {k}</title></rect>'
        for k in range(1, largest + 1)
    ]
    chart.marks.append(t"<g {scene.live(map(mark, range(1, largest + 1)))}></g>")
    return chart


def key(scene: Scene, chart: Chart, traces: list[Trace], show: Callable[[float], str]) -> Html:
    """In place of a legend: each curve's name, with its number at k. The chart gets a dot there."""
    ks = ks_of(traces[0]["y"]).tolist()

    def is_curve(trace: Trace) -> bool:
        return trace["mode"] == "lines" and np.array_equal(trace["x"], ks_of(trace["y"]))

    def entry(trace: Trace) -> Html:
        number: Html = ""
        if is_curve(trace):
            shown = [*map(show, trace["y"]), "–"]  # a fold has fewer rows, so its k ends sooner
            number = t"<b {scene.live(shown)}></b>"
        return (
            t'<span><svg aria-hidden="true">{_swatch(trace)}</svg> {trace["name"]} {number}</span>'
        )

    def points(k: int) -> Html:
        return [
            t'<circle {chart.place(k, trace["y"][k - 1], "cx", "cy")} r="0.3em" '
            t'fill="{trace["line"]["color"]}"/>'
            for trace in others
            if k <= len(trace["y"])
        ]

    others = list(filter(is_curve, traces[1:]))
    chart.marks.append(t"<g {scene.live(map(points, ks))}></g>")
    return t'<p class="key">{[entry(trace) for trace in traces]}</p>'


def _swatch(trace: Trace) -> Html:
    if "fill" in trace:
        return t'<rect width="100%" height="100%" fill="{trace["fillcolor"]}"/>'
    if "marker" in trace:
        return t'<circle cx="50%" cy="50%" r="0.15em" fill="{trace["marker"]["color"]}"/>'
    style = trace["line"]
    return (
        t'<line x2="100%" y1="50%" y2="50%" stroke="{style["color"]}" stroke-width="0.2em" '
        t'stroke-dasharray="{DASHES.get(style["dash"], "none")}"/>'
    )


def flag(chart: Chart, k: int, score: float, words: str) -> Html:
    """A mark on one k of a curve, which a click applies."""
    side = "end" if chart.x.share(k) > 70 else "start"
    above = chart.y.share(score) < 90
    return (
        t'<svg data-set="k={k}" {chart.place(k, score)} overflow="visible">'
        t'<circle r="0.5em" fill="{colours.ORANGE}" stroke="{INK}" stroke-width="2"/>'
        t'<text y="{-0.9 if above else 1.6}em" text-anchor="{side}" fill="{INK}" '
        t'font-weight="600" class="halo">{words}</text></svg>'
    )
