"""The child process: it imports the student's file, and makes the calls that it is sent."""

import sys
import timeit
import traceback
import tracemalloc
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

import knn_core
from knn_core.teaching import child
from knn_core.teaching.checker import loading
from knn_core.teaching.checker.cases import Case
from knn_core.teaching.checker.judge import Outcome
from knn_core.teaching.checker.student import Loaded, Measure

MOST_BYTES = 2 * 2**30  # so that a list which grows for ever fails before the computer does


class Runner:
    path: Path
    classifier: type

    def replies_to(self, message: Path | tuple[Case, Measure]) -> Iterator[Loaded | Outcome]:
        try:
            yield self.load(message) if isinstance(message, Path) else self.call(*message)
        except BaseException as error:  # sys.exit() too
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            kind, words = type(error).__name__, str(error).strip().split("\n")[0][:200]
            if isinstance(error, SyntaxError) and not lines:
                words, lines = error.msg, [error.lineno]
            yield Outcome(got=f"{kind}: {words}", error=kind, line=lines[-1] if lines else None)

    def load(self, path: Path) -> Loaded:
        self.path = path
        module, skipped = loading.import_file(path)
        self.classifier = getattr(module, "KNearestNeighbor", object)
        return Loaded(dir(self.classifier), skipped)

    def call(self, case: Case, measure: Measure) -> Outcome:
        model = self.classifier()
        if case.used_before:
            other = case._replace(X_train=case.X_train + 1, y_train=case.y_train[::-1])
            _prepared(model, deepcopy(other))()
        given = deepcopy(case)
        work = _prepared(model, given)
        outcome = _as_outcome(work())
        inputs = [(given.X, case.X), (given.X_train, case.X_train), (given.y_train, case.y_train)]
        outcome = outcome._replace(changed=not all(np.array_equal(*pair) for pair in inputs))

        # Measure a second call, since the first may have imported or compiled something.
        if measure == "steps":
            steps, libraries = _count_steps(work, str(self.path))
            return outcome._replace(steps=steps, libraries=frozenset(libraries))
        if measure == "memory":
            tracemalloc.start()
            work()
            outcome = outcome._replace(peak_bytes=tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        if measure == "time":
            ours = _prepared(knn_core.KNearestNeighbor(), case)
            best = [min(timeit.repeat(each, number=1, repeat=2)) for each in (work, ours)]
            return outcome._replace(seconds=(best[0], best[1]))
        return outcome


def _prepared(model: Any, case: Case) -> Callable[[], object]:
    """Train the model, and give the call that is left to make."""

    def ours(name: str, X: np.ndarray, k: int = 1) -> np.ndarray:
        return case._replace(method=name, X=np.asarray(X), k=k).expected()

    model.train(case.X_train, case.y_train)
    for name in case.borrowed:
        setattr(model, name, partial(ours, name))
    arguments = {"predict": (case.k, case.num_loops), "predict_labels": (case.k,)}
    return partial(getattr(model, case.method), case.X, *arguments.get(case.method, ()))


def _as_outcome(result: Any) -> Outcome:
    try:
        answer = np.array(np.asarray(result).tolist())  # also unwraps an array of objects
        if answer.dtype.kind in "biuf":
            return Outcome(answer.astype(np.float64), returned_type=type(result).__name__)
    except TypeError, ValueError:  # rows of unequal length, for example
        pass
    return Outcome(got=" ".join(repr(result).split())[:70])


def _count_steps(work: Callable[[], object], path: str) -> tuple[Counter[int], set[str]]:
    """Count the lines of Python that run, NumPy's too, under each line of the student's method."""
    steps, libraries, line = Counter[int](), set(), 0
    caller = sys._getframe()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal line
        if frame.f_back is caller and frame.f_code.co_filename == path:
            line = frame.f_lineno or line
        elif event == "call":
            libraries.add(frame.f_globals.get("__name__", ""))
            if frame.f_code is np.vectorize.__call__.__code__:  # it loops where no trace can see
                steps[line] += sum(np.size(values) for values in frame.f_locals["args"])
        steps[line] += event == "line"
        return trace

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(None)
    return steps, libraries


if __name__ == "__main__":
    if sys.platform == "linux":  # other systems do not enforce this limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, hard))
    warnings.simplefilter("ignore")
    child.serve(Runner().replies_to)
