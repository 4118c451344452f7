"""A file or a DataFrame as named columns of cells, with the file's own row numbers."""

import io
import re
from collections.abc import Collection, Iterable
from functools import cached_property

import pandas as pd

from knn_core import budget
from knn_core.data.files import ReadOptions, Source, read_bytes
from knn_core.data.own import arff, delimited, limits, options, orange
from knn_core.data.own.cells import Cells
from knn_core.data.own.margins import without_margins
from knn_core.data.own.numerals import OTHER_MARK
from knn_core.data.own.options import Declared, Head
from knn_core.data.own.workbook import OLD_EXCEL, ZIP, read_workbook
from knn_core.data.records import Records
from knn_core.data.spelling import encoding_of, folded, listed, tidy
from knn_core.errors import InputError, check_choice, check_count

# The options are proposed from the head: this many rows, or fewer if they are long.
HEAD_ROWS, FEWEST_HEAD_ROWS, HEAD_LETTERS = 200, 8, 20_000
MOST_QUOTED = 500_000  # letters in the head, after which an open quote is taken for a slip
JSON = re.compile(rb'[\s[]*\{\s*"[^"]*"\s*:')
NO_ROWS = "The table has no rows of data. Add them and save it again."


class Grid:
    """`options` are those that the user has set, and `known` names that the header may hold.

    With `like`, the file has a known shape: that table's columns, with or without the target. It
    is read as that table was, except where it plainly differs, and rows with gaps are all kept.
    """

    def __init__(
        self,
        source: Source | pd.DataFrame,
        options: ReadOptions = ReadOptions(),  # noqa: B008
        known: Collection[str] = (),
        like: Records | None = None,
    ) -> None:
        self.options, self._like = options, like
        self._known = like.column_names if like else known
        self._usual = (like and like.options) or ReadOptions()
        self.chosen_options = {n: v for n, v in options._asdict().items() if v is not None}
        self.sheets: list[str] = []  # of a workbook
        self.declared: dict[str, Declared] = {}
        self.notes: list[str] = []
        self.has_header = True
        self.ends_empty = False  # whether the last column, which may be for labels, has no value
        if options.decimal is not None:
            check_choice("decimal mark", options.decimal, OTHER_MARK)
        if isinstance(source, pd.DataFrame):
            self.cells = self._from_frame(source)
        elif (content := read_bytes(source, limits.MEGABYTES)).startswith((ZIP, OLD_EXCEL)):
            self.cells = self._from_workbook(content)
        elif arff.START.match(content := self._as_utf8(content)):
            self.cells = self._from_arff(content)
        elif JSON.match(content):
            raise InputError("This file is JSON, which cannot be read. Save it as CSV or .xlsx.")
        else:
            self.cells = self._from_text(content)
        if self.cells.empty:
            raise InputError(NO_ROWS)
        self.ends_empty |= self.cells.iloc[:, -1].first_valid_index() is None

    @cached_property
    def columns(self) -> dict[str, Cells]:
        return self.columns_of(self.cells)

    def columns_of(self, rows: pd.DataFrame) -> dict[str, Cells]:
        """Each column of some of the rows."""
        decimal, plain = self.options.decimal or ".", Declared()
        return {
            name: Cells(series, decimal, len(self.cells), self.declared.get(name, plain).categories)
            for name, series in rows.items()
        }

    @cached_property
    def _by_folded_name(self) -> dict[str, Cells]:
        return {folded(name): column for name, column in reversed(self.columns.items())}

    def find(self, name: str) -> Cells | None:
        """The column of this name, in any letter case."""
        return self.columns.get(name) or self._by_folded_name.get(folded(name))

    def _from_frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        limits.check_shape(*frame.shape)
        names = _unique(frame.columns)
        if self._goes_by_position(map(tidy, frame.columns)):
            names = self._by_position([len(names)])
        for name, dtype in zip(names, frame.dtypes, strict=True):
            if isinstance(dtype, pd.CategoricalDtype):
                self.declared[name] = Declared("category", "", [*map(tidy, dtype.categories)])
        return frame.set_axis(names, axis=1)

    def _from_workbook(self, content: bytes) -> pd.DataFrame:
        rows, name, self.sheets = read_workbook(content, self.options.sheet)
        if len(self.sheets) > 1 and not self.options.sheet:
            self.notes.append(f"Read the largest sheet, “{name}”, and left out the others.")
        self.options = self.options._replace(sheet=name)
        head = [["" if cell is None else tidy(cell) for cell in row] for row in rows[:HEAD_ROWS]]
        names, start = self._header(head)
        decimal = self._decimal({c for r in rows[start:HEAD_ROWS] for c in r if isinstance(c, str)})
        cells = pd.DataFrame(rows[start:], range(start + 1, len(rows) + 1))
        cells = self._named(cells if self._like else cells.dropna(how="all"), names)
        return without_margins(cells, decimal, self._like, lambda _: bool(self._like), self.notes)

    def _as_utf8(self, content: bytes) -> bytes:
        encoding = self.options.encoding or encoding_of(content)
        if not self.options.encoding and not _is_unicode(encoding or ""):
            if not encoding:
                raise InputError(
                    "This file is not a table that can be read. Save it as CSV or .xlsx."
                )
            if self._usual.encoding and not _is_unicode(self._usual.encoding):
                encoding = self._usual.encoding
            else:
                self.notes.append(
                    f"Read as {encoding}. If a name looks wrong, choose the encoding."
                )
        assert encoding
        if self.options.encoding or not encoding.lower().startswith(("ascii", "utf-8")):
            try:
                with budget.reserve(4 * len(content)):
                    content = content.decode(encoding).encode()
            except LookupError, UnicodeError:
                raise InputError(f"The file is not {encoding}. Choose another encoding.") from None
        self.options = self.options._replace(encoding=encoding)
        return content

    def _from_arff(self, content: bytes) -> pd.DataFrame:
        names, declared, rows, start, notes = arff.read_arff(content)
        self.declared = dict(zip(_unique(names), declared, strict=True))
        self.options = self.options._replace(separator=",", decimal=".")
        self.notes += notes
        return self._parsed(rows, options.split(_first_lines(rows[start:]), ","), names, start)

    def _from_text(self, content: bytes) -> pd.DataFrame:
        lines = _first_lines(content)
        separator = self.options.separator or options.propose_separator(
            lines, self._known, self._usual.separator
        )
        self.options = self.options._replace(separator=separator)
        if separator == "\t":
            content = delimited.with_quotes_escaped(content)
            lines = _first_lines(content)
        head = options.split(lines, separator)
        limits.check_shape(0, max(map(len, head), default=0))
        names, start = self._header(head)
        decimal = self._decimal(dict.fromkeys(cell for row in head[start:] for cell in row))
        cells = self._parsed(content, head[start:], names, start)

        def has_shape(row: int) -> bool:
            fewest = min(2, len(names))
            return bool(self._like) and delimited.row_lengths(content, separator)[row - 1] >= fewest

        return without_margins(cells, decimal, self._like, has_shape, self.notes)

    def _parsed(self, content: bytes, head: Head, names: list[str], start: int) -> pd.DataFrame:
        coded = {name for name, column in self.declared.items() if column.categories}
        if self._like:
            coded |= {
                column.name for column in self._like.columns if column.categories or column.is_text
            }
        as_typed = {i for i, name in enumerate(_unique(names)) if name in coded}
        keeps_gaps = self._like is not None
        cells = delimited.parse(
            content, self.options, head, len(names), start, as_typed, keeps_gaps
        )
        return self._named(cells, names)

    def _header(self, head: Head) -> tuple[list[str], int]:
        """The columns' names, and how many rows stand above the data."""
        if not any(map(any, head)):
            raise InputError(NO_ROWS)
        if self.options.header_row in (None, 1) and (declared := orange.three_rows(head)):
            self.declared = dict(zip(_unique(head[0]), declared, strict=False))
            self.options = self.options._replace(header_row=1)
            return head[0], 3
        row, start = self._proposed_header(head)
        if self.options.header_row not in (None, row):
            chosen = check_count("The header row", self.options.header_row, 0, len(head), "0: none")
            row, start = chosen, chosen or row - 1
        if others := [i + 1 for i in range(start) if i + 1 != row and any(head[i])]:
            self.notes.append(f"Left out row {listed(others)}: text above the data.")
        self.options, self.has_header = self.options._replace(header_row=row), row > 0
        rows = [cells for cells in head[start:] if any(cells)]
        width = options.usual_width(rows)
        if self._goes_by_position(head[row - 1] if row else []):
            width = max(map(len, rows), default=0)
            is_spare = not any(cell for cells in rows for cell in cells[width - 1 :])
            return self._by_position([width, width - 1] if is_spare else [width]), start
        if not row:
            return [""] * width, start
        prefixed = [orange.one_row(cell) for cell in head[row - 1]]
        names = [name for name, _ in prefixed]
        self.declared = {tidy(name): says for name, says in prefixed if says != Declared()}
        if names[:1] == ["#"] and len(names) > width:  # NumPy writes the names as a comment
            names = names[1:]
        is_short = len(names) == width - 1 and any(cells[-1] for cells in rows)
        if is_short and len({cells[0] for cells in rows}) == len(rows):
            names = ["", *names]  # R writes no name above its row names
        return names, start

    def _proposed_header(self, head: Head) -> tuple[int, int]:
        """In a file of known shape, the data starts right below the row with the known names."""
        if self._like:
            row = options.row_with_names(head, self._known)
            if row or not _are_names(self._known):
                return row, row
        return options.propose_header(head, self._known)

    def _goes_by_position(self, names: Iterable[str]) -> bool:
        is_nameless = self._like is not None and not _are_names(self._known)
        return is_nameless and set(names).isdisjoint(self._known)

    def _by_position(self, widths: list[int]) -> list[str]:
        """The training table's names for a file without any."""
        assert self._like
        without_target = [name for name in self._known if name not in self._like.targets]
        for width in widths:
            for names in (list(self._known), without_target):
                if len(names) == width:
                    return names
        raise InputError(
            f"The file has {widths[0]} columns, but the training file has {len(self._known)}, with "
            "no names. Give both the same columns, with or without the target."
        )

    def _decimal(self, cells: Collection[str]) -> str:
        marked = [cell for cell in cells if "," in cell or "." in cell]
        decimal = self.options.decimal or options.propose_decimal(
            marked, self.options.separator, self._usual.decimal
        )
        self.options = self.options._replace(decimal=decimal)
        return decimal

    def _named(self, cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        """Without the columns that have neither a name nor a value."""
        for _, extra in cells.iloc[:, len(names) :].items():
            if (row := extra.first_valid_index()) is not None:
                raise delimited.too_many_values(row)
        cells = cells.reindex(columns=range(len(names)))
        empty = [i for i, name in enumerate(names) if not name and not cells[i].notna().any()]
        self.ends_empty = not self.has_header and len(names) - 1 in empty
        cells = cells.set_axis(_unique(names), axis=1)
        return cells.drop(columns=cells.columns[empty]) if empty else cells


def _is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith(("ascii", "utf"))


def _are_names(names: Collection[str]) -> bool:
    """Whether a file gave them, and they are not just "column 1", "column 2", …"""
    return not all(name.startswith("column ") for name in names)


def _first_lines(content: bytes) -> list[str]:
    lines: list[str] = []
    rows = letters = quotes = 0
    for line in io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace"):
        lines.append(line)
        letters, quotes = letters + len(line), quotes + line.count('"')
        rows += quotes % 2 == 0 or letters > MOST_QUOTED  # within quotes, the row goes on
        if rows == HEAD_ROWS or (letters > HEAD_LETTERS and rows >= FEWEST_HEAD_ROWS):
            break
    return lines


def _unique(own: Collection[object]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(map(tidy, own), 1):
        name = name or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
