"""A loopback proxy whose connections can be cut, as a phone's are when it locks."""

import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self, url, delay=0):
        self.delay = delay  # seconds, for each piece either way
        self.target = ("127.0.0.1", urlsplit(url).port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.sockets, self.is_cut = [], False

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.cut()
        self.listener.close()

    def cut(self):
        self.is_cut = True
        while self.sockets:
            with suppress(OSError), self.sockets.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_cut = False

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                if self.is_cut:
                    near.close()
                    continue
                far = socket.create_connection(self.target)
                self.sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_pour, args=(*ends, self.delay), daemon=True).start()


def _pour(source, sink, delay):
    with suppress(OSError):
        while data := source.recv(1 << 20):
            time.sleep(delay)
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
