"""Accuracy and speed of `classify_digit`: `python -m benchmarks.digits`.

KNN_SHARED_DIR may name a folder with real pictures, as `digits/<set>/<label>_<n>.<ending>`, and
with `pen/strokes.jsonl.gz`, which tests/handwriting.py describes.
"""

import io
import os
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import best_of, header, in_turns, ms, row, seconds
from knn_core import Dataset, Experiment, InputError, classify_digit, load_dataset
from knn_core.classify import DigitResult
from knn_core.data.catalog import missing_files
from knn_core.digit.examples import PATHS, example, smooth
from knn_core.features import hog
from knn_core.features.gradients import in_batches
from tests import desks, handwriting

UNSEEN_SETS = ("set-02", "set-04", "set-08", "set-09")  # no setting was chosen on these
UNSEEN_SEEDS = range(50_000, 50_060)  # nor on these papers
PAD_SHARE = 280 / 500  # of the tablet's box


def answer(picture: bytes, data: Dataset) -> DigitResult | None:
    try:
        return classify_digit(picture, data)
    except InputError:
        return None


def is_right(picture: bytes, label: int, data: Dataset) -> bool:
    result = answer(picture, data)
    return result is not None and result.label == label


def is_doubted(picture: bytes, data: Dataset) -> bool:
    result = answer(picture, data)
    return result is None or result.far


def show(title: str, outcomes: list[bool]) -> None:
    row(title, f"{sum(outcomes):,} / {len(outcomes):,}", f"{np.mean(outcomes):.1%}")


def accuracy(folder: Path, bundled: Dataset) -> None:
    header("Pictures", "Right", "Share")
    paths = [path for name in UNSEEN_SETS for path in folder.glob(f"digits/{name}/[0-9]_*")]
    show("Real", [is_right(path.read_bytes(), int(path.name[0]), bundled) for path in paths])

    everyone = handwriting.read_pen_digits(folder / "pen/strokes.jsonl.gz")
    data = handwriting.without_test_writers(everyone)
    digits = [digit for digit in everyone if digit.writer in handwriting.TEST_WRITERS]
    sizes = [PAD_SHARE * np.ptp(np.vstack(digit.strokes), axis=0).max() for digit in digits]
    drawn = zip(digits, sizes, strict=True)
    show(
        "On the pad",
        [is_right(desks.on_the_pad(d.strokes, n, 10), d.label, data) for d, n in drawn],
    )
    some = list(zip(digits[::20], UNSEEN_SEEDS, strict=False))
    show("On a desk", [is_right(desks.photo(d.strokes, seed), d.label, data) for d, seed in some])
    for setting in desks.SETTINGS:
        photos = [(desks.awkward(d.strokes, setting, seed), d.label) for d, seed in some]
        show(setting.capitalize(), [is_right(*one, data) for one in photos])
    pairs = zip(some, digits[7::20], strict=False)
    touching = [desks.awkward(a.strokes, "touching", seed, b.strokes) for (a, seed), b in pairs]
    show("Two touching: parted, or `far`", [is_doubted(file, data) for file in touching])
    show(
        "A blank sheet on a desk: refused", [not answer(desks.photo([], n), data) for _, n in some]
    )


def speed(datasets: list[Dataset]) -> None:
    header("Picture", *(data.name for data in datasets))
    page = Image.open(io.BytesIO(example(7)))
    grain = np.random.default_rng(0).integers(-8, 9, (3000, 4000, 1))
    photo = Image.fromarray((np.asarray(page.resize((4000, 3000))) + grain).astype(np.uint8))
    timed = {"Drawing": desks.on_the_pad([smooth(stroke) for stroke in PATHS[7]], 180, 10)}
    timed["12-megapixel JPEG"] = handwriting.saved(photo, "JPEG")
    for data in datasets:
        classify_digit(example(7), data)  # the features are computed once
    for title, picture in timed.items():
        row(title, *(ms(best_of(partial(classify_digit, picture, data))) for data in datasets))


def gradients() -> None:
    from skimage import feature

    header("Features", "Time", "Compared")
    if not missing_files("mnist"):
        run = Experiment(load_dataset("mnist"), "strokes")
        took = seconds(run.test_features)
        row("Stroke directions, all of MNIST", ms(took), f"{1 - run.score(5):.2%} test error")
    for name in ("mnist-sample", "cifar10"):
        if not missing_files(name):
            data = load_dataset(name)
            images = data.X_train[:2000].reshape(-1, *data.image_shape or ())
            cell, axis = (images.shape[1] // hog.CELLS,) * 2, -1 if images.ndim == 4 else None
            one = partial(feature.hog, pixels_per_cell=cell, cells_per_block=(4, 4))
            reference = partial(one, channel_axis=axis)
            ours, theirs = in_turns(
                [
                    partial(in_batches, hog.hog, images),
                    partial(lambda each, all: list(map(each, all)), reference, images.astype("f")),
                ],
                budget=4,
            )
            row(f"HOG, 2,000 of `{name}`", ms(ours), f"{theirs / ours:.1f}x scikit-image")


def main() -> None:
    datasets = [load_dataset(name) for name in ("handwriting", "optdigits")]
    if folder := os.environ.get("KNN_SHARED_DIR"):
        accuracy(Path(folder), datasets[0])
    speed(datasets)
    gradients()


if __name__ == "__main__":
    main()
