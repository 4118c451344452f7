"""A table's own values, as they are shown and downloaded."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.encoding import Column
from knn_ui.views import markup
from knn_ui.views.template import Html

if TYPE_CHECKING:
    import pandas as pd

MOST_COLUMNS = 14
LONGEST_NUMBER = 11  # signs; a longer one was computed, not typed


def columns_of(
    data: Dataset, rows: np.ndarray | slice, which: Sequence[int], test: bool = False
) -> list[Column]:
    """Some columns of some training or test rows, with their gaps and categories."""
    if data.records and data.records.columns:
        origin = data.origin_test if test else data.origin_train
        places, columns = origin[rows], data.records.columns
        return [columns[i]._replace(values=columns[i].values[places]) for i in which]
    X, names = data.X_test if test else data.X_train, data.column_names
    return [Column(names[i], X[rows, i]) for i in which]


def shown(*parts: Column) -> list[Html]:
    """One column's values, with enough digits to tell them apart."""
    values = np.concatenate([part.values for part in parts]).tolist()
    cells: list[Html] = []
    if parts[0].categories:
        for part in parts:
            codes = np.nan_to_num(part.values).astype(int)
            cells += [markup.name(part.categories[code]) for code in codes]
    else:
        exact = [f"{value:.15g}" for value in values]
        cells += _rounded(values) if max(map(len, exact)) > LONGEST_NUMBER else exact
    pairs = zip(cells, values, strict=True)
    return [t"<i>empty</i>" if math.isnan(value) else cell for cell, value in pairs]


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


def for_download(frame: pd.DataFrame) -> dict[str, list[object]]:
    """Its columns. A gap stays empty, and a whole number gets no ".0"."""

    def cell(value: Any) -> object:
        is_whole = isinstance(value, float) and abs(value) < 1e15 and value % 1 == 0
        return int(value) if is_whole else value

    return {
        str(name): list(map(cell, column.astype(object).where(column.notna(), "").tolist()))
        for name, column in frame.items()
    }
