"""The `knn-dashboard` command."""

import argparse
import runpy
import sys
from pathlib import Path

from knn_core import __version__
from knn_core.errors import InputError
from knn_ui import APP
from knn_ui.fetching import NAMES, fetch_all


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="knn-dashboard",
        description="Start the dashboard. Options such as --server.port 8600 go on to Streamlit.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command")
    checking = commands.add_parser("check", help="check CS231n's k_nearest_neighbor.py")
    checking.add_argument("paths", nargs="+", type=Path, help="files, folders or ZIPs")
    checking.add_argument("--out", type=Path, help="a new folder for a class's marks and reports")
    fetching = commands.add_parser("fetch", help="download ahead of time")
    fetching.add_argument("names", nargs="+", choices=NAMES)
    fetching.add_argument(
        "--compute",
        nargs="?",
        const="first",
        choices=["first", "all"],
        help="also compute the datasets' pretrained features: of the rows that the pages start "
        "with, or of all",
    )
    arguments = sys.argv[1:]
    if not arguments or _is_for_streamlit(arguments[0]):
        serve(arguments)
    options = parser.parse_args(arguments)
    if options.command == "check":
        sys.exit(check(options.paths, options.out))
    try:
        fetch_all(options.names, options.compute)
    except InputError as error:
        sys.exit(str(error).replace("`", ""))
    except KeyboardInterrupt:
        sys.exit("Stopped. Whole files and computed features are kept.")


def serve(options: list[str]) -> None:
    """As `python -m streamlit run`, which knows each option's type. It exits when it is done."""
    sys.argv = ["streamlit", "run", str(APP / "dashboard.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")


def _is_for_streamlit(argument: str) -> bool:
    return argument.startswith("--") and argument not in ("--help", "--version")


def check(paths: list[Path], out: Path | None) -> int | str:
    """0 if every file is right. Otherwise 1, or a message, with which `sys.exit` gives 1."""
    from knn_ui.marking import check_all

    try:
        return 0 if check_all(paths, out) else 1
    except (InputError, OSError) as error:
        return str(error).replace("`", "")
    except KeyboardInterrupt:
        return "Stopped."
