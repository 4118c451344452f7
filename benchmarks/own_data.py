"""Reading users' files, from Python and through the page: `python -m benchmarks.own_data`."""

import io
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.timing import header, ms, peak_memory, row
from knn_core import load_dataset
from tests.driver import Visitor, chromium, serve

ANSWER = "main .readout, [data-testid=stAlertContentError]"
READ = """import sys, time, warnings
from knn_core import InputError, read_table
warnings.simplefilter("ignore")
start = time.perf_counter()
try:
    read_table(sys.argv[1])
except InputError:
    pass
print(time.perf_counter() - start, flush=True)
input()
"""


def measurements(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 20)).round(3)).add_prefix("sensor ")
    return table.assign(kind=random.choice(["oak", "ash", "elm"], rows))


def image_folders(count: int) -> bytes:
    cifar, file = load_dataset("cifar10"), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (x, y) in enumerate(zip(cifar.X_train[:count], cifar.y_train, strict=False)):
            with archive.open(f"{cifar.class_names[y]}/{number}.jpg", "w") as member:
                Image.fromarray(x.reshape(32, 32, 3)).resize((320, 240)).save(member, "JPEG")
    return file.getvalue()


def files(folder: Path) -> Iterator[tuple[str, Path]]:
    mnist = load_dataset("mnist")
    digits = pd.DataFrame(mnist.X_train[:42_000]).add_prefix("pixel")
    digits.insert(0, "label", mnist.y_train[:42_000])
    csv, xlsx, folders = (folder / f"data.{ending}" for ending in ("csv", "xlsx", "zip"))
    for rows in (4200, 42_000):
        digits[:rows].to_csv(csv, index=False)
        yield f"Kaggle-style digits, {rows:,} rows", csv
    head, _, body = csv.read_bytes().partition(b"\n")
    csv.write_bytes(head + b"\n" + 10 * body)
    yield "Kaggle-style digits, 420,000 rows", csv
    for rows in (10_000, 100_000):
        measurements(rows).to_csv(csv, sep=";", decimal=",", index=False)
        yield f"Semicolon CSV, {rows:,} × 21", csv
        measurements(rows).to_excel(xlsx, index=False)
        yield f"Excel, {rows:,} × 21", xlsx
    for count in (1000, 10_000):
        folders.write_bytes(image_folders(count))
        yield f"ZIP of {count:,} JPEGs, 320×240", folders


def from_python(path: Path) -> str:
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", READ, path], stdin=pipe, stdout=pipe) as process:
        assert process.stdout
        with peak_memory(process.pid) as peak:
            result = f"{ms(float(process.stdout.readline()))}, {peak()}"
        process.communicate(b"\n")
    return result


def main() -> None:
    header("File", "Size", "`read_table`", "Upload to drawn curve")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for title, path in files(Path(folder)):
            megabytes = path.stat().st_size / 1e6
            with serve() as server:
                visitor = Visitor(browser, server)
                page = visitor.open("/choose_k?dataset=Your+own+data")
                time.sleep(5)  # the server loads its libraries
                with peak_memory(server.pid) as peak:
                    start = time.perf_counter()
                    page.locator("input[type=file]").first.set_input_files(path)
                    refused = page.get_by_text("or smaller")
                    page.locator(ANSWER).or_(refused).first.wait_for()
                    through_page = f"{ms(time.perf_counter() - start)}, {peak()}"
                title += "" if page.locator(".readout").count() else " (refused)"
                page.context.close()
            direct = "" if path.suffix == ".zip" else from_python(path)
            row(title, f"{megabytes:.0f} MB", direct, through_page)


if __name__ == "__main__":
    main()
