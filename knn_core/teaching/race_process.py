"""Run a race in a process of its own, where its Python loops hold nobody else's GIL."""

import pickle
import subprocess
import sys
from collections.abc import Generator
from pathlib import Path
from typing import IO, cast

from knn_core.errors import InputError
from knn_core.teaching.race import Entry, Finish, Lap, race

ROOT = Path(__file__).parents[2]


def race_apart(entry: Entry) -> Generator[Lap | Finish, None, None]:
    """The events of `race`. Closing the generator stops the process."""
    command, pipe = [sys.executable, "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=ROOT) as process:
        try:
            with cast(IO[bytes], process.stdin) as orders:
                pickle.dump(entry, orders)
            event = None
            while not isinstance(event, Finish):
                yield (event := pickle.load(cast(IO[bytes], process.stdout)))
        except (EOFError, OSError):
            raise InputError(
                "The race ended early, perhaps short of memory. Try fewer rows."
            ) from None
        finally:
            process.kill()


if __name__ == "__main__":
    for step in race(pickle.load(sys.stdin.buffer)):
        pickle.dump(step, sys.stdout.buffer)
        sys.stdout.flush()
