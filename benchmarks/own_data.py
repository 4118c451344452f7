"""`read_table` against a bare `pandas.read_csv` that is told the right options, and
against itself with ten times the columns.

Run it with `python -m benchmarks.own_data`.
"""

import io
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import header, ms, row, seconds
from knn_core import load_dataset, read_table

DIALECTS: dict[str, dict[str, Any]] = {
    "Commas": {},
    "Semicolons, decimal commas": {"sep": ";", "decimal": ","},
    "Tabs, UTF-16": {"sep": "\t", "encoding": "utf-16"},
    "Windows-1252": {"encoding": "cp1252"},
}
Case = tuple[str, bytes, dict[str, Any]]


def measurements(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 20)).round(3)).add_prefix("sensor")
    return table.assign(kind=random.choice(["oak", "ash", "érable"], rows))


def census(rows: int) -> pd.DataFrame:
    """Like Adult: six columns of numbers, some with gaps, and eight of ten categories each."""
    random, table = np.random.default_rng(0), measurements(rows).iloc[:, -7:]
    table.iloc[::20, :2] = np.nan
    words = [f"answer {letter}" for letter in "abcdefghij"]
    return pd.DataFrame(random.choice(words, (rows, 8))).add_prefix("question").join(table)


def saved(table: pd.DataFrame, **options: Any) -> bytes:
    file = io.BytesIO()
    table.to_csv(file, index=False, **options)
    return file.getvalue()


def cases(rows: int) -> Iterator[Case]:
    table = measurements(rows)
    for title, options in DIALECTS.items():
        yield title, saved(table, **options), options
    yield "Spaces", saved(table, sep=" "), {"sep": r"\s+"}
    numbers = table.select_dtypes(float) * 5000
    grouped = numbers.map(lambda n: f"{n:_.1f}".replace(".", ",").replace("_", "."))
    options = {"sep": ";", "decimal": ",", "thousands": "."}
    yield "Thousands marks", saved(grouped.join(table.kind), sep=";"), options
    attributes = [f"@attribute {name} numeric" for name in numbers]
    arff = "\n".join(["@relation r", *attributes, "@attribute kind {oak,ash,érable}", "@data\n"])
    yield "ARFF", arff.encode() + saved(table, header=False), {"skiprows": 23, "header": None}
    yield "Categories and gaps", saved(census(rows)), {}
    digits = load_dataset("mnist-sample")
    chosen = np.arange(rows // 5) % len(digits.X_train)
    pixels = pd.DataFrame(digits.X_train[chosen]).add_prefix("pixel")
    yield (
        "784 pixels, a fifth of the rows",
        saved(pixels.join(pd.Series(digits.y_train[chosen], name="label"))),
        {},
    )


def counts(columns: int) -> bytes:
    """Like the counts of words or genes: 1,000 rows of many small numbers."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 90, (1000, columns - 1))).add_prefix("gene")
    return saved(table.assign(label=random.choice(["ill", "well"], 1000)))


def main() -> None:
    warnings.simplefilter("ignore")
    header("File", "Rows", "MB", "`read_csv`", "`read_table`", "Share of 2 × `read_csv` + 0.2 s")
    for rows in (1000, 100_000):
        for title, content, options in cases(rows):
            rounds = [
                (
                    seconds(partial(pd.read_csv, io.BytesIO(content), **options)),
                    seconds(partial(read_table, content)),
                )
                for _ in range(3)
            ]
            bare, ours = np.min(rounds, axis=0)
            share = ours / (2 * bare + 0.2)
            row(title, f"{rows:,}", f"{len(content) / 1e6:.1f}", ms(bare), ms(ours), f"{share:.2f}")
    narrow, wide = (seconds(partial(read_table, counts(columns))) for columns in (1300, 13_000))
    print(f"\n13,000 columns take {wide / narrow:.1f} times as long as 1,300.")


if __name__ == "__main__":
    main()
