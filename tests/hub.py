"""A loopback server that answers as the Hugging Face hub does for one file."""

import hashlib
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from knn_core.features.dinov2 import MODEL, WEIGHTS

PATH = f"/{MODEL.repository}/resolve/{MODEL.revision}/{WEIGHTS.path}"
PIECES = 10


@contextmanager
def hub(content, status=200, seconds=0):
    """Gives the server, whose `url` is the endpoint and whose `asked` lists the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append((self.command, self.path))
            self.send_response(status if self.path == PATH else 404)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("X-Repo-Commit", MODEL.revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            step = len(content) // PIECES + 1
            with suppress(ConnectionError):
                for start in range(0, len(content), step):
                    time.sleep(seconds / PIECES)
                    self.wfile.write(content[start : start + step])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
