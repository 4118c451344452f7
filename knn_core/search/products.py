"""Exact matrix products of bytes, by ONNX Runtime. They take a quarter of the time of float32."""

from collections.abc import Callable
from functools import partial

import numpy as np
import onnx.parser
import onnxruntime

# The queries go in either as they are, or as signed bytes that are 128 too small.
GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
product (uint8[n, width] rows, {kind}[width, m] queries) => (int32[n, m] dots)
    <uint8 none = {{0}}, {kind} zero = {{{zero}}}>
{{
    dots = MatMulInteger(rows, queries, none, zero)
}}
"""


class Multiplier:
    def __init__(self, signed: bool) -> None:
        graph = GRAPH.format(kind="int8" if signed else "uint8", zero=-128 if signed else 0)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the search has threads of its own
        options.enable_cpu_mem_arena = False  # it would keep its largest results for ever
        model = onnx.parser.parse_model(graph).SerializeToString()
        self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self.signed = signed

    def by(self, queries: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The function from rows to rows @ queries.T, in int32."""
        factor = np.ascontiguousarray((queries ^ 128).view(np.int8).T if self.signed else queries.T)
        return partial(self._multiply, factor)

    def _multiply(self, factor: np.ndarray, rows: np.ndarray) -> np.ndarray:
        dots = np.empty((len(rows), factor.shape[1]), np.int32)  # NumPy gets large pages sooner
        binding = self.session.io_binding()
        binding.bind_cpu_input("rows", rows)
        binding.bind_cpu_input("queries", factor)
        binding.bind_output("dots", "cpu", 0, np.int32, dots.shape, dots.ctypes.data)
        self.session.run_with_iobinding(binding)
        return dots

    def is_exact(self) -> bool:
        """Older processors clip the sum of two signed products to 16 bits, so try the largest."""
        rows = np.repeat(np.array([[255], [0]] * 8, np.uint8), 64, axis=1)
        multiply, true = self.by(rows), rows.astype(int) @ rows.T
        return all(np.array_equal(multiply(rows[:count]), true[:count]) for count in (1, 16))


def _quickest() -> Multiplier:
    for signed in (True, False):  # twice as fast where the processor has an instruction for it
        if (multiplier := Multiplier(signed)).is_exact():
            return multiplier
    raise ImportError("ONNX Runtime's products of bytes are not exact on this processor")


by = _quickest().by
