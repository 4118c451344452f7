"""What a small language model makes of a text: 384 numbers that lie close for like meanings."""

import hashlib
import threading
from functools import cache
from pathlib import Path

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.pretrained.embedding import Embedding, Inputs
from knn_core.pretrained.model_files import ModelFile, ModelFiles

WEIGHTS = ModelFile(
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
TOKENIZER = ModelFile(
    "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
)
MODEL = ModelFiles(
    name="minilm",
    title="MiniLM",
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    files=(WEIGHTS, TOKENIZER),
    about="a small language model for English that was trained on a billion pairs of sentences",
    credit="all-MiniLM-L6-v2 by Sentence Transformers, in ONNX form by Xenova, Apache 2.0",
)
MOST_TOKENS = 256  # where its makers cut a text: about 200 words
MOST_LETTERS = 100 * MOST_TOKENS  # no token is longer than 100, so the rest need not be read

_lock = threading.Lock()


def fit(data: Dataset) -> MiniLM:
    MODEL.require()
    return MiniLM(data)


class MiniLM(Embedding):
    """Its inputs are texts."""

    model, width, noun = MODEL, 384, "texts"
    per_task = 32

    @staticmethod
    def inputs_of(data: Dataset) -> list[str]:
        return [*data.X_train, *data.X_test]

    def key(self, text: str) -> bytes:
        return hashlib.sha256(_as_utf8(text)).digest()[:16]

    def load(self) -> Encoder:
        with _lock:  # so that visitors who arrive together load it once
            return _encoder()

    def run(self, encoder: Encoder, texts: Inputs) -> list[np.ndarray]:
        return [encoder(text) for text in texts]

    def cuts(self, text: str) -> bool:
        """Whether the text is too long for the model, which then reads only its start."""
        return len(text) > MOST_TOKENS - 2 and len(self.load().tokens(text)) > MOST_TOKENS


class Encoder:
    """Several threads may call it at once.

    It takes one text at a time: the network rounds to 8 bits, on a scale that a batch would share.
    """

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER.path)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text per core is quicker than cores sharing one
        self._session = onnxruntime.InferenceSession(
            folder / WEIGHTS.path, options, ["CPUExecutionProvider"]
        )

    def tokens(self, text: str) -> list[int]:
        """The numbers of its words and pieces of words, between a start mark and an end mark."""
        start = _as_utf8(text[:MOST_LETTERS]).decode()
        return list(self._tokenizer.encode(start, padding=None, truncation=None).ids)

    def __call__(self, text: str) -> np.ndarray:
        """The mean of what the network says about each token, at length 1."""
        *tokens, end = self.tokens(text)
        ids = np.array([[*tokens[: MOST_TOKENS - 1], end]], np.int64)
        inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {"input_ids": ids, **inputs})[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def _as_utf8(text: str) -> bytes:
    return text.encode(errors="replace")  # a tweet that was cut short may end in half an emoji


@cache
def _encoder() -> Encoder:
    with budget.reserve(3 * WEIGHTS.size):  # the file, its graph and the repacked weights
        return Encoder(MODEL.verified())
