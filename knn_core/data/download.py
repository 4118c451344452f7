"""Downloads. A file takes its final name only once its checksum is right."""

from dataclasses import dataclass
from pathlib import Path

from knn_core.errors import InputError
from knn_core.progress import Progress, part

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class RemoteFile:
    path: str  # within the data folder
    unpacked: str  # what a user may have there instead
    size: int  # roughly, in bytes: for the progress bar
    sha256: str
    mirrors: list[str]

    def find(self, folder: Path) -> Path | None:
        places = (folder / self.unpacked, folder / self.path)
        return next((place for place in places if place.exists()), None)


def megabytes(files: list[RemoteFile]) -> str:
    return f"{max(1, round(sum(file.size for file in files) / 1e6))} MB"


def by_hand(files: list[RemoteFile], folder: Path) -> str:
    steps = (f"\n- save `{file.mirrors[0]}` as `{folder / file.path}`" for file in files)
    return "Without a connection here, use another computer to:\n" + "".join(steps)


def fetch(files: list[RemoteFile], folder: Path, progress: Progress) -> None:
    total, done = sum(file.size for file in files), 0
    for number, file in enumerate(files):
        share = part(progress, done / total, (done + file.size) / total)
        if failures := _try_mirrors(file, folder / file.path, share):
            raise InputError(
                f"Could not download {Path(file.path).name}: {'; '.join(failures)}. "
                + by_hand(files[number:], folder)
            )
        done += file.size


def _try_mirrors(file: RemoteFile, target: Path, progress: Progress) -> list[str]:
    """Nothing if a mirror delivered the file; otherwise what went wrong at each."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    failures = []
    for url in file.mirrors:
        host = url.split("/")[2]
        downloader = pooch.HTTPDownloader(
            progressbar=_Bar(file.size, progress), chunk_size=1 << 16, timeout=TIMEOUT_SECONDS
        )
        try:
            pooch.retrieve(url, file.sha256, target.name, target.parent, downloader=downloader)
        except requests.HTTPError as error:
            failures.append(f"{host} answered {str(error).partition(' for url')[0]}")
        except requests.RequestException:
            failures.append(f"{host} could not be reached or broke off")
        except ValueError:
            failures.append(f"{host} sent something else (wrong checksum)")
        except OSError as error:
            raise InputError(
                f"Cannot save files in `{target.parent}`: {error.strerror or error}. "
                "Set KNN_DATA_DIR to a folder with free space that you may write to."
            ) from None
        else:
            return []
    return failures


@dataclass
class _Bar:
    """A `Progress` in the shape of the bar that pooch expects."""

    size: int
    progress: Progress
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        self.progress(min(1, self.received / self.size))

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        self.progress(1)
