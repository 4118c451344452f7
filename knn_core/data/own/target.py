"""Which column is to be predicted, and is it classes or an amount? In doubt, the user is asked."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from knn_core.data.own import limits
from knn_core.data.own.cells import Cells
from knn_core.errors import InputError

FEW = 12  # so many different numbers, as with months, may well be the codes of classes
TARGET_NAMES = {"target", "label", "labels", "outcome", "response"}
# What courses predict, and seldom predict from.
OUTCOMES = {
    *("species", "variety", "diagnosis", "survived", "churn", "attrition", "exited", "fraud"),
    *("spam", "approved", "admit", "admitted", "passed", "purchase", "purchased", "bought"),
}
# What is often predicted, but may as well be a feature.
CLASS_WORDS = OUTCOMES | {
    *("class", "classes", "classification", "label", "category", "kind", "type", "digit"),
    *("letter", "disease", "death", "status", "result", "default", "loan"),
}
AMOUNT_WORDS = {
    *("price", "value", "cost", "charges", "sales", "profit", "salary", "wage", "score"),
    *("quality", "rating", "yield", "strength"),
}
TELLING = TARGET_NAMES | CLASS_WORDS | AMOUNT_WORDS
# What describes a row, and is seldom predicted.
TRAIT_WORDS = {
    *("sex", "gender", "male", "female", "age", "race", "year", "month", "day", "date", "time"),
    *("region", "country", "state", "city", "lat", "latitude", "long", "lon", "longitude"),
}


class Question(InputError):
    """The file leaves real doubt. `choices` are the possible answers, the likeliest first."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


def words(name: str) -> list[str]:
    """["sale", "price"] from "SalePrice" or "sale_price ($)"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"[(\[].*", "", name))
    return re.findall(r"[^\W_]+", spaced.lower()) or [name]


def has_classes(column: Cells, most: int = FEW) -> bool:
    """Whether it has words, or a few numbers, that come again and again."""
    counts = column.counts
    most = limits.CLASSES if column.is_word.any() else most
    return 1 < len(counts) <= min(most, max(2, counts.sum() / 2))


def likely_targets(
    columns: Sequence[Cells], has_header: bool, ends_the_table: bool
) -> tuple[list[str], bool]:
    """The columns, the likeliest target first, and whether that one leaves little doubt.

    A target has a telling name, or stands first or last and is of another sort than the rest.
    `ends_the_table` is False if names follow the last of these columns.
    """
    first, last = columns[0], columns[-1]
    worded = [column for column in columns if _has_telling_name(column)]
    # "class" or "price" is a sign anywhere, but "ring type" or "credit score" only at the end.
    plain = [column for column in worded if len(words(column.name)) == 1]
    outcomes = [c for c in worded if OUTCOMES.intersection(words(c.name)) and has_classes(c)]
    if named := [column for column in columns if _is_called_target(column, columns)]:
        signs, is_sure = named[::-1], len(named) == 1
    elif last in worded and (last in plain or not plain):
        signs, is_sure = (
            [*outcomes[::-1], last],
            outcomes in ([], [last]) and (first is last or first not in plain),
        )
    elif outcomes or first in plain:
        signs = outcomes + plain
        has_rival = signs[0] is not first and _stands_out(last, columns)
        is_sure = len(set(signs)) == 1 and last not in worded and not has_rival
    elif not has_header:
        signs, is_sure = _by_place(columns, ends_the_table)
    elif _stands_out(last, columns) and ends_the_table:
        rivals = [c for c in worded if c in plain or _looks_like_a_rival(c, last)]
        signs, is_sure = [*rivals, last], not rivals
    else:
        is_sure = not plain and _leads(columns)
        signs = [first] if is_sure else plain
    ends = sorted((last, first), key=lambda column: (_is_trait(column), len(column.counts) != 2))
    rest = sorted(columns, key=has_classes)[::-1]
    return list(dict.fromkeys(c.name for c in [*signs, *ends, *worded, *rest])), is_sure


def _is_called_target(column: Cells, columns: Sequence[Cells]) -> bool:
    name = words(column.name)
    if name == ["y"]:  # beside an x and more, it is a coordinate
        return len(columns) == 2 or not any(other.name.lower() == "x" for other in columns)
    return "target" in name or (name[-1] in TARGET_NAMES and len(name) < 3)


def _has_telling_name(column: Cells) -> bool:
    name = words(column.name)
    if AMOUNT_WORDS.intersection(name) and (len(name) == 1 or not column.is_word.any()):
        return True
    return bool(CLASS_WORDS.intersection(name)) and (
        has_classes(column, limits.CLASSES) or len(column.counts) == 1
    )


def _is_trait(column: Cells) -> bool:
    return bool(TRAIT_WORDS.intersection(words(column.name)))


def _looks_like_a_rival(column: Cells, last: Cells) -> bool:
    """A last column of two classes yields only to another such; any other also to an amount."""
    if len(last.counts) == 2:
        return len(column.counts) == 2
    return words(column.name)[-1] in AMOUNT_WORDS


def _stands_out(last: Cells, columns: Sequence[Cells]) -> bool:
    """Whether the last column looks like a target, and the first does not do so just as much."""
    first, others = columns[0], columns[:-1]
    if _is_trait(last):  # it may be predicted from measurements, as sex is from height and weight
        is_named = last.is_word.any() or len(last.counts) == 2
        return is_named and has_classes(last) and not any(map(has_classes, others))
    if not has_classes(last):
        return len(others) == 1 and not has_classes(first)
    if len(first.counts) == 2 and not _is_trait(first) and has_classes(first):
        return len(last.counts) == 2 and not _is_one_of_many(last, columns)
    if len(last.counts) == 2:
        return True
    if last.is_word.any():
        return not _is_one_of_many(last, columns)
    return not any(map(has_classes, others))


def _is_one_of_many(column: Cells, columns: Sequence[Cells]) -> bool:
    """Whether another column has the same values, as the answers of a survey do."""
    alike = [c for c in columns if c is not column and len(c.counts) == len(column.counts)]
    return any(c.text.categories.equals(column.text.categories) for c in alike)


def _leads(columns: Sequence[Cells]) -> bool:
    """Whether the first column has two classes, and only measurements follow."""
    first, *others = columns
    is_alone = len(others) > 2 and not any(map(has_classes, others))
    return is_alone and len(first.counts) == 2 and not _is_trait(first)


def _by_place(columns: Sequence[Cells], ends_the_table: bool) -> tuple[list[Cells], bool]:
    """Without names, the last column is the target, unless the first looks more like classes."""
    first, last = columns[0], columns[-1]
    if len(last.counts) < 2 or _leads(columns):
        return [first], has_classes(first, limits.CLASSES)
    if has_classes(last, 2 * FEW):
        is_as_few = len(first.counts) <= max(3, len(last.counts))
        if has_classes(first) and (is_as_few or first.is_word.any()):
            return [first, last] if _is_one_of_many(last, columns) else [last, first], False
        return [last, first], ends_the_table
    if has_classes(first, limits.CLASSES):
        is_sorted = int(np.count_nonzero(np.diff(first.text.codes))) < len(first.counts)
        if has_classes(first) or is_sorted:
            return [first, last], is_sorted and has_classes(first)
    return [last, first], ends_the_table


def is_amount(values: np.ndarray, name: str) -> tuple[bool, bool]:
    """Whether numbers are amounts rather than the codes of classes, and whether that is sure."""
    kinds, counts = np.unique(values, return_counts=True)
    word = words(name)[-1]
    if len(kinds) > min(limits.CLASSES, max(3, len(values) / 2)):
        return True, True
    if len(kinds) <= 3 or word in CLASS_WORDS:
        return False, True
    if np.any(kinds != np.floor(kinds)):
        return True, len(kinds) > FEW or word in AMOUNT_WORDS
    are_codes = kinds[0] in (0, 1) and kinds[-1] < 1.5 * len(kinds)
    if len(kinds) <= FEW:
        is_spread = np.ptp(kinds) > 10 * len(kinds)
        return bool(is_spread), not is_spread or word in AMOUNT_WORDS
    if not are_codes or word in AMOUNT_WORDS:
        return True, True
    # Classes are collected in similar numbers, whereas the largest amounts are rare.
    if counts.min() >= counts.max() / 2:
        return False, True
    is_rare = counts[-3:].max() <= counts.max() / 10
    return bool(is_rare), bool(is_rare and len(kinds) > 2 * FEW)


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
