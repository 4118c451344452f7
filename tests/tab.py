"""A tab of a browser that Playwright cannot drive, used with a real mouse and keyboard.

`firefox.py` and `webkit.py` each add the few commands that their protocols spell differently.
"""

import json
import os
import time
from abc import ABC, abstractmethod

from tests.driver import IDLE

PATIENCE_SECONDS = float(os.environ.get("KNN_TEST_SECONDS", 60))
FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(
    e => (e.type === "file" || e.checkVisibility()) && (!text || e.innerText.includes(text)))"""


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


class Tab(ABC):
    @abstractmethod
    def value(self, function, *arguments):
        """Call a JavaScript function, which gives a number, a string or a truth value."""

    @abstractmethod
    def go_to(self, url): ...

    @abstractmethod
    def back(self): ...

    @abstractmethod
    def resize(self, width, height):
        """Set the size of the page, without the window's frame."""

    @abstractmethod
    def perform(self, sources):
        """Send WebDriver's input actions."""

    @abstractmethod
    def upload(self, path, selector="input[type=file]"): ...

    @abstractmethod
    def download(self, label, ending):
        """Click a button, and give the content of the file that it saves."""

    @abstractmethod
    def screenshot(self):
        """As a PNG."""

    @abstractmethod
    def script_errors(self): ...

    def open(self, url):
        self.go_to(url)
        self.settle()

    def settle(self):
        """On a page that is not Streamlit's, there is nothing to wait for."""
        for pause in (0.12, 0.06):
            time.sleep(pause)
            idle = f"() => !document.querySelector('#root') || Boolean(({IDLE})())"
            wait_for(lambda idle=idle: self.value(idle), "the page to settle")
        assert not self.script_errors()
        assert "Something went wrong" not in self.text()

    def text(self):
        return self.value("() => document.body.innerText")

    def sees(self, words):
        wait_for(lambda: words in self.text(), words)

    def box(self, selector, text=""):
        """The place of the first visible element that fits, once there is one."""
        measure = f"(...a) => JSON.stringify(({FIND})(...a)?.getBoundingClientRect() ?? null)"
        return wait_for(lambda: json.loads(self.value(measure, selector, text)), selector)

    def drag(self, selector, points, text=""):
        """Press at the first point and let go at the last. Points are shares of the element."""
        box = self.box(selector, text)
        places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.act("pointer", [first, down, *rest, up])

    def click(self, selector, text=""):
        self.drag(selector, [(0.5, 0.5)], text)

    def save(self, label):
        """Click a button that saves a file, which may be in the Save menu."""
        if not self.value(f"(...a) => Boolean(({FIND})(...a))", "button", label):
            self.click(".scene footer summary")
        self.click("button", label)

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.act("key", strokes)

    def act(self, kind, actions):
        self.perform([{"type": kind, "id": kind, "actions": actions}])
        self.settle()
