"""What passes between the checker and the process that runs the student's file."""

from typing import Literal, NamedTuple

import numpy as np

TWO_LOOPS = "compute_distances_two_loops"
ONE_LOOP = "compute_distances_one_loop"
NO_LOOPS = "compute_distances_no_loops"
DISTANCE_METHODS = (TWO_LOOPS, ONE_LOOP, NO_LOOPS)
METHODS = (*DISTANCE_METHODS, "predict_labels", "predict")

Measure = Literal["steps", "memory", "time"]


class Case(NamedTuple):
    """One input: train on `X_train` and `y_train`, then call the method with `X`."""

    method: str
    X_train: np.ndarray
    y_train: np.ndarray
    X: np.ndarray  # for predict_labels, the distances
    k: int = 1
    num_loops: int = 0
    used_before: bool = False  # whether the same object was first trained and run on other rows


class Call(NamedTuple):
    case: Case
    measure: Measure | None = None
    borrowed: tuple[str, ...] = ()  # methods replaced by ours, so that a fault is reported once


class Crash(NamedTuple):
    kind: str  # the exception's name
    message: str
    line: int | None  # the last line of the student's file that was running


class Outcome(NamedTuple):
    """What a call did."""

    answer: np.ndarray | None = None  # None unless it returned real numbers
    returned: str = ""  # the start of whatever else it returned
    crash: Crash | None = None
    stopped: str = ""  # why the process gave no reply
    changed: str = ""  # the name of an input that the call wrote to
    steps: dict[int, int] | None = None  # per line of the file, the lines of Python run under it
    libraries: frozenset[str] = frozenset()  # the modules that those steps were in
    peak_bytes: int = 0
    seconds: tuple[float, float] | None = None  # the student's and ours


class Loaded(NamedTuple):
    """What importing the file gave."""

    crash: Crash | None = None
    classes: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()  # of KNearestNeighbor
    blank: tuple[str, ...] = ()  # those with no more in them than the template has
