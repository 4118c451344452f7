"""What a user's file says about each row, besides the numbers that distances are measured on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from knn_core.data.encoding import Column
from knn_core.data.files import ReadOptions
from knn_core.data.spelling import quoted, tidy

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Records:
    """One entry per row, in the file's order. What a kind of file does not have stays empty.

    Every subsample shares these, and finds its own rows through `Dataset.origin_train` and
    `Dataset.origin_test`.
    """

    names: Sequence[str] = ()  # a picture's file name, or what a table's name column holds
    pictures: Sequence[bytes] = ()  # `photos.sharp_copy` of each, if the rows lost detail
    cells: pd.DataFrame | None = None  # a table's own values, indexed by the file's row numbers
    columns: Sequence[Column] = ()  # a table's features, before gaps are filled
    white: float | None = None  # the value in a 16-bit picture that became 255
    # What a table of new rows needs in order to be read like this one:
    header: Sequence[str] = ()  # all of its columns, if `cells` has only some
    targets: Sequence[str] = ()  # the target's column, or its one-hot columns
    name_columns: Sequence[str] = ()  # the first gives `names`
    options: ReadOptions | None = None
    notes: Sequence[str] = ()  # what reading new rows left out or filled in
    leaks: Sequence[str] = ()  # the features of which each alone gives the answer

    @property
    def column_names(self) -> list[str]:
        """Of all the table's columns, whether they are features or not."""
        return [] if self.cells is None else list(self.header or self.cells.columns)

    @property
    def leak_note(self) -> str:
        """Empty if there is no leak."""
        if not self.leaks:
            return ""
        gives = "alone gives" if len(self.leaks) == 1 else "each give"
        return f"{quoted(self.leaks, 4)} {gives} the answer."

    def with_columns(self, names: Sequence[str]) -> Records:
        """With only these of its features."""
        kept = set(names)
        columns = [column for column in self.columns if (column.vector or column.name) in kept]
        return replace(self, columns=columns, leaks=[name for name in self.leaks if name in kept])

    def without_values(self) -> Records:
        """For a table of pixels, whose rows are its values already, and need not be kept twice."""
        assert self.cells is not None
        cells = self.cells.drop(columns=[column.name for column in self.columns]).copy()
        columns = [column._replace(values=column.values[:0].copy()) for column in self.columns]
        return replace(self, header=self.column_names, cells=cells, columns=columns)

    def find(self, text: str) -> np.ndarray:
        """The positions of the rows with this number or name, then of those that contain it."""
        assert self.cells is not None
        wanted = tidy(text).casefold()
        is_equal = self.cells.index.astype(str) == wanted.removeprefix("row ")
        is_part = np.full(len(self.cells), not wanted)
        for column in self.name_columns:
            names = self.cells[column].astype(str).str.normalize("NFC").str.casefold()
            is_equal |= names.eq(wanted).to_numpy(bool)
            is_part |= names.str.contains(wanted, regex=False, na=False).to_numpy(bool)
        return np.concatenate([np.flatnonzero(is_equal), np.flatnonzero(is_part & ~is_equal)])

    def title(self, position: int) -> str:
        """Such as "cats/7.jpg", "row 12" or "Mazda RX4 (row 2)"."""
        name = str(self.names[position]) if len(self.names) else ""
        if self.cells is None:
            return name
        row = f"row {self.cells.index[position]}"
        return f"{name} ({row})" if name else row


class Queries(NamedTuple):
    """Rows without a label, to be predicted."""

    records: Records
    X: np.ndarray | None = None  # pixels; a table's rows are encoded from `records.columns`

    @property
    def size(self) -> int:
        return len(self.records.columns[0].values if self.X is None else self.X)

    def part(self, rows: slice) -> Queries:
        """A stretch of them, such as the page shows at a time."""
        own = self.records
        records = replace(
            own,
            names=own.names[rows],
            pictures=own.pictures[rows],
            cells=None if own.cells is None else own.cells.iloc[rows],
            columns=[column._replace(values=column.values[rows]) for column in own.columns],
        )
        return Queries(records, None if self.X is None else self.X[rows])


class Observation(NamedTuple):
    """One row to be shown, whether it is a training row, a test row or a new one."""

    values: np.ndarray  # raw, as in `Dataset.X_train`
    label: float | None  # None for a new row
    records: Records
    position: int  # in `records`

    @property
    def title(self) -> str:
        return self.records.title(self.position)

    @property
    def picture(self) -> bytes | None:
        """A photo's sharp copy."""
        return self.records.pictures[self.position] if self.records.pictures else None
