"""One server under a class's load: `python -m benchmarks.classroom [part ...]`."""

import asyncio
import base64
import io
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import count

import numpy as np
import psutil
from PIL import Image, ImageDraw

from benchmarks.pages import BARE
from benchmarks.phones import Phone
from benchmarks.timing import header, ms, peak_memory, row
from knn_core import classify_digit, load_dataset
from knn_core.digit.examples import PATHS, smooth
from knn_core.search.warm_up import warm_up
from knn_ui.frame import PAGES
from knn_ui.runtime.server import TIDY_SECONDS
from knn_ui.runtime.visitors import RESULTS_SECONDS
from tests.driver import Server, serve

CLASS = 200
FORGETTING_SECONDS = RESULTS_SECONDS + 2 * TIDY_SECONDS
_fresh_rows = count()


@asynccontextmanager
async def arrived(server: Server, size: int) -> AsyncIterator[list[Phone]]:
    phones = await asyncio.gather(*(Phone.connect(server.url) for _ in range(size)))
    try:
        yield phones
    finally:
        await asyncio.gather(*(phone.socket.close() for phone in phones))


async def together(server: Server, actions: list[Awaitable[float]]) -> tuple[float, float]:
    """The seconds until the last has its page, and the server's CPU seconds for each."""
    process = psutil.Process(server.pid)
    before, start = sum(process.cpu_times()[:2]), time.perf_counter()
    await asyncio.gather(*actions)
    return time.perf_counter() - start, (sum(process.cpu_times()[:2]) - before) / len(actions)


async def everyone_opens(server: Server, path: str) -> tuple[float, float]:
    async with arrived(server, 1) as [lecturer], arrived(server, CLASS) as phones:
        await lecturer.open(path)
        return await together(server, [phone.open(path) for phone in phones])


def drawing(seed: int) -> bytes:
    """One of the example digits, a little different in every hand."""
    random, image = np.random.default_rng(seed), Image.new("RGB", (280, 280), "white")
    for stroke in PATHS[seed % 10]:
        points = smooth(stroke + random.normal(0, 2, stroke.shape)) * 2 + (70, 40)
        ImageDraw.Draw(image).line([tuple(p) for p in points], "black", 14, "curve")
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def everyone_draws(server: Server, first_seed: int = 0) -> tuple[float, float, list[Phone]]:
    pictures = [base64.b64encode(drawing(first_seed + n)).decode() for n in range(CLASS)]
    async with arrived(server, CLASS) as phones:
        await together(server, [phone.open("/digit") for phone in phones])
        strokes = [
            phone.send("drawing", {"png": f"data:image/png;base64,{picture}", "strokes": "[]"})
            for phone, picture in zip(phones, pictures, strict=True)
        ]
        return *await together(server, list(strokes)), phones


def answer_at_five(phone: Phone) -> int | None:
    ballots = (phone.scene() or {}).get("ballots")
    return ballots[0]["answers"][4] if ballots else None


async def opening(server: Server) -> None:
    header(f"{CLASS} visitors at once", "All have it in", "CPU each", "Against the bare page")
    with serve(BARE) as bare:
        seconds, bare_cpu = await everyone_opens(bare, "/")
    row("A bare Streamlit page", ms(seconds), ms(bare_cpu), "")
    for address, (title, _) in PAGES.items():
        seconds, cpu = await everyone_opens(server, "/" + address.removeprefix("home"))
        row(title, ms(seconds), ms(cpu), f"{cpu / bare_cpu:.1f}x")
    seconds, cpu, phones = await everyone_draws(server)
    expected = (classify_digit(drawing(n), load_dataset("handwriting")).label for n in range(CLASS))
    own = sum(answer_at_five(p) == label for p, label in zip(phones, expected, strict=True))
    row(
        f"A drawn digit ({own} got their own answer)",
        ms(seconds),
        ms(cpu),
        f"{cpu / bare_cpu:.1f}x",
    )


async def beside(server: Server, title: str, load: Callable[[], Awaitable[str]]) -> None:
    """Time a light click that nobody has made before, again and again, while the load runs."""
    async with arrived(server, 1) as [lecturer]:
        await lecturer.open("/?dataset=optdigits")
        with peak_memory(server.pid) as peak:
            start, task, clicks = time.perf_counter(), asyncio.ensure_future(load()), []
            while not task.done():
                await asyncio.sleep(0.3)
                clicks.append(
                    await lecturer.open(f"/?dataset=optdigits&row={next(_fresh_rows) % 1797}")
                )
        outcome = f"{task.result()} in {time.perf_counter() - start:.0f} s"
        row(title, ms(float(np.median(clicks))), ms(max(clicks)), peak(), outcome)


def served(phones: list[Phone]) -> str:
    unserved = [phone for phone in phones if not phone.scene()]
    reasons = {phone.refusal() for phone in unserved}
    return " ".join([f"{len(phones) - len(unserved)} of {len(phones)} served", *reasons])


async def visit_all(server: Server, paths: list[str]) -> str:
    async with arrived(server, len(paths)) as phones:
        await asyncio.gather(*map(Phone.open, phones, paths, strict=True))
    return served(phones)


async def upload_all(server: Server, content: bytes) -> str:
    async with arrived(server, 12) as phones:
        await asyncio.gather(*(phone.open("/choose_k?dataset=own") for phone in phones))
        await asyncio.gather(*(phone.upload("Data", "train.csv", content) for phone in phones))
    return served(phones)


async def leave(server: Server) -> str:
    outcome = await visit_all(server, ["/digit"] * CLASS)
    await asyncio.sleep(FORGETTING_SECONDS)
    return outcome


def kaggle_digits() -> bytes:
    """Kaggle's 77 MB train.csv has this form."""
    mnist, file = load_dataset("mnist").subsample(42_000, 1), io.BytesIO()
    head = ",".join(["label", *(f"pixel{number}" for number in range(784))])
    np.savetxt(file, np.c_[mnist.y_train, mnist.X_train], "%d", ",", header=head, comments="")
    return file.getvalue()


async def loads(server: Server) -> None:
    table = kaggle_digits()
    seeds = "/choose_k?dataset=cifar10&features=standardised&rows=Random&seed={}"
    folds = "/choose_k?dataset=mnist&metric=l1&cv=10&train={}"
    header("Beside", "A light click, median", "Slowest", "Peak memory", "The load")
    await beside(
        server,
        "100 seeds on standardised CIFAR-10",
        lambda: visit_all(server, [seeds.format(seed) for seed in range(100)]),
    )
    playgrounds = [f"/playground?seed={seed}" for seed in range(100)]
    await beside(server, "100 playgrounds", lambda: visit_all(server, playgrounds))
    await beside(server, "Twelve 77 MB uploads", lambda: upload_all(server, table))
    await beside(
        server,
        "Two long cross-validations",
        lambda: visit_all(server, [folds.format(size) for size in (30_000, 30_001)]),
    )
    await beside(server, f"{CLASS} visitors who come and leave", lambda: leave(server))


async def rounds(server: Server) -> None:
    """Each round opens the Digit page, draws and leaves. Uploads would be kept for half an hour."""
    sizes = []
    for number in range(10):
        await everyone_draws(server, CLASS * (number + 1))
        await asyncio.sleep(FORGETTING_SECONDS)
        sizes.append(f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f}")
    header("Ten rounds of 200 visitors", "Memory after each, MB")
    row("Come, draw and leave", ", ".join(sizes))


PARTS = {"opening": opening, "loads": loads, "rounds": rounds}

if __name__ == "__main__":
    warm_up()
    for name in sys.argv[1:] or PARTS:
        with serve() as server:
            time.sleep(10)  # the server loads its libraries
            asyncio.run(PARTS[name](server))
