"""Give each method of a student's classifier its verdict."""

from contextlib import closing
from pathlib import Path

import numpy as np

from knn_core.teaching.checker import cases, hints, judge, loops, report, shrink
from knn_core.teaching.checker.cases import DISTANCE_METHODS, METHODS, NO_LOOPS, TWO_LOOPS
from knn_core.teaching.checker.judge import Failure
from knn_core.teaching.checker.report import NOT_WRITTEN, RIGHT, WRONG, Verdict
from knn_core.teaching.checker.student import CALL_SECONDS, Student

SHORTCUTS = ("scipy", "sklearn", "numpy.linalg")  # which the template forbids in some years


def check_file(path: Path, seconds: float = CALL_SECONDS, timed: bool = False) -> list[Verdict]:
    """Run the file, with the caller's rights. Raises InputError if it cannot be imported."""
    with closing(Student(path, seconds)) as student:
        loaded, verdicts = student.load(), list[Verdict]()
        working = set()  # the methods that return numbers in the right shape, right or not
        for method in METHODS:
            # predict is not to blame for what it calls, so ours stand in for what is not right.
            borrowed = [v.method for v in verdicts if v.status != RIGHT and method == "predict"]
            tried = (student.failure(c._replace(borrowed=borrowed)) for c in cases.required(method))
            failure = next(filter(None, tried), None)
            if not failure or failure.symptom == "values":
                working.add(method)
            if method not in loaded.methods:
                verdict = Verdict(method, NOT_WRITTEN, ["The class has no method of this name."])
            elif failure and failure.symptom == "blank":
                verdict = Verdict(method, NOT_WRITTEN, [hints.BLANK])
            elif failure:
                verdict = _wrong(student, failure, shrink.smallest(student, failure))
            elif borrowed and (failure := _failure_together(student, working)):
                verdict = _wrong(student, failure, failure)
            elif method in DISTANCE_METHODS:
                verdict = _beyond_the_values(student, method)
            else:
                verdict = Verdict(method, RIGHT)
            if timed and method in working and not borrowed:
                verdict = verdict._replace(timing=_timing(student, method))
            verdicts.append(verdict)
    unused = [f"An unused import fails here. Remove {student.quote(n)}" for n in loaded.skipped]
    return [*verdicts[:-1], verdicts[-1]._replace(notes=unused)]


def _failure_together(student: Student, working: set[str]) -> Failure | None:
    """Even with wrong steps, predict must give what they give when a plain array joins them."""
    for num_loops, method in enumerate(DISTANCE_METHODS):
        case = cases.sized("predict", 6, 20)._replace(num_loops=num_loops)
        if {method, "predict_labels"} <= working:
            dists = np.asarray(student.run(case._replace(method=method)).answer)
            labels = student.run(case._replace(method="predict_labels", X=dists)).answer
            if labels is not None and (failure := judge.failure(case, labels, student.run(case))):
                return failure
    return None


def _wrong(student: Student, failure: Failure, shown: Failure) -> Verdict:
    case, hint = failure.case, hints.for_failure(failure)  # on a tiny input, faults look alike
    if case.method == "predict" and failure.symptom != "stopped":
        first = DISTANCE_METHODS[case.num_loops]
        if (kind := student.run(case._replace(method=first)).returned_type) not in ("ndarray", ""):
            hint = f"{first} returns a {kind}, not an array. Can predict_labels take that?"
    details = [*report.example(shown), student.quote(shown.outcome.line), f"Hint: {hint}"]
    return Verdict(case.method, WRONG, details)


def _beyond_the_values(student: Student, method: str) -> Verdict:
    """Correct distances can still break the assignment's rules, or fail in its notebook."""
    notes = []
    if loop := loops.forbidden_loop(student, method):
        problem = f"Python loops over the {' and, for each, over the '.join(loop.over)}."
        if method != TWO_LOOPS:
            return Verdict(method, WRONG, [problem, student.quote(loop.line), hints.HIDDEN_LOOP])
        notes.append(f"{problem} The assignment asks you to leave that to NumPy.")
    if method == NO_LOOPS:
        per_pair = student.run(cases.sized(method, 30, 60), "memory").peak_bytes / (30 * 60)
        if per_pair >= 4 * cases.PIXELS:  # at least a float32 for each column
            problem = f"It needs about {per_pair * cases.PAIRS / 1e9:.0f} GB in the notebook."
            return Verdict(method, WRONG, [problem, hints.THREE_DIMENSIONS])
    case = cases.sized(method, 3, 5)
    outcome = student.run(case, "steps")
    if not judge.notebook_agrees(outcome.answer, case.expected()):
        others = (student.run(case._replace(method=other)).answer for other in DISTANCE_METHODS)
        if not all(judge.notebook_agrees(outcome.answer, other) for other in others):
            problem = "The distances are close, but the notebook will call them different."
            return Verdict(method, WRONG, [problem, hints.PRECISION])
    for library in SHORTCUTS:
        if any(module.startswith(library) for module in outcome.libraries):
            notes.append(f"It calls {library}. See whether your assignment allows that.")
    return Verdict(method, RIGHT, notes=notes)


def _timing(student: Student, method: str) -> str:
    if times := student.run(cases.sized(method, 10, 100), "time").seconds:
        theirs, ours = (f"{1000 * seconds:7,.2f} ms" for seconds in times)
        return f"{theirs}, ours {ours}  (10 test x 100 training images)"
    return ""
