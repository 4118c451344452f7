"""A file or a DataFrame as named columns of cells, with the file's own row numbers."""

from collections.abc import Collection
from functools import cached_property

import pandas as pd

from knn_core.data.files import Source, read_bytes
from knn_core.data.own import arff, delimited, limits, options
from knn_core.data.own.cells import OTHER_MARK, Cells
from knn_core.data.own.footer import without_footer
from knn_core.data.own.options import Head, ReadOptions
from knn_core.data.own.text import encoding_of, listed, tidy
from knn_core.data.own.workbook import OLD_EXCEL, ZIP, read_workbook
from knn_core.errors import InputError, check_choice, check_count
from knn_core.progress import Progress, silent

ORANGE_FLAGS = {"class": "target", "meta": "name", "ignore": "left out"}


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
        self.chosen_options = {n: v for n, v in options._asdict().items() if v is not None}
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
                cells = self._from_workbook(content)
            else:
                cells = self._from_text(content, progress)
            self.cells = without_footer(cells, self.options.decimal or ".", self.notes)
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
        head = [
            ["" if cell is None else tidy(cell) for cell in row]
            for row in rows[: delimited.HEAD_ROWS]
        ]
        names, start = self._header(head)
        self._decimal(
            {c for row in rows[start : delimited.HEAD_ROWS] for c in row if isinstance(c, str)}
        )
        cells = pd.DataFrame(rows[start:], range(start + 1, len(rows) + 1))
        return self._named(cells.dropna(how="all"), names)

    def _from_text(self, content: bytes, progress: Progress) -> pd.DataFrame:
        encoding = self.options.encoding or encoding_of(content)
        if not encoding:
            raise InputError("This file is not a table that can be read. Save it as CSV or .xlsx.")
        if not self.options.encoding and not encoding.lower().startswith(("ascii", "utf")):
            self.notes.append(f"Read as {encoding}. If a name looks wrong, choose the encoding.")
        self.options = self.options._replace(encoding=encoding)
        content = delimited.as_utf8(content, encoding)
        text = content[:3_000_000].decode(errors="replace").removeprefix("\ufeff")
        if header := arff.header_of(text):
            lines = delimited.first_lines(text[len(header) :])
            names, self.nominal, how = arff.read_header(header, lines)
            if "class" not in map(str.lower, names):
                self.declared[names[-1]] = "target"  # as in Weka
            self.options = self.options._replace(separator=",", decimal=".")
            start, lines = header.count("\n"), [line for line in lines if line[0] != "%"]
            head = options.split(lines, ",", how["quotechar"])
        else:
            lines = delimited.first_lines(text)
            is_one_column = lines[:1] and lines[0].strip('"\n ') in self._known
            separator = "\t" if is_one_column else options.propose_separator(lines)
            separator = self.options.separator or separator
            self.options = self.options._replace(separator=separator)
            head = options.split(lines, separator)
            limits.check_shape(0, max(map(len, head), default=0))
            names, start = self._header(head)
            head, how = head[start:], {}
        self._decimal(dict.fromkeys(cell for row in head for cell in row))
        cells = delimited.parse(content, self.options, head, len(names), start, progress, **how)
        return self._named(cells, names)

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

    def _named(self, cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        """Without the columns that have neither a name nor a value."""
        for _, extra in cells.iloc[:, len(names) :].items():
            if (row := extra.first_valid_index()) is not None:
                raise delimited.too_many_values(row)
        cells = cells.reindex(columns=range(len(names)))
        kept = [
            bool(name) or cells[i].first_valid_index() is not None for i, name in enumerate(names)
        ]
        return cells.set_axis(_unique([tidy(name) for name in names]), axis=1).loc[:, kept]


def _unique(own: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(own, 1):
        name = name or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
