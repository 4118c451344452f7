"""Numbers as people write them: with thousands marks, a currency or a unit, or in brackets."""

import math
import re
import unicodedata

import numpy as np

OTHER_MARK = {".": ",", ",": "."}
# Digits are grouped in threes or, in India, as in 4,00,000.
NUMBER = {
    decimal: re.compile(
        rf"[-+]?(?=[{decimal}]?\d)"
        rf"(\d*|[1-9]\d{{0,2}}([{thousands} ']\d{{3}})+"
        rf"|[1-9]\d?([{thousands}]\d\d)+[{thousands}]\d{{3}})"
        rf"([{decimal}]\d*)?([eE][-+]?\d+)?"
    )
    for decimal, thousands in OTHER_MARK.items()
}
SIGN = re.compile(r"%|[A-Z]{0,2}[$€£¥₹₩₽₺]|Rs\.?|Rp|USD|EUR|GBP|INR|CHF")
WITH_UNIT = re.compile(r"([-+]?[\d.,]+) ?([^\W\d][^\s\d]{0,7}|°[CF]?)")
DEBIT = re.compile(r"\((.+)\)|(.+)-")  # as accounts write negative numbers
IN_BRACKETS = re.compile(r"\[(.+)\]|\((.+)\)", re.DOTALL)


def number(text: str, decimal: str) -> float:
    """1234.5 from "1,234.5" or "$1234.50"; with a decimal comma, from "1.234,5". Else NaN."""
    if not NUMBER[decimal].fullmatch(text):
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
        text = SIGN.sub("", text).strip()
        if debit := DEBIT.fullmatch(text):
            text = f"-{debit[1] or debit[2]}"
        if not NUMBER[decimal].fullmatch(text):
            return np.nan
    plain = text.replace(OTHER_MARK[decimal], "").replace(" ", "").replace("'", "")
    return float(plain.replace(decimal, "."))


def any_number(cell: object, decimal: str = ".") -> float:
    """As `number`, but what can only be read with the other mark is read with that."""
    if isinstance(cell, int | float | np.number) and not isinstance(cell, bool):
        return float(cell)
    value = number(str(cell), decimal)
    return number(str(cell), OTHER_MARK[decimal]) if math.isnan(value) else value


def quantity(cell: object, decimal: str) -> tuple[float, str]:
    """(60.0, "bhp") from "60 bhp", (5.0, "$") from "$5", and (NaN, "") from a word."""
    value = any_number(cell, decimal)
    if not isinstance(cell, str):
        return value, ""
    if not math.isnan(value):
        return value, "".join(SIGN.findall(unicodedata.normalize("NFKC", cell))).rstrip(".")
    found = WITH_UNIT.fullmatch(" ".join(cell.split()))
    return (any_number(found[1], decimal), found[2]) if found else (np.nan, "")


def vector(cell: object) -> np.ndarray:
    """The numbers of "[0.1, 0.7]", of NumPy's "[0.1 0.7]" or of a list; none of anything else."""
    if isinstance(cell, str) and (found := IN_BRACKETS.fullmatch(cell.strip())):
        cell = (found[1] or found[2]).replace(",", " ").replace(";", " ").split()
    if not isinstance(cell, list | tuple | np.ndarray):
        return np.empty(0)
    try:
        return np.asarray(cell, float).ravel()
    except ValueError, TypeError:
        return np.empty(0)
