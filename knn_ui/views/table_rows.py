"""A table's rows, as the user would know them: their own values, names and row numbers."""

import math
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.encoding import Column
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.column_shares import column_shares
from knn_core.knn.votes import USUAL_K
from knn_ui.views import markup, text
from knn_ui.views.scene import Scene

if TYPE_CHECKING:
    import pandas as pd

MOST_COLUMNS, COLUMNS_IN_VIEW = 14, 8
LONGEST_NUMBER = 11  # signs; a longer one was computed, not typed
KEEPS_COLUMNS = ("raw", "standardised", "min-max")  # features in which each is still one column
NAMED_CAUSES = 3


def column_names(data: Dataset) -> list[str]:
    if data.records and data.records.columns:
        return [column.name for column in data.records.columns]
    return data.feature_names or [f"column {i + 1}" for i in range(data.X_train.shape[1])]


def columns_of(
    data: Dataset, rows: np.ndarray | slice, which: Sequence[int], test: bool = False
) -> list[Column]:
    """Some columns of some training or test rows, with their gaps and categories."""
    if data.records and data.records.columns:
        origin = data.origin_test if test else data.origin_train
        places, columns = origin[rows], data.records.columns
        return [columns[i]._replace(values=columns[i].values[places]) for i in which]
    X, names = data.X_test if test else data.X_train, column_names(data)
    return [Column(names[i], X[rows, i]) for i in which]


def cells(*parts: Column) -> list[str]:
    """The HTML of one column's values, with enough digits to tell them apart."""
    values = np.concatenate([part.values for part in parts]).tolist()
    shown: list[str] = []
    if parts[0].categories:
        for part in parts:
            codes = np.nan_to_num(part.values).astype(int)
            shown += [name_of(part.categories[code]) for code in codes]
    else:
        shown = [f"{value:.15g}" for value in values]
        if max(map(len, shown)) > LONGEST_NUMBER:
            shown = _rounded(values)
    pairs = zip(shown, values, strict=True)
    return ["<i>empty</i>" if math.isnan(value) else cell for cell, value in pairs]


def _rounded(values: list[float]) -> list[str]:
    different = len({value for value in values if not math.isnan(value)})
    for digits in range(4, 16):
        rounded = [float(f"{value:.{digits}g}") for value in values]
        if len({value for value in rounded if not math.isnan(value)}) == different:
            break
    return [
        f"{exact:.0f}" if 10**digits <= abs(exact) < 1e16 else f"{short:.15g}"
        for exact, short in zip(values, rounded, strict=True)
    ]


def mean_of(values: np.ndarray) -> str:
    """To about a tenth of the values' spread, so that 51.5016 does not become 51.5."""
    mean, spread = values.mean(dtype=float), values.std(dtype=float)
    if not spread or not 1e-6 < abs(mean) + spread < 1e15:
        return f"{mean:.6g}"
    return f"{mean:.{min(12, max(0, 1 - math.floor(math.log10(spread))))}f}"


def name_of(name: str) -> str:
    """Shortened, with all of it as a tip."""
    if len(name) <= text.LONGEST_NAME:
        return escape(name)
    return f'<span title="{escape(name[:300])}">{escape(text.short(name))}</span>'


def near(scene: Scene, run: Experiment, number: int, table: Neighbours, test: bool) -> str:
    """A test row or a training row, above its ranked neighbours."""
    data = run.data
    X, y = (data.X_test, data.y_test) if test else (data.X_train, data.y_train)
    own = columns_of(data, np.array([number]), range(len(column_names(data))), test)
    start = [name_of(data.row_title(number, test)), markup.label(data, y[number])]
    return near_new(scene, run, X[number], own, start, table)


def near_new(
    scene: Scene,
    run: Experiment,
    query: np.ndarray,
    own: Sequence[Column],
    start: list[str],
    table: Neighbours,
) -> str:
    """`query` is the row as numbers, `own` its own values, and `start` its name and its label."""
    data, ([distances], [rows]) = run.data, table
    shares = _shares(run, query, rows)
    weight = np.zeros(len(own)) if shares is None else shares[:USUAL_K].sum(axis=0)
    which = np.argsort(-weight, kind="stable")[:MOST_COLUMNS].tolist()
    if len(own) <= COLUMNS_IN_VIEW:  # of more, those that matter most come first
        which.sort()
    found = columns_of(data, rows, which)
    first, *others = zip(*map(cells, [own[i] for i in which], found, strict=True), strict=True)
    lines = [markup.table_row([f"<b>query</b> {start[0]}", start[1], "", *first], 'class="asked"')]
    for rank, (row, values) in enumerate(zip(rows, others, strict=True)):
        name, label = name_of(data.row_title(row)), markup.label(data, data.y_train[row])
        line = f"<td>#{rank + 1} {name}</td><td>{label}</td><td>{text.number(distances[rank])}</td>"
        for column, value in zip(which, values, strict=True):
            share = 0 if shares is None else shares[rank, column]
            shade = f' style="--share:{share:.2f}" title="{share:.0%}"' if share > 0.005 else ""
            line += f"<td{shade}>{value}</td>"
        lines.append(f'<tr data-rank="{rank + 1}">{line}</tr>')
    names = text.all_short([data.target_name, *(column.name for column in own)])
    head = ["", names[0], "distance", *(names[i + 1] for i in which)]
    head = [name.replace("_", "_\u200b") for name in head]  # where a long name may break
    result = markup.table_of(head, lines, "near")
    hidden = f" {len(which)} of {len(own):,} columns are shown." if len(which) < len(own) else ""
    if shares is None:
        return result + markup.paragraph("remark", hidden)
    causes = (_causes(total, names[1:]) + hidden for total in shares.cumsum(axis=0))
    return f'<p class="remark steady" {scene.live(causes)}></p>{result}'


def _shares(run: Experiment, query: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
    if run.features.name not in KEEPS_COLUMNS:
        return None
    fitted, encoding = run.fitted(), run.data.encoding
    sources = encoding.sources if encoding else np.arange(len(query))
    return column_shares(fitted.transform(query[None]), fitted.X_train[rows], run.metric, sources)


def _causes(total: np.ndarray, names: list[str]) -> str:
    if not total.any():
        return "They are the same in every column."
    largest = [i for i in np.argsort(-total, kind="stable")[:NAMED_CAUSES] if total[i]]
    parts = (f"<b>{escape(names[i])}</b> {text.share(total[i] / total.sum())}" for i in largest)
    return f'What <span class="shaded">made the distance</span>: {", ".join(parts)}.'


def for_download(column: pd.Series) -> list[object]:
    """A gap stays empty, and a whole number gets no ".0"."""
    values = column.astype(object).where(column.notna(), "").tolist()
    return [int(v) if isinstance(v, float) and abs(v) < 1e15 and v % 1 == 0 else v for v in values]


def own_columns(data: Dataset) -> dict[str, list[object]]:
    """The test rows as their file has them, for a download. Pixels are left out."""
    if not data.records or data.records.cells is None or data.image_shape:
        return {}
    rows = data.records.cells.iloc[data.origin_test]
    return {str(name): for_download(column) for name, column in rows.items()}
