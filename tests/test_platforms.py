"""What differs between Linux, macOS and Windows, with the other systems' answers stood in."""

import re
import socket
import struct
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from knn_core import InputError
from knn_core.features.dinov2 import MODEL
from knn_ui.controls import share
from knn_ui.runtime import memory
from tests.driver import ROOT

ROUTES = {
    "Linux": "default via 10.1.0.1 dev wlan0 proto dhcp metric 600",
    "macOS": "route to: default\n gateway: 10.1.0.1\n interface: wlan0\n flags: <UP,GATEWAY>",
    "Windows": "12...0a 00 27 00 00 0c ......VirtualBox Host-Only Ethernet Adapter\n"
    "Network Destination Netmask Gateway Interface Metric\n0.0.0.0 0.0.0.0 10.1.0.1 10.1.0.7 35",
}
LOADS_THE_LIBRARIES = """
import sys
from knn_ui.runtime import server
server._load_libraries()
print(*sys.modules)
"""
RAISES_THE_LIMIT = """
import resource
from knn_ui.runtime import server
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 2000))
server.allow_open_files()
print(*resource.getrlimit(resource.RLIMIT_NOFILE))
"""


@pytest.mark.parametrize("system", ROUTES)
def test_the_default_routes_address_is_shared_before_a_virtual_machines(monkeypatch, system):
    adapters = {"lo": "127.0.0.1", "Ethernet": "192.168.56.1", "wlan0": "10.1.0.7"}
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in adapters.items()
    }
    states = dict.fromkeys(adapters, SimpleNamespace(isup=True))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(share, "_default_route", lambda: ROUTES[system])
    links = share.reachable("http://localhost:8501/", "0.0.0.0")
    assert links == ["http://10.1.0.7:8501/", "http://192.168.56.1:8501/"]


def test_a_link_too_long_for_a_qr_code_gets_none():
    assert share.qr_code("http://a/?moved=" + "x" * 2900).startswith("data:image/svg+xml")
    assert share.qr_code("http://a/?moved=" + "x" * 3000) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_a_macs_limit_on_open_files_is_raised_as_far_as_allowed():
    limits = subprocess.check_output([sys.executable, "-c", RAISES_THE_LIMIT], text=True)
    assert limits.split() == ["2000", "2000"]


def test_no_page_can_be_the_first_to_import_a_large_library():
    sources = (path.read_text("utf-8") for path in ROOT.glob("knn_*/**/*.py"))
    in_a_function = r"(?m)^ +(?:import|from) ((?:pandas|pyarrow|scipy|sklearn)[\w.]*)"
    late = {name for source in sources for name in re.findall(in_a_function, source)}
    loaded = subprocess.check_output([sys.executable, "-c", LOADS_THE_LIBRARIES], text=True)
    assert "pandas" in late and not late - set(loaded.split()), "add them to server.LIBRARIES"


def test_a_macs_memory_is_its_footprint_and_not_its_resident_size():
    def proc_pid_rusage(pid, version, usage):
        """A UUID, two times, two counts of wake-ups, page-ins, three sizes and two times."""
        struct.pack_into("16s10Q", usage, 0, b"", 1, 2, 3, 4, 5, 6, 900, 400, 7, 8)

    assert memory._footprint(SimpleNamespace(proc_pid_rusage=proc_pid_rusage)) == 400


def test_a_runtime_that_cannot_load_is_named_with_the_remedy(monkeypatch, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    with pytest.raises(InputError, match=r"DLL load failed.*Visual C\+\+"):
        MODEL.require()
