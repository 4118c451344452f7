"""Check that the project installs from wheels alone on every platform: `python -m tests.wheels`.

It asks the package index, through uv, and installs nothing.
"""

import re
import subprocess
import sys
from pathlib import Path

PLATFORMS = {
    "Linux x64": "x86_64-manylinux_2_28",
    "Linux ARM": "aarch64-manylinux_2_28",
    "Windows x64": "x86_64-pc-windows-msvc",
    "Mac, Apple silicon": "aarch64-apple-darwin",
    "Mac, Intel": "x86_64-apple-darwin",
}
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
ACCELERATORS = {"numba", "onnx", "onnxruntime"}


def resolve(platform, python):
    """The names of the packages that would be installed there, or None if some have no wheel."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"]
    options = ["--only-binary=:all:", "--python-platform", platform, "--python-version", python]
    result = subprocess.run(
        [*command, *options, "--no-python-downloads"],
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        text=True,
    )
    return None if result.returncode else set(re.findall(r"(?m)^([\w.-]+)==", result.stdout))


def main():
    failed = False
    for title, platform in PLATFORMS.items():
        for python in PYTHONS:
            if packages := resolve(platform, python):
                search = "tuned" if packages >= ACCELERATORS else "plain"
                print(f"{title}, Python {python}: wheels, {search} search", flush=True)
            else:
                print(f"{title}, Python {python}: FAILED", flush=True)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
