"""A small table, and the ways to save and read it."""

import io

import numpy as np
import pandas as pd

from knn_core import read_table


def flowers(names=("Größe", "café", "rose")):
    random, y = np.random.default_rng(0), np.repeat(range(3), 8)
    columns = {
        "length": (y + random.random(24)).round(2),
        "weight": random.normal(1500, 900, 24).round(1),
    }
    return pd.DataFrame({**columns, "kind": np.array(names)[y]})


def survey(rows=120, seed=0):
    """Numbers and categories with gaps, and a category that occurs once."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "name": [f"person {i}" for i in range(rows)],
            "age": random.normal(40, 12, rows),
            "pay": random.lognormal(8, 1, rows),
            "town": random.choice(["Ayr", "Bath", "Cork"], rows, p=[0.5, 0.4, 0.1]),
        }
    )
    frame["bought"] = np.where(frame.age + random.normal(0, 9, rows) > 48, "yes", "no")
    frame.loc[random.random(rows) < 0.2, "age"] = np.nan
    frame.loc[random.random(rows) < 0.1, "town"] = None
    frame.loc[5, "town"] = "Derry"
    return frame


def csv(frame, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


def xlsx(frame, **options):
    file = io.BytesIO()
    frame.to_excel(file, index=False, **options)
    return file.getvalue()


def read(text, *target, **options):
    return read_table(text.encode() if isinstance(text, str) else text, *target, **options)


def row_count(data):
    return len(data.X_train) + len(data.X_test)


CLEAN = csv(flowers())
