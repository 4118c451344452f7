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
from knn_core.classify import DigitResult, usual_reach
from knn_core.data.catalog import missing_files
from knn_core.digit.examples import PATHS, example, smooth
from knn_core.features import hog
from knn_core.features.gradients import in_batches
from tests import desks, handwriting
from tests.handwriting import TEST_WRITERS, read_pen_digits

Pictures = list[tuple[bytes, int]]
UNSEEN_SETS = ("set-02", "set-04", "set-08", "set-09")  # no setting was chosen on these
UNSEEN_DESKS = range(50_000, 50_200)  # nor on these seeds
PAD_SHARE = 280 / 500  # of the tablet's box


def answer(picture: bytes, data: Dataset) -> DigitResult | None:
    try:
        return classify_digit(picture, data)
    except InputError:
        return None


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes):,} / {len(outcomes):,}, {np.mean(outcomes):.1%}"


def real_pictures(folder: Path) -> dict[str, Pictures]:
    paths = sorted(folder.glob("digits/*/[0-9]_*"))
    pictures = {path: (path.read_bytes(), int(path.name[0])) for path in paths}
    digits = [
        d for d in read_pen_digits(folder / "pen/strokes.jsonl.gz") if d.writer in TEST_WRITERS
    ]

    def drawn(zoom: float, pen: int) -> Pictures:
        sizes = [zoom * PAD_SHARE * np.ptp(np.vstack(d.strokes), axis=0).max() for d in digits]
        return [
            (desks.on_the_pad(digit.strokes, size, pen), digit.label)
            for digit, size in zip(digits, sizes, strict=True)
        ]

    return {
        "Pen digits on the pad": drawn(1, 10),
        "The same at half the size": drawn(0.5, 10),
        "The same at half the size, with a 14-pixel pen": drawn(0.5, 14),
        "Pictures, unseen sets": [pictures[p] for p in paths if p.parent.name in UNSEEN_SETS],
        "Pictures, all": list(pictures.values()),
        "Pen digits on generated desks": [
            (desks.photo(digit.strokes, seed), digit.label)
            for digit, seed in zip(digits, UNSEEN_DESKS, strict=False)
        ],
    }


def accuracy(groups: dict[str, Pictures], datasets: list[Dataset]) -> None:
    header("Pictures", *(data.name for data in datasets), "Unanimous and right", "Warned of")
    reach = usual_reach(Experiment(datasets[0], "strokes"))
    for title, pictures in groups.items():
        results = [[(answer(file, data), y) for file, y in pictures] for data in datasets]
        right = [share([r is not None and r.label == y for r, y in found]) for found in results]
        read = [(r, y) for r, y in results[0] if r]
        unanimous = [r.label == y for r, y in read if r.votes.max() == r.votes.sum()]
        row(title, *right, share(unanimous), share([r.distances[0] > reach for r, _ in read]))


def no_digits(data: Dataset) -> None:
    header("No digit", "Refused or warned of")
    reach = usual_reach(Experiment(data, "strokes"))
    for title, files in {
        "Letters": [desks.on_the_pad(one, 160, 10) for one in handwriting.letters().values()],
        "Scribbles": [desks.on_the_pad(handwriting.scribble(i), 180, 10) for i in range(200)],
    }.items():
        results = [answer(file, data) for file in files]
        row(title, share([r is None or r.distances[0] > reach for r in results]))
    blank = [answer(desks.photo([], seed), data) is None for seed in UNSEEN_DESKS]
    row("Blank sheets on generated desks, refused", share(blank))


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
        accuracy(real_pictures(Path(folder)), datasets)
    no_digits(datasets[0])
    speed(datasets)
    gradients()


if __name__ == "__main__":
    main()
