"""Verdicts, and how they read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knn_core.teaching.checker.judge import Failure

RIGHT, WRONG, NOT_WRITTEN = "right", "wrong", "not written"
MOST_SHOWN = 60  # values of one array; of a larger one, only the corners


class Verdict(NamedTuple):
    method: str
    status: str
    details: Sequence[str] = ()  # lines that say why it is not right
    notes: Sequence[str] = ()
    timing: str = ""


def as_text(verdicts: list[Verdict]) -> str:
    lines = []
    for method, status, details, notes, timing in verdicts:
        lines.append(f"{method:<29}{status:<8}{timing}".rstrip())
        lines += [f"    {line}" for line in details if line] + [f"    Note: {n}" for n in notes]
    passed = sum(verdict.status == RIGHT for verdict in verdicts)
    return "\n".join([*lines, f"{passed} of {len(verdicts)} methods pass."])


def example(failure: Failure) -> list[str]:
    case, expected, outcome, symptom = failure
    if case.method == "predict_labels":
        rows = {"y_train": _array(case.y_train), "dists": _array(case.X), "k": case.k}
    else:
        rows = {"X_train": _array(case.X_train), "X": _array(case.X)}
    if case.method == "predict":
        rows |= {"y_train": _array(case.y_train), "k": case.k, "num_loops": case.num_loops}
    got = outcome.got if outcome.answer is None else _array(outcome.answer)
    if symptom == "changed":
        got += ", but an input was overwritten"
    rows |= {"expected": _array(expected), "got": got}
    return ["The smallest failing input found:", *(f"    {n:<10}{v}" for n, v in rows.items())]


def _array(values: np.ndarray) -> str:
    text = np.array2string(
        values, separator=", ", threshold=MOST_SHOWN, formatter={"all": lambda x: f"{x:.7g}"}
    )
    return " ".join(text.split()) + (f", of shape {values.shape}" if "..." in text else "")
