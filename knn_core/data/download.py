"""Downloads. A file takes its final name only once its checksum is right."""

import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from knn_core import __version__
from knn_core.errors import InputError
from knn_core.progress import report

TIMEOUT_SECONDS = 20
ROUNDS, PAUSE_SECONDS = 2, 1  # a mirror that was busy or broke off gets another try
HEADERS = {"User-Agent": f"knn-dashboard/{__version__}"}  # some refuse a library's own name
SCRATCH = ".download-"  # begins the name of the folder that a file arrives in
DEAD_SECONDS = 3 * TIMEOUT_SECONDS  # a living download writes sooner than this, or gives up
BUSY = {408, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class RemoteFile:
    path: str  # within the data folder
    copies: list[str]  # what a user may have there instead: unpacked, or from another library
    size: int  # roughly, in bytes: for the progress bar
    sha256: str
    mirrors: list[str]

    def find(self, folder: Path) -> Path | None:
        places = (folder / name for name in (*self.copies, self.path))
        return next((place for place in places if place.exists()), None)


def megabytes(files: list[RemoteFile]) -> str:
    return f"{max(1, round(sum(file.size for file in files) / 1e6))} MB"


def by_hand(files: list[RemoteFile], folder: Path) -> str:
    steps = (f"\n- save `{file.mirrors[0]}` as `{folder / file.path}`" for file in files)
    return "Without a connection here, use another computer to:\n" + "".join(steps)


def fetch(files: list[RemoteFile], folder: Path) -> None:
    for number, file in enumerate(files):
        if failures := _try_mirrors(file, folder / file.path):
            raise InputError(
                f"Could not download {Path(file.path).name}: {'; '.join(failures)}. "
                + by_hand(files[number:], folder)
            )


def remove_leftovers(folder: Path) -> None:
    """A download that was killed could not remove its scratch folder."""
    for scratch in folder.glob(f"{SCRATCH}*"):
        with suppress(OSError):
            last_written = max(path.stat().st_mtime for path in [scratch, *scratch.rglob("*")])
            if time.time() - last_written > DEAD_SECONDS:
                shutil.rmtree(scratch)


def _try_mirrors(file: RemoteFile, target: Path) -> list[str]:
    """Nothing if a mirror delivered the file; otherwise what went wrong at each."""
    import requests

    failures, waiting = {}, [(url, 1) for url in file.mirrors]
    while waiting:
        url, attempt = waiting.pop(0)
        if attempt > 1:
            time.sleep(PAUSE_SECONDS)
        try:
            _download(url, file, target)
        except requests.HTTPError as error:
            failures[url] = f"answered {str(error).partition(' for url')[0]}"
            may_pass = error.response is not None and error.response.status_code in BUSY
        except requests.RequestException:
            failures[url], may_pass = "could not be reached or broke off", True
        except ValueError:
            failures[url], may_pass = "sent something else (wrong checksum)", False
        except OSError as error:
            raise InputError(
                f"Cannot save files in `{target.parent}`: {error.strerror or error}. "
                "Set KNN_DATA_DIR to a folder with free space that you may write to."
            ) from None
        else:
            return []
        if may_pass and attempt < ROUNDS:
            waiting.append((url, attempt + 1))
    return [f"{url.split('/')[2]} {failure}" for url, failure in failures.items()]


def _download(url: str, file: RemoteFile, target: Path) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    bar = _Bar(file.size)
    http = pooch.HTTPDownloader(bar, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS, headers=HEADERS)

    def save(url: str, temporary: str, registry: object) -> None:
        Path(temporary).unlink()  # only its owner may read it; made anew, it has the usual mode
        Path(temporary).touch(exist_ok=False)
        http(url, temporary, registry)

    target.parent.mkdir(parents=True, exist_ok=True)
    remove_leftovers(target.parent)
    with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=target.parent) as scratch:
        Path(pooch.retrieve(url, file.sha256, target.name, scratch, downloader=save)).replace(
            target
        )


@dataclass
class _Bar:
    """Reports in the shape of the bar that pooch expects."""

    size: int
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        report("Downloading", min(1, self.received / self.size))

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        report("Downloading", 1)
