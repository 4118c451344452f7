"""Run the named benchmarks, or all of them, each in a process of its own."""

import argparse
import os
import subprocess
import sys

import numpy as np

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
has_avx512 = "X86_V4" in np.show_config("dicts")["SIMD Extensions"].get("found", [])
for name in parser.parse_args().names or NAMES:
    environment = dict(os.environ)
    if name == "search" and has_avx512:  # left alone, FAISS may pick an old kernel
        environment.setdefault("OPENBLAS_CORETYPE", "SkylakeX")
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=environment, check=True)
