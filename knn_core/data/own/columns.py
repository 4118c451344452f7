"""Decide what each column of a sheet is: the target, a feature, or left out for a reason."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_core.data.own.examples import are_bytes, is_continuous
from knn_core.data.own.header import TARGET_NAMES
from knn_core.data.own.numbers import is_missing
from knn_core.data.own.text import folded, listed
from knn_core.errors import InputError

ID_NAME = re.compile(
    r"(?i:(^|[\W_])id\W*$|^id[\W_]|^(idx|index|row|no|nr|#|unnamed: 0)\W*$)|[a-z]I[dD]$"
)
SERIAL_NAME = re.compile(r"(id|index|no|nr|number|nummer|^column 1)\W*$", re.IGNORECASE)
PIXEL_NAME = re.compile(r"(column |pixel|pix|px|p)?[ _]?\d+([x_]\d+)?", re.IGNORECASE)
Numbers = dict[str, pd.Series]


class Roles(NamedTuple):
    target: str
    features: list[str]
    left_out: dict[str, str]  # with the reason
    are_pixels: bool


def find_column(cells: pd.DataFrame, wanted: str | int) -> str:
    """By name, in any letter case, or by position."""
    names = list(cells.columns)
    if isinstance(wanted, int) and -len(names) <= wanted < len(names):
        return str(names[wanted])
    alike = [name for name in names if folded(name) == folded(str(wanted))]
    if wanted not in names and not alike:
        raise InputError(f"There is no column “{wanted}”. Choose one of: {listed(names, 12)}.")
    return str(wanted if wanted in names else alike[0])


def guess_target(cells: pd.DataFrame, numbers: Numbers) -> str:
    """A column named like a target; else the last, unless only another one looks like classes."""
    names = [name for name in cells.columns if cells[name].count()]
    by_folded = {folded(name): name for name in names}

    def has_classes(name: str) -> bool:
        shares = cells[name].value_counts(normalize=True)
        amounts = name in numbers and is_continuous(numbers[name].dropna().to_numpy())
        return 1 < len(shares) <= max(3, len(cells) / 2) and shares.iloc[0] < 0.9 and not amounts

    text = [name for name in names if name not in numbers]
    for word in TARGET_NAMES:
        if word in by_folded and (word != "y" or not any(map(has_classes, [names[-1], *text]))):
            return str(by_folded[word])
    if names[-1] in numbers and has_classes(names[-1]) and numbers[names[-1]].nunique() <= 3:
        return str(names[-1])
    first = names[0]
    leads = first in ("column 1", "0") or cells[first].is_monotonic_increasing  # sorted by class
    candidates = [*text[::-1][:1], names[-1], *text[::-1], *[first] * leads]
    return str(next(filter(has_classes, candidates), [first, *numbers][-1]))


def assign_roles(
    cells: pd.DataFrame, numbers: Numbers, target: str, chosen: Collection[str] | None
) -> Roles:
    others = [name for name in cells.columns if name != target]
    pixels = [name for name in others if name in numbers and not _is_id(name, numbers[name])]
    side = round(len(pixels) ** 0.5)
    are_pixels = (
        chosen is None
        and side >= 8
        and side**2 == len(pixels)
        and all(
            PIXEL_NAME.fullmatch(n) and are_bytes(numbers[n].dropna().to_numpy()) for n in pixels
        )
    )
    left_out = {}
    for name in others:
        if name not in numbers:
            example = cells[name][~is_missing(cells[name])].head(1).tolist()
            left_out[name] = f"text, such as “{example[0][:30]}”" if example else "empty"
            if chosen is not None and name in chosen:
                raise InputError(f"“{name}” cannot be a feature: it is {left_out[name]}.")
        elif chosen is not None:
            left_out |= {} if name in chosen else {name: "not chosen"}
        elif _is_id(name, numbers[name]) and (pixels or ID_NAME.search(name)):
            left_out[name] = "row numbers or IDs"
        elif (empty := numbers[name].isna().mean()) > 0.4:
            left_out[name] = f"{empty:.0%} empty"
        elif not are_pixels and numbers[name].min() == numbers[name].max():
            left_out[name] = "the same in every row"
    return Roles(target, [name for name in others if name not in left_out], left_out, are_pixels)


def _is_id(name: str, column: pd.Series) -> bool:
    """By its name, as a long serial number, or because it counts the rows."""
    if not (ID_NAME.search(name) or SERIAL_NAME.search(name) or column.is_monotonic_increasing):
        return False
    values = column.dropna().to_numpy(np.float64)
    if len(values) < 3 or np.any(values % 1):
        return False
    steps, distinct = np.diff(values), len(np.unique(values)) / len(values) > 0.8
    if ID_NAME.search(name):
        return distinct or folded(name).endswith((" id", "_id")) or folded(name) == "id"
    counts = np.all(steps > 0) and np.mean(steps == 1) > 0.8 and len(values) > 5
    if SERIAL_NAME.search(name) and name != "column 1":
        return bool(counts or (distinct and np.median(values) >= 10_000))
    is_serial = name == "column 1" and distinct and np.median(values) >= 500_000
    return bool(is_serial or (counts and values[0] <= 1))
