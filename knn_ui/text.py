"""Users' text stays text: in Markdown, in HTML and charts, and in a spreadsheet."""

import csv
import html
import io
import re
from collections.abc import Iterable, Mapping


def markdown(text: str) -> str:
    """Streamlit finds links, emoji and arrows even when escaped, so those get a word joiner."""
    text = re.sub(r"(?<=:)(?=\S)|(?<=\w)(?=@)|(?<=www)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def in_chart(text: str) -> str:
    return html.escape(text if len(text) <= 28 else f"{text[:27]}…", quote=False)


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


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
