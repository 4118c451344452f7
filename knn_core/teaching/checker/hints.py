"""A hint says what the answer looks like and where to look, never what to write."""

import numpy as np

from knn_core.teaching.checker import judge
from knn_core.teaching.checker.cases import DISTANCE_METHODS
from knn_core.teaching.checker.judge import Failure, Outcome

BLANK = "It gives only zeros or nothing. If you have written it, is the result stored and returned?"
HIDDEN_LOOP = "Hint: Comprehensions, map, np.vectorize and np.apply_along_axis are loops too."
THREE_DIMENSIONS = "Hint: One array has a value for each pair of rows and each column. Must it?"
PRECISION = "Hint: Too few digits are left. How precise is your dtype, and do you round?"
SHAPES = "Write down each array's shape. Which axis counts test rows, training rows, or columns?"
FOR_SYMPTOMS = {
    "stopped": "Does every loop move towards its end, and does every path end in a return?",
    "no numbers": "Follow the method to its last line. What does it hand back to its caller?",
    "changed": "The caller will use that array again. Which of your steps works in place?",
    "nan": "The root of a negative number is NaN. Check each sign and factor under yours.",
    "shape": SHAPES,
    "ValueError": SHAPES,
    "IndexError": SHAPES,
}


def for_import(outcome: Outcome) -> str:
    if any(words in outcome.got for words in ("null bytes", "decode", "UTF-8", "utf-8")):
        return "Save the file as plain text in UTF-8."
    if outcome.error in ("SyntaxError", "IndentationError", "TabError"):
        return "Mend that line, or the one before it, and check again."
    if outcome.error in ("ModuleNotFoundError", "ImportError"):
        return "Do without that import, or install the package beside knn-dashboard."
    return 'Code outside the class runs on import. Move it under `if __name__ == "__main__":`.'


def for_failure(failure: Failure) -> str:
    case, right, outcome, symptom = failure
    if case.used_before:
        return "A new object gets this right. What does yours keep from an earlier train?"
    if symptom != "values" or outcome.answer is None:
        return FOR_SYMPTOMS.get(symptom, "Run that line on this input, one piece at a time.")
    if case.method == "predict":
        return "The methods that it calls are not the cause. Is every argument passed on to them?"
    if case.method in DISTANCE_METHODS:
        if judge.close(outcome.answer, right**2):
            return "The order is right, but not the size. If all rows double, should this too?"
        return "Work this input out on paper, then print each of your steps. Where do the two part?"
    voters = case.nearest_labels()[:, : case.k]
    given, most = (np.sum(voters == labels[:, None], axis=1) for labels in (outcome.answer, right))
    if np.array_equal(given, most):
        return "The vote is tied here. What does the assignment say about ties, and what do you do?"
    return "Print the labels that vote. Are they the k nearest, and do you return the commonest?"
