"""Predictions for new rows: a table, a DataFrame, one typed row, pictures or a ZIP of them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knn_core.data.dataset import Dataset
from knn_core.data.encoding import Column, Encoding
from knn_core.data.files import read_bytes
from knn_core.data.own import limits, values
from knn_core.data.own.assembly import are_bytes
from knn_core.data.own.image_folders import read_pictures
from knn_core.data.own.options import ReadOptions
from knn_core.data.own.spelling import encoding_of
from knn_core.data.own.upload import kind_of
from knn_core.data.own.workbook import OLD_EXCEL, ZIP
from knn_core.data.records import Queries, Records
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.knn import evaluation, votes
from knn_core.knn.neighbours import Neighbours


@dataclass(frozen=True, eq=False)
class Predictions:
    run: Experiment
    records: Records  # of the new rows
    X: np.ndarray  # the new rows, like `run.data.X_test`
    table: Neighbours

    def answers(self, threshold: float = votes.MAJORITY) -> np.ndarray:
        return evaluation.answers(self.run.data, self.table, self.run.weights, threshold)[:, -1]

    def frame(self, threshold: float = votes.MAJORITY, neighbours: bool = False) -> pd.DataFrame:
        """The file's own columns, or each picture's name, and then what was predicted."""
        data, answers = self.run.data, self.answers(threshold)
        added: dict[str, Any] = {"prediction": answers}
        if not data.is_regression:
            say = votes.weigh(self.table.distances, self.run.weights)
            agrees = data.y_train[self.table.indices] == answers[:, None]
            added["prediction"] = _own_labels(data.class_names)[answers]
            added["vote share"] = (say * agrees).sum(axis=1) / say.sum(axis=1)
        if neighbours:
            found = np.unique(self.table.indices).tolist()
            titles = {row: data.row_title(row) or f"training row {row}" for row in found}
            added["neighbours"] = [
                "; ".join(map(titles.__getitem__, rows)) for rows in self.table.indices.tolist()
            ]
        own = self.records.cells
        if own is None:
            own = pd.DataFrame({"file": self.records.names})
        own = own.rename(columns={name: f"{name} (in the file)" for name in added})
        return pd.concat([own, pd.DataFrame(added, own.index)], axis=1)


def predict(
    run: Experiment, source: Any, k: int, threshold: float, neighbours: bool
) -> pd.DataFrame:
    """What `Experiment.predict` returns."""
    queries = read_queries(source, run.source)
    frame = search(run, queries, k).frame(threshold, neighbours)
    if isinstance(source, pd.DataFrame):
        return frame.set_axis([*source.columns, *frame.columns[source.shape[1] :]], axis=1)
    # Small numbers were kept as bytes, with which the caller's own sums would overflow.
    small = dict.fromkeys(frame.select_dtypes(np.uint8), np.int64)
    return frame.astype(small).reset_index(drop=True)


def read_queries(source: Any, data: Dataset, options: ReadOptions | None = None) -> Queries:
    """Without a source, they are the rows that came with the dataset but had no label."""
    if source is None:
        if data.unlabelled is None:
            raise InputError(f"{data.name} has no unlabelled rows. Give the rows to predict.")
        return data.unlabelled
    if data.image_shape and is_pictures(source):
        return read_pictures(source, data)
    records = table_records(data)
    if isinstance(source, Mapping | pd.Series):
        is_one_row = not any(pd.api.types.is_list_like(v) for v in dict(source).values())
        source = pd.DataFrame([dict(source)] if is_one_row else source)
    elif isinstance(source, list | np.ndarray):
        is_one_row = len(source) > 0 and np.isscalar(source[0])
        source = pd.DataFrame([source] if is_one_row else source)
        if isinstance(source.columns, pd.RangeIndex) and source.shape[1] == len(records.columns):
            source.columns = [column.name for column in records.columns]
    return Queries(values.matched(records, values.read_like(records, source, options)))


def search(run: Experiment, queries: Queries, k: int) -> Predictions:
    data, (records, X) = run.data, queries
    if X is None:
        rows = np.arange(count(queries))
        limits.check_shape(len(rows), data.X_train.shape[1])
        X = _encoding(data).encode(records.columns, rows)
        if data.image_shape:
            if not are_bytes(X.round()):
                raise InputError("Pixels must be from 0 to 255. Check the new rows' values.")
            X = X.round().astype(np.uint8)
    return Predictions(run, records, X, run.search(X, k, records.pictures))


def count(queries: Queries) -> int:
    return len(queries.records.columns[0].values if queries.X is None else queries.X)


def some(queries: Queries, rows: slice) -> Queries:
    records, X = queries
    if X is None:
        return Queries(values.rows_of(records, np.arange(count(queries))[rows]))
    return Queries(Records(records.names[rows], records.pictures[rows]), X[rows])


def with_all_rows(run: Experiment) -> Experiment:
    """The same experiment, but it searches the test rows too."""
    everything = run.memo.get(("all rows", run.source.identity), run.source.all_for_training)
    return replace(run, source=everything, rows=None)


def table_records(data: Dataset) -> Records:
    """A table's own records. Any other dataset gets some, with its training rows as the table."""
    if data.records and data.records.columns:
        return data.records
    names = data.feature_names or [f"column {i + 1}" for i in range(data.X_train.shape[1])]
    columns = [Column(name, values) for name, values in zip(names, data.X_train.T, strict=True)]
    return Records(cells=pd.DataFrame(columns=names), columns=columns)


def _encoding(data: Dataset) -> Encoding:
    """Gaps in new rows are filled from the training rows, even if those had none."""
    columns = [Column("", values) for values in data.X_train.T]
    return data.encoding or Encoding(columns, np.arange(len(data.X_train)))


def is_pictures(source: Any) -> bool:
    if isinstance(source, list | tuple):
        return not source or isinstance(source[0], str | os.PathLike | bytes | tuple)
    if not isinstance(source, str | os.PathLike | bytes):
        return False
    if not isinstance(source, bytes) and Path(source).is_dir():
        return True
    content = read_bytes(source, limits.MEGABYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        return kind_of(content) != "table"
    return encoding_of(content[:10_000]) is None


def _own_labels(names: list[str]) -> np.ndarray:
    """Labels that were whole numbers or truth values are given back as such."""
    if set(names) == {"False", "True"}:
        return np.array(names) == "True"
    if all(name.removeprefix("-").isdecimal() and name == str(int(name)) for name in names):
        return np.array([int(name) for name in names])
    return np.array(names, object)
