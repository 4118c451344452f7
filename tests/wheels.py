"""Check that the pins install from wheels alone on every platform: `python -m tests.wheels`.

It asks the package index, through uv, and installs nothing.
"""

import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

PLATFORMS = {
    "Linux x64": "x86_64-manylinux_2_28",
    "Linux ARM": "aarch64-manylinux_2_28",
    "Windows x64": "x86_64-pc-windows-msvc",
    "Mac, Apple silicon": "aarch64-apple-darwin",
    "Mac, Intel": "x86_64-apple-darwin",
}
OLDEST_MACOS = "14.0"
PYTHONS = ["3.14", "3.15"]
OPTIONAL = ["numba", "onnxruntime"]


def resolve(platform, python, *options):
    """The version of each package that would be installed there; none if resolving fails."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", "--quiet"]
    place = ["--python-platform", platform, "--python-version", python, "--no-python-downloads"]
    result = subprocess.run(
        [*command, *place, *options],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        stdout=subprocess.PIPE,
        text=True,
    )
    return dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", result.stdout))


def main():
    failed = False
    for (title, platform), python in product(PLATFORMS.items(), PYTHONS):
        # Left alone, pip prefers a newer version to an older one's wheel, and builds it.
        usual, wheels = resolve(platform, python), resolve(platform, python, "--only-binary=:all:")
        if usual and usual == wheels:
            verdict = "wheels" + "".join(f", no {name}" for name in OPTIONAL if name not in wheels)
        else:
            others = [f"{n} {version}" for n, version in usual.items() if wheels.get(n) != version]
            verdict, failed = f"FAILED: {', '.join(others) if wheels else 'see above'}", True
        print(f"{title}, Python {python}: {verdict}", flush=True)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
