"""HOG against scikit-image, and stroke directions against SciPy and their own promises."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from skimage import feature

from knn_core import Experiment, load_dataset
from knn_core.data.paper import is_writing
from knn_core.features import strokes
from knn_core.features.gradients import histograms
from knn_core.features.hog import hog

MNIST = load_dataset("mnist-sample")
IMAGES = MNIST.X_test[:40].reshape(-1, 28, 28)


@pytest.mark.parametrize("shape", [(8, 8), (28, 28), (32, 32, 3), (9, 40), (64, 23, 3)])
@pytest.mark.parametrize("levels", [2, 256])  # two levels give ties and angles on a bin's edge
def test_hog_is_scikit_images(shape, levels):
    images = np.random.default_rng(0).integers(levels, size=(12, *shape), dtype=np.uint8)
    images[0] = 0
    cell, channels = max(2, min(shape[:2]) // 5), -1 if len(shape) == 3 else None
    expected = [feature.hog(i / 1, 9, (cell, cell), (4, 4), channel_axis=channels) for i in images]
    assert np.abs(hog(images) - 255 * np.array(expected)).max() < 0.501


def test_every_gradient_of_bytes_falls_into_its_own_bin():
    down, across = np.mgrid[-255:256, -255:256].reshape(2, -1, 1, 1).astype(np.float32)
    one = np.ones((1, 1), np.float32)
    counts = histograms(down, across, (one, one), 9, signed=False, shared=False)
    degrees = np.degrees(np.arctan2(down, across, dtype=np.float64)) % 180
    assert np.array_equal(counts.argmax(axis=3), degrees // 20)


def test_stroke_directions_are_pooled_sobel_gradients():
    for image, row in zip(IMAGES / 1, strokes.directions(IMAGES.astype(np.float32)), strict=True):
        down, across = (ndimage.sobel(image, axis, mode="constant") for axis in (0, 1))
        turns = np.degrees(np.arctan2(-down, -across))[..., None] - np.arange(0, 360, 30)
        shares = np.maximum(0, 1 - np.abs((turns + 180) % 360 - 180) / 30)
        middles = np.linspace(1, 26, 15)[1::2]
        bells = np.exp(-((np.arange(28) - middles[:, None]) ** 2) / 8)
        counts = np.einsum("ry,cx,yx,yxd->rcd", bells, bells, np.hypot(down, across), shares)
        expected = np.cbrt(counts.ravel())
        assert np.abs(row - 900 * expected / np.linalg.norm(expected)).max() < 1.5


def test_stroke_directions_ignore_place_and_darkness():
    transform = Experiment(MNIST, "strokes").fitted().transform
    moved = np.roll(np.pad(IMAGES[:, 1:-1, 1:-1], [(0, 0), (1, 1), (1, 1)]), 1, axis=2)
    rows = transform(np.roll(moved, -1, axis=2).reshape(40, -1)).astype(int)
    assert np.abs(transform(moved.reshape(40, -1) / 2) - rows).mean() < 0.1


@pytest.mark.parametrize("features", ["strokes", "hog", "deskewed"])
def test_a_rows_features_do_not_depend_on_its_batch(features):
    transform = Experiment(MNIST.subsample(50, 1), features).fitted().transform
    rows = np.vstack([MNIST.X_test[:150], np.zeros(784), np.eye(784)[400], np.full(784, 255)])
    assert np.array_equal(transform(rows), np.vstack([transform(row[None]) for row in rows]))


@pytest.mark.parametrize("features", ["strokes", "deskewed"])
def test_dark_on_white_gives_the_same_features(features):
    data = MNIST.subsample(200, 50)
    negative = replace(data, X_train=255 - data.X_train, X_test=255 - data.X_test)
    ours, theirs = (Experiment(one, features).test_features() for one in (data, negative))
    assert np.array_equal(ours, theirs)


def test_writing_is_told_from_photos(dataset):
    assert is_writing(MNIST.X_train, (28, 28)) and is_writing(255 - MNIST.X_train, (28, 28))
    assert not is_writing(dataset("cifar10").X_train, (32, 32, 3))


@pytest.mark.parametrize(
    "name, least", [("optdigits", 0.99), ("handwriting", 0.985), ("mnist", 0.994)]
)
def test_stroke_directions_reach_their_aims(dataset, name, least):
    assert Experiment(dataset(name), "strokes").score(k=5) >= least


def test_the_first_rows_of_handwriting_are_a_fair_sample():
    data, sample = load_dataset("handwriting"), {row.tobytes() for row in MNIST.X_train}
    assert (len(data.X_train), len(data.X_test)) == (4500 + 6245, 500 + 1249)
    assert np.bincount(data.y_train[:100]).min() >= 8 and np.bincount(data.y_test[:100]).min() >= 8
    assert 0.35 < np.mean([row.tobytes() in sample for row in data.X_train[:300]]) < 0.5
