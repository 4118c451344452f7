"""CIFAR-10's pickled batches, from its archive or the unpacked folder.

The archive is read as a stream and never unpacked, so it cannot write anywhere.
"""

import pickle
import tarfile
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from knn_core import budget
from knn_core.data.damage import reading
from knn_core.data.dataset import Dataset

BATCHES = [f"data_batch_{number}" for number in range(1, 6)] + ["test_batch"]
CLASSES = "airplane automobile bird cat deer dog frog horse ship truck".split()  # noqa: SIM905
IMAGES = 60_000
ARRAY_NAMES = ("_reconstruct", "_frombuffer", "ndarray", "dtype")  # in the pickle of an array

Batch = tuple[np.ndarray, np.ndarray]


def read(path: Path) -> Dataset:
    with budget.reserve(2 * IMAGES * 32 * 32 * 3):  # the batches, and then all of them joined
        *train, test = _read_folder(path) if path.is_dir() else _read_archive(path)
        X, y = (np.concatenate(parts) for parts in zip(*train, strict=True))
    return Dataset("cifar10", X, y, *test, CLASSES, (32, 32, 3))


def _read_folder(folder: Path) -> list[Batch]:
    batches = []
    for name in BATCHES:
        with reading(folder / name), (folder / name).open("rb") as file:
            batches.append(_read_batch(file))
    return batches


def _read_archive(path: Path) -> list[Batch]:
    batches = {}
    with reading(path), tarfile.open(path, "r:*") as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if name in BATCHES and member.isfile() and (file := archive.extractfile(member)):
                with reading(path / name):
                    batches[name] = _read_batch(file)
        if absent := [name for name in BATCHES if name not in batches]:
            raise ValueError(f"it has no {absent[0]}")
    return [batches[name] for name in BATCHES]


def _read_batch(file: IO[bytes]) -> Batch:
    loaded = _DataOnlyUnpickler(file, encoding="bytes").load()
    batch = {key.decode() if isinstance(key, bytes) else key: item for key, item in loaded.items()}
    pixels, y = batch["data"].as_bytes(), np.array(batch["labels"], np.int64)
    if y.ndim != 1 or pixels.shape != (len(y), 3072) or y.min() < 0 or y.max() > 9:
        raise ValueError("it does not hold 32x32 colour images with labels from 0 to 9")
    red, green, blue = pixels.reshape(-1, 3, 1024).swapaxes(0, 1)
    return np.stack([red, green, blue], axis=-1).reshape(-1, 3072), y


class _Inert:
    """Stands in for NumPy's classes while unpickling, and only keeps what they were given."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def as_bytes(self) -> np.ndarray:
        """The array that it stands for, which must be of uint8."""
        if self.state:
            _, shape, dtype, is_fortran, content = self.state
            order: Any = "F" if is_fortran else "C"
        else:  # pickle's protocol 5
            content, dtype, shape, order = self.arguments
        if dtype.arguments[0] not in ("u1", b"u1"):
            raise ValueError("its pixels are not bytes from 0 to 255")
        return np.frombuffer(content, np.uint8).reshape(shape, order=order)


class _DataOnlyUnpickler(pickle.Unpickler):
    """A pickle runs code by naming a function to call. This one hands out no real function."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("numpy") and name in ARRAY_NAMES:
            return _Inert
        if (module, name) == ("_codecs", "encode"):  # how Python 3 writes bytes for Python 2
            return lambda text, _: text.encode("latin-1")
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}")
