"""Free text, in a table's columns or from files, on its way to a dataset's rows."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from knn_core.data.encoding import Column
from knn_core.data.own import limits
from knn_core.data.own.cells import Cells
from knn_core.data.records import Queries, Records
from knn_core.data.spelling import listed, tidy
from knn_core.data.words import estimated_words, length_in_words

# A column's mean length in words:
PHRASES = 2  # below this, few rows have a word in common
TITLES = 4  # longer than people's names
SENTENCES = 6  # too long to name a row by
FIRST_CELLS = 200  # enough to tell that length
NO_MEANING = "the answer means nothing"


def mean_length(column: Cells) -> float:
    """In words. It is 0 for numbers, and for values that recur as categories do."""
    if column.is_numeric or column.has_classes:
        return 0
    cells = column.series.dropna().head(FIRST_CELLS)
    return float(np.mean([length_in_words(str(cell)) for cell in cells]))


def free_text(columns: Sequence[Cells]) -> list[str]:
    """The names of the columns that make up a row's text, such as a title and an article."""
    lengths = {column.name: mean_length(column) for column in columns}
    enough = max(PHRASES, min(TITLES, max(lengths.values(), default=0)))
    return [name for name, length in lengths.items() if length >= enough]


def as_column(name: str, cells: pd.Series) -> Column:
    """The texts as they were typed, with accents composed. A gap is an empty text."""
    texts = [
        unicodedata.normalize("NFC", cell).strip() if isinstance(cell, str) else tidy(cell)
        for cell in cells.astype(object).fillna("")
    ]
    check_size(texts)
    return Column(name, np.array(texts, object))


def check_size(texts: Sequence[str]) -> None:
    limits.check_limit(len(texts), limits.TEXTS, "texts", "Keep a sample of them")
    words = round(estimated_words(texts)[0], -5)
    limits.check_limit(words, limits.WORDS, "words or so", "Keep fewer texts, or shorten them")


def joined(columns: Sequence[Column]) -> np.ndarray:
    """Each row's text, with a line for each column."""
    rows = zip(*(column.values for column in columns), strict=True)
    return np.array(["\n".join(filter(None, parts)) for parts in rows], object)


def as_queries(frame: pd.DataFrame, notes: Sequence[str] = ()) -> Queries:
    """From a frame whose last column holds the texts."""
    column = as_column(frame.columns[-1], frame.iloc[:, -1])
    if empty := frame.index[column.gaps].tolist():
        notes = [*notes, f"Nothing to measure, so {NO_MEANING}: row {listed(empty)}."]
    return Queries(Records(cells=frame, columns=[column], notes=notes))
