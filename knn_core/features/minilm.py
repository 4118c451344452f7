"""What a small language model makes of a text: 384 numbers that lie close for like meanings."""

import hashlib
import threading
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.pretrained.embedding import Embedding, Inputs
from knn_core.pretrained.model_files import ModelFile, ModelFiles

if TYPE_CHECKING:
    from knn_core.pretrained.sentence_encoder import Encoder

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
LETTERS_PER_TOKEN = 4
TOKENS_PER_TASK = 2500  # about a quarter of a second

_lock = threading.Lock()


def fit(data: Dataset) -> MiniLM:
    MODEL.require()
    return MiniLM(data)


class MiniLM(Embedding):
    """Its inputs are texts."""

    model, width, noun = MODEL, 384, "texts"
    limits = "MiniLM is for English, and reads about the first 200 words of a text."

    def __init__(self, data: Dataset) -> None:
        self.per_task = TOKENS_PER_TASK // min(2 + data.width // LETTERS_PER_TOKEN, MOST_TOKENS)
        super().__init__(data)

    @staticmethod
    def inputs_of(data: Dataset) -> list[str]:
        return [*data.X_train, *data.X_test]

    def key(self, text: str) -> bytes:
        return hashlib.sha256(text.encode(errors="replace")).digest()[:16]

    def load(self) -> Encoder:
        with _lock:  # so that visitors who arrive together load it once
            return _encoder()

    def run(self, encoder: Encoder, texts: Inputs) -> list[np.ndarray]:
        return encoder(list(texts))

    def remark(self, text: str) -> str:
        """What these features miss of a text, if anything."""
        is_cut = len(text) > MOST_TOKENS - 2 and self.load().cuts(text)
        return "The text was cut to fit the model, which reads about 200 words." if is_cut else ""


@cache
def _encoder() -> Encoder:
    folder = MODEL.verified()
    from knn_core.pretrained.sentence_encoder import Encoder

    with budget.reserve(5 * WEIGHTS.size):  # the file, its graph twice and the repacked weights
        return Encoder(folder / WEIGHTS.path, folder / TOKENIZER.path, MOST_TOKENS)
