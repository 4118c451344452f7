"""What a pretrained network sees in an image: 384 numbers that lie close for things of one kind."""

import hashlib
import io
import threading
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageOps

from knn_core.data import photos
from knn_core.data.dataset import Dataset
from knn_core.pretrained import store, weights
from knn_core.workers import in_tasks

if TYPE_CHECKING:
    from knn_core.features.kinds import Features
    from knn_core.pretrained.network import Network

WIDTH = 384
SMALL_SIDE = 154  # small images are enlarged to 11x11 patches: more cost time and gain little
IMAGES_PER_TASK = 4  # few, so that a stop or another visitor's query never waits long

Images = np.ndarray | Sequence[bytes]  # rows of pixels, or the sharp copies of photos
_lock = threading.Lock()


def fit(data: Dataset, features: Features) -> Embedding:
    weights.require()
    return Embedding(data)


def images_of(data: Dataset, test: bool = False) -> Images:
    """The training or the test images, as sharp as the dataset has them."""
    return photos.copies_of(data, test) or (data.X_test if test else data.X_train)


def count_missing(data: Dataset) -> int:
    """How many of the training and test images the model has yet to see."""
    embedding = Embedding(data)
    keys = {embedding.key(image) for image in (*images_of(data), *images_of(data, test=True))}
    return len(keys) - len(embedding.known(keys))


def is_on_disk(data: Dataset) -> bool:
    """Whether a named dataset's features would all outlast a restart."""
    keys = Embedding(data).public
    return len(store.load(keys)) == len(keys)


def compute_ahead(data: Dataset) -> None:
    """Compute the features that are missing. Progress is even, so the time left follows from it."""
    Embedding(data).complete([*images_of(data), *images_of(data, test=True)])


class Embedding:
    """The function from images to features, which computes no image twice.

    Only a named dataset's own images are public. Their features go to disk; those of uploads and
    of queries stay in memory.
    """

    def __init__(self, data: Dataset) -> None:
        assert data.image_shape
        self.shape, self.pixel_max = data.image_shape, data.pixel_max
        self.side = photos.SIDE if data.records and data.records.pictures else SMALL_SIDE
        self.public = set(map(self.key, (*data.X_train, *data.X_test))) if data.title else set()

    def __call__(self, images: Images) -> np.ndarray:
        halves = np.frombuffer(b"".join(self.complete(images)), np.float16)
        return halves.reshape(-1, WIDTH).astype(np.float32)

    def key(self, image: np.ndarray | bytes) -> bytes:
        """A digest of everything that an image's features depend on."""
        kind = "file" if isinstance(image, bytes) else image.dtype.str
        digest = hashlib.sha256(f"{self.side} {self.shape} {self.pixel_max} {kind}".encode())
        digest.update(image if isinstance(image, bytes) else image.tobytes())
        return digest.digest()[:16]

    def known(self, keys: set[bytes]) -> store.Found:
        found = store.load(keys & self.public)
        return found | store.recall(keys - found.keys())

    def complete(self, images: Images | list) -> list[bytes]:
        """Each image's features as they are stored, computing the missing ones on all cores."""
        keys = [self.key(image) for image in images]
        found = self.known(set(keys))
        missing = list({k: i for k, i in zip(keys, images, strict=True) if k not in found}.items())
        if missing:
            with _lock:  # so that visitors who arrive together load it once
                work = partial(self._compute, _network(self.side))
            for some in in_tasks("dinov2", work, missing, IMAGES_PER_TASK, "Computing features"):
                found |= some
        return [found[key] for key in keys]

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

    def _compute(self, network: Network, images: Sequence[tuple[bytes, Any]]) -> store.Found:
        keys = {key for key, _ in images}
        with store.claimed(keys):
            found = self.known(keys)  # somebody else may have computed them meanwhile
            # Half precision loses far less than the network's own rounding, and halves the store.
            new = {
                key: network(self.pixels(image)).astype(np.float16).tobytes()
                for key, image in images
                if key not in found
            }
            public = {key: value for key, value in new.items() if key in self.public}
            saved = public if public and store.save(public) else {}
            store.remember({key: value for key, value in new.items() if key not in saved})
        return found | new


@cache
def _network(side: int) -> Network:
    path = weights.verified()
    from knn_core.pretrained.network import Network

    return Network(path, side)
