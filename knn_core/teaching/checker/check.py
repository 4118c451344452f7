"""Give each method of a student's classifier its verdict."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from knn_core.teaching.checker import cases, hints, judge, loops, shrink
from knn_core.teaching.checker.judge import Failure
from knn_core.teaching.checker.messages import (
    DISTANCE_METHODS,
    METHODS,
    NO_LOOPS,
    ONE_LOOP,
    Case,
    Loaded,
)
from knn_core.teaching.checker.student import CALL_SECONDS, Student

RIGHT, WRONG, NOT_WRITTEN = "right", "wrong", "not written"
TIMED_SIZES = ((2, 10), (20, 200))  # test and training rows; the second only if the first is quick
QUICK_SECONDS = 0.002  # which makes 0.4 s at the second size
SHORTCUTS = ("scipy", "sklearn", "numpy.linalg")


@dataclass
class Verdict:
    method: str
    status: str
    failure: Failure | None = None  # the smallest that was found
    problem: str = ""  # a fault that no single input shows
    line: str = ""  # of the student's file, if the fault has one
    hint: str = ""
    notes: list[tuple[str, Failure | None]] = field(default_factory=list)
    seconds: tuple[float, float] | None = None  # theirs and ours
    timed_on: tuple[int, int] = (0, 0)


def check_file(path: str | Path, seconds: float = CALL_SECONDS) -> Iterator[Verdict]:
    """Run a file with CS231n's `KNearestNeighbor`, and give each method's verdict as it is known.

    The file runs with the caller's rights. Raises InputError if it cannot be imported.
    """
    with closing(Student(Path(path), seconds)) as student:
        loaded, all_right = student.load(), True
        for method in METHODS:
            if method == "predict" and not all_right:  # it is not to blame for what it calls
                student.borrowed = METHODS[:-1]
            verdict = _verdict(student, loaded, method)
            all_right = all_right and verdict.status == RIGHT
            yield verdict


def _verdict(student: Student, loaded: Loaded, method: str) -> Verdict:
    if method not in loaded.methods:
        return Verdict(method, NOT_WRITTEN, problem="The class has no method of this name.")
    failure = next(filter(None, (_try(student, case) for case in cases.required(method))), None)
    if failure and (method in loaded.blank or failure.symptom == "NotImplementedError"):
        return Verdict(method, NOT_WRITTEN)

    verdict = Verdict(method, RIGHT)
    if not student.borrowed and (not failure or failure.outcome.answer is not None):
        failure_at_size = _time(student, verdict)
        failure = failure or failure_at_size
    if failure:
        # The hint comes from the larger input, since on a tiny one many faults look alike.
        verdict.status, verdict.hint = WRONG, hints.for_failure(failure)
        verdict.failure = shrink.smallest(student, failure)
        if crash := verdict.failure.outcome.crash:
            verdict.line = student.quote(crash.line)
    elif loop := _forbidden_loop(student, method):
        verdict.status, verdict.line = WRONG, student.quote(loop.line)
        over = " and, for each, over the ".join(loop.over)
        verdict.problem = f"The distances are correct, but Python loops over the {over}."
        verdict.hint = (
            "Comprehensions, map, np.vectorize and np.apply_along_axis are loops too. "
            "What could NumPy do to whole arrays at once?"
        )
    else:
        verdict.notes = list(_notes(student, method))
    return verdict


def _try(student: Student, case: Case) -> Failure | None:
    return judge.failure(case, student.run(case))


def _time(student: Student, verdict: Verdict) -> Failure | None:
    """Time the method on rows as wide as CIFAR-10's. Its answers to those count too."""
    for sizes in TIMED_SIZES:
        case = cases.sized(verdict.method, *sizes, cases.PIXELS)
        outcome = student.run(case, "time")
        if outcome.seconds:
            verdict.seconds, verdict.timed_on = outcome.seconds, sizes
        failure = judge.failure(case, outcome)
        if not outcome.seconds or outcome.seconds[0] > QUICK_SECONDS:
            break
    return failure


def _forbidden_loop(student: Student, method: str) -> loops.Loop | None:
    if method == NO_LOOPS:
        return loops.any_loop(student, method)
    return loops.nested_loop(student, method) if method == ONE_LOOP else None


def _notes(student: Student, method: str) -> Iterator[tuple[str, Failure | None]]:
    """What right code should still know about itself."""
    if method == "predict_labels":
        for when, case in cases.beyond_the_assignment().items():
            if failure := _try(student, case):
                yield f"It fails when {when}, which the assignment never asks for.", failure
    if method not in DISTANCE_METHODS:
        return
    if failure := _try(student, cases.as_bytes(method)):
        does = "overflows" if failure.symptom in ("values", "nan") else "fails"
        yield (
            f"It {does} on uint8 rows, such as load_dataset gives. Convert them to float first, "
            "as the assignment's notebook does.",
            shrink.smallest(student, failure),
        )
    used = student.run(cases.sized(method, 2, 3, 4), "steps").libraries
    for library in SHORTCUTS:
        if any(module.startswith(library) for module in used):
            yield f"It calls {library}. See whether your assignment allows that.", None
    if method == NO_LOOPS:
        n_test, n_train, width = 40, 50, 100
        peak = student.run(cases.sized(method, n_test, n_train, width), "memory").peak_bytes
        if (per_value := peak / (n_test * n_train * width)) >= 4:  # at least a float32 each
            n_test, n_train = cases.FULL_SIZE
            gigabytes = per_value * n_test * n_train * cases.PIXELS / 1e9
            yield (
                f"It holds a value for every test row, training row and column at once: about "
                f"{gigabytes:.0f} GB for the assignment's {n_test} x {n_train:,} images.",
                None,
            )
