"""Drive an installed Firefox through WebDriver BiDi. Playwright drives only its own build."""

import base64
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from subprocess import DEVNULL

from websockets.sync.client import connect

from tests.tab import FIND, PATIENCE_SECONDS, Tab, wait_for

SETTINGS = {
    "network.dns.disabled": True,  # so that it reaches nothing but 127.0.0.1
    "network.proxy.type": 0,
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "browser.download.folderList": 2,  # the folder that is named below
    "browser.download.alwaysOpenPanel": False,
}


def find_firefox():
    names = (os.environ.get("KNN_FIREFOX", "firefox-esr"), "firefox")
    return next(filter(None, map(shutil.which, names)), None)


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


class Firefox(Tab):
    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.numbers, self.errors = socket, downloads, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.resize(1280, 720)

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

    def go_to(self, url):
        self.in_tab("browsingContext.navigate", url=url, wait="interactive")

    def back(self):
        self.in_tab("browsingContext.traverseHistory", delta=-1)

    def resize(self, width, height):
        self.in_tab("browsingContext.setViewport", viewport={"width": width, "height": height})

    def perform(self, sources):
        self.in_tab("input.performActions", actions=sources)

    def upload(self, path, selector="input[type=file]"):
        found = wait_for(lambda: self.evaluate(FIND, selector, "").get("sharedId"), selector)
        self.in_tab("input.setFiles", element={"sharedId": found}, files=[str(path)])

    def download(self, label, ending):
        self.save(label)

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

    def script_errors(self):
        return self.errors
