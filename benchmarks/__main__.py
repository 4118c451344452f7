"""Run the named benchmarks, or all of them, each in a process of its own."""

import argparse
import os
import subprocess
import sys

from numpy._core._multiarray_umath import __cpu_features__ as processor

from knn_core.data.catalog import DATASETS, missing_files

NAMES = [
    "search",
    "estimators",
    "rows",
    "pages",
    "first_visit",
    "playground",
    "classroom",
    "crowd",
    "full_room",
    "digits",
    "features",
    "pretrained",
    "text",
    "own_data",
    "checker",
]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
if missing := [name for name in DATASETS if missing_files(name)]:
    sys.exit(f"The benchmarks need all the datasets. Run: knn-dashboard fetch {' '.join(missing)}")
for name in parser.parse_args().names or NAMES:
    environment = dict(os.environ)
    if name == "search" and processor.get("AVX512_SKX"):  # left alone, FAISS may pick an old kernel
        environment.setdefault("OPENBLAS_CORETYPE", "SkylakeX")
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=environment, check=True)
