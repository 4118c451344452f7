"""The verdicts as text for a terminal."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from knn_core.teaching.checker import judge
from knn_core.teaching.checker.check import RIGHT, Verdict, check_file
from knn_core.teaching.checker.judge import Failure
from knn_core.teaching.checker.messages import DISTANCE_METHODS

WIDTH = 96
INDENT = "    "
MOST_SHOWN = 60  # values of one array; of a larger one, only the corners


def print_report(path: str | Path) -> bool:
    """Print each verdict as it comes, and say whether all were right."""
    passed, noted = [], dict[str, str]()
    for verdict in check_file(path):
        details = [INDENT + line for line in _details(verdict, noted)]
        text = "\n".join([_headline(verdict), *details])
        # A student's line may hold letters that this terminal lacks.
        encoding = sys.stdout.encoding or "utf-8"
        text = text.encode(encoding, "replace").decode(encoding)
        print(text, end="\n\n" if details else "\n", flush=True)
        passed.append(verdict.status == RIGHT)
    print(f"{sum(passed)} of {len(passed)} methods pass.")
    return all(passed)


def _headline(verdict: Verdict) -> str:
    line = f"{verdict.method:<29}{verdict.status:<8}"
    if verdict.seconds:
        theirs, ours = (f"{1000 * seconds:,.2f} ms" for seconds in verdict.seconds)
        n_test, n_train = verdict.timed_on
        line += f"{theirs:>10}, ours {ours:>9}  ({n_test} test x {n_train} training images)"
    return line.rstrip()


def _details(verdict: Verdict, noted: dict[str, str]) -> Iterator[str]:
    """`noted` has the notes given so far with their methods, so that an example is shown once."""
    yield from textwrap.wrap(verdict.problem, WIDTH)
    if verdict.failure:
        yield "The smallest failing input found:"
        yield from _example(verdict.failure)
    if verdict.line:
        yield f"At {verdict.line}"
    if verdict.hint:
        yield from textwrap.wrap(f"Hint: {verdict.hint}", WIDTH)
    for note, failure in verdict.notes:
        if noted.setdefault(note, verdict.method) != verdict.method:
            yield f"Note: {note.split('. ')[0]}, as above."
            continue
        yield from textwrap.wrap(f"Note: {note}", WIDTH)
        if failure:
            yield from _example(failure)


def _example(failure: Failure) -> Iterator[str]:
    case, outcome, symptom = failure
    if case.method == "predict_labels":
        rows = {"y_train": _array(case.y_train), "dists": _array(case.X), "k": str(case.k)}
    else:
        rows = {"X_train": _array(case.X_train), "X": _array(case.X)}
    if case.method == "predict":
        rows |= {"y_train": _array(case.y_train), "k": str(case.k)}
        rows["num_loops"] = str(case.num_loops)
    if case.used_before:
        rows["before"] = "the same object was trained and run on other rows"
    rows |= {"expected": _array(judge.expected(case)), "got": _got(failure)}
    if symptom == "changed":
        is_dists = outcome.changed == "X" and case.method == "predict_labels"
        rows["got"] += f", and {'dists' if is_dists else outcome.changed} was overwritten"
    for name, value in rows.items():
        yield f"{INDENT}{name:<10}{value}"


def _got(failure: Failure) -> str:
    case, outcome, symptom = failure
    if outcome.stopped:
        return f"nothing: it {outcome.stopped}"
    if outcome.crash:
        return f"{outcome.crash.kind}: {outcome.crash.message}"
    if outcome.answer is None:
        return outcome.returned
    if symptom == "shape":
        right = (len(case.X), len(case.y_train))[: 2 if case.method in DISTANCE_METHODS else 1]
        return f"{_array(outcome.answer)}, of shape {outcome.answer.shape} instead of {right}"
    return _array(outcome.answer)


def _array(values: np.ndarray) -> str:
    text = np.array2string(
        values, separator=", ", threshold=MOST_SHOWN, formatter={"all": lambda x: f"{x:.7g}"}
    )
    shape = f", of shape {values.shape}" if values.size > MOST_SHOWN else ""
    return " ".join(text.split()) + shape
