"""A student's file, kept at arm's length: every call has a time limit, and none can end us."""

from pathlib import Path

from knn_core.errors import InputError
from knn_core.teaching.checker import hints
from knn_core.teaching.checker.messages import Call, Case, Loaded, Measure, Outcome
from knn_core.teaching.child import Child

CALL_SECONDS = 5.0  # right code needs well under a second for the largest input
IMPORT_FACTOR = 4  # an import gets this many times as long: SciPy's first can take seconds
# With one thread each, their time and ours compare on any computer. No plot may open a window.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}


class Student:
    def __init__(self, path: Path, seconds: float = CALL_SECONDS) -> None:
        if not path.is_file():
            raise InputError(f"There is no file {path}. Give the path of k_nearest_neighbor.py.")
        if path.suffix == ".ipynb":
            raise InputError(
                f"{path.name} is a notebook. Give the Python file that holds the class, "
                "which in CS231n is cs231n/classifiers/k_nearest_neighbor.py."
            )
        self.path, self.seconds = path.resolve(), seconds
        self.borrowed: tuple[str, ...] = ()
        self._child: Child | None = None

    def load(self) -> Loaded:
        """Start a process and import the file. Raises InputError if no method can be tried."""
        self._child = Child("knn_core.teaching.checker.runner", ENVIRONMENT)
        loaded, name = self._ask(self.path, IMPORT_FACTOR * self.seconds), self.path.name
        if isinstance(loaded, Outcome):
            raise InputError(f"Importing {name} {loaded.stopped}. {hints.RUNS_ON_IMPORT}")
        if loaded.crash:
            where = self.quote(loaded.crash.line)
            raise InputError(
                f"Python cannot import {name}.\n{loaded.crash.kind}: {loaded.crash.message}\n"
                + (f"{where}\n" if where else "")
                + hints.for_import(loaded.crash)
            )
        if not loaded.methods and "KNearestNeighbor" not in loaded.classes:
            found = f", only {', '.join(loaded.classes)}" if loaded.classes else ""
            raise InputError(
                f"{name} has no class KNearestNeighbor{found}. Keep the template's name for it."
            )
        if "train" not in loaded.methods:
            raise InputError(
                f"KNearestNeighbor in {name} has no method train(X, y). Restore the template's, "
                "and indent the methods so that they are inside the class."
            )
        return loaded

    def run(self, case: Case, measure: Measure | None = None) -> Outcome:
        if self._child is None:
            self.load()
        outcome = self._ask(Call(case, measure, self.borrowed), self.seconds)
        assert isinstance(outcome, Outcome)
        return outcome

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

    def _ask(self, message: Path | Call, seconds: float) -> Loaded | Outcome:
        assert self._child
        self._child.send(message)
        try:
            return self._child.receive(seconds)
        except TimeoutError:
            stopped = f"did not finish in {seconds:g} s"
        except EOFError:
            stopped = "ended Python"
        self.close()
        return Outcome(stopped=stopped)
