"""The checker's verdicts and its time, on made-up files: `python -m benchmarks.checker`."""

import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import header, row, seconds
from knn_core.teaching.checker.check import check_file
from tests import students


def python(*arguments: str) -> float:
    command = [sys.executable, "-c", *arguments]
    return seconds(partial(subprocess.run, command, capture_output=True))


def main() -> None:
    agreed, times, floors = {}, [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "k_nearest_neighbor.py"
        for four in students.in_files():
            path.write_text(students.source(four), "utf-8")
            for verdict, (code, status, _) in zip(list(check_file(path)), four, strict=False):
                agreed[verdict.method, code] = verdict.status == status
            times.append(python("from knn_ui.launcher import main; main()", "check", str(path)))
            floors.append(python("import numpy"))
    floor = statistics.median(floors)
    header("Verdicts as labelled", "Median file", "Slowest file", "Importing NumPy")
    cells = (
        f"{time:.2f} s ({time / floor:.0f}×)" for time in (statistics.median(times), max(times))
    )
    row(f"{sum(agreed.values())} of {len(agreed)}", *cells, f"{floor:.2f} s")


if __name__ == "__main__":
    main()
