"""What a pretrained network sees in an image: 384 numbers that lie close for things of one kind."""

import hashlib
import io
import threading
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps

from knn_core import budget
from knn_core.data import photos
from knn_core.data.dataset import Dataset
from knn_core.pretrained.embedding import Embedding, Inputs
from knn_core.pretrained.model_files import ModelFile, ModelFiles

if TYPE_CHECKING:
    from knn_core.pretrained.network import Network

WEIGHTS = ModelFile(
    "model.safetensors",
    88_249_960,
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
MODEL = ModelFiles(
    name="dinov2",
    title="DINOv2",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    files=(WEIGHTS,),
    about="a network that was trained on 142 million photos",
    credit="DINOv2-small by M. Oquab and others, Meta AI, Apache 2.0",
)
SMALL_SIDE = 154  # small images are enlarged to 11x11 patches: more cost time and gain little

_lock = threading.Lock()


def fit(data: Dataset) -> Dinov2:
    MODEL.require()
    return Dinov2(data)


class Dinov2(Embedding):
    """Its inputs are rows of pixels, or the sharp copies of photos."""

    model, width, noun = MODEL, 384, "images"
    per_task = 4

    def __init__(self, data: Dataset) -> None:
        assert data.image_shape
        self.shape, self.pixel_max = data.image_shape, data.pixel_max
        self.side = photos.SIDE if data.records and data.records.pictures else SMALL_SIDE
        super().__init__(data)

    @staticmethod
    def inputs_of(data: Dataset) -> list[np.ndarray | bytes]:
        sharp = [*photos.copies_of(data), *photos.copies_of(data, test=True)]
        return [*sharp] or [*data.X_train, *data.X_test]

    def key(self, image: np.ndarray | bytes) -> bytes:
        kind = "file" if isinstance(image, bytes) else image.dtype.str
        digest = hashlib.sha256(f"{self.side} {self.shape} {self.pixel_max} {kind}".encode())
        digest.update(image if isinstance(image, bytes) else image.tobytes())
        return digest.digest()[:16]

    def load(self) -> Network:
        with _lock:  # so that visitors who arrive together load it once
            return _network(self.side)

    def run(self, network: Network, images: Inputs) -> list[np.ndarray]:
        return [network(self.pixels(image)) for image in images]

    def pixels(self, image: np.ndarray | bytes) -> np.ndarray:
        """What the network is shown: the part of the picture that a row covers, in RGB."""
        if isinstance(image, bytes):
            picture: Image.Image = Image.open(io.BytesIO(image))
            picture = picture.convert("RGB" if len(self.shape) == 3 else "L")
            shrink = min(picture.width / self.shape[1], picture.height / self.shape[0])
            size = round(self.shape[1] * shrink) or 1, round(self.shape[0] * shrink) or 1
            picture = ImageOps.fit(picture, size, Image.Resampling.NEAREST)
        else:
            values = np.rint(image * (255 / self.pixel_max)).clip(0, 255).astype(np.uint8)
            picture = Image.fromarray(values.reshape(self.shape))
        picture = picture.resize((self.side, self.side), Image.Resampling.BICUBIC)
        return np.asarray(picture.convert("RGB"))


@cache
def _network(side: int) -> Network:
    folder = MODEL.verified()
    from knn_core.pretrained.network import Network

    with budget.reserve(2 * WEIGHTS.size):  # the file, and the graph that is made from it
        return Network(folder / WEIGHTS.path, side)
