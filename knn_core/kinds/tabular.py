"""Rows of numbers and categories, in named columns."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

from knn_core.data.encoding import Column, Encoding
from knn_core.data.records import Queries, Records
from knn_core.features.scaling import float_type
from knn_core.kinds.base import Kind

LARGE_BYTES = 250e6  # of standardised rows; a server holds them, a copy in a fold, and the table


class TableKind(Kind):
    usual_features = "standardised"  # or the column with the largest numbers would decide alone

    @property
    def features(self) -> list[str]:
        return ["raw", "standardised", "min-max", "pca"]

    @property
    def usual_share(self) -> float:
        """Of a larger table, as many rows as take half of `LARGE_BYTES`, since they are a copy."""
        X_train, X_test = self.data.X_train, self.data.X_test
        nbytes = (X_train.size + X_test.size) * np.dtype(float_type(X_train)).itemsize
        return 1 if nbytes <= LARGE_BYTES else LARGE_BYTES / 2 / nbytes

    def read_queries(self, source: Any) -> Queries:
        import pandas as pd

        from knn_core.data.own import values

        records = self._records()
        if isinstance(source, Mapping | pd.Series):
            vectors = {column.vector for column in records.columns}
            is_one_row = all(_holds_one(cell, name in vectors) for name, cell in source.items())
            source = pd.DataFrame([dict(source)] if is_one_row else source)
        elif isinstance(source, list | np.ndarray):
            is_one_row = len(source) > 0 and np.isscalar(source[0])
            source = pd.DataFrame([source] if is_one_row else source)
            has_names = not isinstance(source.columns, pd.RangeIndex)
            if not has_names and source.shape[1] == len(records.columns):
                source.columns = [column.name for column in records.columns]
        return Queries(values.matched(records, values.read_like(records, source)))

    def encode(self, queries: Queries) -> np.ndarray:
        """Gaps in new rows are filled from the training rows, even if those had none."""
        from knn_core.data.own import limits

        X, encoding = self.data.X_train, self.data.encoding
        limits.check_shape(queries.size, X.shape[1])
        encoding = encoding or Encoding([Column("", values) for values in X.T], np.arange(len(X)))
        return encoding.encode(queries.records.columns, np.arange(queries.size))

    def _records(self) -> Records:
        """A table's own records. Other datasets get some, with their training rows as the table."""
        import pandas as pd

        data = self.data
        if data.records and data.records.columns:
            return data.records
        columns = list(map(Column, data.column_names, data.X_train.T, strict=True))
        return Records(cells=pd.DataFrame(columns=data.column_names), columns=columns)


def _holds_one(entry: Any, is_vector: bool) -> bool:
    """Whether an entry of a dict is one row's value, and not a whole column."""
    if isinstance(entry, str) or not isinstance(entry, Collection):
        return True
    return is_vector and all(isinstance(part, Real) for part in entry)
