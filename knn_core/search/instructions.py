"""The few steps that are written in the instructions of Numba's compiler, LLVM.

Most processors can multiply four pairs of bytes and add them up in one step, in every lane of a
vector at once. That is four times the speed of float32, but no compiler uses it unasked.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.registry import cpu_target

BYTE, SHORT, WORD = ir.IntType(8), ir.IntType(16), ir.IntType(32)
SPAN = 64  # distances that are compared with a limit together, one per bit
intrinsic: Any = extending.intrinsic  # Numba supplies the first argument of each


class Processor(NamedTuple):
    instruction: str | None
    lanes: int  # words of four bytes in a vector
    queries: int  # so many are taken together, since their totals fit in the registers
    shift: int  # 128 if the instruction takes its second factor as signed bytes


def _this_processor() -> Processor:
    _, name, features = cpu_target.target_context.codegen().magic_tuple()
    has = set(features.split(","))
    if "+avx512vnni" in has:
        return Processor("llvm.x86.avx512.vpdpbusd.512", 16, 8, 128)
    if "+avxvnni" in has:
        return Processor("llvm.x86.avx512.vpdpbusd.256", 8, 6, 128)
    if "+dotprod" in has or name.startswith("apple"):
        return Processor("llvm.aarch64.neon.udot.v4i32.v16i8", 4, 8, 0)
    return Processor(None, 8, 4, 0)


INSTRUCTION, LANES, GROUP, SHIFT = _this_processor()
STRIPE = 2 * LANES  # rows that are taken together
WORDS, BYTES = ir.VectorType(WORD, LANES), ir.VectorType(BYTE, 4 * LANES)


def _add_products(code: ir.IRBuilder, totals: ir.Value, a: ir.Value, b: ir.Value) -> ir.Value:
    """Add to each lane's total the four products of its bytes in a and b."""
    if INSTRUCTION:
        factor = WORDS if "x86" in INSTRUCTION else BYTES
        arguments = [totals, code.bitcast(a, factor), code.bitcast(b, factor)]
        return call(code, INSTRUCTION, arguments)
    shorts, wide = ir.VectorType(SHORT, 2 * LANES), ir.VectorType(WORD, 2 * LANES)
    for take, operand in ((code.and_, 255), (code.lshr, 8)):  # the even bytes, then the odd ones
        x, y = (take(code.bitcast(z, shorts), shorts([operand] * 2 * LANES)) for z in (a, b))
        products = code.mul(code.sext(x, wide), code.sext(y, wide))
        halves = (WORDS(list(range(first, 2 * LANES, 2))) for first in (0, 1))
        pairs = code.add(*(code.shuffle_vector(products, products, half) for half in halves))
        totals = code.add(totals, pairs)
    return totals


def _add_minima(code: ir.IRBuilder, totals: ir.Value, a: ir.Value, b: ir.Value) -> ir.Value:
    a, b = code.bitcast(a, BYTES), code.bitcast(b, BYTES)
    least = code.select(code.icmp_unsigned("<", a, b), a, b)
    return _add_products(code, totals, least, BYTES([1] * 4 * LANES))


def _stripe_step(add_overlap: Any, count: int) -> Any:
    """The step from `count` queries and a stripe of rows to their distances. See `packing.py`."""

    def generate(context: Any, code: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        queries, query_sizes, stripe, row_sizes, out = (
            context.make_array(kind)(context, code, value)
            for kind, value in zip(signature.args[:5], arguments, strict=False)
        )
        words, start = code.extract_value(queries.shape, 1), arguments[5]
        out_width, number = code.extract_value(out.shape, 1), words.type
        cells = [(q, half) for q in range(count) for half in (0, LANES)]
        totals = {cell: cgutils.alloca_once_value(code, WORDS([0] * LANES)) for cell in cells}
        with cgutils.for_range(code, words) as loop:
            for (q, half), total in totals.items():
                word = code.gep(queries.data, [code.mul(words, number(q))])
                query = _repeat(code, code.load(code.gep(word, [loop.index]), align=1), LANES)
                place = code.add(code.mul(loop.index, number(STRIPE)), number(half))
                rows = code.load(vector_at(code, stripe, place, WORDS), align=1)
                code.store(add_overlap(code, code.load(total), query, rows), total)
        for (q, half), total in totals.items():
            row, overlap = code.add(start, number(half)), code.load(total)
            sizes = code.add(
                _repeat(code, code.load(code.gep(query_sizes.data, [number(q)])), LANES),
                code.load(vector_at(code, row_sizes, row, WORDS), align=1),
            )
            target = vector_at(code, out, code.add(code.mul(out_width, number(q)), row), WORDS)
            code.store(code.sub(sizes, code.add(overlap, overlap)), target, align=1)

    @intrinsic
    def step(_: Any, queries: Any, sizes: Any, stripe: Any, rows: Any, out: Any, start: Any) -> Any:
        return types.void(queries, sizes, stripe, rows, out, types.intp), generate

    return step


l2_of_group, l2_of_one = _stripe_step(_add_products, GROUP), _stripe_step(_add_products, 1)
l1_of_group, l1_of_one = _stripe_step(_add_minima, GROUP), _stripe_step(_add_minima, 1)


@intrinsic
def bits_within(_: Any, values: Any, start: Any, low: Any, high: Any) -> Any:
    """Bit i tells whether low <= values[start + i] <= high, for SPAN values of type int32."""

    def generate(context: Any, code: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        array = context.make_array(values)(context, code, arguments[0])
        start, low, high = arguments[1:]
        some = code.load(vector_at(code, array, start, ir.VectorType(WORD, SPAN)), align=1)
        above_low = code.sub(some, _repeat(code, low, SPAN))  # below low, it wraps around
        within = code.icmp_unsigned("<=", above_low, _repeat(code, code.sub(high, low), SPAN))
        return code.bitcast(within, ir.IntType(SPAN))

    return types.uint64(values, types.intp, types.int32, types.int32), generate


@intrinsic
def prefetch(_: Any, row: Any, byte: Any) -> Any:
    """Ask for the memory around one byte of a row, without waiting for it."""

    def generate(context: Any, code: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        data = context.make_array(row)(context, code, arguments[0]).data
        address = code.gep(code.bitcast(data, BYTE.as_pointer()), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [address.type, WORD, WORD, WORD])
        function = cgutils.get_or_insert_function(code.module, kind, "llvm.prefetch.p0")
        code.call(function, [address, WORD(0), WORD(3), WORD(1)])  # to read, soon, as data

    return types.void(row, types.intp), generate


def call(code: ir.IRBuilder, name: str, arguments: list[ir.Value]) -> ir.Value:
    """One of LLVM's own functions, whose result is like its first argument."""
    kind = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return code.call(cgutils.get_or_insert_function(code.module, kind, name), arguments)


def vector_at(code: ir.IRBuilder, array: Any, place: ir.Value, kind: ir.Type) -> ir.Value:
    return code.bitcast(code.gep(array.data, [place]), kind.as_pointer())


def _repeat(code: ir.IRBuilder, word: ir.Value, count: int) -> ir.Value:
    zeros = ir.VectorType(WORD, count)([0] * count)
    return code.shuffle_vector(code.insert_element(zeros, word, WORD(0)), zeros, zeros)
