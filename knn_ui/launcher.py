"""The `knn-dashboard` command."""

import argparse
import sys
from pathlib import Path

from knn_core.data import catalog, download
from knn_core.errors import InputError

PACKAGE = Path(__file__).parent
APP = PACKAGE / "app" if (PACKAGE / "app").is_dir() else PACKAGE.parent  # a wheel, or a checkout


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="knn-dashboard",
        description="Start the dashboard. Options such as --server.port 8600 go on to Streamlit.",
    )
    fetching = parser.add_subparsers().add_parser("fetch", help="download datasets ahead of time")
    fetching.add_argument("names", nargs="+", choices=list(catalog.SOURCES))
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        from streamlit.web import cli

        cli.main(["run", str(APP / "dashboard.py"), *arguments], prog_name="streamlit")
    try:
        for name in parser.parse_args(arguments).names:
            fetch(name)
    except InputError as error:
        sys.exit(str(error).replace("`", ""))
    except KeyboardInterrupt:
        sys.exit("Stopped. The files that had arrived whole are kept.")


def fetch(name: str) -> None:
    from tqdm import tqdm

    if missing := catalog.missing_files(name):
        print(
            f"Downloading {name} ({download.megabytes(missing)}) to {catalog.data_dir()}",
            flush=True,
        )
        with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
            catalog.fetch(name, lambda done: bar.update(int(100 * done) - bar.n))
    data = catalog.load_dataset(name)
    print(f"{name} is ready: {len(data.X_train):,} training and {len(data.X_test):,} test rows.")
