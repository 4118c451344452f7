"""The code of the race's lanes, for reading: each function with its metric's arithmetic in place.

It is made from the source of `knn/`, so it cannot differ from what runs.
"""

import inspect
import os
import re
import textwrap
from collections.abc import Callable
from functools import cache

from knn_core.knn import algorithm
from knn_core.knn.distances import BY_LOOPS, METRICS

METRIC_CALL = re.compile(r"( +)(.+)metric\.(\w+)\((.+), (.+)\)")


def is_hidden() -> bool:
    """For a course in which this code is the homework."""
    return os.environ.get("KNN_HIDE_CODE", "").lower() not in ("", "0", "false", "no")


@cache
def source(loops: int, metric: str) -> str:
    function = BY_LOOPS[loops]

    def in_place(call: re.Match[str]) -> str:
        indent, target, name, *arguments = call.groups()
        called = getattr(METRICS[metric], name)
        given = dict(zip(inspect.signature(called).parameters, arguments, strict=True))
        body = re.sub(r"\w+", lambda word: given.get(word[0], word[0]), _body(called))
        return textwrap.indent(textwrap.dedent(body).replace("return ", target), indent)

    return f"def {function.__name__}(test, train):\n" + METRIC_CALL.sub(in_place, _body(function))


def shared_source(metric: str) -> str:
    """The arithmetic that all three ways call, if there is any."""
    return inspect.getsource(algorithm.one_minus_cosine) if metric == "cosine" else ""


def _body(function: Callable[..., object]) -> str:
    return inspect.getsource(function).split(":\n", 1)[1].rstrip()
