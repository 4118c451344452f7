"""A student's file, kept at arm's length: every call has a time limit, and none can end us."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from knn_core.errors import InputError
from knn_core.teaching.checker import hints, judge
from knn_core.teaching.checker.cases import Case
from knn_core.teaching.checker.judge import Failure, Outcome
from knn_core.teaching.child import Child

CALL_SECONDS = 5.0  # right code needs well under a second for the largest input
IMPORT_FACTOR = 4  # an import gets this many times as long: SciPy's first can take seconds
# With one thread each, their time and ours compare on any computer. No plot may open a window.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}

type Measure = Literal["steps", "memory", "time"] | None


class Loaded(NamedTuple):
    methods: list[str]  # of KNearestNeighbor
    skipped: list[int]  # the lines of unused imports that failed


class Student:
    def __init__(self, path: Path, seconds: float = CALL_SECONDS) -> None:
        self.path, self.seconds = path.resolve(), seconds
        self._child: Child | None = None

    def load(self) -> Loaded:
        """Start a process and import the file. Raises InputError if no method can be tried."""
        self._child = Child("knn_core.teaching.checker.student_process", ENVIRONMENT, quiet=True)
        loaded, name = self._ask(self.path, IMPORT_FACTOR * self.seconds), self.path.name
        if isinstance(loaded, Outcome):
            lines = [f"Python cannot import {name}: {loaded.got}", self.quote(loaded.line)]
            raise InputError("\n".join(filter(None, [*lines, hints.for_import(loaded)])))
        if "train" not in loaded.methods:
            raise InputError(
                f"{name} has no class KNearestNeighbor with a method train(X, y). Keep the "
                "template's names, and indent the methods so that they are inside the class."
            )
        return loaded

    def run(self, case: Case, measure: Measure = None) -> Outcome:
        if self._child is None:
            self.load()
        return self._ask((case, measure), self.seconds)

    def failure(self, case: Case) -> Failure | None:
        return judge.failure(case, case.expected(), self.run(case))

    def quote(self, line: int | None) -> str:
        """That line of the file, with its number."""
        if not line:
            return ""
        text = b"".join(self.path.read_bytes().splitlines()[line - 1 : line])
        return f"line {line}: {text.decode(errors='replace').strip()[:100]}"

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def _ask(self, message: object, seconds: float) -> Any:
        assert self._child
        self._child.send(message)
        try:
            return self._child.receive(seconds)
        except TimeoutError:
            got = f"it did not finish in {seconds:g} s"
        except EOFError:
            got = "it ended Python"
        self.close()
        return Outcome(got=got, error="stopped")
