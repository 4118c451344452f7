"""A table's rows, as the user would know them."""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn.neighbours import Neighbours
from knn_ui.views import markup, text

MOST_COLUMNS = 14


def column_names(data: Dataset) -> list[str]:
    return data.feature_names[:MOST_COLUMNS] + ["…"] * (len(data.feature_names) > MOST_COLUMNS)


def values(row: np.ndarray) -> list[str]:
    return [text.number(value) for value in row[:MOST_COLUMNS]] + ["…"] * (len(row) > MOST_COLUMNS)


def near(data: Dataset, number: int, table: Neighbours, test: bool) -> str:
    """A test row or a training row, above its ranked neighbours."""
    X, y = (data.X_test, data.y_test) if test else (data.X_train, data.y_train)
    rows = [
        markup.table_row(["<b>query</b>", markup.label(data, y[number]), "", *values(X[number])])
    ]
    for rank, (distance, row) in enumerate(zip(*(part[0] for part in table), strict=True), 1):
        cells = [f"#{rank}", markup.label(data, data.y_train[row]), text.number(distance)]
        rows.append(markup.table_row([*cells, *values(data.X_train[row])], f'data-rank="{rank}"'))
    return markup.table_of(["", data.target_name, "distance", *column_names(data)], rows)
