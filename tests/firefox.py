"""Drive an installed Firefox through WebDriver BiDi. Playwright drives only its own build."""

import base64
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from subprocess import DEVNULL

from websockets.sync.client import connect

from tests.driver import IDLE

PATIENCE_SECONDS = float(os.environ.get("KNN_TEST_SECONDS", 60))
SETTINGS = {
    "network.dns.disabled": True,  # so that it reaches nothing but 127.0.0.1
    "network.proxy.type": 0,
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "browser.download.folderList": 2,  # the folder that is named below
    "browser.download.alwaysOpenPanel": False,
}
FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(
    e => (e.type === "file" || e.checkVisibility()) && (!text || e.innerText.includes(text)))"""


def find_firefox():
    names = (os.environ.get("KNN_FIREFOX", "firefox-esr"), "firefox")
    return next(filter(None, map(shutil.which, names)), None)


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


@contextmanager
def firefox(folder):
    settings = SETTINGS | {"browser.download.dir": str(folder / "downloads")}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in settings.items())
    (folder / "user.js").write_text("\n".join(lines))
    (folder / "downloads").mkdir()
    command = [find_firefox(), "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    environment = os.environ | {"HOME": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=DEVNULL, stderr=DEVNULL) as process:
        try:
            note = folder / "WebDriverBiDiServer.json"
            port = json.loads(wait_for(lambda: note.exists() and note.read_text(), note))["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket, folder / "downloads")
        finally:
            process.terminate()


class Firefox:
    """One tab, used with a real mouse and keyboard."""

    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.numbers, self.errors = socket, downloads, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.in_tab("browsingContext.setViewport", viewport={"width": 1280, "height": 720})

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE_SECONDS))).get("id") != number:
            if message.get("params", {}).get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def in_tab(self, method, **params):
        return self.send(method, context=self.tab, **params)

    def evaluate(self, function, *arguments):
        """The result as BiDi describes it: a plain one has a `value`, an element a `sharedId`."""
        call = f"({function})(...{json.dumps(arguments)})"
        target = {"context": self.tab}
        answer = self.send("script.evaluate", expression=call, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def value(self, function, *arguments):
        return self.evaluate(function, *arguments).get("value")

    def open(self, url):
        self.in_tab("browsingContext.navigate", url=url, wait="interactive")
        self.settle()

    def settle(self):
        for pause in (0.12, 0.06):
            time.sleep(pause)
            wait_for(lambda: self.value(IDLE), "the page to settle")
        assert not self.errors
        assert "Something went wrong" not in self.text()

    def text(self):
        return self.value("() => document.body.innerText")

    def sees(self, words):
        wait_for(lambda: words in self.text(), words)

    def find(self, selector, text=""):
        found = wait_for(lambda: self.evaluate(FIND, selector, text).get("sharedId"), selector)
        return {"sharedId": found}

    def drag(self, selector, points, text=""):
        """Press at the first point and let go at the last. Points are shares of the element."""
        self.find(selector, text)
        measure = f"(...a) => JSON.stringify(({FIND})(...a).getBoundingClientRect())"
        box = json.loads(self.value(measure, selector, text))
        places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.act("pointer", [first, down, *rest, up])

    def click(self, selector, text=""):
        self.drag(selector, [(0.5, 0.5)], text)

    def press(self, key):
        self.act("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def act(self, kind, actions):
        self.in_tab(
            "input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}]
        )
        self.settle()

    def upload(self, path, selector="input[type=file]"):
        self.in_tab("input.setFiles", element=self.find(selector), files=[str(path)])

    def download(self, label, ending):
        self.click("button", label)

        def arrived():
            whole = not any(self.downloads.glob("*.part"))
            return whole and next(
                (f for f in self.downloads.glob(ending) if f.stat().st_size), None
            )

        file = wait_for(arrived, ending)
        content = file.read_bytes()
        file.unlink()
        return content

    def screenshot(self):
        return base64.b64decode(self.in_tab("browsingContext.captureScreenshot")["data"])
