"""Accuracy and speed of `classify_digit`: `python -m benchmarks.digits`.

KNN_DIGITS_DIR names a folder of real pictures, as `<set>/<label>_<n>.<ending>`.
"""

import io
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.timing import best_of, header, ms, row
from knn_core import Dataset, InputError, accuracy_by_k, classify_digit, load_dataset
from knn_core.digit.examples import example
from knn_core.knn.votes import USUAL_K

NAMES = ("optdigits", "mnist-sample", "mnist")


def score(pictures: Iterable[tuple[bytes, int]], data: Dataset, prepare: bool = True) -> str:
    def right(picture: bytes, label: int) -> bool:
        try:
            return classify_digit(picture, data, prepare=prepare).label == label
        except InputError:
            return False

    results = [right(*pair) for pair in pictures]
    return f"{sum(results)} / {len(results)}, {np.mean(results):.1%}"


def encoded(image: Image.Image, kind: str = "PNG") -> bytes:
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def test_images(data: Dataset) -> list[tuple[Image.Image, int]]:
    pixels = (data.X_test * (255 / data.pixel_max)).astype(np.uint8)
    images = [Image.fromarray(image.reshape(data.image_shape or ())) for image in pixels]
    return list(zip(images, data.y_test.tolist(), strict=True))


def main() -> None:
    datasets = [load_dataset(name) for name in NAMES]
    header("Pictures", *NAMES)
    if folder := os.environ.get("KNN_DIGITS_DIR"):
        sets = sorted(path for path in Path(folder).iterdir() if path.is_dir())
        for title, chosen, prepare in (
            ("Real, all", sets, True),
            ("Real, odd sets", sets[::2], True),
            ("Real, even sets", sets[1::2], True),
            ("Real, preparation off", sets, False),
        ):
            pictures = [(p.read_bytes(), int(p.name[0])) for one in chosen for p in one.iterdir()]
            row(title, *(score(pictures, data, prepare) for data in datasets))

    unseen = test_images(datasets[2].take(slice(1), slice(-1000, None)))
    pages = [(ImageOps.invert(ImageOps.expand(i, (9, 3, 2, 6))), y) for i, y in unseen]
    pictures = [(encoded(ImageOps.scale(page, 6)), label) for page, label in pages]
    row("The last MNIST test digits, enlarged", *(score(pictures, data) for data in datasets))

    own = [data.take(slice(None), slice(2000)) for data in datasets]
    row("Own test images, as rows", *(f"{accuracy_by_k(data, [USUAL_K])[0]:.1%}" for data in own))
    row(
        "Own test images, as PNG",
        *(score([(encoded(i), y) for i, y in test_images(d)], d) for d in own),
    )

    page = Image.open(io.BytesIO(example(7)))
    grain = np.random.default_rng(0).integers(-8, 9, (3000, 4000, 1))
    photo = Image.fromarray((np.asarray(page.resize((4000, 3000))) + grain).astype(np.uint8))
    timed = {"Drawing": encoded(page.convert("L").point(lambda value: 255 * (value > 110)))}
    timed |= {f"12-megapixel {kind}": encoded(photo, kind) for kind in ("JPEG", "PNG", "HEIF")}
    for title, picture in timed.items():
        row(title, *(ms(best_of(partial(classify_digit, picture, data))) for data in datasets))


if __name__ == "__main__":
    main()
