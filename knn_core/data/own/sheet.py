"""A file or a DataFrame as named columns of cells, with the file's own row numbers."""

import csv
import io
import re
import warnings
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_core.data.files import Source, read_bytes
from knn_core.data.own import limits, options
from knn_core.data.own.cells import NUMBER_GAPS, OTHER_MARK, Cells, any_number
from knn_core.data.own.options import Head, ReadOptions
from knn_core.data.own.text import encoding_of, listed, tidy
from knn_core.data.own.workbook import OLD_EXCEL, ZIP, read_workbook
from knn_core.errors import InputError, check_choice, check_count
from knn_core.progress import Progress, silent

HEAD_ROWS, HEAD_LETTERS = 200, 30_000  # the options are proposed from this much
CHUNK_CELLS = 4_000_000  # parsed at a time, so that pixels never pile up as 64-bit numbers
ORANGE_FLAGS = {"class": "target", "meta": "name", "ignore": "left out"}
SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|(?P<mean>mean|average))\W*", re.IGNORECASE)


class Sheet:
    """`known` are names that the header may hold, and `options` those that the user has set."""

    def __init__(
        self,
        source: Source | pd.DataFrame,
        options: ReadOptions = ReadOptions(),  # noqa: B008
        known: Collection[str] = (),
        progress: Progress = silent,
        usual_decimal: str | None = None,
    ) -> None:
        self.options, self._known, self._usual_decimal = options, known, usual_decimal
        self.nominal: list[str] = []  # the columns that the file says are no amounts
        self.sheets: list[str] = []  # of a workbook
        self.declared: dict[str, str] = {}  # the roles that the file itself gives to columns
        self.notes: list[str] = []
        self.has_header = True
        if options.decimal is not None:
            check_choice("decimal mark", options.decimal, OTHER_MARK)
        if isinstance(source, pd.DataFrame):
            self.cells = self._from_frame(source)
        else:
            content = read_bytes(source, limits.MEGABYTES)
            if content.startswith((ZIP, OLD_EXCEL)):
                self.cells = self._without_footer(self._from_workbook(content))
            else:
                self.cells = self._without_footer(self._from_text(content, progress))
        if self.cells.empty:
            raise InputError("The table has no rows of data. Add them and save it again.")

    @cached_property
    def columns(self) -> dict[str, Cells]:
        decimal = self.options.decimal or "."
        return {str(name): Cells(series, decimal) for name, series in self.cells.items()}

    def _from_frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        limits.check_shape(*frame.shape)
        cells = frame.set_axis(_unique([tidy(name) for name in frame.columns]), axis=1)
        self.nominal = list(cells.select_dtypes("category"))
        return cells

    def _from_workbook(self, content: bytes) -> pd.DataFrame:
        rows, name, self.sheets = read_workbook(content, self.options.sheet)
        if len(self.sheets) > 1 and not self.options.sheet:
            self.notes.append(f"Read the largest sheet, “{name}”, and left out the others.")
        self.options = self.options._replace(sheet=name)
        head = [["" if cell is None else tidy(cell) for cell in row] for row in rows[:HEAD_ROWS]]
        names, start = self._header(head)
        self._decimal({c for row in rows[start:HEAD_ROWS] for c in row if isinstance(c, str)})
        cells = pd.DataFrame(rows[start:], range(start + 1, len(rows) + 1))
        return self._named(cells.dropna(how="all"), names)

    def _from_text(self, content: bytes, progress: Progress) -> pd.DataFrame:
        encoding = self.options.encoding or encoding_of(content)
        if not encoding:
            raise InputError("This file is not a table that can be read. Save it as CSV or .xlsx.")
        if not self.options.encoding and not encoding.lower().startswith(("ascii", "utf")):
            self.notes.append(f"Read as {encoding}. If a name looks wrong, choose the encoding.")
        self.options = self.options._replace(encoding=encoding)
        try:
            text = content[:3_000_000].decode(encoding, "replace").removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
        limits.check_shape(content.count(b"\n") - 1, 1)
        try:
            if arff := re.match(r"(?is)(\s*%[^\n]*\n)*\s*@relation.*?\n\s*@data[^\n]*\n", text):
                names, start, head, how = self._arff(arff[0], _first_lines(text[arff.end() :]))
            else:
                lines = _first_lines(text)
                is_one_column = text.partition("\n")[0].strip('"\r ') in self._known
                separator = "\t" if is_one_column else options.propose_separator(lines)
                separator = self.options.separator or separator
                if len(separator) != 1 or separator in '"\r\n':
                    raise InputError(f"A separator is one sign, such as “;”, not {separator!r}.")
                self.options = self.options._replace(separator=separator)
                head, how = options.split(lines, separator), {}
                limits.check_shape(0, max(map(len, head), default=0))
                names, start = self._header(head)
                head = head[start:]
            self._decimal(dict.fromkeys(cell for row in head for cell in row))
            return self._named(self._parse(content, head, len(names), start, how, progress), names)
        except (pd.errors.ParserError, csv.Error) as error:
            row = int(found[1]) if (found := re.search(r"(?:line|row) (\d+)", str(error))) else 0
            if "Expected" in str(error):
                raise _too_many_values(row) from None
            where = f" in row {row + 1}" if found else ""
            raise InputError(f'A quote ("){where} is never closed. Remove it.') from None

    def _arff(self, header: str, lines: list[str]) -> tuple[list[str], int, Head, dict[str, Any]]:
        """SciPy reads the attributes, and pandas, which is much quicker, the rows."""
        from scipy.io import arff

        plain = re.sub(r"(?im)\s(string|date\s.*|date)\s*$", " numeric", header).replace('"', "'")
        try:
            meta = arff.loadarff(io.StringIO(re.sub(r"(?m)^\s+", "", plain)))[1]
        except (arff.ArffError, ValueError, NotImplementedError, csv.Error) as error:
            raise InputError(f"The ARFF header cannot be read: {error}. Save it as CSV.") from None
        if any(line.startswith("{") for line in lines):
            raise InputError("This is a sparse ARFF file. Save it with all its values, or as CSV.")
        names = [name.strip("'") for name in meta.names()]
        kinds = zip(names, meta.types(), strict=True)
        self.nominal = [name for name, kind in kinds if kind == "nominal"]
        if "class" not in map(str.lower, names):
            self.declared[names[-1]] = "target"  # as in Weka
        self.options = self.options._replace(separator=",", decimal=".")
        quote = '"' if '"' in "".join(line for line in lines if line[0] != "%") else "'"
        rows = csv.reader((line for line in lines if line[0] != "%"), quotechar=quote)
        head = [[cell.strip() for cell in row] for row in rows]
        return names, header.count("\n"), head, {"quotechar": quote, "comment": "%"}

    def _header(self, head: Head) -> tuple[list[str], int]:
        """The names as the file has them, and how many rows stand above the data."""
        if not any(map(any, head)):
            raise InputError("The table has no rows of data. Add them and save it again.")
        row, start = options.propose_header(head, self._known)
        if self.options.header_row not in (None, row):
            chosen = check_count("The header row", self.options.header_row, 0, len(head), "0: none")
            row, start = chosen, chosen or row - 1
        names = head[row - 1] if row else []
        flags = head[row + 1] if 0 < row < len(head) - 1 else []
        if any(flags) and set(flags) <= {"", *ORANGE_FLAGS}:  # Orange: names, types, flags
            start = row + 2
            for name, kind, flag in zip(names, head[row], flags + [""] * len(names), strict=False):
                if flag:
                    self.declared[tidy(name)] = ORANGE_FLAGS[flag]
                if kind not in ("", "c", "continuous", "s", "string", "t", "time"):
                    self.nominal.append(tidy(name))
        elif others := [i + 1 for i in range(start) if i + 1 != row and any(head[i])]:
            self.notes.append(f"Left out row {listed(others)}: text above the data.")
        self.options, self.has_header = self.options._replace(header_row=row), row > 0
        rows = [cells for cells in head[start:] if any(cells)]
        width = options.usual_width(rows)
        if names[:1] == ["#"] and len(names) > width:  # NumPy writes the names as a comment
            names = names[1:]
        is_short = row and len(names) == width - 1 and any(cells[-1] for cells in rows)
        if is_short and len({cells[0] for cells in rows}) == len(rows):
            names = ["", *names]  # R writes no name above its row names
        return names or [""] * width, start

    def _decimal(self, cells: Collection[str]) -> None:
        if self.options.decimal is None:
            marked = [cell for cell in cells if "," in cell or "." in cell]
            decimal = options.propose_decimal(marked, self.options.separator, self._usual_decimal)
            self.options = self.options._replace(decimal=decimal)

    def _parse(
        self, content: bytes, head: Head, width: int, start: int, how: Any, progress: Progress
    ) -> pd.DataFrame:
        separator, decimal = self.options.separator, self.options.decimal or "."
        width = max([width, *map(len, head)]) + 1  # a value in the spare column is one too many
        seen = [{row[i] for row in head if i < len(row)} - {*NUMBER_GAPS} for i in range(width)]
        as_typed = {i for i in range(width) if _must_stay_as_typed(seen[i], decimal, width)}
        # pandas drops a thousands mark wherever it stands, which would turn a stray 1.5 into 15.
        mark = OTHER_MARK[decimal]
        grouped = any(mark in cell for i in range(width) if i not in as_typed for cell in seen[i])
        stray = rf"[{mark}](?<=\d.)(?!\d{{3}}(?!\d))\d".encode()
        grouped = grouped and (mark == separator or not re.search(stray, content))
        rows, chunks = content.count(b"\n") + 1, []
        with warnings.catch_warnings(action="ignore"):  # of mixed types, which `Cells` sorts out
            for chunk in pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if separator == " " else separator,
                decimal=decimal,
                thousands=mark if grouped else None,
                encoding=self.options.encoding,
                encoding_errors="replace",
                header=None,
                names=range(width),
                skiprows=start,
                skip_blank_lines=False,
                skipinitialspace=True,
                dtype=dict.fromkeys(as_typed, str),
                keep_default_na=False,
                na_values={i: [""] if i in as_typed else NUMBER_GAPS for i in range(width)}
                if as_typed
                else NUMBER_GAPS,
                chunksize=CHUNK_CELLS // width,
                **how,
            ):
                done = len(chunks) * (CHUNK_CELLS // width) + len(chunk)
                limits.check_shape(done, width - 1)
                progress(min(1, done / rows))
                chunks.append(_compact(chunk.dropna(how="all") if chunk[0].hasnans else chunk))
        cells = pd.concat(chunks)
        return cells.set_axis(cells.index + start + 1)

    def _named(self, cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        """Without the columns that have neither a name nor a value."""
        for _, extra in cells.iloc[:, len(names) :].items():
            if (row := extra.first_valid_index()) is not None:
                raise _too_many_values(row)
        cells = cells.reindex(columns=range(len(names)))
        kept = [
            bool(name) or cells[i].first_valid_index() is not None for i, name in enumerate(names)
        ]
        return cells.set_axis(_unique([tidy(name) for name in names]), axis=1).loc[:, kept]

    def _without_footer(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Remarks, totals and averages may stand below the data."""
        while len(cells) > 2 and (why := _footer(cells, self.options.decimal or ".")):
            self.notes.append(f"Left out row {cells.index[-1]}: {why}.")
            cells = cells.iloc[:-1]
        return cells


def _first_lines(text: str) -> list[str]:
    lines: list[str] = []
    letters = 0
    for line in io.StringIO(text, newline=None):
        if len(lines) == HEAD_ROWS or (letters > HEAD_LETTERS and len(lines) >= 8):
            break
        lines.append(line)
        letters += len(line)
    return lines


def _must_stay_as_typed(values: set[str], decimal: str, width: int) -> bool:
    """Words; codes such as 007; and what may be labels such as 1.1 and 1.10."""
    if width > 100 and len(values) > 3:  # a wide table's numbers are measurements
        values = set(sorted(values)[-3:])
    numbers = np.array([any_number(value, decimal) for value in values])
    if np.isnan(numbers).sum() * 2 >= max(1, len(values)):
        return True
    has_fractions = len(values) <= 12 and np.any(numbers != np.floor(numbers))
    return width <= 100 and bool(has_fractions or any(re.match(r"0\d+$", v) for v in values))


def _compact(chunk: pd.DataFrame) -> pd.DataFrame:
    """Columns of whole numbers from 0 to 255 are kept as bytes."""
    columns: dict[Any, Any] = dict(chunk.items())
    for name, column in columns.items():
        if column.dtype.kind in "if" and np.all((first := column.to_numpy()[:9]) == first // 1):
            with np.errstate(invalid="ignore"):
                small = column.to_numpy().astype(np.uint8)
            columns[name] = small if np.array_equal(small, column.to_numpy()) else column
    return pd.DataFrame(columns, chunk.index, copy=False)


def _footer(cells: pd.DataFrame, decimal: str) -> str:
    last = cells.iloc[-1].dropna()
    numbers = {name: any_number(cell, decimal) for name, cell in last.items()}
    words = [name for name, value in numbers.items() if np.isnan(value)]
    new = [name for name in words if not (cells[name].iloc[:-1] == last[name]).any()]
    if len(new) == len(last) <= cells.shape[1] / 2:
        return "text below the data"
    for name in new:
        if found := SUMMARY.fullmatch(str(last[name])):
            known = [Cells(cells[name].iloc[:-1], decimal).known for name in numbers]
            means = [values.mean() if len(values) else np.nan for values in known]
            # Without a mean beside it, "average" is a class, as between "good" and "poor".
            if not found["mean"] or np.isclose(list(numbers.values()), means, rtol=0.02).any():
                return f"“{last[name]}” sums up the others"
    return ""


def _unique(own: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(own, 1):
        name = name or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _too_many_values(row: object) -> InputError:
    return InputError(
        f"Row {row} has more values than the table has columns. Check the separator and the header "
        "row, or put quotes around a value that contains the separator, such as a decimal comma."
    )
