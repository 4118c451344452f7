"""Get the room in: the view's link, as other devices must type it, and as a QR code."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil
import segno
import streamlit as st

from knn_ui.runtime import link

LOOPBACK = ("localhost", "127.0.0.1", "::1")
VIRTUAL_NETWORKS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet", "tun", "utun")
CLOSED = (
    "Only this computer can open this link. To let the room in, start the dashboard with "
    "`knn-dashboard --server.address 0.0.0.0`."
)


@st.dialog("Share this view", width="medium")
def dialog() -> None:
    page = urlsplit(st.context.url or "")._replace(query=link.query())
    address, *others = reachable(page.geturl(), st.get_option("server.address")) or [""]
    if address:
        code = segno.make(address, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
        st.html(f'<img class="qr" src="{code}" alt="A QR code of the link">')
    st.code(address or page.geturl(), None, wrap_lines=True)
    if not address:
        st.info(CLOSED)
    if others:
        hosts = ", ".join(f"`{urlsplit(other).netloc}`" for other in others)
        st.caption(f"On its other networks, this computer is {hosts}.")
    if {link.text("dataset").casefold(), link.text("table").casefold()} & {"own", "your own data"}:
        st.caption("Your upload is private. To share data, put it in the course folder.")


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
    states, found = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        for address in addresses:
            if address.family == socket.AF_INET and name in states and states[name].isup:
                ip = ipaddress.ip_address(address.address)
                if not ip.is_loopback and not ip.is_link_local:
                    found.append((name.lower().startswith(VIRTUAL_NETWORKS), address.address))
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]
