"""The one file of DINOv2-small: where it lies, how it gets there, and whether it is intact."""

import hashlib
import os
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

from knn_core.data.catalog import data_dir
from knn_core.errors import InputError
from knn_core.progress import report

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FILE = "model.safetensors"
SIZE = 88_249_960
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
CREDIT = "DINOv2-small by M. Oquab and others, Meta AI, Apache 2.0"
NO_RUNTIME = (
    "The DINOv2 features need ONNX Runtime, which is not installed: it has no build for this "
    "Python on this computer. Install the dashboard with Python 3.14, or choose other features."
)
BROKEN_RUNTIME = (
    "ONNX Runtime is installed but cannot load ({cause}). On Windows, install Microsoft’s Visual "
    "C++ Redistributable; elsewhere, install the `onnxruntime` package again."
)


def cache_folders() -> list[Path]:
    """The data folder and then, for when that is read-only, the user's cache folder."""
    return list(dict.fromkeys([data_dir(), platformdirs.user_cache_path("knn-dashboard")]))


def folders() -> list[Path]:
    """Where the file may lie: in the folder that the user names, or else beside the datasets."""
    if named := os.environ.get("KNN_MODEL_DIR"):
        return [Path(named).expanduser()]
    return [folder / "dinov2-small" for folder in cache_folders()]


def find() -> Path | None:
    """The file, if it is here at its full size. `verified` also reads it."""
    paths = (folder / FILE for folder in folders())
    return next((path for path in paths if path.is_file() and path.stat().st_size == SIZE), None)


def can_run() -> bool:
    return find_spec("onnxruntime") is not None


def check_runtime() -> None:
    if not can_run():
        raise InputError(NO_RUNTIME)
    try:
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise InputError(BROKEN_RUNTIME.format(cause=error)) from None


def require() -> Path:
    check_runtime()
    if path := find():
        return path
    raise InputError(
        "The DINOv2 model is not on this computer yet. Run `knn-dashboard fetch dinov2`. "
        + by_hand()
    )


def verified() -> Path:
    if not _is_intact(path := require()):
        raise InputError(
            f"`{path}` is damaged, or is another model. "
            "Run `knn-dashboard fetch dinov2` to replace it."
        )
    return path


def is_ready() -> bool:
    return bool((path := find()) and _is_intact(path))


def by_hand() -> str:
    return (
        "Without a connection here, use another computer to save "
        f"`https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE}` in `{folders()[0]}`, "
        "or set KNN_MODEL_DIR to a folder that holds it."
    )


def fetch() -> None:
    """Download the file unless it is here. It takes its final name once its checksum is right."""
    check_runtime()
    if is_ready():
        return
    with _scratch_folder() as scratch:
        arrived = _download(scratch)
        if not _is_intact(arrived):
            raise InputError(f"The hub sent something else (wrong checksum). {by_hand()}")
        arrived.replace(Path(scratch).parent / FILE)


def _is_intact(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == SHA256
    except OSError as error:
        raise InputError(
            f"Cannot read `{path}`: {error.strerror}. Check who may read it."
        ) from None


def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder inside the first of `folders` that can be written to."""
    for folder in folders():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return tempfile.TemporaryDirectory(prefix=".download-", dir=folder)
        except OSError:
            continue
    raise InputError(
        f"Cannot save files in `{folders()[0]}`. "
        "Set KNN_MODEL_DIR to a folder with free space that you may write to."
    )


def _download(folder: str) -> Path:
    # The client's other transport, Xet, reports from threads of its own and so cannot be stopped.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    stops: list[Exception] = []

    class Bar(tqdm):
        """Reports in the shape of the bar that the client expects."""

        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            try:
                report("Downloading", min(1, self.n / SIZE))
            except Exception as stop:
                stops.append(stop)
                raise

    try:
        # Without a connection this fails at once, where the download would retry for 23 seconds.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, FILE, revision=REVISION), token=False)
        path = hf_hub_download(
            REPOSITORY, FILE, revision=REVISION, local_dir=folder, token=False, tqdm_class=Bar
        )
    except Exception as error:  # the client passes on the errors of whichever HTTP library it uses
        if error in stops:
            raise
        reason = getattr(error, "strerror", None) or "the hub could not be reached or refused"
        raise InputError(f"Could not download DINOv2: {reason}. {by_hand()}") from error
    return Path(path)
