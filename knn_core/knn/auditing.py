"""Training rows that may be wrong: those with a doubtful label, lonely ones, and duplicates.

All are read from one table: each training row's nearest other training rows.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.knn import votes
from knn_core.knn.algorithm import Neighbours, winner

if TYPE_CHECKING:
    import pandas as pd

# An odd row with the right label still has a few of its class somewhere among so many neighbours,
# and a wrong label has none. The n-th has a say of 1/n, so that small classes are not outvoted.
DEPTH = 50
LEAST_TRUST = 0.02  # so that a row among nothing but doubtful ones still gets a vote
SHOWN = 10  # neighbours that are kept for each row; their mean distance is its loneliness


class Audit(NamedTuple):
    """For each training row."""

    doubt: np.ndarray  # the share of the vote against its label, or how far off its amount is
    answer: np.ndarray  # what its neighbours say instead
    table: Neighbours  # its nearest other rows
    test_copies: np.ndarray  # for each test row: the first training row at distance 0, or -1

    @property
    def loneliness(self) -> np.ndarray:
        return self.table.distances.mean(axis=1)

    @property
    def copies(self) -> np.ndarray:
        """The first earlier training row at distance 0, or -1."""
        nearest = first_copies(self.table)
        return np.where(nearest < np.arange(len(nearest)), nearest, -1)


def audit(data: Dataset, others: Neighbours, of_tests: Neighbours) -> Audit:
    """From the neighbour tables of the training rows, each without itself, and of the test rows."""
    y, ranks = data.y_train, np.arange(1.0, others.indices.shape[1] + 1)
    with budget.reserve(4 * others.indices.nbytes):
        if data.is_regression:
            answer = np.average(y[others.indices], axis=1, weights=1 / ranks)
            doubt = np.abs(y - answer)
        else:
            doubt, trust = _doubt(y, others.indices, ranks)
            say = trust[others.indices] / ranks
            answer = votes.at_last(winner, Neighbours(1 / say, others.indices), y, "distance")
        shown = Neighbours(*(column.copy() for column in others.first(SHOWN)))
    return Audit(doubt, answer, shown, first_copies(of_tests))


def _doubt(y: np.ndarray, near: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of the vote against each row's label, and how far its own vote can be trusted.

    A link counts both ways, and each row has the same say to share among its links. Otherwise a
    row that is near to many, as a thin 1 is, would outvote them all.
    """
    agrees, links = y[near] == y[:, None], np.broadcast_to(1 / ranks, near.shape)

    def received(say: np.ndarray, over: np.ndarray) -> np.ndarray:
        coming_in = np.bincount(near.ravel(), (say[:, None] * over).ravel(), len(y))
        return np.sum(say[near] * over, axis=1) + coming_in

    def agreement(say: np.ndarray) -> np.ndarray:
        return received(say, links * agrees) / received(say, links)

    share = 1 / received(np.ones(len(y)), links)
    # They vote twice. The second time, a row that was outvoted itself has less say.
    trust = agreement(share) + LEAST_TRUST
    return 1 - agreement(share * trust), trust


def first_copies(table: Neighbours) -> np.ndarray:
    return np.where(table.distances[:, 0] == 0, table.indices[:, 0], -1)


def ranked(values: np.ndarray) -> np.ndarray:
    """The row numbers, the largest value first and the earlier of equals."""
    return np.argsort(-values, kind="stable")


def suspects(data: Dataset, found: Audit) -> pd.DataFrame:
    """Every training row, the most doubtful label first."""
    rows = ranked(found.doubt)
    columns = {
        "label": _labels(data, data.y_train[rows]),
        "neighbours say": _labels(data, found.answer[rows]),
        "doubt": found.doubt[rows],
        "loneliness": found.loneliness[rows],
    }
    return _frame(_naming(data, rows) | columns)


def duplicates(data: Dataset, found: Audit) -> pd.DataFrame:
    """Each row that repeats a training row. The test rows come first."""
    import pandas as pd

    parts = []
    for test, copies in ((True, found.test_copies), (False, found.copies)):
        y = data.y_test if test else data.y_train
        rows = np.flatnonzero(copies >= 0)
        own = _naming(data, rows, test) | {"label": _labels(data, y[rows])}
        first = _naming(data, copies[rows]) | {"label": _labels(data, data.y_train[copies[rows]])}
        repeats = {f"repeats {name}": values for name, values in first.items()}
        parts.append(_frame({"set": "test" if test else "training"} | own | repeats))
    return pd.concat(parts, ignore_index=True)


def _naming(data: Dataset, rows: np.ndarray, test: bool = False) -> dict[str, Any]:
    """Rows by their positions and, if they came from a user's files, as those know them."""
    columns: dict[str, Any] = {"row": rows}
    if records := data.records:
        places = (data.origin_test if test else data.origin_train)[rows]
        if records.cells is not None:
            columns["row in the file"] = records.cells.index[places]
        if len(records.names):
            heading = "file" if records.cells is None else "name"
            columns[heading] = [records.names[place] for place in places]
    return columns


def _labels(data: Dataset, y: np.ndarray) -> np.ndarray:
    return y if data.is_regression else data.own_labels[y]


def _frame(columns: dict[str, Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)
