"""The search where an accelerator is missing or its cache is unusable, and while it warms up."""

import errno
import importlib.util
import os
import subprocess
import sys
import threading
from pathlib import Path
from unittest.mock import Mock

import numba.core.caching
import numpy as np
import pytest

from knn_core.search import plain, warm_up
from knn_core.search.index import Index

SEARCH = """
from knn_core import KNearestNeighbor
print(KNearestNeighbor().train([[0.5], [3], [9]], ["a", "b", "c"]).predict([[4], [7]]))
"""
KERNEL = """
from knn_core.search.compiler import compiled

@compiled
def double(number):
    return 2 * number
"""


@pytest.mark.parametrize(
    "library, fault",
    [("numba", "ModuleNotFoundError"), ("llvmlite", "OSError")],
)
def test_without_an_accelerator_the_plain_search_answers(tmp_path, library, fault):
    (tmp_path / f"{library}.py").write_text(f"raise {fault}('no {library} here')")
    result = subprocess.run(
        [sys.executable, "-c", SEARCH],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert result.stdout == "['b' 'c']\n"
    assert f"no {library} here" in result.stderr and "Traceback" not in result.stderr


def test_here_the_tuned_search_loads():
    assert warm_up.tuned_search()


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """Imports a small kernel afresh, as a new process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (path := tmp_path / "kernel.py").write_text(KERNEL)

    def load():
        spec = importlib.util.spec_from_file_location("kernel", path)
        monkeypatch.setitem(sys.modules, "kernel", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.double

    return load


def forbid_writing(monkeypatch):
    """As root may write anywhere, the fault is raised where Numba tries a folder."""
    fail = Mock(side_effect=OSError(errno.EROFS, "Read-only file system"))
    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", fail)


def test_no_folder_to_write_to(new_kernel, monkeypatch):
    forbid_writing(monkeypatch)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    assert new_kernel()(21) == 42


def test_a_full_disk(new_kernel, monkeypatch):
    fail = Mock(side_effect=OSError(errno.ENOSPC, "No space left on device"))
    monkeypatch.setattr(numba.core.caching.IndexDataCacheFile, "_open_for_write", fail)
    assert new_kernel()(21) == 42 and fail.called


def test_a_read_only_cache_is_still_read(new_kernel, monkeypatch):
    new_kernel()(1)
    forbid_writing(monkeypatch)
    assert (second := new_kernel())(21) == 42 and second.stats.cache_hits


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_cache_is_written_anew(new_kernel, tmp_path, ending):
    new_kernel()(1)
    [file] = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[:20])
    assert new_kernel()(21) == 42
    assert (third := new_kernel())(21) == 42 and third.stats.cache_hits


def test_quick_searches_do_not_wait_for_the_warm_up(monkeypatch):
    may_finish, calls, plain_nearest = threading.Event(), [], plain.nearest
    monkeypatch.setattr(warm_up, "_started", threading.Lock())
    monkeypatch.setattr(warm_up, "_finished", threading.Event())
    monkeypatch.setattr(warm_up, "_fill_cache_apart", lambda: may_finish.wait(20))
    monkeypatch.setattr(warm_up, "warm_up", lambda: calls.append("warm-up"))
    monkeypatch.setattr(plain, "nearest", lambda *a: calls.append("plain") or plain_nearest(*a))
    rows = np.eye(3)

    warm_up.in_background()
    warm_up.in_background()
    early = Index(rows).nearest(rows, 2)
    may_finish.set()
    assert warm_up._finished.wait(20)
    np.testing.assert_array_equal(Index(rows).nearest(rows, 2), early)
    assert calls == ["plain", "warm-up"]


def test_the_compiling_process_ends_with_its_parent(tmp_path):
    command = [sys.executable, "-m", warm_up.__name__, warm_up.AS_CHILD]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run(command, input=b"", env=environment, cwd=Path(__file__).parents[1], check=True)
    assert not list(tmp_path.rglob("kernels*"))
