"""Text with separators, parsed once by pandas."""

import csv
import io
import re
import warnings
from collections.abc import Collection

import numpy as np
import pandas as pd

from knn_core import budget
from knn_core.data.files import ReadOptions
from knn_core.data.own import limits
from knn_core.data.own.cells import FEW, NUMBER_GAPS
from knn_core.data.own.numerals import OTHER_MARK, any_number
from knn_core.data.own.options import Head
from knn_core.errors import InputError
from knn_core.progress import report

CHUNK_CELLS = 4_000_000  # parsed at a time, so that pixels never pile up as 64-bit numbers
FEWEST_CHUNK_ROWS = 600  # a chunk costs time for each column, however few its rows
CHUNK_CELL_BYTES = 48  # pandas' tokens, their numbers and the copies that find the bytes
PADDING_BYTES = 100_000
STARTS_WITH_QUOTE = re.compile(rb'(?<![^\t\n]) *"[^\t\r\n]*')
QUOTED = re.compile(rb' *"[^"]*(""[^"]*)*" *')
WIDE = 64  # with more columns, numbers are pixels or measurements, not codes


def parse(
    content: bytes,
    options: ReadOptions,
    head: Head,
    width: int,
    start: int,
    coded: Collection[int],
    keeps_gaps: bool,
) -> pd.DataFrame:
    """The rows of UTF-8 below the first `start`, by their row numbers. `head` shows the first.

    `coded` columns stay as typed. With `keeps_gaps`, a row of nothing but gaps is a row too.
    """
    separator, decimal = options.separator or ",", options.decimal or "."
    lines = content.count(b"\n") + (not content.endswith(b"\n"))
    limits.check_shape(lines - start, width)
    is_one_column = width == 1
    width = max([width, *map(len, head)]) + 1  # a value in the spare column is one too many
    seen = [{row[i] for row in head if i < len(row)}.difference(NUMBER_GAPS) for i in range(width)]
    as_typed = {i for i in range(width) if i in coded or _must_stay(seen[i], decimal, width)}
    gaps = {i: [""] if i in as_typed else NUMBER_GAPS for i in range(width)}
    numbers = "".join(cell for i in range(width) if i not in as_typed for cell in seen[i])
    thousands = OTHER_MARK[decimal]
    # pandas drops a thousands mark wherever it stands, which would turn a stray 1.5 into 15.
    stray = rf"\{thousands}(?!\d{{3}}\D)(?<=\d.)\d".encode()
    is_grouped = thousands in numbers and (thousands == separator or not re.search(stray, content))
    # Skipping spaces slows pandas by a third, so it is done only where the first rows need it.
    is_padded = any(f"{mark} ".encode() in content[:PADDING_BYTES] for mark in (separator, "\n"))
    # Any type that is given costs time for every column, and words stay words without one.
    typed = as_typed if width <= WIDE else coded
    step = max(FEWEST_CHUNK_ROWS, CHUNK_CELLS // width)
    is_compact = width > WIDE and all(cell.isdecimal() and len(cell) < 4 for cell in seen[1])
    # The chunks, and then the same joined. Words take about as much as they do in the file.
    kept = 2 * lines * width * (1 if is_compact else 8) + (len(content) if as_typed else 0)
    chunks = []
    try:
        with (
            budget.reserve(kept + min(step, lines) * width * CHUNK_CELL_BYTES),
            warnings.catch_warnings(action="ignore"),  # of mixed types, which `Cells` sorts out
        ):
            for chunk in pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if separator == " " else separator,
                decimal=decimal,
                thousands=thousands if is_grouped else None,
                header=None,
                names=range(width),
                skiprows=start,
                skip_blank_lines=False,
                skipinitialspace=is_padded,
                dtype=dict.fromkeys(typed, str) or None,
                keep_default_na=False,
                na_values=gaps if as_typed else NUMBER_GAPS,  # one list is quicker
                chunksize=step,
                low_memory=False,  # it would cut a wide chunk into many of a few rows
            ):
                limits.check_shape(chunk.index.stop, width - 1)
                report("Reading", min(1, chunk.index.stop / lines))
                if not keeps_gaps and chunk[0].hasnans:
                    chunk = chunk.dropna(how="all")
                chunks.append(_compact(chunk) if width > WIDE else chunk)
            cells = pd.concat(chunks)
    except pd.errors.ParserError as error:
        row = int(found[1]) if (found := re.search(r"(?:line|row) (\d+)", str(error))) else 0
        if "Expected" in str(error):
            raise too_many_values(row) from None
        raise InputError(f'A quote (") from row {row + 1} on is never closed. Remove it.') from None
    if keeps_gaps and cells[0].hasnans:
        is_blank = row_lengths(content, separator)[cells.index + start] < (
            1 if is_one_column else 2
        )
        is_blank &= cells[0].isna().to_numpy()
        if is_one_column:  # there a blank line is a gap, except at the end
            is_blank = np.logical_and.accumulate(is_blank[::-1])[::-1]
        cells = cells[~is_blank]
    return cells.set_axis(cells.index + start + 1)


def with_quotes_escaped(content: bytes) -> bytes:
    """Files with tabs are often written without quoting, so a text may start with a quote.

    Read as CSV, it would swallow the rows up to the next quote. If every line has the same number
    of tabs, though, every line is a row.
    """
    if (
        b'"' not in content
        or len({line.count(b"\t") for line in io.BytesIO(content) if line.strip()}) > 1
    ):
        return content

    def escaped(cell: re.Match[bytes]) -> bytes:
        return cell[0] if QUOTED.fullmatch(cell[0]) else b'"%s"' % cell[0].replace(b'"', b'""')

    return STARTS_WITH_QUOTE.sub(escaped, content) if b"\t" in content else content


def row_lengths(content: bytes, separator: str) -> np.ndarray:
    """How many cells each row has. pandas does not tell a blank line from a row of gaps."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace")
    if separator == " ":
        return np.array([len(line.split()) for line in lines])
    try:
        return np.array([*map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True))])
    except csv.Error:
        raise InputError("A cell has more than 131,072 letters. Shorten it.") from None


def too_many_values(row: object) -> InputError:
    return InputError(
        f"Row {row} has more values than the table has columns. Check the separator and the header "
        "row, or put quotes around a value that contains the separator, such as a decimal comma."
    )


def _must_stay(values: set[str], decimal: str, width: int) -> bool:
    """Words; codes such as 007; and what may be labels such as 1.1 and 1.10."""
    numbers = np.array([any_number(value, decimal) for value in values])
    if values and np.isnan(numbers).mean() >= 0.5:
        return True
    may_be_labels = len(values) <= FEW and np.any(numbers != np.floor(numbers))
    return width <= WIDE and bool(may_be_labels or any(re.match(r"0\d+$", v) for v in values))


def _compact(chunk: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers from 0 to 255 take an eighth of the memory as bytes."""
    numbers = chunk.select_dtypes("number")
    values = numbers.to_numpy()
    with np.errstate(invalid="ignore"):  # a gap becomes some byte, and so does not fit
        small = values.astype(np.uint8)
    fits = (small == values).all(axis=0)
    compact = pd.DataFrame(small[:, fits], chunk.index, numbers.columns[fits])
    others = chunk[chunk.columns.difference(compact.columns)]
    return pd.concat([compact, others], axis=1)[chunk.columns]
