"""Install the last commit as users do, and use it: `python -m tests.installs [WAY ...]`.

Each way gets a new environment and an empty home folder. It takes minutes and asks the package
index, so it is no part of `make test`. The Dockerfile's way needs root, to change the user.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from knn_core import __version__
from tests.driver import ROOT, Visitor, chromium, serve
from tests.mirror import ARCHIVE

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
NEWEST_PYTHON = "python3.15"
CACHE_IS_USED = """
from knn_core.search import kernels, warm_up
warm_up.warm_up()
stats = kernels.search.stats
assert stats.cache_hits and not stats.cache_misses, stats
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def use(command, environment, folder, *views):
    """Start the server, which must listen on loopback only, and look at each view."""
    with serve(command, environment, folder) as server, chromium() as browser:
        for path, words in [("/choose_k?k=5", "1759 / 1797"), ("/digit", "Prediction"), *views]:
            visitor = Visitor(browser, server)
            visitor.open(path)
            visitor.sees(words)
        links = psutil.Process(server.pid).net_connections()
        assert {link.laddr for link in links} == {("127.0.0.1", urlsplit(server.url).port)}


def install_and_use(requirement, folder):
    """With the newest Python, which gets no ONNX Runtime."""
    (home := folder / "home").mkdir()
    run(NEWEST_PYTHON, "-m", "venv", folder / "venv", cwd=home)
    run(folder / "venv/bin/pip", "install", "--only-binary", ":all:", requirement)
    command = str(folder / "venv/bin/knn-dashboard")
    assert run(command, "--version", cwd=home) == f"knn-dashboard {__version__}\n"
    remedy = ("/choose_k?features=dinov2", "Python 3.14")
    use([command], {"HOME": str(home), "KNN_DATA_DIR": ""}, home, remedy)


def make(folder):
    """The README's first command, where `python3` is the newest Python."""
    run("git", "clone", "--quiet", ROOT, folder)
    run("make", "run", f"PYTHON={NEWEST_PYTHON}", "ARGS=--version", cwd=folder)
    use([str(folder / ".venv/bin/knn-dashboard")], {"KNN_DATA_DIR": ""}, folder)


def wheel(folder):
    run("git", "clone", "--quiet", ROOT, folder / "source")
    run(sys.executable, "-m", "hatchling", "build", "-d", folder, cwd=folder / "source")
    install_and_use(next(folder.glob("*.whl")), folder)


def git_url(folder):
    install_and_use(f"git+{ROOT.as_uri()}", folder)


def dockerfile(folder):
    """Its steps, with this folder for /opt/knn and the system's Python for the base image."""
    folder.chmod(0o755)
    (folder / "data").mkdir()
    (folder / "data/cifar-10-python.tar.gz").write_bytes(ARCHIVE)  # so that no mirror is asked
    environment = os.environ | {"PATH": SYSTEM_PATH, "FETCH": "cifar10 dinov2 --compute"}
    environment |= {"KNN_MODEL_DIR": "", "XDG_CACHE_HOME": str(folder / "cache")}  # none of ours
    text = (ROOT / "Dockerfile").read_text().replace("/opt/knn", str(folder))
    steps = re.findall(r"(?m)^([A-Z]+) (.*)", text)
    for step, words in steps:
        if step == "ENV":
            name, value = words.split("=", 1)
            environment[name] = value.replace("$PATH", environment["PATH"])
        elif step == "COPY":
            run("git", "clone", "--quiet", ROOT, words.split()[1])
        elif step == "RUN":
            run("sh", "-c", words, env=environment, cwd=folder)

    user, entry = dict(steps)["USER"], dict(steps)["ENTRYPOINT"]
    as_user = ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
    environment |= {"HOME": "/", "TMPDIR": "/", "HF_HUB_OFFLINE": "1"}
    run(*as_user, "python", "-c", CACHE_IS_USED, env=environment, cwd="/")
    command = [word.strip(",") for word in shlex.split(entry.strip("[]"))]
    command += ["--server.address", "127.0.0.1"]
    views = [(f"/choose_k?dataset=cifar10&k=1&features={f}", "4 / 4") for f in ("raw", "dinov2")]
    use([*as_user, *command], environment, Path("/"), *views)


if __name__ == "__main__":
    ways = {way.__name__: way for way in (make, wheel, git_url, dockerfile)}
    for name in sys.argv[1:] or ways:
        with tempfile.TemporaryDirectory() as temporary:
            ways[name](Path(temporary))
        print(f"{name}: works", flush=True)
