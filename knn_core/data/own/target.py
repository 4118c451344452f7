"""Which column is to be predicted, and is it classes or an amount? In doubt, the user is asked."""

from collections.abc import Mapping, Sequence

import numpy as np

from knn_core.data.own import limits
from knn_core.data.own.cells import FEW, Cells, is_numeric
from knn_core.data.own.spelling import words
from knn_core.errors import InputError

MANY = 2 * FEW  # even a target seldom has more codes than this
BALANCED, RARE = 0.5, 0.1  # how often a value occurs, as a share of the commonest
CODE_GAPS = 1.5  # many codes count from 0 or 1, and skip at most every third number
CODE_SPACING = 10  # codes lie close together; numbers further apart than this may be prices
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


class Doubt(InputError):
    """The file leaves real doubt. `choices` are the possible answers, the likeliest first."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


def has_classes(column: Cells, most: int = FEW) -> bool:
    """Whether it has words, or a few numbers, that come again and again."""
    counts = column.counts
    most = most if is_numeric(column) else limits.CLASSES
    return 1 < len(counts) <= min(most, max(2, counts.sum() / 2))


def likely_targets(
    columns: Sequence[Cells], has_header: bool, ends_the_table: bool
) -> tuple[list[str], bool]:
    """The columns, the likeliest target first, and whether that one leaves little doubt.

    A column is a candidate for its name or its place, and only a sole candidate is taken. Its
    place is not enough unless these columns end the table: what follows may be the real target.
    """
    first, last = columns[0], columns[-1]
    named = [c for c in columns if _is_called_target(c, columns) or _has_telling_name(c)]
    candidates = _with_names(columns) if has_header else _without_names(columns)
    is_sure = len(set(candidates)) == 1 and (ends_the_table or candidates[0] in named)
    ends = sorted((last, first), key=lambda column: (_is_trait(column), len(column.counts) != 2))
    rest = sorted(columns, key=has_classes)[::-1]
    return list(dict.fromkeys(c.name for c in [*candidates, *ends, *named, *rest])), is_sure


def _with_names(columns: Sequence[Cells]) -> list[Cells]:
    """The candidates, by the strongest kind of sign that the table has."""
    first, last = columns[0], columns[-1]
    if called := [column for column in columns if _is_called_target(column, columns)]:
        return called[::-1]
    named = [column for column in columns if _has_telling_name(column)]
    outcomes = [c for c in named if OUTCOMES.intersection(words(c.name)) and has_classes(c)]
    # "class" or "price" is a sign anywhere, but "ring type" or "credit score" only at the end.
    one_word = [column for column in named if len(words(column.name)) == 1]
    if last in one_word:
        return [*outcomes, last, first] if first in one_word else [*outcomes, last]
    # A "salary" of low and high is not enough to be taken, but it is enough for doubt.
    hinted = [column for column in columns if column.name.lower() in AMOUNT_WORDS]
    if last in named:
        return [*outcomes, *one_word, last, *hinted]
    if first not in outcomes + one_word and _last_stands_out(columns):
        return [*outcomes, *one_word, *_last_and_rivals(columns, named), *hinted]
    if outcomes or first in one_word:
        return [*outcomes, *one_word, *hinted]
    if one_word or hinted:
        return [*one_word, *hinted, last]
    return [first] if _first_stands_out(columns) else []


def _without_names(columns: Sequence[Cells]) -> list[Cells]:
    """It is the last column, unless the first looks as much or more like classes."""
    first, last = columns[0], columns[-1]
    if _first_stands_out(columns) or len(last.counts) < 2:  # such as the corner of an image
        return [first] if has_classes(first, limits.CLASSES) else []
    if has_classes(last, MANY):
        is_as_few = len(first.counts) <= max(3, len(last.counts))
        if not (has_classes(first) and (is_as_few or not is_numeric(first))):
            return [last]
        return [first, last] if _last_is_one_of_many(columns) else [last, first]
    is_sorted = np.count_nonzero(np.diff(first.text.codes)) < len(first.counts)
    if has_classes(first):
        return [first] if is_sorted else [first, last]
    return [first, last] if is_sorted and has_classes(first, limits.CLASSES) else [last]


def _is_called_target(column: Cells, columns: Sequence[Cells]) -> bool:
    name = words(column.name)
    if name == ["y"]:  # beside an x and more, it is a coordinate
        return len(columns) == 2 or not any(other.name.lower() == "x" for other in columns)
    return "target" in name or (name[-1] in TARGET_NAMES and len(name) <= 2)


def _has_telling_name(column: Cells) -> bool:
    """Whether it is named like an amount or like classes, and its values fit that."""
    name = words(column.name)
    if AMOUNT_WORDS.intersection(name) and is_numeric(column):
        return True
    may_be_classes = len(column.counts) == 1 or has_classes(column, limits.CLASSES)
    return bool(CLASS_WORDS.intersection(name)) and may_be_classes


def _is_trait(column: Cells) -> bool:
    return bool(TRAIT_WORDS.intersection(words(column.name)))


def _last_stands_out(columns: Sequence[Cells]) -> bool:
    """Whether it holds classes of its own, or is the y of a table of x and y."""
    *others, last = columns
    is_alone = not any(map(has_classes, others))
    if not has_classes(last):
        return is_alone and len(others) == 1 and not _is_trait(last)
    is_label = len(last.counts) == 2 or not is_numeric(last)  # 1 to 5 may be a count
    if _is_trait(last):  # it may be predicted from measurements, as sex is from height and weight
        return is_label and is_alone
    if _is_yes_or_no(columns[0]):  # the other end is as likely
        return len(last.counts) == 2 and not _last_is_one_of_many(columns)
    if len(last.counts) == 2:
        return True
    return is_alone or (is_label and not _last_is_one_of_many(columns))


def _last_and_rivals(columns: Sequence[Cells], named: list[Cells]) -> list[Cells]:
    """A last column has only its place to speak for it, so a weaker sign is enough for doubt."""
    last = columns[-1]
    if len(last.counts) == 2:
        return [*(column for column in named if len(column.counts) == 2), last]
    amounts = [column for column in named if words(column.name)[-1] in AMOUNT_WORDS]
    # After another category it may be just one more of them, and any yes or no is as likely.
    if len(columns) > 1 and has_classes(columns[-2]):
        return [*amounts, last, *filter(_is_yes_or_no, columns)]
    return [*amounts, last]


def _last_is_one_of_many(columns: Sequence[Cells]) -> bool:
    """Whether another column has the same values, as the answers of a survey do."""
    *others, last = columns
    alike = [column for column in others if len(column.counts) == len(last.counts)]
    return any(column.text.categories.equals(last.text.categories) for column in alike)


def _first_stands_out(columns: Sequence[Cells]) -> bool:
    """Whether it is a yes or no, and only measurements follow: three or more."""
    first, *others = columns
    return _is_yes_or_no(first) and len(others) >= 3 and not any(map(has_classes, others))


def _is_yes_or_no(column: Cells) -> bool:
    return len(column.counts) == 2 and not _is_trait(column)


def is_amount(values: np.ndarray, name: str) -> tuple[bool, bool]:
    """Whether numbers are amounts rather than the codes of classes, and whether that is sure."""
    kinds, counts = np.unique(values, return_counts=True)
    word = words(name)[-1]
    if len(kinds) <= 3:  # too few steps for a scale
        return False, True
    if len(kinds) > min(limits.CLASSES, len(values) / 2):
        return True, True
    if word in CLASS_WORDS:
        return False, True
    is_whole = np.array_equal(kinds, np.floor(kinds))
    if len(kinds) <= FEW:
        if is_whole and np.ptp(kinds) <= CODE_SPACING * len(kinds):
            return False, True
        return True, word in AMOUNT_WORDS
    are_codes = is_whole and kinds[0] in (0, 1) and kinds[-1] < CODE_GAPS * len(kinds)
    if not are_codes or word in AMOUNT_WORDS:
        return True, True
    # Classes are collected in similar numbers, whereas the largest amounts are rare.
    if counts.min() >= BALANCED * counts.max():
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
