"""DINOv2-small, a vision transformer, written out as a graph that ONNX Runtime runs.

An image is cut into patches of 14x14 pixels, and each patch becomes a token of 384 numbers. One
more token, the class token, stands for the whole image. Twelve layers let the tokens exchange what
they hold; the class token at the end is the image's features.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

PATCH, WIDTH, HEADS, LAYERS = 14, 384, 6, 12
TRAINED_GRID = 37  # patches along a side, for which the file holds position embeddings
MEAN = np.array([0.485, 0.456, 0.406], np.float32)  # of red, green and blue in ImageNet
SPREAD = np.array([0.229, 0.224, 0.225], np.float32)
GELU_DIP = 0.17  # GELU never falls below minus this
OPERATORS = {"": 18, "com.microsoft": 1}


class Network:
    """The network for square images of one side. Several threads may call it at once.

    It takes one image at a time, so that no image can influence another's rounding. With
    `rounded`, the large matrix products are done on 8-bit integers.
    """

    def __init__(self, path: Path, side: int, rounded: bool = True) -> None:
        self.grid = side // PATCH
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # an image per core is quicker than cores sharing one
        with safe_open(path, "numpy") as file:
            model = Graph(file, rounded).model(self.grid)
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """From (side, side, 3) bytes to 384 numbers of length 1."""
        pixels = normalised(image).reshape(self.grid, PATCH, self.grid, PATCH, 3)
        patches = pixels.transpose(0, 2, 4, 1, 3).reshape(1, self.grid**2, -1)
        return self._session.run(None, {"patches": patches})[0].ravel()


def normalised(images: np.ndarray) -> np.ndarray:
    return (images.astype(np.float32) / 255 - MEAN) / SPREAD


def as_int8(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the scale of each column.

    Processors without VNNI add two neighbouring products of a byte and a weight in 16 bits, and
    clip the sum. It always fits if the two weights, too, add up to at most 128.
    """
    pairs = matrix[0::2] + matrix[1::2]
    largest = np.maximum(np.abs(matrix).max(axis=0), np.abs(pairs).max(axis=0))
    scales = np.maximum(largest, 1e-30) / 127  # rounding both weights adds at most 1
    return np.rint(matrix / scales).astype(np.int8), scales


class Graph:
    """Each method adds steps to the graph. A string names the result of an earlier step."""

    def __init__(self, file: Any, rounded: bool) -> None:
        self.weight, self.rounded = file.get_tensor, rounded
        self.steps: list[Any] = []
        self.constants: list[Any] = []

    def model(self, grid: int) -> bytes:
        tokens = self.embed("patches", grid)
        for number in range(LAYERS):
            tokens = self.layer(tokens, f"encoder.layer.{number}", last=number == LAYERS - 1)
        features = self.step("LpNormalization", self.norm(tokens, "layernorm"))
        shapes = {"patches": [1, grid**2, 3 * PATCH**2], features: [1, 1, WIDTH]}
        start, end = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name, shape in shapes.items()
        )
        graph = helper.make_graph(self.steps, "dinov2", [start], [end], self.constants)
        sets = [helper.make_opsetid(*operators) for operators in OPERATORS.items()]
        return helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString()

    def embed(self, patches: str, grid: int) -> str:
        """A token per patch, told where it lies, after the class token."""
        matrix, bias = self.dense("embeddings.patch_embeddings.projection")
        tokens = self.step("Add", self.step("MatMul", patches, matrix), bias)
        [positions] = self.weight("embeddings.position_embeddings")
        places = positions[1:].T.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
        size = np.array([1, WIDTH, grid, grid])
        resized = self.step("Resize", places, "", "", size, mode="cubic")
        resized = self.step("Reshape", resized, np.array([1, WIDTH, -1]))
        tokens = self.step("Add", tokens, self.step("Transpose", resized, perm=[0, 2, 1]))
        class_token = self.weight("embeddings.cls_token") + positions[0]
        return self.step("Concat", class_token, tokens, axis=1)

    def layer(self, tokens: str, name: str, last: bool) -> str:
        """Attention between the tokens, then a small network on each. Both add to the tokens."""
        asking = everyone = self.norm(tokens, f"{name}.norm1")
        if last:  # only the class token is still wanted
            tokens, asking = self.first(tokens), self.first(asking)
        query = self.linear(asking, *self.dense(f"{name}.attention.attention.query"))
        key = self.linear(everyone, *self.dense(f"{name}.attention.attention.key"))
        value = self.linear(everyone, *self.dense(f"{name}.attention.attention.value"))
        mixed = self.step("com.microsoft.MultiHeadAttention", query, key, value, num_heads=HEADS)
        output = self.dense(f"{name}.attention.output.dense", f"{name}.layer_scale1")
        tokens = self.step("Add", tokens, self.linear(mixed, *output))

        hidden = self.linear(self.norm(tokens, f"{name}.norm2"), *self.dense(f"{name}.mlp.fc1"))
        hidden = self.step("com.microsoft.Gelu", hidden)
        # A few tokens have huge values here. Each is rounded on its own scale, to spare the rest.
        peak = self.step("ReduceMax", hidden, np.array([-1]))
        peak = self.step("Max", peak, np.float32(GELU_DIP))
        matrix, bias = self.dense(f"{name}.mlp.fc2", f"{name}.layer_scale2")
        change = self.linear(self.step("Div", hidden, peak), matrix, np.zeros_like(bias))
        return self.step("Add", tokens, self.step("Add", self.step("Mul", change, peak), bias))

    def linear(self, tokens: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        if self.rounded:
            whole, scales = as_int8(matrix)
            return self.step("com.microsoft.DynamicQuantizeMatMul", tokens, whole, scales, "", bias)
        return self.step("Add", self.step("MatMul", tokens, matrix), bias)

    def dense(self, name: str, scaled_by: str = "") -> tuple[np.ndarray, np.ndarray]:
        """A layer's matrix, as (inputs, outputs), and its bias."""
        matrix, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        factors = self.weight(f"{scaled_by}.lambda1") if scaled_by else 1
        return matrix.reshape(len(bias), -1).T * factors, bias * factors

    def norm(self, tokens: str, name: str) -> str:
        gain, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.step("LayerNormalization", tokens, gain, bias, epsilon=1e-6)

    def first(self, tokens: str) -> str:
        return self.step("Gather", tokens, np.array([0]), axis=1)

    def step(self, operator: str, *inputs: Any, **options: Any) -> str:
        domain, _, kind = operator.rpartition(".")
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        result = f"step {len(self.steps)}"
        self.steps.append(helper.make_node(kind, names, [result], domain=domain, **options))
        return result

    def constant(self, values: np.ndarray) -> str:
        name = f"constant {len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name
