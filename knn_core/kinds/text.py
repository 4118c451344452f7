"""Rows that are texts. Only their features are numbers."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from knn_core.data.encoding import Column
from knn_core.data.records import Queries, Records
from knn_core.errors import InputError
from knn_core.kinds.base import Kind

FILE_ENDINGS = (".csv", ".tsv", ".txt", ".tab", ".data", ".arff", ".xlsx", ".xls", ".ods", ".zip")


class TextKind(Kind):
    usual_features = "tfidf"

    @property
    def features(self) -> list[str]:
        return ["counts", "tfidf", "minilm"]

    @property
    def contrasted_features(self) -> list[str]:
        return self.features

    def read_queries(self, source: Any) -> Queries:
        """A text, a list of texts, a table, a file with a text per line, or a folder of files."""
        import pandas as pd

        from knn_core.data.own import text_files, texts, values

        like = self._records()
        if isinstance(source, os.PathLike | bytes) or _is_path(source):
            if text_files.is_table(source, like):
                return Queries(values.matched(like, values.read_like(like, source)))
            return text_files.read_unlabelled(source, like)
        if isinstance(source, pd.Series) and like.columns[0].name in source.index:
            source = dict(source)  # a row of a table, and not its column of texts
        if isinstance(source, Mapping):
            source = {name: np.array(cell, object, ndmin=1) for name, cell in source.items()}
        try:
            frame = pd.DataFrame([source] if isinstance(source, str) else source)
        except ValueError, TypeError:
            raise InputError('Give a text, a list of texts or a table, as in ["hello"].') from None
        if frame.empty:
            raise InputError("There are no texts to predict. Give at least one.")
        if frame.shape[1] > 1:
            return Queries(values.matched(like, values.read_like(like, frame)))
        # A single column is the text, whatever it is called.
        is_named = isinstance(name := frame.columns[0], str)
        frame.columns = [name if is_named else like.columns[0].name]
        return texts.as_queries(frame)

    def encode(self, queries: Queries) -> np.ndarray:
        from knn_core.data.own.texts import joined

        return joined(queries.records.columns)

    def _records(self) -> Records:
        """A table's own records. Other texts get those of a table with the one column "text"."""
        import pandas as pd

        records = self.data.records
        if records and records.cells is not None:
            return records
        columns = [Column("text", self.data.X_train)]
        return replace(records or Records(), cells=pd.DataFrame(columns=["text"]), columns=columns)


def _is_path(source: Any) -> bool:
    """A string is a text to predict, unless a file has that name or it ends as data files do."""
    if not isinstance(source, str):
        return False
    is_one_word = len(source.split()) == 1
    has_ending = source.lower().endswith(FILE_ENDINGS)
    return os.path.exists(source) or (is_one_word and has_ending)  # noqa: PTH110
