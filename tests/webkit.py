"""Drive WebKitGTK, which has Safari's engine, through WebDriver on a virtual screen."""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from subprocess import DEVNULL

from tests.tab import FIND, PATIENCE_SECONDS, Tab, wait_for

PROGRAMS = ("WebKitWebDriver", "xvfb-run")
# WebDriver reports neither a page's errors nor its downloads, so the page keeps them.
WATCH = """() => {
    if (window.kept) return;
    window.kept = {errors: [], file: null};
    addEventListener("error", ({error}) => error && kept.errors.push(String(error)));
    addEventListener("unhandledrejection", ({reason}) => kept.errors.push(String(reason)));
    const click = HTMLAnchorElement.prototype.click;
    HTMLAnchorElement.prototype.click = async function () {
        if (!this.hasAttribute("download")) return click.call(this);
        const reader = new FileReader();
        reader.onload = () => { kept.file = reader.result.split(",")[1] };
        reader.readAsDataURL(await (await fetch(this.href)).blob());
    };
}"""


def find_webkit():
    return all(map(shutil.which, PROGRAMS))


@contextmanager
def webkit(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1200x24", PROGRAMS[0], f"--port={port}"]
    environment = os.environ | {"HOME": str(folder), "TMPDIR": str(folder)}

    def listens():
        with socket.socket() as knock:
            return knock.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        command, env=environment, stdout=DEVNULL, stderr=DEVNULL, process_group=0
    ) as process:
        try:
            wait_for(listens, "WebKit's driver")
            yield WebKit(port)
        finally:
            os.killpg(process.pid, signal.SIGTERM)  # the screen, the driver and the browser


class WebKit(Tab):
    def __init__(self, port):
        self.port, self.session = port, "/session"
        self.session += "/" + self.send("", capabilities={})["sessionId"]
        self.resize(1280, 720)

    def send(self, command, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        content = json.dumps(body) if method == "POST" else None
        connection.request(method, self.session + command, content)
        with connection.getresponse() as response:
            answer = json.load(response)["value"]
            assert response.status == 200, answer
        connection.close()
        return answer

    def value(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.send("/execute/sync", script=script, args=arguments)

    def go_to(self, url):
        self.send("/url", url=url)
        self.value(WATCH)

    def back(self):
        self.send("/back")

    def resize(self, width, height):
        """The window's toolbar keeps it at least 447 pixels wide."""
        window = self.send("/window/rect", "GET")
        bars = window["height"] - self.value("() => innerHeight")
        self.send("/window/rect", width=width, height=height + bars)

    def perform(self, sources):
        self.send("/actions", actions=sources)

    def upload(self, path, selector="input[type=file]"):
        [element] = wait_for(lambda: self.value(FIND, selector, ""), selector).values()
        self.send(f"/element/{element}/value", text=str(path))

    def download(self, label, ending):
        self.value("() => { kept.file = null }")
        self.save(label)
        return base64.b64decode(wait_for(lambda: self.value("() => kept.file"), ending))

    def screenshot(self):
        return base64.b64decode(self.send("/screenshot", "GET"))

    def script_errors(self):
        return self.value("() => window.kept?.errors")
