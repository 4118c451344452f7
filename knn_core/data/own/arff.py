"""Weka's ARFF. SciPy reads the attributes, and pandas, which is much quicker, the rows."""

import csv
import io
import re

from knn_core.errors import InputError


def header_of(text: str) -> str:
    """Everything above the rows; empty if this is no ARFF file."""
    found = re.match(r"(?is)(?:\s*+%[^\n]*+\n)*+\s*@relation.*?\n\s*@data[^\n]*\n", text)
    return found[0] if found else ""


def read_header(header: str, lines: list[str]) -> tuple[list[str], list[str], dict[str, str]]:
    """All names, the nominal ones, and what pandas must be told about these first rows."""
    from scipy.io import arff

    rows = "".join(line for line in lines if not line.startswith("%"))
    if rows.lstrip().startswith("{"):
        raise InputError("This is a sparse ARFF file. Save it with all its values, or as CSV.")
    # SciPy knows neither strings, double quotes nor indented lines.
    plain = re.sub(r"(?im)\s(string|date(\s+['\"].*)?)\s*$", " numeric", header).replace('"', "'")
    try:
        meta = arff.loadarff(io.StringIO(re.sub(r"(?m)^\s+", "", plain), newline=None))[1]
    except (arff.ArffError, ValueError, NotImplementedError, csv.Error) as error:
        raise InputError(f"The ARFF header cannot be read: {error}. Save it as CSV.") from None
    kinds = {name.strip("'"): kind for name, kind in zip(meta.names(), meta.types(), strict=True)}
    if not kinds:
        raise InputError("The ARFF header has no @attribute. Add one for each column.")
    nominal = [name for name, kind in kinds.items() if kind == "nominal"]
    return list(kinds), nominal, {"quotechar": '"' if '"' in rows else "'", "comment": "%"}
