"""A file or a DataFrame as named columns of cells, with the file's own row numbers."""

import io
from collections.abc import Collection
from functools import cached_property
from itertools import zip_longest

import pandas as pd

from knn_core.data.files import Source, read_bytes
from knn_core.data.own import arff, delimited, limits, options
from knn_core.data.own.cells import OTHER_MARK, Cells
from knn_core.data.own.footer import without_footer
from knn_core.data.own.options import Head, ReadOptions
from knn_core.data.own.spelling import encoding_of, folded, listed, tidy
from knn_core.data.own.workbook import OLD_EXCEL, ZIP, read_workbook
from knn_core.errors import InputError, check_choice, check_count

# The options are proposed from the head: this many rows, or fewer if they are long.
HEAD_ROWS, FEWEST_HEAD_ROWS, HEAD_LETTERS = 200, 8, 20_000
TOP_BYTES = 3_000_000  # enough for the head of the widest table, and for ARFF's remarks
NO_ROWS = "The table has no rows of data. Add them and save it again."
ORANGE_FLAGS = {"class": "target", "meta": "name", "ignore": "left out"}


class Grid:
    """`known` are names that the header may hold, and `options` those that the user has set."""

    def __init__(
        self,
        source: Source | pd.DataFrame,
        options: ReadOptions = ReadOptions(),  # noqa: B008
        known: Collection[str] = (),
        usual_decimal: str | None = None,
    ) -> None:
        self.options, self._known, self._usual_decimal = options, known, usual_decimal
        self.chosen_options = {n: v for n, v in options._asdict().items() if v is not None}
        self.nominal: list[str] = []  # the columns that the file says are no amounts
        self.sheets: list[str] = []  # of a workbook
        self.declared: dict[str, str] = {}  # the roles that the file itself gives to columns
        self.notes: list[str] = []
        self.has_header = True
        self.ends_empty = False  # whether the last column, which may be for labels, has no value
        if options.decimal is not None:
            check_choice("decimal mark", options.decimal, OTHER_MARK)
        if isinstance(source, pd.DataFrame):
            self.cells = self._from_frame(source)
        else:
            content = read_bytes(source, limits.MEGABYTES)
            if content.startswith((ZIP, OLD_EXCEL)):
                cells = self._from_workbook(content)
            else:
                cells = self._from_text(content)
            self.cells = without_footer(cells, self.options.decimal or ".", self.notes)
        if self.cells.empty:
            raise InputError(NO_ROWS)
        self.ends_empty |= self.cells.iloc[:, -1].first_valid_index() is None

    @cached_property
    def columns(self) -> dict[str, Cells]:
        decimal = self.options.decimal or "."
        return {str(name): Cells(series, decimal) for name, series in self.cells.items()}

    def find(self, name: str) -> Cells | None:
        """The column of this name, in any letter case."""
        alike = (column for own, column in self.columns.items() if folded(own) == folded(name))
        return self.columns.get(name) or next(alike, None)

    def _from_frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        limits.check_shape(*frame.shape)
        cells = frame.set_axis(_unique(frame.columns), axis=1)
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

    def _from_text(self, content: bytes) -> pd.DataFrame:
        encoding = self.options.encoding or encoding_of(content)
        if not encoding:
            raise InputError("This file is not a table that can be read. Save it as CSV or .xlsx.")
        if not self.options.encoding and not encoding.lower().startswith(("ascii", "utf")):
            self.notes.append(f"Read as {encoding}. If a name looks wrong, choose the encoding.")
        if self.options.encoding or not encoding.lower().startswith(("ascii", "utf-8")):
            try:
                content = content.decode(encoding).encode()
            except LookupError, UnicodeError:
                raise InputError(f"The file is not {encoding}. Choose another encoding.") from None
        self.options = self.options._replace(encoding=encoding)
        text = content[:TOP_BYTES].decode("utf-8-sig", "replace")
        if header := arff.header_of(text):
            lines = _first_lines(text[len(header) :])
            names, self.nominal, how = arff.read_header(header, lines)
            if "class" not in map(str.lower, names):
                self.declared[names[-1]] = "target"  # as in Weka
            self.options = self.options._replace(separator=",", decimal=".")
            start, lines = header.count("\n"), [line for line in lines if line[0] != "%"]
            head = options.split(lines, ",", how["quotechar"])
        else:
            lines = _first_lines(text)
            separator = self.options.separator or options.propose_separator(lines, self._known)
            self.options = self.options._replace(separator=separator)
            head = options.split(lines, separator)
            limits.check_shape(0, max(map(len, head), default=0))
            names, start = self._header(head)
            head, how = head[start:], {}
        self._decimal(dict.fromkeys(cell for row in head for cell in row))
        cells = delimited.parse(content, self.options, head, len(names), start, **how)
        return self._named(cells, names)

    def _header(self, head: Head) -> tuple[list[str], int]:
        """The names as the file has them, and how many rows stand above the data."""
        if not any(map(any, head)):
            raise InputError(NO_ROWS)
        row, start = options.propose_header(head, self._known)
        if self.options.header_row not in (None, row):
            chosen = check_count("The header row", self.options.header_row, 0, len(head), "0: none")
            row, start = chosen, chosen or row - 1
        names = head[row - 1] if row else []
        flags = head[row + 1] if 0 < row < len(head) - 1 else []
        if any(flags) and set(flags) <= {"", *ORANGE_FLAGS}:  # Orange: names, types, flags
            start = row + 2
            for name, kind, flag in zip_longest(names, head[row], flags, fillvalue=""):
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

    def _named(self, cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        """Without the columns that have neither a name nor a value."""
        for _, extra in cells.iloc[:, len(names) :].items():
            if (row := extra.first_valid_index()) is not None:
                raise delimited.too_many_values(row)
        cells = cells.reindex(columns=range(len(names)))
        kept = [
            bool(name) or cells[i].first_valid_index() is not None for i, name in enumerate(names)
        ]
        self.ends_empty = not self.has_header and not all(kept[-1:])  # that column is dropped here
        return cells.set_axis(_unique(names), axis=1).loc[:, kept]


def _first_lines(text: str) -> list[str]:
    lines: list[str] = []
    letters = 0
    for line in io.StringIO(text, newline=None):
        if len(lines) == HEAD_ROWS or (letters > HEAD_LETTERS and len(lines) >= FEWEST_HEAD_ROWS):
            break
        lines.append(line)
        letters += len(line)
    return lines


def _unique(own: Collection[object]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(map(tidy, own), 1):
        name = name or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
