"""500 phones join a room and draw within five seconds, while the lecturer clicks in a browser.

The phones speak the protocol of /join, and draw the pen digits in KNN_SHARED_DIR.
"""

import asyncio
import base64
import io
import json
import os
import re
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import psutil
from PIL import Image
from websockets.asyncio.client import connect

from benchmarks.timing import header, ms, peak_memory, row
from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.knn import algorithm
from knn_core.room.lecture_room import FIRST_K
from tests.browser.rooms import open_room
from tests.driver import Visitor, chromium, serve
from tests.sketches import pen_digits

PHONES, SPREAD_SECONDS, LONGEST_SECONDS = 500, 5, 30
WATCH_WALL = """() => {
    window.counts = [];
    const drawings = document.getElementsByClassName("drawing");
    const note = () => counts.push([Date.now() / 1000, drawings.length]);
    new MutationObserver(note).observe(document.querySelector(".stage"), {childList: true});
}"""
TIME_A_CLICK = """async ([button, result]) => {
    const start = performance.now();
    document.querySelector(button).click();
    while (!document.querySelector(result)) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


class Outcome(NamedTuple):
    sent: float
    answered: float
    images: list[bytes]  # its own, then its neighbours; none if it was held back


async def get(url: str, path: str) -> bytes:
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    accepted = "identity" if path == "/join" else "gzip"
    head = f"GET {path} HTTP/1.1\r\nHost: room\r\nAccept-Encoding: {accepted}\r\nConnection: close"
    writer.write(f"{head}\r\n\r\n".encode())
    content = await reader.read()
    writer.close()
    return content


async def one_phone(url: str, path: str, number: int, digits: dict[int, list[Any]]) -> Outcome:
    await asyncio.sleep(SPREAD_SECONDS * number / PHONES)
    for file in re.findall(r'"(web/[^"]+)"', (await get(url, "/join")).decode()):
        await get(url, f"/{file}")
    socket = await connect(f"ws{url[4:]}{path}&phone={number}", proxy=None)
    screen = json.loads(await socket.recv())["screen"]
    strokes, sent = digits[int(screen["title"][-1])][number // 30], time.time()
    await socket.send(json.dumps([1, "draw", screen["number"], strokes]))
    while len(screen["drawings"]) < 2 and "far" not in screen["title"]:
        screen = json.loads(await socket.recv()).get("screen", screen)
    files = [base64.b64decode(card["image"].split(",")[1]) for card in screen["drawings"]]
    return Outcome(sent, time.time(), files)


async def all_phones(url: str, path: str) -> list[Outcome]:
    writers = list(pen_digits(Path(os.environ["KNN_SHARED_DIR"]) / "pen").values())
    phones = (one_phone(url, path, n, writers[n % len(writers)]) for n in range(PHONES))
    return await asyncio.wait_for(asyncio.gather(*phones), LONGEST_SECONDS)


def pixels(file: bytes) -> bytes:
    return Image.open(io.BytesIO(file)).tobytes()


def count_right(shown: list[Outcome], download: Path) -> int:
    """Phones whose neighbours plain kNN also finds, among the drawings that had come by then."""
    with zipfile.ZipFile(download) as archive:
        names = sorted(archive.namelist(), key=lambda name: name[-8:])
        wall = [pixels(archive.read(name)) for name in names]
    X, y = np.frombuffer(b"".join(wall), np.uint8).reshape(len(wall), -1), np.zeros(len(wall), int)
    data = Dataset("wall", X, y, X, y, ["any"], (28, 28), digit_style="mnist")
    features, right = Experiment(data, "strokes").fitted().X_train, 0
    for outcome in shown:
        own, *found = (wall.index(pixels(file)) for file in outcome.images)
        table = algorithm.search(features[: max(own, *found) + 1], features[[own]], len(found) + 1)
        right += table.indices[0, 1:].tolist() == found and len(found) >= min(own, FIRST_K)
    return right


def main() -> None:
    with chromium() as browser, serve() as server, ThreadPoolExecutor() as pool:
        page = (lecturer := Visitor(browser, server)).open("/room")
        path = open_room(lecturer, classes="")
        time.sleep(5)  # as while the class finds its phones; the tuned search loads meanwhile
        page.evaluate(WATCH_WALL)
        before = psutil.Process(server.pid).cpu_times()
        with peak_memory(server.pid) as peak:
            phones, clicks = pool.submit(asyncio.run, all_phones(server.url, path)), list[float]()
            page.wait_for_selector(".climb")
            while not phones.done() or len(clicks) < 10:
                clicks.append(page.evaluate(TIME_A_CLICK, [".drawing button", ".brief"]))
                clicks.append(page.evaluate(TIME_A_CLICK, [".moderate button", ".climb"]))
                time.sleep(0.5)
        cpu = sum(psutil.Process(server.pid).cpu_times()[:2]) - sum(before[:2])
        outcomes = phones.result()
        shown = sorted(outcome for outcome in outcomes if outcome.images)
        page.wait_for_function(f"counts.at(-1)[1] >= {len(shown)}")
        counts = page.evaluate("counts")
        lecturer.press("More")
        right = count_right(shown, lecturer.save("Download the drawings"))
    lags = [
        next(at for at, count in counts if count >= number) - outcome.sent
        for number, outcome in enumerate(shown, 1)
    ]
    header(f"{PHONES} phones in {SPREAD_SECONDS} s", "Median", "95%", "Slowest")
    for title, times in {
        "A phone’s answer": [outcome.answered - outcome.sent for outcome in outcomes],
        "Its drawing is on the wall": lags,
        "The lecturer’s click": clicks,
    }.items():
        row(title, *(ms(float(np.quantile(times, share))) for share in (0.5, 0.95, 1)))
    print(
        f"\nSent within {np.ptp([outcome.sent for outcome in outcomes]):.1f} s. "
        f"{PHONES - len(shown)} held back; {counts[-1][1]} on the wall, {right} with the right "
        f"neighbours. The server took {cpu:.1f} s of CPU, and peaked at {peak()}."
    )


if __name__ == "__main__":
    main()
