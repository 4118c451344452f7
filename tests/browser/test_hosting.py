"""The recipes of docs/hosting.md, as they are printed there, with a real nginx on loopback."""

import re
import shutil
import socket
import subprocess
import time
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.rooms import open_room, send
from tests.driver import DASHBOARD, ROOT, Server, serve

MANUAL = (ROOT / "docs/hosting.md").read_text("utf-8")
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path bodies;
    proxy_temp_path other;
    fastcgi_temp_path other;
    uwsgi_temp_path other;
    scgi_temp_path other;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        location = /course {{ default_type text/html; return 200 '{frame}'; }}
        location / {{ return 404; }}
        {location}
    }}
}}
"""
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"


def printed(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def big_table():
    """Over nginx's usual limit of 1 MB. Its first column tells the class."""
    X = np.random.default_rng(0).random((1000, 2)) + np.arange(1000)[:, None] % 2 * [9, 0]
    rows = (f"{a:.800f},{b:.800f},{'far' if a > 5 else 'near'}" for a, b in X)
    return "\n".join(["x,y,class", *rows]).encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def site(browser, folder):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not nginx or not shutil.which("openssl"):
        pytest.skip("the hosting tests need `nginx` and `openssl` on PATH")
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run([*CERTIFY.split(), *files], cwd=folder, check=True, capture_output=True)
    options = " ".join(re.findall(r"(?m)^knn-dashboard (--.*)", MANUAL)).split()
    with serve([*DASHBOARD, *options]) as server:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        url = f"https://127.0.0.1:{port}"
        location = printed("nginx").replace("http://127.0.0.1:8501", server.url)
        frame = printed("html").replace("https://knn.example.edu", url)
        (folder / "nginx.conf").write_text(NGINX.format(port=port, location=location, frame=frame))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                while not (folder / "nginx.pid").exists():
                    assert process.poll() is None
                    time.sleep(0.02)
                yield Server(f"{url}/knn", process.pid)
            finally:
                process.kill()


def test_under_a_sub_path(visit, site, folder):
    visitor, failed = visit(None, site, ignore_https_errors=True), []
    visitor.page.on(
        "request", lambda r: urlsplit(r.url).path.startswith("/knn") or failed.append(r)
    )
    visitor.open("?k=3")  # without the slash, as people type it
    visitor.go("Choose k")
    visitor.sees("k = 3: 1758 / 1797")
    assert "Optdigits" in visitor.download("CSV")
    visitor.go("Home")
    visitor.sees("Its 3 nearest neighbours")
    assert visitor.link.startswith("/")

    untouched = (folder / "bodies").stat().st_mtime_ns
    visitor.open("/choose_k?dataset=own")
    visitor.upload("big.csv", big_table())
    visitor.sees("100.0")
    assert (folder / "bodies").stat().st_mtime_ns == untouched  # nginx kept it off the disk
    assert not [request.url for request in failed if request.url.startswith("http")]


def test_a_room_under_a_sub_path(visit, site):
    lecturer = visit("/room", site, ignore_https_errors=True)
    path = open_room(lecturer)
    lecturer.sees(f"{urlsplit(site.url).netloc}/knn/join")
    phone = visit(None, site, ignore_https_errors=True).page
    phone.goto(site.url + path)
    send(phone, "0")
    expect(lecturer.page.locator(".drawing")).to_have_count(1)
    lecturer.page.reload()
    expect(lecturer.page.locator(".drawing")).to_have_count(1)


def test_in_a_frame_on_another_site(visit, site):
    page = visit(None, site, ignore_https_errors=True).page
    page.goto(f"https://localhost:{urlsplit(site.url).port}/course")  # 127.0.0.1 is another site
    frame = page.frame_locator("iframe")
    expect(frame.locator(".readout")).to_contain_text("/ 53")
    frame.get_by_role("combobox", name="Dataset", exact=True).click()
    frame.get_by_role("option", name="Your own data").click()
    file = {"name": "big.csv", "mimeType": "text/csv", "buffer": big_table()}
    frame.locator("input[type=file]").first.set_input_files(file)
    expect(frame.locator(".readout")).to_contain_text("100.0")
    assert not page.context.cookies()  # so it works where a frame's cookies are blocked
