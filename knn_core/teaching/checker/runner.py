"""The child process: it imports the student's file, and makes the calls that it is sent."""

import ast
import sys
import time
import traceback
import tracemalloc
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from knn_core.models import KNearestNeighbor
from knn_core.teaching import child
from knn_core.teaching.checker import loading
from knn_core.teaching.checker.messages import METHODS, Call, Case, Crash, Loaded, Outcome

MOST_BYTES = 2 * 2**30  # so that a list which grows for ever fails before the computer does
TIMING_SECONDS = 0.05  # a quick method is repeated for this long, and its best time counts


class Runner:
    path: Path
    classifier: type

    def replies_to(self, message: Path | Call) -> Iterator[Loaded | Outcome]:
        if isinstance(message, Path):
            self.path = message
            try:
                yield self.load()
            except BaseException as error:  # sys.exit() too
                yield Loaded(self.describe(error))
        else:
            try:
                yield self.call(message)
            except BaseException as error:
                yield Outcome(crash=self.describe(error))

    def load(self) -> Loaded:
        tree = ast.parse(self.path.read_bytes(), self.path)
        names = vars(loading.import_file(self.path, tree))
        self.classifier = names.get("KNearestNeighbor", object)
        classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
        methods = [name for name in ("train", *METHODS) if hasattr(self.classifier, name)]
        return Loaded(None, tuple(classes), tuple(methods), loading.blank_methods(tree))

    def call(self, call: Call) -> Outcome:
        case, model = call.case, self.classifier()
        if case.used_before:
            other = case._replace(X_train=case.X_train + 1, y_train=case.y_train[::-1])
            _prepared(model, _copied(other), call.borrowed)()
        given = _copied(case)
        work = _prepared(model, given, call.borrowed)
        outcome = _as_outcome(work())
        for name in ("X", "X_train", "y_train"):
            if not np.array_equal(getattr(given, name), getattr(case, name)):
                outcome = outcome._replace(changed=name)

        # Measure a second call, since the first may have imported or compiled something.
        if call.measure == "steps":
            steps, libraries = _count_steps(work, str(self.path))
            return outcome._replace(steps=steps, libraries=libraries)
        if call.measure == "memory":
            return outcome._replace(peak_bytes=_peak_bytes(work))
        if call.measure == "time":
            ours = _prepared(KNearestNeighbor(), case, ())
            return outcome._replace(seconds=(_best_time(work), _best_time(ours)))
        return outcome

    def describe(self, error: BaseException) -> Crash:
        kind, path = type(error).__name__, str(self.path)
        if isinstance(error, SyntaxError) and str(error.filename) == path:
            return Crash(kind, error.msg, error.lineno)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        return Crash(kind, str(error).strip().split("\n")[0], lines[-1] if lines else None)


def _copied(case: Case) -> Case:
    return case._replace(X_train=case.X_train.copy(), y_train=case.y_train.copy(), X=case.X.copy())


def _prepared(model: Any, case: Case, borrowed: tuple[str, ...]) -> Callable[[], object]:
    """Train the model, and give the call that is left to make."""
    model.train(case.X_train, case.y_train)
    for name in borrowed:
        setattr(model, name, getattr(KNearestNeighbor().train(case.X_train, case.y_train), name))
    method = getattr(model, case.method)
    if case.method == "predict":
        return partial(method, case.X, case.k, case.num_loops)
    if case.method == "predict_labels":
        return partial(method, case.X, case.k)
    return partial(method, case.X)


def _as_outcome(result: Any) -> Outcome:
    try:
        answer = np.array(np.asarray(result).tolist())  # also unwraps an array of objects
        if answer.dtype.kind in "biuf":
            return Outcome(answer.astype(np.float64))
    except TypeError, ValueError:  # rows of unequal length, for example
        pass
    return Outcome(returned=" ".join(repr(result).split())[:70])


def _count_steps(work: Callable[[], object], path: str) -> tuple[dict[int, int], frozenset[str]]:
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
    return dict(steps), frozenset(libraries)


def _peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _best_time(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < TIMING_SECONDS and len(times) < 5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    if sys.platform == "linux":  # other systems do not enforce this limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, hard))
    child.silence(2)
    warnings.simplefilter("ignore")
    child.serve(Runner().replies_to)
