"""Text with separators, parsed once by pandas."""

import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from knn_core.data.own import limits
from knn_core.data.own.assembly import are_bytes
from knn_core.data.own.cells import FEW, NUMBER_GAPS, OTHER_MARK, any_number
from knn_core.data.own.options import Head, ReadOptions
from knn_core.errors import InputError
from knn_core.progress import report

CHUNK_CELLS = 4_000_000  # parsed at a time, so that pixels never pile up as 64-bit numbers
PADDING_BYTES = 100_000
WIDE = 64  # with more columns, numbers are pixels or measurements, not codes


def parse(
    content: bytes,
    options: ReadOptions,
    head: Head,
    width: int,
    start: int,
    **more: Any,
) -> pd.DataFrame:
    """The rows of UTF-8 below the first `start`, by their row numbers. `head` shows the first."""
    separator, decimal = options.separator, options.decimal or "."
    lines = content.count(b"\n") + (not content.endswith(b"\n"))
    limits.check_shape(lines - start, width)
    width = max([width, *map(len, head)]) + 1  # a value in the spare column is one too many
    seen = [{row[i] for row in head if i < len(row)}.difference(NUMBER_GAPS) for i in range(width)]
    as_typed = {i for i in range(width) if _must_stay_as_typed(seen[i], decimal, width)}
    gaps = {i: [""] if i in as_typed else NUMBER_GAPS for i in range(width)}
    numbers = "".join(cell for i in range(width) if i not in as_typed for cell in seen[i])
    thousands = OTHER_MARK[decimal]
    # pandas drops a thousands mark wherever it stands, which would turn a stray 1.5 into 15.
    stray = rf"\{thousands}(?!\d{{3}}\D)(?<=\d.)\d".encode()
    is_grouped = thousands in numbers and (thousands == separator or not re.search(stray, content))
    # Skipping spaces slows pandas by a third, so it is done only where the first rows need it.
    is_padded = any(f"{mark} ".encode() in content[:PADDING_BYTES] for mark in (separator, "\n"))
    chunks = []
    try:
        with warnings.catch_warnings(action="ignore"):  # of mixed types, which `Cells` sorts out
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
                dtype=dict.fromkeys(as_typed, str),
                keep_default_na=False,
                na_values=gaps if as_typed else NUMBER_GAPS,  # one list is quicker
                chunksize=CHUNK_CELLS // width,
                **more,
            ):
                limits.check_shape(chunk.index.stop, width - 1)
                report("Reading", min(1, chunk.index.stop / lines))
                filled = chunk.dropna(how="all") if chunk[0].hasnans else chunk
                if width > WIDE:
                    filled = pd.DataFrame({i: _compact(c) for i, c in filled.items()}, filled.index)
                chunks.append(filled)
    except pd.errors.ParserError as error:
        row = int(found[1]) if (found := re.search(r"(?:line|row) (\d+)", str(error))) else 0
        if "Expected" in str(error):
            raise too_many_values(row) from None
        raise InputError(f'A quote (") from row {row + 1} on is never closed. Remove it.') from None
    cells = pd.concat(chunks)
    return cells.set_axis(cells.index + start + 1)


def too_many_values(row: object) -> InputError:
    return InputError(
        f"Row {row} has more values than the table has columns. Check the separator and the header "
        "row, or put quotes around a value that contains the separator, such as a decimal comma."
    )


def _must_stay_as_typed(values: set[str], decimal: str, width: int) -> bool:
    """Words; codes such as 007; and what may be labels such as 1.1 and 1.10."""
    numbers = np.array([any_number(value, decimal) for value in values])
    if values and np.isnan(numbers).mean() >= 0.5:
        return True
    may_be_labels = len(values) <= FEW and np.any(numbers != np.floor(numbers))
    return width <= WIDE and bool(may_be_labels or any(re.match(r"0\d+$", v) for v in values))


def _compact(column: pd.Series) -> pd.Series | np.ndarray:
    """Whole numbers from 0 to 255 take an eighth of the memory as bytes."""
    if column.dtype.kind in "if" and are_bytes(values := column.to_numpy()):
        return values.astype(np.uint8)
    return column
