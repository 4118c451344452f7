"""The playground's error against k, beside the Bayes error where that is known."""

import math

import numpy as np

from knn_core.knn import evaluation
from knn_core.teaching.bayes import Bayes
from knn_core.teaching.plane import Plane
from knn_ui.views import curves, results, wording
from knn_ui.views.chart import INK, Chart, line
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

BAYES_CHART = 2.8  # Bayes errors high: room for the factor of two, which a large k would dwarf
LOWEST_CHART = 0.1  # or tiny errors would fill it
LEAST_BAYES = 0.0005  # a smaller error is shown as 0.0%, and a ratio to it means little


def _errors(plane: Plane, bayes: Bayes | None) -> tuple[np.ndarray, np.ndarray]:
    """On the training points and on new ones, for each k."""
    data = plane.data

    def errors(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        scores = evaluation.grade(data, plane.answers(X), y)
        return scores if data.is_regression else 1 - scores

    training = errors(data.X_train, data.y_train)
    test = bayes.errors_of(plane) if bayes else errors(data.X_test, data.y_test)
    return training, test


def facts(plane: Plane, bayes: Bayes | None, k: int) -> dict[str, str]:
    training, test = _errors(plane, bayes)
    errors = {"training error": training[k - 1], "error": test[k - 1]}
    if bayes:
        errors["Bayes error"] = bayes.error
    return {name: results.shown(plane.data, error) for name, error in errors.items()}


def draw(scene: Scene, plane: Plane, bayes: Bayes | None) -> Html:
    """The error for each k, in words and as a chart. The Bayes error shows with its boundary."""
    data, (training, test) = plane.data, _errors(plane, bayes)
    traces = curves.lines({"New points" if bayes else "Test": test, "Training": training})
    if data.is_regression:
        digits = max(0, 2 - math.floor(math.log10(test.min() or 1)))
        words = [
            (f"test error {error:,.{digits}f}", f"training error {own:,.{digits}f}")
            for error, own in zip(test, training, strict=True)
        ]
    elif bayes:
        words = [(f"error {e:.1%} on new points", _beside_bayes(e, bayes.error)) for e in test]
    else:
        count = len(data.y_test)
        words = [(f"test error {e:.1%}", wording.score(1 - e, count, False)) for e in test]
    aside = t'<small class="bayes">' if bayes else t"<small>"
    lines = (t"<b>k = {k}: {a}</b> {aside}{b}</small>" for k, (a, b) in enumerate(words, 1))
    title = "Error (RMSE)" if data.is_regression else "Error"
    highest = math.inf
    if bayes:
        small_ks = test[: len(test) // 5]
        highest = max(BAYES_CHART * bayes.error, 1.2 * small_ks.max(), LOWEST_CHART)
        traces.append(line([1, 1], [0, highest], "", INK, width=0))  # it only spans the axis
    chart = curves.by_k(scene, traces, title, not data.is_regression, highest)
    chart.x.title = "k"
    if bayes and bayes.error >= LEAST_BAYES:
        chart.marks.append(t'<g class="bayes">{_bayes_lines(chart, bayes.error)}</g>')
    readout = t'<p class="lead" {scene.live(lines)}></p>'
    return [readout, scene.chart(chart.compact(), "errors", "The error against k")]


def _beside_bayes(error: float, least: float) -> str:
    if least < LEAST_BAYES:
        return "The Bayes error, the least possible, is 0.0%"
    return f"{error / least:.2f} × the Bayes error of {least:.1%}, the least possible"


def _bayes_lines(chart: Chart, error: float) -> list[Html]:
    """Given enough points, 1-NN lies between the two (Cover and Hart, 1967)."""
    lines: list[Html] = []
    for name, level, beside in [
        ("Bayes", error, t'x="100%" dy="1.1em" text-anchor="end"'),
        ("2 × Bayes", 2 * error, t'x="1.2em" dy="-0.4em"'),
    ]:
        if (down := 100 - chart.y.share(level)) >= 0:
            lines.append(
                t'<line x2="100%" y1="{down:.2f}%" y2="{down:.2f}%" stroke="{INK}" '
                t'stroke-width="2.5" stroke-linecap="round" stroke-dasharray="0.1 5"/>'
                t'<text y="{down:.2f}%" {beside} font-size="0.85em" fill="{INK}">{name}</text>'
            )
    return lines
