"""One distance in a table, worked out column by column from the user's own values."""

import math
from collections.abc import Sequence

import numpy as np

from knn_core.data.encoding import Column
from knn_core.experiment import Experiment
from knn_core.knn.column_shares import column_terms, sources_of
from knn_ui.views import markup, table_cells, wording
from knn_ui.views.template import Html
from knn_ui.views.wording import number

TERM_TITLES = {"l2": "squared", "l1": "absolute", "cosine": "product"}
SCALED = ("standardised", "min-max")


def worked(
    run: Experiment,
    values: np.ndarray,
    columns: tuple[Sequence[Column], Sequence[Column]],
    other: str,
) -> Html:
    """`values` are the query's and the neighbour's raw rows, and `columns` their own values."""
    transform, is_scaled = run.fitted().transform, run.features.name in SCALED
    features = transform(values).astype(np.float64)
    sources = sources_of(run.data)
    if run.features.name == "pca":  # each of its features mixes all columns
        sources = np.arange(features.shape[1])
        values = features
        first, second = (
            [Column(f"component {i + 1}", row[[i]]) for i in sources] for row in values
        )
        columns = first, second
    [terms] = column_terms(features[0], features[1:], run.metric, sources)
    shown = np.sort(np.argsort(-abs(terms), kind="stable")[: table_cells.MOST_COLUMNS])
    if is_scaled:  # each is a straight line, which two points give
        step_size = np.maximum(1, abs(values[0]))  # far apart, or rounding would hide the slope
        at_zero, further = transform(np.array([0 * step_size, step_size])).astype(np.float64)
        scales = step_size / (further - at_zero)

    lines = []
    for i in shown.tolist():
        own, place = [side[i] for side in columns], int(np.searchsorted(sources, i))
        cells = table_cells.shown(*own)
        if own[0].categories:
            differences = np.subtract(*features[:, sources == i])
            scaling: list[Html] = ["one-hot", "", ""]
            step = ", ".join(map(number, differences[differences != 0])) or "0"
        else:
            for side in np.flatnonzero([column.gaps[0] for column in own]):
                cells[side] = t"{cells[side]} → {number(values[side, place])}"
            scaling = [number(value) for value in features[:, place]]
            if is_scaled:
                scaling.insert(0, _formula(-at_zero[place] * scales[place], scales[place]))
            step = number(features[0, place] - features[1, place])
        steps = [*(scaling if is_scaled else []), *([] if run.metric == "cosine" else [step])]
        lines.append([markup.name(own[0].name), *cells, *steps, number(terms[i])])
    head = ["", "query", other, *(["scaling", "query", other] if is_scaled else [])]
    head += [*([] if run.metric == "cosine" else ["difference"]), TERM_TITLES[run.metric]]
    if rest := len(terms) - len(shown):
        others = wording.counted(rest, "other column")
        lines.append([others, *[""] * (len(head) - 2), number(np.delete(terms, shown).sum())])
    return [
        markup.table(head, list(map(markup.table_row, lines)), "worked"),
        markup.paragraph("lead sum", _total(run.metric, float(terms.sum()), features)),
    ]


def _formula(centre: float, scale: float) -> str:
    """The centre has as many decimals as the scale, so that a year's mean keeps its fraction."""
    decimals = max(0, 3 - math.floor(math.log10(scale)))
    shown = f"{round(abs(centre), decimals):.12g}"
    return f"(x {'+' if centre < 0 else '−'} {shown}) / {number(scale)}"


def _total(metric: str, total: float, features: np.ndarray) -> Html:
    if metric == "l1":
        return t"The sum is the distance: <b>{number(total)}</b>"
    if metric == "l2":
        return (
            t"The distance is the root of the sum: √{number(total)} = <b>{number(total**0.5)}</b>"
        )
    first, second = np.linalg.norm(features, axis=1)
    if not first * second:
        return t"A row of zeros has no direction, so the distance is <b>1</b>"
    distance = max(0, round(1 - total / (first * second), 12))
    formula = f"1 − {number(total)} / ({number(first)} × {number(second)})"
    return t"1 − the sum over the rows’ lengths: {formula} = <b>{number(distance)}</b>"
