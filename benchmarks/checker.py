"""The time to mark a class of made-up files: `python -m benchmarks.checker`."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import header, row, seconds
from tests import students

CLASS_SIZE = 50  # the time grows in step with it


def python(folder: str, *arguments: str) -> float:
    command = [sys.executable, "-c", *arguments]
    return seconds(partial(subprocess.run, command, capture_output=True, cwd=folder))


def main() -> None:
    texts = [students.source(four) for four in students.in_files()]
    with tempfile.TemporaryDirectory() as folder:
        for number in range(CLASS_SIZE):
            Path(folder, f"{number}.py").write_text(texts[number % len(texts)], "utf-8")
        check = partial(python, folder, "from knn_ui.launcher import main; main()", "check")
        times = [check("0.py"), check(".")]
        assert len(list(Path(folder).glob("marks/*.txt"))) == CLASS_SIZE
        floor = min(python(folder, "import numpy") for _ in range(5))
    header("One file", f"{CLASS_SIZE} files", "Importing NumPy")
    row(*(f"{time:.1f} s ({time / floor:.0f}×)" for time in times), f"{floor:.2f} s")


if __name__ == "__main__":
    main()
