"""Get the room in: the view's link, as other devices must type it, and as a QR code."""

import ipaddress
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import segno
import streamlit as st

from knn_ui import keys
from knn_ui.views.template import render
from knn_ui.views.view import View

LOOPBACK = ("localhost", "127.0.0.1", "::1")
SHOW_DEFAULT_ROUTE = {
    "linux": ["ip", "route", "show", "default"],
    "darwin": ["/sbin/route", "-n", "get", "default"],
    "win32": ["route", "print", "-4", "0.0.0.0"],
}
PRIVATE = (
    "What you have uploaded or drawn is private, and is not in the link. "
    "To share data, put it in the course folder."
)
REMEDY = "To let the room in, start the dashboard with `knn-dashboard --server.address 0.0.0.0`."
CLOSED = f"Only this computer can open this link. {REMEDY}"


@st.dialog("Share this view", width="medium")
def dialog(view: View, k: int) -> None:
    page = urlsplit(st.context.url or "")._replace(query=view.link(k))
    address, *others = reachable(page.geturl(), st.get_option("server.address")) or [""]
    if code := qr_code(address):
        st.html(render(t'<img class="qr" src="{code}" alt="A QR code of the link">'))
    elif address:
        st.caption("This link is too long for a QR code. Copy it instead.")
    st.code(address or page.geturl(), None, wrap_lines=True)
    if not address:
        st.info(CLOSED)
    if others:
        hosts = ", ".join(f"`{urlsplit(other).netloc}`" for other in others)
        st.caption(f"On its other networks, this computer is {hosts}.")
    if keys.is_private(view):
        st.caption(PRIVATE)


def qr_code(address: str) -> str | None:
    """As a data URI. None if there is no address, or a QR code cannot hold it."""
    if not address:
        return None
    try:
        code = segno.make(address, error="l", micro=False)
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)


def reachable(url: str, listening_on: str | None) -> list[str]:
    """The address as other devices can reach it, the likeliest first; none if they cannot."""
    parts = urlsplit(url)
    if parts.hostname not in (*LOOPBACK, "0.0.0.0"):
        return [url]
    if listening_on in LOOPBACK:
        return []
    hosts = _own_addresses() if listening_on in (None, "", "0.0.0.0", "::") else [listening_on]
    port = f":{parts.port}" if parts.port else ""
    return [parts._replace(netloc=f"{host}{port}").geturl() for host in hosts]


def _own_addresses() -> list[str]:
    """The default route's comes first, since the others are often virtual machines' networks."""
    states, found = psutil.net_if_stats(), []
    for adapter, addresses in psutil.net_if_addrs().items():
        for address in addresses:
            if address.family == socket.AF_INET and adapter in states and states[adapter].isup:
                ip = ipaddress.ip_address(address.address)
                if not ip.is_loopback and not ip.is_link_local:
                    found.append((address.address, adapter))
    route = _default_route().split()
    found.sort(key=lambda pair: [part not in route for part in pair])
    return [address for address, _ in found]


def _default_route() -> str:
    """In the system's own words, among which is the route's address or its adapter's name."""
    command = SHOW_DEFAULT_ROUTE.get(sys.platform, SHOW_DEFAULT_ROUTE["linux"])
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    except OSError:  # a small container has no such program
        return ""
