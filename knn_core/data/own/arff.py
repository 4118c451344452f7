"""Weka's ARFF: its attributes, and its rows rewritten as CSV.

SciPy's reader knows neither strings, sparse rows, weights nor escapes.
"""

import io
import re
from typing import NamedTuple

from knn_core.data.own import limits
from knn_core.data.own.options import Declared
from knn_core.data.spelling import tidy
from knn_core.errors import InputError

START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:\s*+%[^\r\n]*+)*+\s*+@relation")
# A quoted value, a brace, a comment or a bare value. Commas and white space only part them.
TOKEN = re.compile(r"""'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|[{}]|%.*|[^\s,{}%]+""")
NOT_CSV = re.compile(r"""['"{% \t]|^,|,,|,$""")
ESCAPES = {"n": " ", "r": " ", "t": " "}
TYPES = {"numeric": "number", "real": "number", "integer": "number", "string": "", "date": "name"}


class Arff(NamedTuple):
    names: list[str]
    declared: list[Declared]
    rows: bytes  # each on the line where the file has it
    start: int  # how many lines stand above them
    notes: list[str]


def read_arff(content: bytes) -> Arff:
    lines = enumerate(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace"), 1)
    names, declared, start = [], [], 0
    for start, line in lines:
        keyword, *rest = _tokens(line) or [""]
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            declared.append(_attribute(rest[1:], start))
            names.append(_unquoted(rest[0]))
    if not names:
        raise InputError("The ARFF header has no @attribute. Add one for each column.")
    if "class" not in map(str.lower, names):
        declared[-1] = declared[-1]._replace(role="target")  # as in Weka
    limits.check_shape(content.count(b"\n") - start, len(names))

    # What a sparse row omits is 0, which for a category means its first value.
    zeros = [_for_csv(column.categories[0]) if column.categories else "0" for column in declared]
    rows, has_weights = io.BytesIO(b"\n" * start), False
    rows.seek(start)
    for number, line in lines:
        if NOT_CSV.search(line):
            tokens = _tokens(line)
            if len(tokens) > 3 and tokens[-3] == "{":
                tokens, has_weights = tokens[:-3], True
            line = ",".join(_values(tokens, zeros, number)) + "\n"
        rows.write(line.encode())
    notes = ["The rows’ weights are not used: each row has one vote."] if has_weights else []
    return Arff(names, declared, rows.getvalue(), start, notes)


def _attribute(kind: list[str], line: int) -> Declared:
    if kind[:1] == ["{"]:
        return Declared("category", categories=[tidy(_unquoted(value)) for value in kind[1:-1]])
    if not kind or kind[0].lower() not in TYPES:
        raise InputError(
            f"Line {line} of the ARFF header has the type “{' '.join(kind)}”. "
            "Use numeric, string, date or a list of values in braces."
        )
    return Declared(TYPES[kind[0].lower()])


def _values(tokens: list[str], zeros: list[str], line: int) -> list[str]:
    if tokens[:1] != ["{"]:
        return [_for_csv(_unquoted(token)) for token in tokens]
    values = list(zeros)
    try:
        for place, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            values[int(place)] = _for_csv(_unquoted(token))
    except ValueError, IndexError:
        raise InputError(
            f"Row {line} is no sparse row. Write each value after its column’s number, from 0 to "
            f"{len(zeros) - 1}, as in {{0 5, 1 yes}}."
        ) from None
    return values


def _tokens(line: str) -> list[str]:
    return [token for token in TOKEN.findall(line) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), token[1:-1])


def _for_csv(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if "," in value or '"' in value else value
