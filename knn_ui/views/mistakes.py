"""The Mistakes page's scenes: a chart on the left, and one row explained on the right."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn import mistakes, votes
from knn_ui.views import colours, confusion, flat_map, markup, neighbours, results, table_rows, text
from knn_ui.views.chart import Axis, Chart, extent, line
from knn_ui.views.results import Scoring
from knn_ui.views.scene import Scene, changes_of

MOST_ERROR_DOTS = 250  # each moves with every step of k


@dataclass(frozen=True)
class Look:
    """Where the visitor looks. A pick that is negative, or too large, gives way to the default."""

    view: str
    scoring: Scoring
    k: int = 1  # decides the default cell, and which row an `item` is
    cell: int = -1
    item: int = -1
    point: int = -1


def draw(run: Experiment, look: Look) -> Scene:
    answers = results.answers(run, look.scoring.threshold)
    data, scene = run.data, Scene(look.scoring.caption(run))
    words = results.readouts(data, answers, look.scoring)
    asides = results.comparisons(data, answers, look.scoring)
    lines = (f"<b>{w}</b> <small>{a}</small>" for w, a in zip(words, asides, strict=True))
    scene.html = f'<p class="lead steady" {scene.live(lines)}></p>'
    if look.view == "classes":
        scene.html += confusion.per_class(scene, data, answers)
        return scene
    if look.view == "map":
        left, right = _map(scene, run, look)
    elif look.view == "errors":
        left, right = _errors(scene, run, look, answers)
    else:
        left, right = _matrix(scene, run, look, answers)
    scene.html += markup.row(
        markup.column(left, grow=1.4 if look.view == "map" else 1), markup.column(right)
    )
    return scene


def predictions(run: Experiment, threshold: float, k: int) -> dict[str, Any]:
    """Every test row's answer, as columns for a download."""
    data, answers = run.data, results.answers(run, threshold)[:, k - 1]
    columns: dict[str, Any] = {"test row": range(len(answers))}
    if data.records:
        columns["name"] = [data.row_title(row, test=True) for row in range(len(answers))]
    added = [*columns, "true", "predicted", "tie"]
    for name, values in table_rows.own_columns(data).items():
        columns[f"{name} (in the file)" if name in added else name] = values
    if data.is_regression:
        return columns | {"true": data.y_test, "predicted": answers.round(10)}
    names = np.array(data.class_names, object)
    columns |= {"true": names[data.y_test], "predicted": names[answers]}
    if threshold == votes.MAJORITY:
        table = run.neighbours(results.largest_k(len(data.X_train))).first(k)
        columns["tie"] = votes.at_last(votes.is_tied, table, data.y_train, run.weights)
    return columns


def _explained(scene: Scene, run: Experiment, row: int, threshold: float) -> str:
    table = run.neighbours(results.largest_k(run.sizes.n_train)).of(row)
    return neighbours.whole(scene, run, row, table, narrow=True, threshold=threshold)


def _matrix(scene: Scene, run: Experiment, look: Look, answers: np.ndarray) -> tuple[str, str]:
    data, size = run.data, len(run.source.class_names)
    cell = divmod(look.cell, size)
    if not 0 <= look.cell < size**2:
        cell = mistakes.worst_cell(mistakes.confusion(data.y_test, answers[:, look.k - 1], size))
    inside = (data.y_test[:, None] == cell[0]) & (answers == cell[1])
    rows = np.flatnonzero(inside[:, look.k - 1])
    item = look.item if 0 <= look.item < len(rows) else 0
    right = confusion.behind(scene, data, inside, cell, look.k, item)
    if len(rows):
        right += _explained(scene, run, rows[item], look.scoring.threshold)
    return confusion.matrix(scene, data, answers, cell, look.view == "shares"), right


def _errors(scene: Scene, run: Experiment, look: Look, answers: np.ndarray) -> tuple[str, str]:
    data, name = run.data, text.in_chart(run.source.target_name)
    truth, row = data.y_test, look.item
    if not 0 <= row < len(truth):
        row = int(np.abs(answers[:, look.k - 1] - truth).argmax())
    count = min(MOST_ERROR_DOTS, 100 * MOST_ERROR_DOTS // answers.shape[1])
    shown = np.union1d(np.arange(min(len(truth), count)), [row])
    span = extent(np.r_[truth[shown], answers[shown].ravel()])
    chart = Chart(Axis(f"True {name}", span), Axis(f"Predicted {name}", span))
    chart.traces.append(line(span, span, "Perfect", colours.GREY, "dot", 2, hoverinfo="skip"))
    for number in [*shown[shown != row], row]:
        down = np.round(100 - chart.y.share(answers[number]), 1)
        moving = scene.changing([(int(i) + 1, f"{down[i]}%") for i in changes_of(down)], "cy")
        size, colour = (0.55, colours.ORANGE) if number == row else (0.3, colours.BLUE)
        chart.marks.append(
            f'<circle cx="{chart.x.share(truth[number]):.1f}%" {moving} r="{size}em" '
            f'fill="{colour}" fill-opacity="0.8" data-set="item={number}"/>'
        )
    words = f"{len(shown):,} of {len(truth):,} test rows. "
    words += '<span class="served">Click one to see its neighbours.</span>'
    left = scene.chart(chart, "errors", "Predicted against true values")
    return left + markup.paragraph("remark", words), _explained(scene, run, row, votes.MAJORITY)


def _map(scene: Scene, run: Experiment, look: Look) -> tuple[str, str]:
    data, points, n = run.data, flat_map.points_of(run), run.sizes.n_train
    point = look.point if 0 <= look.point < len(points) else n  # the first test row
    largest = results.largest_k(n)
    if point < n:
        table = run.others(np.array([point]), min(largest, n - 1))
        title = markup.heading(f"Training row {point}, without itself")
    else:
        table = run.neighbours(largest).of(point - n)
        title = markup.heading(f"Test row {point - n}")
    number, threshold = point - n if point >= n else point, look.scoring.threshold
    right = neighbours.whole(
        scene, run, number, table, test=point >= n, narrow=True, threshold=threshold
    )
    return flat_map.draw(scene, data, points, point, table.indices[0]), title + right
