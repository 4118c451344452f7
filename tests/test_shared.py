"""The cache, users' text, and the direction of imports."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from knn_core import InputError
from knn_core.progress import silent
from knn_ui import cache, text
from knn_ui.cache import Cache
from tests.driver import ROOT


def test_thirty_visitors_share_one_job():
    shared, calls = Cache(10**6), []

    def work(_):
        calls.append(time.sleep(0.3))
        return np.arange(5)

    with ThreadPoolExecutor(30) as pool:
        results = list(pool.map(lambda _: shared.get("key", work, silent), range(30)))
    assert len(calls) == 1 and all(result is results[0] for result in results)


def test_the_cache_is_bounded_by_bytes():
    shared = Cache(1_000_000)
    for key in range(10):
        shared.get(key, lambda _: {"nested": (np.zeros(300_000, np.uint8),)}, silent)
    assert len(shared.get("huge", lambda _: np.zeros(10**6), silent)) == 10**6
    assert [key for key in [*range(10), "huge"] if key in shared] == [7, 8, 9]


def test_a_failure_reaches_the_caller_and_is_not_kept():
    def fail(_):
        raise InputError("no")

    shared = Cache(1000)
    with pytest.raises(InputError):
        shared.get("key", fail, silent)
    assert shared.get("key", lambda _: 1, silent) == 1


def test_a_job_stops_once_nobody_waits(monkeypatch):
    monkeypatch.setattr(cache, "PATIENCE_SECONDS", 0.3)
    stopped = threading.Event()

    def endless(progress):
        try:
            while True:
                progress(time.sleep(0.01) or 0)
        finally:
            stopped.set()

    def leave(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Cache(1000).get("key", endless, leave)
    assert stopped.wait(30)


def test_no_formula_reaches_a_spreadsheet():
    content = text.as_csv({"=head": ["=1+1", "@x", "-1", "-A1", "猫"], "n": [-2.5] * 5})
    lines = content.decode("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == ["'=head", "'=1+1", "'@x", "-1", "'-A1", "猫"]
    assert lines[1].endswith(",-2.5")


def test_the_core_imports_neither_streamlit_nor_plotly():
    program = """
import importlib, pkgutil, sys, knn_core
for module in pkgutil.walk_packages(knn_core.__path__, "knn_core."):
    importlib.import_module(module.name)
print(sorted({"streamlit", "plotly", "knn_ui", "numba"} & set(sys.modules)))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip()
        == "['numba']"
    )
