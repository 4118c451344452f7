"""The answers for new rows, as a DataFrame beside their own columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_core.data.dataset import Dataset
from knn_core.data.records import Observation, Records
from knn_core.knn import evaluation, votes
from knn_core.knn.algorithm import Neighbours


@dataclass(frozen=True, eq=False)
class Predictions:
    """New rows with their neighbours, from which the answer for any k follows."""

    data: Dataset  # whose training rows were searched
    weights: str
    records: Records  # of the new rows
    X: np.ndarray  # the new rows, like `data.X_test`
    table: Neighbours

    def observation(self, row: int) -> Observation:
        return Observation(self.X[row], None, self.records, row)

    def frame(self, threshold: float = votes.MAJORITY, neighbours: bool = False) -> pd.DataFrame:
        """The file's own columns, or each picture's name, and then what was predicted."""
        data, table = self.data, self.table
        by_k = evaluation.answers(data, table, self.weights, threshold)
        added: dict[str, Any] = {"prediction": by_k[:, -1]}
        if not data.is_regression:
            added["prediction"] = data.own_labels[by_k[:, -1]]
            added["vote share"] = evaluation.vote_shares(data, table, self.weights, by_k)[:, -1]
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


def as_returned(frame: pd.DataFrame, source: Any) -> pd.DataFrame:
    """A frame of predictions in the terms of the caller, who gave the rows as `source`."""
    if isinstance(source, pd.DataFrame):
        return frame.set_axis([*source.columns, *frame.columns[source.shape[1] :]], axis=1)
    # Small numbers were kept as bytes, with which the caller's own sums would overflow.
    small = dict.fromkeys(frame.select_dtypes(np.uint8), np.int64)
    return frame.astype(small).reset_index(drop=True)
