"""Users' .npz files."""

import io
import tracemalloc

import numpy as np
import pytest

from knn_core import Experiment, InputError
from knn_core.data.own import limits
from knn_core.data.own.assembly import as_dataset
from knn_core.data.own.upload import read_upload


def uploaded(content, training=None):
    return as_dataset(read_upload(content, training=training), "upload", None, 0)


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_arrays():
    X, y = np.random.default_rng(0).random((12, 3, 9, 8)), np.array(["a", "b"] * 6)
    images = uploaded(npz(x_train=X, y_train=y, x_test=X[:2], y_test=y[:2]))
    assert images.X_test[0].reshape(images.image_shape)[4, 5, 1] == round(255 * X[0, 1, 4, 5])
    table = uploaded(npz(X=X[:, 0, 0], y=X[:, 1, 1, 1], extra=y))
    assert "Left out extra" in table.notes[0]
    assert table.is_regression and table.image_shape is None


@pytest.mark.parametrize(
    "content, message",
    [
        (npz(X=np.array([{}], object), y=[1]), "pickled"),
        (npz(a=[1], b=[2]), "holds a, b"),
        (npz(X=np.ones((5, 2)), y=[1]), "5 rows"),
        (npz(X=np.full((5, 2), np.nan), y=range(5)), "NaN in row 0"),
        (npz(X=np.zeros((500_001, 1), bool), y=[1]), "500,001 rows"),
        (npz(X=np.zeros((500, 500)), y=range(500)), "unpacked"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_refused_archives(monkeypatch, content, message):
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match=message):
        uploaded(content)


@pytest.mark.parametrize("kind", [np.uint8, np.int8, np.float16, np.float32, np.float64, bool])
def test_reading_needs_two_copies_at_most(kind):
    X = np.random.default_rng(0).integers(0, 2, (4000, 500)).astype(kind)
    content = npz(X=X, y=X[:, 0].astype(int))
    tracemalloc.start()
    data = uploaded(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data.X_train.itemsize == X.itemsize and peak < 2.3 * X.nbytes
    assert 0 < Experiment(data.subsample(50, 20), "raw").score(1) <= 1


def test_a_test_file_replaces_the_test_arrays():
    X, y = np.arange(24.0).reshape(12, 2), np.arange(12) % 2
    training = read_upload(npz(X_train=X, y_train=y, X_test=-X[:2], y_test=y[:2]))
    data = uploaded(npz(X=X[:4] + 100, y=y[:4]), training)
    assert np.array_equal(data.X_train, X) and np.array_equal(data.X_test, X[:4] + 100)
