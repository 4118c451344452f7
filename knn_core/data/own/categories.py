"""Which spellings are one category."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from knn_core.data.own.cells import Cells
from knn_core.data.spelling import folded, quoted

SHORT_CODE = 2  # letters; in Aa and aa the case is the meaning
TRUTH = {"1": True, "true": True, "yes": True, "y": True, "t": True}
TRUTH |= {"0": False, "false": False, "no": False, "n": False, "f": False}


def merged(column: Cells, match_case: bool | None, notes: list[str]) -> pd.Categorical:
    """The column's text, with `male` as `Male` if that is the commoner spelling.

    Nobody types `AaBb` by mistake for `AABB`. A column with such a pair stays as typed.
    """
    text = column.text
    spellings: dict[str, list[str]] = {}
    for name in text.categories[np.argsort(-column.counts, kind="stable")]:
        spellings.setdefault(_spelling(name), []).append(name)
    twins = [names for names in spellings.values() if len(names) > 1]
    if match_case is None:
        match_case = bool(column.categories) or any(map(_has_odd_capitals, chain(*twins)))
    if match_case or not twins:
        return text
    for usual, *others in twins:
        notes.append(f"In “{column.name}”, {quoted(others)} counts as “{usual}”.")
    kept = [name for name in text.categories if spellings[_spelling(name)][0] == name]
    return matched(text, kept, match_case=False)


def matched(text: pd.Categorical, known: Sequence[str], match_case: bool | None) -> pd.Categorical:
    """The text in the spelling of the known categories. New ones follow them."""
    place = {name: i for i, name in enumerate(known)}
    alike = {_spelling(name): i for i, name in enumerate(known)}
    if match_case or len(alike) < len(known):
        alike = {}
    truths = [TRUTH.get(folded(name)) for name in known]
    if len(known) == 2 and set(truths) == {False, True}:  # then 1 is True, and so is yes
        alike = {word: truths.index(truth) for word, truth in TRUTH.items()}
        alike |= {word.upper(): position for word, position in alike.items()}
    codes = [
        alike[_spelling(name)]
        if name not in place and _spelling(name) in alike
        else place.setdefault(name, len(place))
        for name in text.categories
    ]
    return pd.Categorical.from_codes(np.array([*codes, -1])[text.codes], list(place))


def _spelling(name: str) -> str:
    """Letter case and a full stop at the end do not count, except in short codes."""
    return folded(name) if len(name) > SHORT_CODE or name.lower() == "no" else name


def _has_odd_capitals(name: str) -> bool:
    return any(w not in (w.lower(), w.upper(), w.title(), w.capitalize()) for w in name.split())
