"""A sentence transformer in 8-bit ONNX form, run by ONNX Runtime.

A text is cut into tokens, which are words or pieces of words. The network gives each token a row
of numbers that depends on the tokens around it. Their mean is the text's features.
"""

from collections import defaultdict
from itertools import batched
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from tokenizers import Tokenizer

TOKENS_PER_BATCH = 256  # share each fetch of the weights; more would no longer fit the cache
LONGEST_TOKEN = 100  # letters


class Encoder:
    """It reads the first `most_tokens` of a text. Several threads may call it at once."""

    def __init__(self, network: Path, tokenizer: Path, most_tokens: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self.most_tokens = most_tokens
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch per core is quicker than cores sharing one
        model = _rounded_by_token(onnx.load(network)).SerializeToString()
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def cuts(self, text: str) -> bool:
        return len(self._tokens(text)) > self.most_tokens

    def __call__(self, texts: list[str]) -> list[np.ndarray]:
        """Each text's features, at length 1. Texts of equal length go together, without padding."""
        by_length: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for number, text in enumerate(texts):
            *tokens, end_mark = self._tokens(text)
            tokens = [*tokens[: self.most_tokens - 1], end_mark]
            by_length[len(tokens)][number] = tokens
        found: dict[int, np.ndarray] = {}
        for length, group in by_length.items():
            for numbers in batched(group, TOKENS_PER_BATCH // length + 1, strict=False):
                outputs = self._run(np.array([group[number] for number in numbers], np.int64))
                for number, output in zip(numbers, outputs, strict=True):
                    mean = output.mean(axis=0)
                    found[number] = mean / np.linalg.norm(mean)
        return [found[number] for number in range(len(texts))]

    def _tokens(self, text: str) -> list[int]:
        """Their numbers, between a start mark and an end mark."""
        start = text[: LONGEST_TOKEN * self.most_tokens]
        start = start.encode(errors="replace").decode()  # a tweet may end in half an emoji
        return list(self._tokenizer.encode(start, padding=None, truncation=None).ids)

    def _run(self, ids: np.ndarray) -> np.ndarray:
        others = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {"input_ids": ids, **others})[0]


def _rounded_by_token(model: onnx.ModelProto) -> onnx.ModelProto:
    """The same network, but each token is rounded to bytes on a scale of its own.

    In the file, a whole batch shares one scale, so a text's features would depend on the others.
    The new scales are multiplied in after each product, since ONNX Runtime's own takes only one.
    """
    constants = {"largest": np.float32(127), "one": np.float32(1), "middle": np.uint8(128)}
    for name, value in constants.items():
        model.graph.initializer.append(numpy_helper.from_array(np.array(value), name))
    steps = []
    owed: dict[str, str] = {}  # the results that lack the tokens' scales, and the name of those
    for step in model.graph.node:
        if step.op_type == "DynamicQuantizeLinear":
            [values], [rounded, shared_scale, zero] = step.input, step.output
            sizes, peaks, scales, scaled = (f"{rounded} {number}" for number in range(4))
            steps += [
                helper.make_node("Abs", [values], [sizes]),
                helper.make_node("ReduceMax", [sizes], [peaks], axes=[-1]),
                helper.make_node("Div", [peaks, "largest"], [scales]),
                helper.make_node("Div", [values, scales], [scaled]),
                helper.make_node("QuantizeLinear", [scaled, "one", "middle"], [rounded]),
                helper.make_node("Identity", ["one"], [shared_scale]),
                helper.make_node("Identity", ["middle"], [zero]),
            ]
            owed[rounded] = scales
        elif step.op_type == "Mul" and step.input[0] in owed:  # it ends a product of bytes
            [result] = step.output
            steps += [
                helper.make_node("Mul", step.input, [f"{result} unscaled"]),
                helper.make_node("Mul", [f"{result} unscaled", owed[step.input[0]]], [result]),
            ]
        else:
            steps.append(step)
            if step.op_type in ("MatMulInteger", "Cast") and step.input[0] in owed:
                owed[step.output[0]] = owed[step.input[0]]
    old = model.graph
    graph = helper.make_graph(steps, old.name, old.input, old.output, old.initializer)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
