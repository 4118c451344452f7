"""Names and numbers as plain text. Users' text stays text in Markdown and in a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

LONGEST_NAME = 24  # in a chart, which needs its room for the data
WEIGHT_TITLES = {"uniform": "Uniform", "distance": "1/d"}


def markdown(text: str) -> str:
    """Streamlit finds links, emoji and arrows even when escaped, so those get a word joiner."""
    text = re.sub(r"(?<=:)(?=\S)|(?<=\w)(?=@)|(?<=www)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    # An underscore within a word means nothing, and a screen reader would say its backslash.
    return re.sub(r"(?!(?<=[^\W_])_[^\W_])([!-/:-@\[-`{-~])", r"\\\1", text)


def short(name: str) -> str:
    """Long names often differ only at one end, so the middle goes."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def all_short(names: Sequence[str]) -> list[str]:
    """Shortened, and numbered where that makes two alike."""
    shortened = [short(name) for name in names]
    counts = Counter(shortened)
    return [name if counts[name] == 1 else f"{name} ({n})" for n, name in enumerate(shortened, 1)]


def joined_names(names: Sequence[str]) -> str | None:
    """As a link lists them: `age,pay`, with quotes where a name has a comma. None for none."""
    file = io.StringIO()
    csv.writer(file, lineterminator="").writerow(names)
    return file.getvalue() or None


def split_names(text: str) -> list[str]:
    return next(csv.reader([" ".join(text[: csv.field_size_limit()].split())]), [])


def as_csv(columns: Mapping[str, Iterable[object]]) -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before what it would run as a formula."""

    def cell(value: object) -> object:
        risky = isinstance(value, str) and re.match(r"[=+\-@\t\r]", value)
        return f"'{value}" if risky and not re.fullmatch(r"[-+]\d+\.?\d*", str(value)) else value

    file = io.StringIO()
    rows = [columns, *zip(*columns.values(), strict=True)]
    csv.writer(file).writerows(map(cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def score(value: float, count: int, regression: bool) -> str:
    if regression:
        return f"error (RMSE) {number(value)} on {count:,} rows"
    return f"{round(value * count)} / {count} correct, {value:.1%}"


def number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def share(value: float) -> str:
    """A whole percentage that claims neither 0 nor 100 falsely."""
    if 0 < value < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= value < 1 else f"{value:.0%}"


def counted(count: int, what: str) -> str:
    return f"{count:,} {what}" if count == 1 else f"{count:,} {what}s"


def duration(seconds: float) -> str:
    milliseconds = 1000 * seconds
    return f"{seconds:.2f} s" if round(milliseconds) >= 1000 else f"{milliseconds:.3g} ms"
