"""The sum behind each distance, added in the order in which `np.sum` adds.

Rounding depends on that order, and decides between rows that are nearly as far. Following NumPy
makes the tuned search agree with the teaching code to the last bit. NumPy halves a row until
its pieces are short, and adds each piece in eight running totals, which fit one vector register.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from knn_core.search.compiler import compiled, frozen, inlined
from knn_core.search.instructions import call, vector_at

L2, L1, COSINE = range(3)  # they add (a - b)², |a - b| and a b
CODES = {"l2": L2, "l1": L1, "cosine": COSINE}
LANES, LONGEST_PIECE = 8, 128  # as in NumPy
NOTHING = np.empty(0)


class Adder(NamedTuple):
    """The order of adding for rows of one width. Each thread needs its own."""

    pieces: np.ndarray  # for each: where it ends, and how many waiting totals it joins
    waiting: np.ndarray  # room for the totals of the halves to the left


def adder(width: int) -> Adder:
    return Adder(_pieces(width), np.empty(64))


@lru_cache(maxsize=64)
def _pieces(width: int) -> np.ndarray:
    def halve(start: int, stop: int, joins: int) -> list[tuple[int, int]]:
        if stop - start <= LONGEST_PIECE:
            return [(stop, joins)]
        middle = start + (stop - start) // (2 * LANES) * LANES
        return halve(start, middle, 0) + halve(middle, stop, joins + 1)

    return frozen(np.array(halve(0, width, 0)))


@inlined
def total(a: np.ndarray, b: np.ndarray, metric: int, adder: Adder) -> float:
    if isinstance(a[0], np.uint8) and isinstance(b[0], np.uint8) and metric != L1:
        return float(total_of_bytes(a, b, metric))
    result, start, depth = 0.0, 0, 0
    for piece in range(len(adder.pieces)):
        stop = adder.pieces[piece, 0]
        result = _total_of_piece(a, b, start, stop, metric)
        for _ in range(adder.pieces[piece, 1]):
            depth -= 1
            result += adder.waiting[np.uint64(depth)]
        adder.waiting[np.uint64(depth)] = result
        start, depth = stop, depth + 1
    return result


@inlined
def total_of_bytes(a: np.ndarray, b: np.ndarray, metric: int) -> np.int32:
    """Whole numbers add without rounding, so any order will do."""
    # Numba widens integers to 64 bits. Narrowing each step again lets it use byte instructions.
    result = np.int32(0)
    if metric == L2:
        for i in range(len(a)):
            gap = np.int32(np.int16(np.int16(a[i]) - np.int16(b[i])))
            result = np.int32(result + np.int32(gap * gap))
    else:
        for i in range(len(a)):
            result = np.int32(result + np.int32(a[i]) * np.int32(b[i]))
    return result


@inlined
def _total_of_piece(a: np.ndarray, b: np.ndarray, start: int, stop: int, metric: int) -> float:
    steps = (stop - start) // LANES
    if not steps:
        result = 0.0
    elif metric == L2:
        result = _add_squared_gaps(a, b, start, steps)
    elif metric == L1:
        result = _add_gaps(a, b, start, steps)
    else:
        result = _add_products(a, b, start, steps)
    for i in range(np.uint64(start + steps * LANES), np.uint64(stop)):
        x, y = np.float64(a[i]), np.float64(b[i])
        result += (x - y) * (x - y) if metric == L2 else abs(x - y) if metric == L1 else x * y
    return result


@compiled
def _squares(rows: np.ndarray, adder: Adder, out: np.ndarray) -> None:
    for i in range(len(rows)):
        out[i] = total(rows[i], rows[i], COSINE, adder)


def squares(rows: np.ndarray, metric: int) -> np.ndarray:
    """Each row's squared length, which only cosine needs."""
    if metric != COSINE:
        return NOTHING
    out = np.empty(len(rows))
    _squares(frozen(rows), adder(rows.shape[1]), out)
    return out


# Numba uses vector instructions only where it may add in an order of its own. So the loop with
# eight running totals is written in the instructions of its compiler, LLVM.

VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def _adding(term: Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]) -> Any:
    """The function that adds term(a[i], b[i]) for `steps` times eight values from `start` on."""

    def generate(context: Any, code: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        *rows, start, steps = arguments
        totals = cgutils.alloca_once_value(code, VECTOR([0.0] * LANES))
        with cgutils.for_range(code, steps) as loop:
            at = code.add(start, code.mul(loop.index, start.type(LANES)))
            a, b = (_load(context, code, signature.args[i], rows[i], at) for i in (0, 1))
            code.store(code.fadd(code.load(totals), term(code, a, b)), totals)
        sums = code.load(totals)
        for gap in (1, 2, 4):  # ((0 + 1) + (2 + 3)) + ((4 + 5) + (6 + 7))
            partners = ir.VectorType(ir.IntType(32), LANES)([i ^ gap for i in range(LANES)])
            sums = code.fadd(sums, code.shuffle_vector(sums, sums, partners))
        return code.extract_element(sums, ir.IntType(32)(0))

    @intrinsic
    def add(context: Any, a: Any, b: Any, start: Any, steps: Any) -> Any:
        return types.float64(a, b, types.intp, types.intp), generate

    return add


def _load(context: Any, code: ir.IRBuilder, kind: Any, row: ir.Value, at: ir.Value) -> ir.Value:
    """Eight values of a contiguous row, as float64."""
    array = context.make_array(kind)(context, code, row)
    eight = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    values = code.load(vector_at(code, array, at, eight), align=1)
    if kind.dtype in types.integer_domain:
        return code.sitofp(values, VECTOR) if kind.dtype.signed else code.uitofp(values, VECTOR)
    return code.fpext(values, VECTOR)


def _squared_gap(code: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    gap = code.fsub(a, b)
    return code.fmul(gap, gap)


def _gap(code: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return call(code, "llvm.fabs.v8f64", [code.fsub(a, b)])


_add_squared_gaps, _add_gaps = _adding(_squared_gap), _adding(_gap)
_add_products = _adding(ir.IRBuilder.fmul)
