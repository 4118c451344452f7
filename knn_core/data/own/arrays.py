"""An .npz with rows or images and their labels. Pickled arrays are refused."""

import math
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.data.encoding import are_bytes
from knn_core.data.files import Source, read_bytes
from knn_core.data.own import limits
from knn_core.data.own.assembly import Examples, as_dataset, square_shape
from knn_core.data.spelling import listed
from knn_core.errors import InputError, check_rows

TRAINING = [
    ("x_train", "y_train"),
    ("train_images", "train_labels"),
    ("train_x", "train_y"),
    ("x", "y"),
    ("images", "labels"),
    ("data", "target"),
    ("data", "labels"),
    ("features", "labels"),
    ("arr_0", "arr_1"),
]
TEST = [
    ("x_test", "y_test"),
    ("test_images", "test_labels"),
    ("test_x", "test_y"),
    ("x_val", "y_val"),
    ("arr_2", "arr_3"),
]


def read_arrays(
    source: Source, *, test: Source | None = None, regression: bool | None = None, seed: int = 0
) -> Dataset:
    """Read an `.npz` with `X` and `y`, or with `X_train`, `y_train`, `X_test` and `y_test`.

    Parameters
    ----------
    source : its path or bytes.
    test, regression, seed : as for `read_table`.

    Examples
    --------
    >>> import io
    >>> np.savez(file := io.BytesIO(), X=np.eye(8), y=np.arange(8) % 2)
    >>> read_arrays(file.getvalue())
    <Dataset arrays: 6 training, 2 test rows>
    """
    examples = read_npz(limits.open_zip(read_bytes(source, limits.MEGABYTES)))
    if test is not None:
        examples = examples.with_test(read_npz(limits.open_zip(read_bytes(test, limits.MEGABYTES))))
        if isinstance(test, str | Path):
            examples = replace(examples, reading={"test": Path(test).name})
    name = Path(source).name if isinstance(source, str | Path) else "arrays"
    data = as_dataset(examples, name, regression, seed)
    if data.notes:
        warnings.warn(" ".join(data.notes), stacklevel=2)
    return data


def read_npz(archive: zipfile.ZipFile) -> Examples:
    members = {name.removesuffix(".npy").lower(): name for name in archive.namelist()}
    pairs = [
        found[0]
        for names in (TRAINING, TEST)
        if (found := [pair for pair in names if set(pair) <= set(members)])
    ]
    if not pairs:
        raise InputError(
            f"The .npz holds {listed(list(members))}. Name its arrays X and y, "
            "or X_train, y_train, X_test and y_test."
        )
    train, *test = (_examples(*(_array(archive, members[n]) for n in pair)) for pair in pairs)
    if unused := [name for name in members if not any(name in pair for pair in pairs)]:
        train.notes.append(f"Left out {listed(unused)}: a test set is named X_test and y_test.")
    return train.with_test(test[0]) if test else train


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    try:
        with limits.unpacking(name), archive.open(name) as file:
            if np.lib.format.read_magic(file) == (1, 0):
                shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            else:
                shape, _, dtype = np.lib.format.read_array_header_2_0(file)
            most = limits.CELLS * (4 if dtype.itemsize == 1 else 1)
            limits.check_shape(math.prod(shape[:1]), math.prod(shape[1:]), most)
            file.seek(0)
            with budget.reserve(math.prod(shape) * dtype.itemsize):
                return np.lib.format.read_array(file, allow_pickle=False)
    except InputError:
        raise
    except ValueError, MemoryError:
        raise InputError(
            f"“{name}” is damaged, or holds pickled objects, which could run code. "
            "Save it as a plain array of numbers or strings."
        ) from None


def _examples(X: np.ndarray, y: np.ndarray) -> Examples:
    if X.ndim not in (2, 3, 4) or not X.size or X.dtype.kind not in "buif":
        raise InputError(
            f"X has the shape {X.shape} and type {X.dtype}. Save rows or images of numbers."
        )
    if y.shape not in ((len(X),), (len(X), 1)) or y.dtype.kind not in "buifSU":
        raise InputError(
            f"X has {len(X)} rows, but y has the shape {y.shape}. Save one label per row."
        )
    y = np.strings.decode(y.ravel(), errors="replace") if y.dtype.kind == "S" else y.ravel()
    if y.dtype.kind == "f":
        check_rows("y", y[:, None])
    if X.ndim == 4:
        X = np.moveaxis(X, 1, -1) if X.shape[1] in (1, 3) and X.shape[3] > 4 else X
        X = X[..., 0] if X.shape[3] < 3 else X[..., :3]
    rows = check_rows("X", X.reshape(len(X), -1))
    if X.ndim > 2 and rows.dtype.kind == "f" and rows.min() >= 0 and rows.max() <= 1:
        np.rint(np.multiply(rows, 255, out=rows), out=rows)
    shape = square_shape(rows) if X.ndim == 2 else X.shape[1:] if are_bytes(rows) else None
    names = [f"column {i + 1}" for i in range(rows.shape[1])]
    if shape or rows.dtype.kind == "b":  # all others keep their type, so bytes stay bytes
        rows = rows.astype(np.uint8, copy=False)
    return Examples(rows, y, np.zeros(len(X), bool), shape, names, "y")
