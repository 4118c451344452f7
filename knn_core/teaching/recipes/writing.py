"""What a view asks of an experiment, and the pieces from which both kinds of recipe are written."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from knn_core.experiment import Experiment
from knn_core.knn import votes
from knn_core.knn.evaluation import MEASURES

Cells = list[str]
LONGEST_LINE = 88


@dataclass(frozen=True)
class CodeSettings:
    """The settings of a view. Each recipe reads those that its page has."""

    run: Experiment
    k: int = votes.USUAL_K
    measure: str | None = None
    threshold: float = votes.MAJORITY
    row: int = 0  # of the test rows
    others: tuple[Experiment, ...] = ()  # what `run` is compared with
    with_training: bool = False
    folds: int = 0
    largest_fold_k: int = 0
    averages_folds: bool = True  # or else their answers are scored together

    @property
    def is_regression(self) -> bool:
        return self.run.source.is_regression

    @property
    def has_threshold(self) -> bool:
        return self.threshold != votes.MAJORITY

    @property
    def given_threshold(self) -> float | None:
        """None for the ordinary vote, so that a call leaves it out."""
        return self.threshold if self.has_threshold else None

    def printed(self, variable: str, label: str = "") -> str:
        """The line that prints a score as the pages round it."""
        title = "RMSE" if self.is_regression else MEASURES[self.measure or "accuracy"].title
        style = ".4g" if self.is_regression else ".1%"
        words = f"{title}, {label}" if label else title
        return f'print(f"{words}: {{{variable}:{style}}}")'


def literal(value: object) -> str:
    """Python for a value. Whatever a user's text holds, it stays inside its quotes."""
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value)


def call(function: str, *arguments: str, **options: object) -> str:
    """`arguments` are code, and `options` are values; those that are None are left out."""
    named = [f"{name}={literal(value)}" for name, value in options.items() if value is not None]
    parts = [*arguments, *named]
    if len(line := f"{function}({', '.join(parts)})") <= LONGEST_LINE:
        return line
    return "\n    ".join([f"{function}(", *(f"{part}," for part in parts)]) + "\n)"


def class_rows(asked: CodeSettings, rows: str) -> str:
    """The line that sums up each class `y`, given the code for its `rows`."""
    if asked.run.source.kind == "text":
        return f"print([{rows}[0] for y in np.flatnonzero(counts)])  # a text of each class"
    return f"means = [{rows}.mean(0) for y in np.flatnonzero(counts)]"


def cell(*lines: str) -> str:
    return "\n".join(lines)
