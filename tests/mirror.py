"""A tiny CIFAR-10 and a loopback server that delivers it, well or badly.

`python -m tests.mirror PATH [options]` starts the dashboard with that as its only mirror.
"""

import hashlib
import io
import pickle
import sys
import tarfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from knn_core.data import catalog, cifar
from knn_ui import launcher

PIXELS = np.random.default_rng(0).integers(0, 256, (4, 3072), dtype=np.uint8)


def batch(protocol=2, pixels=PIXELS):
    return pickle.dumps({"data": pixels, "labels": [0, 1, 2, 9]}, protocol)


def archive(**members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as tar:
        for name, content in {
            **{f"cifar-10-batches-py/{n}": batch() for n in cifar.BATCHES},
            **members,
        }.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return file.getvalue()


ARCHIVE = archive()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b"<html>Sorry</html>" if self.path == "/html" else ARCHIVE
        self.server.asked.append(self.path)
        statuses = {
            "/gone": 404,
            "/gone-once": 404 if self.server.asked.count(self.path) == 1 else 200,
            "/busy-once": 503 if self.server.asked.count(self.path) == 1 else 200,
            "/no-libraries": 200 if "knn-dashboard/" in self.headers["User-Agent"] else 403,
        }
        self.send_response(statuses.get(self.path, 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        time.sleep({"/stalls": 1, "/slow": 4}.get(self.path, 0))
        if self.path not in ("/cut", "/stalls"):
            with suppress(ConnectionError):
                self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@contextmanager
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def mirrored(source, urls):
    digest = hashlib.sha256(ARCHIVE).hexdigest()
    files = (replace(f, mirrors=urls, sha256=digest, size=len(ARCHIVE)) for f in source.files)
    return replace(source, files=tuple(files))


if __name__ == "__main__":
    with mirror() as address:
        urls = [f"{address}/{sys.argv.pop(1)}"]
        catalog.DATASETS.update({name: mirrored(s, urls) for name, s in catalog.DATASETS.items()})
        launcher.main()
