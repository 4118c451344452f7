"""What DINOv2 scores, and how it compares with `transformers`: `python -m benchmarks.pretrained`.

It needs `knn-dashboard fetch cifar10 dinov2` and, to compare, `pip install torch transformers`.
It exits with 1 if the features differ.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.timing import header, in_turns, ms, row, seconds
from knn_core import Dataset, Experiment, load_dataset, read_images
from knn_core.data import photos
from knn_core.features import dinov2
from knn_core.pretrained import feature_store
from knn_core.pretrained.network import Network, normalised
from knn_core.search.warm_up import warm_up
from knn_core.workers import in_tasks

IMAGES = 32
BATCHES = (8, 32)  # transformers is timed at the better of these
LEAST_EXACT, LEAST_ROUNDED = 0.9999, 0.97  # cosines, in float32 and with 8-bit products


def main() -> None:
    if not dinov2.MODEL.find():
        print("\nThe pretrained features need: knn-dashboard fetch dinov2")
        return
    warm_up()
    header("Data", "Pixels, k = 5", "DINOv2, k = 5", "k = 10", "First time", "Again")
    score(load_dataset("cifar10").subsample(5000, 500))
    if (path := Path(os.environ.get("KNN_SHARED_DIR", ""), "photos", "ants_bees.zip")).exists():
        score(read_images(path))
    check()


def score(data: Dataset) -> None:
    with (
        tempfile.TemporaryDirectory() as empty,
        patch.object(feature_store, "paths", lambda model: [Path(empty, "features.sqlite")]),
    ):
        runs = [Experiment(data, "dinov2") for _ in range(2)]
        times = [f"{seconds(run.score):.1f} s" for run in runs]
    scores = Experiment(data).score(5), *runs[0].scores([5, 10])
    row(runs[0].rows_caption, *(f"{score:.1%}" for score in scores), *times)


def check() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        print("\nThe comparison with transformers needs: pip install torch transformers")
        return
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from transformers import Dinov2Config, Dinov2Model

    path = dinov2.MODEL.verified() / dinov2.WEIGHTS.path
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    model = Dinov2Model.from_pretrained(path.parent, config=config).eval()
    header("Side", "Least cosine, float32", "Mean (least), 8 bits", "Ours", "transformers", "Ratio")
    agree = [compare(model, side) for side in (dinov2.SMALL_SIDE, photos.SIDE)]
    if not all(agree):
        sys.exit("The features differ from those of transformers.")


def compare(model: Any, side: int) -> bool:
    rows = load_dataset("cifar10").X_test[:IMAGES].reshape(-1, 32, 32, 3)
    images = [np.asarray(Image.fromarray(image).resize((side, side))) for image in rows]
    path, expected = (
        dinov2.MODEL.verified() / dinov2.WEIGHTS.path,
        theirs(model, images, BATCHES[0]),
    )
    network = Network(path, side)
    exact = np.sum(ours(Network(path, side, rounded=False), images) * expected, axis=1)
    rounded = np.sum(ours(network, images) * expected, axis=1)

    works: list[Callable[[], object]] = [partial(ours, network, images)]
    works += [partial(theirs, model, images, batch) for batch in BATCHES]
    our_time, *their_times = in_turns(works, budget=6)
    row(
        side,
        f"{exact.min():.6f}",
        f"{rounded.mean():.3f} ({rounded.min():.3f})",
        ms(our_time / IMAGES),
        ms(min(their_times) / IMAGES),
        f"{min(their_times) / our_time:.1f}×",
    )
    return bool(exact.min() >= LEAST_EXACT and rounded.min() >= LEAST_ROUNDED)


def ours(network: Network, images: list[np.ndarray]) -> np.ndarray:
    def work(some: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [network(image) for image in some]

    return np.vstack(list(in_tasks(work, images, dinov2.Dinov2.per_task, "Computing")))


def theirs(model: Any, images: list[np.ndarray], batch: int) -> np.ndarray:
    import torch

    pixels = torch.from_numpy(normalised(np.array(images))).permute(0, 3, 1, 2)
    with torch.inference_mode():
        tokens = torch.cat([model(pixel_values=some).pooler_output for some in pixels.split(batch)])
    return torch.nn.functional.normalize(tokens).numpy()


if __name__ == "__main__":
    main()
