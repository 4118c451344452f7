"""The wheel holds the whole app, which starts from any folder and keeps to this computer."""

import subprocess
import sys
import zipfile

import psutil

from tests.driver import ROOT, serve


def test_the_wheel_runs_outside_the_checkout(visit, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert {p.name for p in site.iterdir() if p.suffix != ".dist-info"} == {"knn_core", "knn_ui"}

    start = (
        f"from knn_ui import launcher as l; assert l.APP.is_relative_to({str(site)!r}); l.main()"
    )
    with serve([sys.executable, "-c", start], {"PYTHONPATH": str(site)}, tmp_path) as server:
        visitor = visit("/digit?dataset=MNIST+sample", server)
        visitor.sees("Prediction: 7")
        addresses = {link.laddr.ip for link in psutil.Process(server.pid).net_connections()}
        assert addresses == {"127.0.0.1"}
        requested = visitor.page.evaluate(
            "performance.getEntriesByType('resource').map(r => r.name)"
        )
        assert requested and all(url.startswith(server.url) for url in requested)
