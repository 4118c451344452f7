"""Orange's headers, which give each column a type and a role: in three rows, or as in `cD#name`."""

import re
from itertools import zip_longest

from knn_core.data.own.options import Declared, Head

TYPES = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text", "t", "time"], "name"),
}
FLAGS = {
    **dict.fromkeys(["c", "class"], "target"),
    **dict.fromkeys(["m", "meta"], "name"),
    **dict.fromkeys(["i", "ignore", "w", "weight"], "left out"),
}
PREFIXED = re.compile(r"(?:([cimw])([CDTS])?|([CDTS])([cimw])?)#(\S.*)")


def three_rows(head: Head) -> list[Declared]:
    """What the rows of types and flags say; nothing if the file has no such rows."""
    if len(head) < 3:
        return []
    types, flags = head[1], [[f for f in _items(cell) if "=" not in f] for cell in head[2]]
    if not all(cell in TYPES or len(_items(cell)) != 1 for cell in types):
        return []
    keywords = [cell for cell in types if cell in TYPES] + [f for cell in flags for f in cell]
    # A lone "c" or "m" in rows that are otherwise empty is more likely a value.
    is_plain = len(keywords) > max(1, len(types) / 2) or any(len(word) > 1 for word in keywords)
    is_plain |= bool(keywords) and len(types) > 1 and all(types)
    if not (is_plain and all(flag in FLAGS for cell in flags for flag in cell)):
        return []
    declared = []
    for kind, own in zip_longest(types, flags, fillvalue=""):
        role = next((FLAGS[flag] for flag in own), "")
        if kind in TYPES or not kind:
            declared.append(Declared(TYPES.get(str(kind), ""), role))
        else:
            declared.append(Declared("category", role, _items(str(kind))))
    return declared


def one_row(cell: str) -> tuple[str, Declared]:
    """A column's name without its prefix, and what that says."""
    if not (found := PREFIXED.fullmatch(cell)):
        return cell, Declared()
    flag, kind = found[1] or found[4], found[2] or found[3] or ""
    return found[5], Declared(TYPES.get(kind.lower(), ""), FLAGS.get(flag, ""))


def _items(cell: str) -> list[str]:
    """Spaces part them, unless a backslash comes first."""
    return [item.replace("\\ ", " ") for item in re.split(r"(?<!\\) ", cell) if item]
