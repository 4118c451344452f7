"""Text with separators, parsed once by pandas."""

import codecs
import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from knn_core.data.own import limits
from knn_core.data.own.cells import NUMBER_GAPS, OTHER_MARK, any_number
from knn_core.data.own.options import Head, ReadOptions
from knn_core.data.own.target import FEW
from knn_core.errors import InputError
from knn_core.progress import Progress

HEAD_ROWS, HEAD_LETTERS = 200, 20_000  # the options are proposed from this much
CHUNK_CELLS = 4_000_000  # parsed at a time, so that pixels never pile up as 64-bit numbers
WIDE = 64  # from so many columns on, numbers are pixels or measurements, not codes


def as_utf8(content: bytes, encoding: str) -> bytes:
    try:
        if codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
            return content
        return content.decode(encoding, "replace").encode()
    except (LookupError, UnicodeError):
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None


def first_lines(text: str) -> list[str]:
    lines: list[str] = []
    letters = 0
    for line in io.StringIO(text, newline=None):
        if len(lines) == HEAD_ROWS or (letters > HEAD_LETTERS and len(lines) >= 8):
            break
        lines.append(line)
        letters += len(line)
    return lines


def parse(
    content: bytes,
    options: ReadOptions,
    head: Head,
    width: int,
    start: int,
    progress: Progress,
    **more: Any,
) -> pd.DataFrame:
    """The rows below the first `start`, indexed by their row numbers. `head` shows the first."""
    separator, decimal = options.separator, options.decimal or "."
    lines = content.count(b"\n") + (not content.endswith(b"\n"))
    limits.check_shape(lines - start, width)
    width = max([width, *map(len, head)]) + 1  # a value in the spare column is one too many
    seen = [{row[i] for row in head if i < len(row)}.difference(NUMBER_GAPS) for i in range(width)]
    as_typed = {i for i in range(width) if _must_stay_as_typed(seen[i], decimal, width)}
    gaps = {i: [""] if i in as_typed else NUMBER_GAPS for i in range(width)}
    # pandas drops a thousands mark wherever it stands, which would turn a stray 1.5 into 15.
    mark = OTHER_MARK[decimal]
    stray = rf"\{mark}(?!\d{{3}}\D)(?<=\d.)\d".encode()
    grouped = any(mark in cell for i in range(width) if i not in as_typed for cell in seen[i])
    grouped = grouped and (mark == separator or not re.search(stray, content))
    chunks: list[list[Any]] = []
    numbers, step = [], CHUNK_CELLS // width
    try:
        with warnings.catch_warnings(action="ignore"):  # of mixed types, which `Cells` sorts out
            for chunk in pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if separator == " " else separator,
                decimal=decimal,
                thousands=mark if grouped else None,
                header=None,
                names=range(width),
                skiprows=start,
                skip_blank_lines=False,
                skipinitialspace=bool(
                    re.search(rf"[\n{re.escape(separator or '')}] ".encode(), content[:100_000])
                ),
                dtype=dict.fromkeys(as_typed, str),
                keep_default_na=False,
                na_values=gaps if as_typed else NUMBER_GAPS,
                chunksize=step,
                **more,
            ):
                done = len(chunks) * step + len(chunk)
                limits.check_shape(done, width - 1)
                progress(min(1, done / max(1, lines)))
                filled = chunk.dropna(how="all") if chunk[0].hasnans else chunk
                if lines <= step and len(chunk) < step:
                    return filled.set_axis(filled.index + start + 1)
                numbers.append(filled.index.to_numpy() + start + 1)
                chunks.append([_compact(column, width) for _, column in filled.items()])
    except pd.errors.ParserError as error:
        row = int(found[1]) if (found := re.search(r"(?:line|row) (\d+)", str(error))) else 0
        if "Expected" in str(error):
            raise too_many_values(row) from None
        raise InputError(f'A quote (") from row {row + 1} on is never closed. Remove it.') from None
    except UnicodeDecodeError:
        raise InputError(
            f"The file is not all {options.encoding}. Choose another encoding."
        ) from None
    # Column by column, so that each piece is freed as soon as it has been copied.
    columns = {i: _joined([chunk.pop() for chunk in chunks]) for i in reversed(range(width))}
    return pd.DataFrame(dict(reversed(columns.items())), np.concatenate(numbers), copy=False)


def too_many_values(row: object) -> InputError:
    return InputError(
        f"Row {row} has more values than the table has columns. Check the separator and the header "
        "row, or put quotes around a value that contains the separator, such as a decimal comma."
    )


def _must_stay_as_typed(values: set[str], decimal: str, width: int) -> bool:
    """Words; codes such as 007; and what may be labels such as 1.1 and 1.10."""
    numbers = np.array([any_number(value, decimal) for value in sorted(values)[: 2 * FEW]])
    if np.isnan(numbers).sum() * 2 >= max(1, len(numbers)):
        return True
    may_be_labels = len(values) <= FEW and np.any(numbers != np.floor(numbers))
    return width <= WIDE and bool(may_be_labels or any(re.match(r"0\d+$", v) for v in values))


def _compact(column: pd.Series, width: int) -> pd.Series | np.ndarray:
    """A wide table's columns of whole numbers from 0 to 255 are kept as bytes."""
    if column.dtype.kind not in "if":
        return column
    values = column.to_numpy()
    with np.errstate(invalid="ignore"):
        small = values.astype(np.uint8) if width > WIDE else values
    return small if small is values or (small == values).all() else values


def _joined(pieces: list[pd.Series | np.ndarray]) -> Any:
    if all(isinstance(piece, np.ndarray) for piece in pieces):
        return np.concatenate(pieces)
    return pd.concat(map(pd.Series, pieces)).array
