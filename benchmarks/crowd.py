"""A crowd's mixed work, beside light clicks: `python -m benchmarks.crowd [seed ...]`."""

import asyncio
import io
import random
import sys
import time
import zipfile
from collections import Counter
from functools import cache

import numpy as np
from PIL import Image

from benchmarks.classroom import arrived, kaggle_digits
from benchmarks.phones import Phone
from benchmarks.timing import header, ms, peak_memory, row
from knn_core import kinds, load_dataset
from knn_core.data.catalog import DATASETS
from knn_core.features.extractors import MODELS
from knn_core.knn.distances import METRICS
from knn_core.search.warm_up import warm_up
from tests.driver import Server, serve

VISITORS, SECONDS = 16, 60
THINKING_SECONDS = 4  # between two actions, at most
PATIENCE_SECONDS = 20  # then a visitor leaves, and another comes
UPLOAD_SHARE = 0.12  # of the actions
PAGES = [
    "/?row=3",
    "/?by_features=true&model=false",
    "/explore?images=10",
    "/choose_k?cv=0",
    "/choose_k?cv=5",
    "/choose_k?cv=-1",
    "/choose_k?compare=features&model=false",
    "/choose_k?compare=metric&training=true",
    "/mistakes?view=counts",
    "/mistakes?view=map",
    "/mistakes?view=suspects",
    "/digit?example=2",
    "/predict?all_rows=true",
    "/race?part=matrix",
    "/playground?points=500",
    "/lessons?lesson=more_data",
]


def any_view(chance: random.Random) -> str:
    """Any page on any dataset. A pretrained model would only add minutes of one kind of work."""
    name = chance.choice(list(DATASETS))
    data = load_dataset(name)
    features = chance.choice([one for one in kinds.of(data).features if one not in MODELS])
    train = chance.choice([len(data.X_train), len(data.X_train) // 2])
    settings = f"dataset={name}&features={features}&metric={chance.choice(list(METRICS))}"
    rows = f"train={train}&rows={chance.choice(['First', 'Random'])}&seed={chance.randrange(99)}"
    return f"{chance.choice(PAGES)}&{settings}&{rows}"


@cache
def uploads() -> list[tuple[str, bytes]]:
    """A large table, many small images, and a few huge ones."""
    cifar = load_dataset("cifar10")
    small = {
        f"{label}/{number}.png": Image.fromarray(pixels.reshape(32, 32, 3))
        for number, (pixels, label) in enumerate(zip(cifar.X_train, cifar.y_train, strict=True))
    }
    huge = {f"{n % 2}/{n}.webp": Image.new("RGB", (8000, 6000), (20 * n, 0, 0)) for n in range(6)}
    return [
        ("train.csv", kaggle_digits()),
        ("small.zip", _zipped(small)),
        ("huge.zip", _zipped(huge)),
    ]


def _zipped(images: dict[str, Image.Image]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, image in images.items():
            with archive.open(name, "w") as member:
                image.save(member, name.rpartition(".")[2], method=0)
    return file.getvalue()


async def act(phone: Phone, chance: random.Random) -> None:
    if chance.random() < UPLOAD_SHARE:
        await phone.open("/choose_k?dataset=own")
        await phone.upload("Data", *chance.choice(uploads()))
    else:
        await phone.open(any_view(chance))


async def one_seat(server: Server, chance: random.Random, end: float, ends: Counter[str]) -> None:
    """Visitors take this seat one after another, each until a wait is too long."""
    while time.perf_counter() < end:
        async with arrived(server, 1) as [phone]:
            try:
                while time.perf_counter() < end:
                    await asyncio.sleep(chance.uniform(0, THINKING_SECONDS))
                    await asyncio.wait_for(act(phone, chance), PATIENCE_SECONDS)
                    ends[phone.refusal() or "served"] += 1
            except TimeoutError:
                ends["left while waiting"] += 1


async def mix(server: Server, seed: int) -> None:
    ends, end = Counter[str](), time.perf_counter() + SECONDS
    clicks: list[float] = []
    async with arrived(server, 1) as [lecturer]:
        await lecturer.open("/?dataset=optdigits")
        with peak_memory(server.pid) as peak:
            chances = [random.Random(f"{seed} {seat}") for seat in range(VISITORS)]
            seats = [asyncio.create_task(one_seat(server, one, end, ends)) for one in chances]
            while time.perf_counter() < end:
                await asyncio.sleep(0.2)
                clicks.append(await lecturer.open(f"/?dataset=optdigits&row={len(clicks)}"))
    for seat in seats:
        seat.cancel()
    times = (ms(float(value)) for value in np.quantile(clicks, [0.5, 0.99, 1]))
    row(seed, len(clicks), *times, peak(), "; ".join(f"{n} {what}" for what, n in ends.items()))


if __name__ == "__main__":
    warm_up()
    uploads()
    for name in DATASETS:
        load_dataset(name)
    header("Seed", "Light clicks", "Median", "99% within", "Slowest", "Peak memory", "The crowd")
    for seed in map(int, sys.argv[1:] or ["1", "2", "3"]):
        with serve() as server:
            time.sleep(10)  # the server loads its libraries
            asyncio.run(mix(server, seed))
