"""Which column is to be predicted, and is it classes or an amount? In doubt, the user is asked.

A column earns points for its name, its place and its values. A question costs one click and a
wrong guess costs the result, so the best column is taken only with enough points and a clear lead.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from knn_core.data.own.cells import FEW, Cells
from knn_core.data.spelling import words
from knn_core.errors import InputError

ENOUGH, LEAD = 4, 2  # so no weak sign is enough alone, and none may speak as well for a rival
MANY = 2 * FEW  # even a target seldom has more codes than this
BALANCED, RARE = 0.5, 0.1  # how often a value occurs, as a share of the commonest
CODE_GAPS = 1.5  # many codes count from 0 or 1, and skip at most every third number
CODE_SPACING = 10  # codes lie close together; numbers further apart than this may be prices
TARGET_WORDS = {"target", "label", "labels", "outcome", "response"}
# What courses predict, and seldom predict from.
OUTCOMES = {
    *("species", "variety", "diagnosis", "survived", "churn", "attrition", "exited", "fraud"),
    *("spam", "approved", "admit", "admitted", "passed", "purchase", "purchased", "bought"),
}
# What is often predicted, but may as well be a feature.
CLASS_WORDS = {"class", "classes", "classification", "label", "category", "kind", "type", "digit"}
EVENT_WORDS = {"letter", "disease", "death", "status", "result", "default", "loan"}
AMOUNT_WORDS = {
    *("price", "value", "cost", "charges", "sales", "profit", "salary", "wage", "score"),
    *("quality", "rating", "yield", "strength"),
}
# What describes a row, and is seldom predicted.
TRAIT_WORDS = {
    *("sex", "gender", "male", "female", "age", "race", "year", "month", "day", "date", "time"),
    *("region", "country", "state", "city", "lat", "latitude", "long", "lon", "longitude"),
}


class Doubt(InputError):
    """The file leaves real doubt. `choices` are the possible answers, the likeliest first.

    With a `target`, the doubt is whether that column holds classes or an amount.
    """

    def __init__(self, message: str, choices: Sequence[str] = (), target: str = "") -> None:
        super().__init__(message)
        self.choices, self.target = list(choices), target


def likely_targets(
    columns: Sequence[Cells], has_names: bool, ends_the_table: bool
) -> tuple[list[str], bool]:
    """The columns, the likeliest target first, and whether that one is plain.

    Unless these columns end the table, what follows may be the real target. Then no place counts.
    """
    first, last = columns[0], columns[-1]
    has_x = any(column.name.lower() == "x" for column in columns) and len(columns) > 2
    by_name = {column: _for_name(column, has_x) if has_names else 0 for column in columns}
    points = dict(by_name)
    # Without names, the place says more: by custom the target comes last, or classes come first.
    points[last] += 2 if has_names else 4
    if first.has_classes:
        points[first] += 1 if has_names else 3
    with_classes = [column for column in columns if column.has_classes]
    for end in {first, last}:
        points[end] += _is_yes_or_no_or_sorted(end)
        if with_classes == [end]:  # among nothing but measurements
            points[end] += 2
    if len(with_classes) > 1 and [c for c in columns if not c.is_numeric] == [last]:
        points[last] += 1  # the only words, among measurements and codes

    ranked = sorted(columns, key=lambda c: (points[c], by_name[c], c is first, len(c.counts) == 2))
    ranked.reverse()
    best, *others = ranked
    is_plain = points[best] >= ENOUGH and all(points[best] - points[c] >= LEAD for c in others)
    if by_name[best] > 0:  # between two telling names, the place does not decide
        is_plain &= all(by_name[best] > by_name[column] for column in others)
    else:
        is_plain &= ends_the_table
    return [column.name for column in ranked], is_plain


def is_called_target(name: str) -> bool:
    parts = words(name)
    return parts == ["y"] or "target" in parts or (parts[-1] in TARGET_WORDS and len(parts) <= 2)


def _for_name(column: Cells, has_x: bool) -> int:
    """A name counts only if the values fit it: a "salary" of low and high is no amount."""
    name = words(column.name)
    if is_called_target(column.name) and not (has_x and name == ["y"]):  # not a coordinate
        return 7
    may_be_classes = column.has_classes or len(column.counts) == 1
    if OUTCOMES.intersection(name) and may_be_classes:
        return 5 if len(name) == 1 else 3
    if (CLASS_WORDS | EVENT_WORDS).intersection(name) and may_be_classes:
        return 3 if name == ["class"] else 2
    if AMOUNT_WORDS.intersection(name) and column.is_numeric:
        return 3 if name[-1] in AMOUNT_WORDS else 2
    return -1 if TRAIT_WORDS.intersection(name) else 0


def _is_yes_or_no_or_sorted(column: Cells) -> bool:
    """Whether it has two classes, or the rows were collected class by class."""
    if not column.has_classes:
        return False
    changes = int(np.count_nonzero(np.diff(column.text.codes)))
    return len(column.counts) == 2 or changes < len(column.counts)


def is_amount(values: np.ndarray, name: str) -> tuple[bool, bool]:
    """Whether numbers are amounts rather than the codes of classes, and whether that is sure.

    The values decide. The name only settles a doubt, or raises one.
    """
    kinds, counts = np.unique(values, return_counts=True)
    if len(kinds) <= 3:  # too few steps for a scale
        return False, True
    if len(kinds) > len(values) / 2:
        return True, True
    word = words(name)[-1]
    says_classes, says_amount = word in CLASS_WORDS, word in AMOUNT_WORDS
    if not np.array_equal(kinds, np.floor(kinds)):
        return True, not (says_classes and len(kinds) <= MANY)
    if len(kinds) <= FEW:
        if says_classes or np.ptp(kinds) <= CODE_SPACING * len(kinds):
            return False, True
        return True, says_amount
    if says_amount or not (kinds[0] in (0, 1) and kinds[-1] < CODE_GAPS * len(kinds)):
        return True, not says_classes
    # Classes are collected in similar numbers, whereas the largest amounts are rare.
    if says_classes or counts.min() >= BALANCED * counts.max():
        return False, True
    is_rare = bool(counts[-3:].max() <= RARE * counts.max())
    return is_rare, is_rare and len(kinds) > MANY


def one_hot_labels(columns: Mapping[str, Cells]) -> list[str]:
    """The last columns, if every row has a 1 in just one of them and 0 in the others."""
    names, ones = [], np.zeros(1)
    for name, column in reversed(list(columns.items())):
        if not np.isin(column.numbers, (0, 1)).all() or ones.max() > 1:
            break
        names.append(name)
        ones = ones + column.numbers
        if 1 < len(names) < len(columns) and np.all(ones == 1):
            return names[::-1]
    return []
