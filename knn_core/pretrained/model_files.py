"""A pretrained model's files: where they lie, how they get there, and whether they are intact."""

import hashlib
import os
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from knn_core.data.catalog import data_dir
from knn_core.data.download import SCRATCH, remove_leftovers
from knn_core.errors import InputError
from knn_core.progress import report

NO_RUNTIME = (
    "Pretrained features need ONNX Runtime, which is not installed: it has no build for this "
    "Python on this computer. Install the dashboard with Python 3.14, or choose other features."
)
BROKEN_RUNTIME = (
    "ONNX Runtime is installed but cannot load ({cause}). On Windows, install Microsoft’s Visual "
    "C++ Redistributable; elsewhere, install the `onnxruntime` package again."
)


class ModelFile(NamedTuple):
    path: str  # within the repository, and within the model's folder
    size: int
    sha256: str

    def is_in(self, folder: Path) -> bool:
        """Whether it is there at its full size."""
        path = folder / self.path
        return path.is_file() and path.stat().st_size == self.size

    def is_intact_in(self, folder: Path) -> bool:
        try:
            with (folder / self.path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except OSError as error:
            raise InputError(
                f"Cannot read `{folder / self.path}`: {error.strerror}. Check who may read it."
            ) from None


@dataclass(frozen=True)
class ModelFiles:
    """One revision of a model on the Hugging Face hub."""

    name: str  # of its features, and for `knn-dashboard fetch`
    title: str
    repository: str
    revision: str
    files: tuple[ModelFile, ...]  # the weights first
    about: str
    credit: str
    version: int = 1  # raise it whenever a change to the code changes the features

    @property
    def megabytes(self) -> str:
        return f"{sum(file.size for file in self.files) / 1e6:.0f} MB"

    def folders(self) -> list[Path]:
        """Where it may lie: in the folder that the user names, or else beside the datasets."""
        if named := os.environ.get("KNN_MODEL_DIR"):
            return [Path(named).expanduser()]
        return [folder / Path(self.repository).name for folder in cache_folders()]

    def find(self) -> Path | None:
        """The folder that holds all its files. `verified` also reads them."""
        for folder in self.folders():
            if all(file.is_in(folder) for file in self.files):
                return folder
        return None

    def require(self) -> Path:
        """Like `find`, but it says what to do if the model cannot be used."""
        check_runtime()
        if folder := self.find():
            return folder
        raise InputError(
            f"The {self.title} model is not on this computer yet. "
            f"Run `knn-dashboard fetch {self.name}`. {self.by_hand()}"
        )

    def verified(self) -> Path:
        folder = self.require()
        for file in self.files:
            if not file.is_intact_in(folder):
                raise InputError(
                    f"`{folder / file.path}` is damaged, or is another model. "
                    f"Run `knn-dashboard fetch {self.name}` to replace it."
                )
        return folder

    def is_ready(self) -> bool:
        folder = self.find()
        return folder is not None and all(file.is_intact_in(folder) for file in self.files)

    def by_hand(self) -> str:
        start, folder = f"https://huggingface.co/{self.repository}/resolve", self.folders()[0]
        steps = (
            f"`{start}/{self.revision}/{path}` as `{folder / path}`" for path, *_ in self.files
        )
        return (
            f"Without a connection here, use another computer to save {' and '.join(steps)}, "
            "or set KNN_MODEL_DIR to a folder that holds the model."
        )

    def fetch(self) -> None:
        """Download it unless it is here. A file takes its final name once its checksum is right."""
        check_runtime()
        if self.is_ready():
            return
        with self._scratch_folder() as name:
            scratch = Path(name)
            for file in self.files:
                self._download(file, scratch)
                if not file.is_intact_in(scratch):
                    raise InputError(
                        f"The hub sent something else (wrong checksum). {self.by_hand()}"
                    )
                target = scratch.parent / file.path
                target.parent.mkdir(exist_ok=True)
                (scratch / file.path).replace(target)

    def _scratch_folder(self) -> tempfile.TemporaryDirectory[str]:
        """A temporary folder inside the first of `folders` that can be written to."""
        for folder in self.folders():
            try:
                folder.mkdir(parents=True, exist_ok=True)
                remove_leftovers(folder)
                return tempfile.TemporaryDirectory(prefix=SCRATCH, dir=folder)
            except OSError:
                continue
        raise InputError(
            f"Cannot save files in `{self.folders()[0]}`. "
            "Set KNN_MODEL_DIR to a folder with free space that you may write to."
        )

    def _download(self, file: ModelFile, folder: Path) -> None:
        # The client's other transport, Xet, reports from its own threads and so cannot be stopped.
        os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
        from tqdm import tqdm

        stops: list[Exception] = []

        class Bar(tqdm):
            """Reports progress in the shape of the bar that the client expects."""

            def __init__(self, **options: Any) -> None:
                super().__init__(disable=True)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                try:
                    report("Downloading", min(1, self.n / file.size))
                except Exception as stop:
                    stops.append(stop)
                    raise

        where, revision = (self.repository, file.path), self.revision
        try:
            # Without a connection this fails at once, where the download would retry for 23 s.
            get_hf_file_metadata(hf_hub_url(*where, revision=revision), token=False)
            hf_hub_download(
                *where, revision=revision, local_dir=folder, token=False, tqdm_class=Bar
            )
        except Exception as error:  # the client passes on the errors of its HTTP library
            if error in stops:
                raise
            reason = getattr(error, "strerror", None) or "the hub could not be reached or refused"
            raise InputError(
                f"Could not download {self.title}: {reason}. {self.by_hand()}"
            ) from error


def cache_folders() -> list[Path]:
    """The data folder and then, for when that is read-only, the user's cache folder."""
    return list(dict.fromkeys([data_dir(), platformdirs.user_cache_path("knn-dashboard")]))


def can_run() -> bool:
    return find_spec("onnxruntime") is not None


def check_runtime() -> None:
    if not can_run():
        raise InputError(NO_RUNTIME)
    try:
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise InputError(BROKEN_RUNTIME.format(cause=error)) from None
