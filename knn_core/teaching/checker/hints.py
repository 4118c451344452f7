"""A hint says what the answer looks like and where to look, never what to write.

A fault is recognised by its result: each table pairs what a usual mistake would give with a hint.
"""

from collections.abc import Iterator

import numpy as np

from knn_core.teaching.checker import judge
from knn_core.teaching.checker.judge import Failure
from knn_core.teaching.checker.messages import DISTANCE_METHODS, Case, Crash

RUNS_ON_IMPORT = (
    "Code outside the class runs whenever the file is imported. "
    'Move your own trials under `if __name__ == "__main__":`.'
)
NOT_INSTALLED = "Remove the import if nothing uses it, or install the package beside knn-dashboard."
SHAPES = (
    "Write down the shape of each array on that line, for this input. "
    "Which axis counts test rows, which training rows, and which columns?"
)
FOR_EXCEPTIONS = {
    "IndexError": "Which axis does each index on that line run along, and how long is that axis?",
    "AxisError": SHAPES,
    "ValueError": SHAPES,
    "TypeError": "Look at the type of each value on that line, and at what the call there expects.",
    "NameError": "Is that name spelt as where it was set or imported?",
    "UnboundLocalError": "Is that name set on every path that leads to this line?",
    "AttributeError": "Compare that name with what train stores, or with the library's manual.",
    "ModuleNotFoundError": NOT_INSTALLED,
    "MemoryError": "Something grows far beyond the size of this input. What, and what stops it?",
    "RecursionError": "The method calls itself. What would make it stop?",
    "EOFError": "The method waits for typing, but must work from its arguments alone.",
    "BdbQuit": "A breakpoint is still in the code.",
    "SystemExit": "The method ends the program, where it should return.",
}
FOR_SYMPTOMS = {
    "stopped": "Does every loop move towards its end, and does every path end in a return?",
    "no numbers": "Follow the method to its last line. What does it hand back to its caller?",
    "changed": "The answer is right, but the caller will use that array again. "
    "Which of your steps works in place, or on a view where you meant a copy?",
}
SINGLE_PRECISION = 1e-5  # of the rows' squared lengths: an error this small is rounding


def for_import(crash: Crash) -> str:
    if any(words in crash.message for words in ("null bytes", "decode", "UTF-8", "utf-8")):
        return "Save the file as plain text in UTF-8."
    if crash.kind in ("SyntaxError", "IndentationError", "TabError"):
        return "Mend that line, or the one before it, and check again."
    if crash.kind in ("ModuleNotFoundError", "ImportError"):
        return NOT_INSTALLED
    return RUNS_ON_IMPORT


def for_failure(failure: Failure) -> str:
    case, outcome, symptom = failure
    if case.used_before:
        return "A new object gets this right. What does yours keep from its earlier training?"
    if outcome.crash:
        return FOR_EXCEPTIONS.get(symptom, "Run that line on this input, one piece at a time.")
    if symptom in FOR_SYMPTOMS or outcome.answer is None:
        return FOR_SYMPTOMS[symptom]
    if case.method == "predict":
        return "The methods that it calls are not the cause. Is every argument passed on to them?"
    if case.method in DISTANCE_METHODS:
        return _for_distances(case, outcome.answer)
    return _for_votes(case, outcome.answer)


def _for_distances(case: Case, answer: np.ndarray) -> str:
    right = judge.expected(case)
    if answer.shape == right.shape[::-1] != right.shape:
        return "The axes are swapped. What does a row of dists stand for, and what a column?"
    if answer.shape != right.shape:
        return "There is one distance for each pair of rows. Which axis does each step remove?"

    lengths = np.sum(case.X**2, axis=1)[:, None] + np.sum(case.X_train**2, axis=1)
    rounding = np.abs(np.nan_to_num(answer) ** 2 - right**2) <= SINGLE_PRECISION * lengths
    if np.isnan(answer).any():
        if rounding.all():
            return (
                "On paper your formula is right, but floats round. Print what goes into the root "
                "when two rows are equal. What would it be on paper?"
            )
        return "The root of a negative number is NaN. Check each sign and factor under yours."
    for result, hint in _mistaken_distances(case, right):
        if judge.close(answer, result):
            return hint
    if rounding.all() and (answer >= 0).all():
        return "Nearly: large terms cancel, and too few digits are left. How precise is your dtype?"
    if np.all(np.isclose(answer, right) | (answer == 0)):
        return "Some entries are still 0. Does each one get its turn, and is the result stored?"
    return "Work this input out on paper, then print each of your steps. Where do the two part?"


def _mistaken_distances(case: Case, right: np.ndarray) -> Iterator[tuple[np.ndarray, str]]:
    a, b = case.X[:, None], case.X_train[None]
    gaps, squares, dots = a - b, np.sum(a**2 + b**2, axis=2), np.sum(a * b, axis=2)
    for result in (right**2, right**2 / 2):  # the second from `** 1/2`
        yield result, "The order is right, but not the size. If all rows double, should this too?"
    yield right.T, "The axes are swapped. What does a row of dists stand for, and what a column?"
    yield np.floor(right), "The fractions are lost. What kind of number does your array hold?"
    for result in (np.abs(gaps).sum(axis=2), np.sqrt(np.abs(gaps).sum(axis=2))):
        yield result, "That adds up the gaps as L1 does. Compare your steps with L2's, in order."
    for result in (gaps.sum(axis=2), np.abs(gaps.sum(axis=2))):
        yield result, "Gaps of opposite sign cancel in yours. In which order do your steps run?"
    yield right / np.sqrt(a.shape[2]), "Yours shrinks with the number of columns. Should it?"
    for factor in (2, 1, 0, -1):
        result = np.sqrt(np.abs(squares + factor * dots))
        yield result, "Multiply out the square for two plain numbers, and compare term by term."
    for result in (np.sqrt(np.sum(right**2, axis=1)), np.sqrt(np.sum(right**2))):
        yield (
            np.broadcast_to(np.reshape(result, (-1, 1)), right.shape),
            "Every training row gets the same distance. What exactly does your sum run over?",
        )


def _for_votes(case: Case, answer: np.ndarray) -> str:
    right = judge.expected(case)
    if answer.shape != right.shape:
        return "The caller compares your result with a flat array of one label per test row."
    if np.count_nonzero(answer) <= 1 < np.count_nonzero(right):
        return "Some entries are still 0. Does each test row get its turn, and is its label stored?"
    for result, hint in _mistaken_votes(case):
        if np.array_equal(answer, result):
            return hint
    voters = judge.nearest_labels(case)[:, : case.k]
    given, most = (np.sum(voters == labels[:, None], axis=1) for labels in (answer, right))
    if np.array_equal(given, most):
        return "The vote is tied here. What does the assignment say about ties, and what do you do?"
    if any(len(set(row)) < len(row) for row in case.X):
        return "Some distances are equal here. Do exactly k different training rows get a vote?"
    return "Print the labels that vote for this row. Are they the k nearest, with one vote each?"


def _mistaken_votes(case: Case) -> Iterator[tuple[np.ndarray, str]]:
    labels, k, winners = judge.nearest_labels(case), case.k, judge.winners
    voters, rows = labels[:, :k], np.argsort(case.X, axis=1)[:, :k]
    yield winners(labels[:, -k:]), "Print the distances of the rows that vote. Are they near?"
    yield labels[:, 0], "Your answer is always the nearest row's label. Where does k come in?"
    for chosen in (labels[:, : k + 1], labels[:, : max(1, k - 1)], labels):
        yield winners(chosen), "Count the neighbours that vote. How many should there be?"
    for chosen in (labels[:, 1 : k + 1], labels[:, 1 : max(2, k)]):
        yield winners(chosen), "One neighbour never gets its vote. Which?"
    counts = [np.unique(row, return_counts=True)[1] for row in voters]
    for result in (winners(rows), rows[:, 0], [c.argmax() for c in counts], list(map(max, counts))):
        yield np.array(result), "Is the number that you return a label, a position or a count?"
    mean, median = voters.mean(axis=1), np.median(voters, axis=1)
    for result in (voters.min(axis=1), voters.max(axis=1), mean, mean // 1, mean.round(), median):
        yield result, "Labels are names, not amounts. Does it matter to yours how often one occurs?"
