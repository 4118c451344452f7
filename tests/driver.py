"""Start a server and drive it in Chromium. The browser tests and the benchmarks share this."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).parents[1]
DASHBOARD = [sys.executable, "-m", "streamlit", "run", str(ROOT / "dashboard.py")]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
FAKE_CAMERA = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
# Until web/page.js has loaded, and taken over `pushState`, no key or button of the tour works.
IDLE = """() => document.querySelector('[data-test-script-state=notRunning] h1')
    && !window.unanswered
    && (!document.querySelector('.st-key-hidden') || Object.hasOwn(history, 'pushState'))
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [aria-busy=true]')
    && [...document.querySelectorAll('.st-key-scene')].every(s => s.querySelector('[data-k]'))"""
# On a busy machine, a page looks idle between asking for a run and the server's first reply.
WATCH_REQUESTS = """{
    const send = WebSocket.prototype.send, RERUN = 90;  // the first byte of that request
    WebSocket.prototype.send = function (message) {
        if (message[0] === RERUN) {
            window.unanswered = true;
            for (const end of ['message', 'close'])
                this.addEventListener(end, () => { window.unanswered = false }, {once: true});
        }
        send.call(this, message);
    };
}"""
PAUSE = "ms => new Promise(done => setTimeout(requestAnimationFrame, ms, done))"  # in its own time
MORE_SETTINGS = ".st-key-more_settings details:not([open]) summary"
MORE_OPTIONS = ".st-key-more_options [data-testid=stPopoverButton]"

PATIENCE_MS = 1000 * int(os.environ.get("KNN_TEST_SECONDS", 40))  # for anything on a page
expect.set_options(timeout=PATIENCE_MS)


class Server(NamedTuple):
    url: str
    pid: int


def find_chromium() -> str | None:
    chosen = os.environ.get("KNN_CHROMIUM", "chromium-headless-shell")  # which starts soonest
    names = (chosen, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET + FAKE_CAMERA)


@contextmanager
def serve(
    command: list[str] = DASHBOARD,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
    port: int = 0,
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    command = [*command, "--server.port", str(port), "--server.headless", "true"]
    environment = {**os.environ, **(env or {})}
    with subprocess.Popen(command, env=environment, cwd=cwd, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(3000):
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                        break
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


class Visitor:
    """One person in a browser of their own."""

    def __init__(self, browser: Browser, server: Server, **options: Any) -> None:
        options.setdefault("viewport", {"width": 1280, "height": 720})
        self.url, self.page = server.url, browser.new_context(**options).new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.main = self.page.get_by_test_id("stMain")
        self.page.add_init_script(WATCH_REQUESTS)
        self.script_errors: list[str] = []
        self.page.on("pageerror", lambda error: self.script_errors.append(error.stack or ""))

    def open(self, path: str) -> Page:
        self.page.goto(self.url + path)
        return self.settle()

    def forget(self) -> None:
        """Leave, and keep no cookie, storage or history."""
        context = self.page.context
        for other in context.pages[1:]:
            other.close()
        self.page.goto(f"{self.url}/_stcore/health")  # a page of this site that runs no script
        self.page.evaluate("sessionStorage.clear(), localStorage.clear()")
        context.clear_cookies()
        context.new_cdp_session(self.page).send("Page.resetNavigationHistory")
        self.script_errors.clear()

    def settle(self) -> Page:
        """Wait until the page has stayed idle, and check that nothing has gone wrong."""
        for pause in (120, 60):
            self.page.evaluate(PAUSE, pause)
            self.page.wait_for_function(IDLE)
        assert not self.page.get_by_text("Something went wrong").count(), self.page.url
        assert not self.script_errors, self.page.url
        return self.page

    def go(self, title: str) -> None:
        link = self.page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True)
        link.first.click()
        self.settle()

    @contextmanager
    def unfolded(self, control: Locator) -> Iterator[Locator]:
        """The control, once the fold that holds it is open. A pop-over is closed again after."""
        control, more = control.filter(visible=True).first, self.page.locator(MORE_OPTIONS)
        is_popped = False
        if not control.count() and (closed := self.page.locator(MORE_SETTINGS)).is_visible():
            closed.click()
            self.page.evaluate(PAUSE, 100)
        if not control.count() and more.is_visible():
            more.click()
            is_popped = True
        yield control
        self.settle()
        if is_popped and self.page.get_by_test_id("stPopoverBody").is_visible():
            more.click()

    def press(self, name: str) -> None:
        places = self.page.locator("section, main, [data-testid=stPopoverBody]")
        with self.unfolded(places.locator("button, label").get_by_text(name, exact=True)) as it:
            it.click()

    def pick(self, label: str, option: str) -> None:
        with self.unfolded(self.page.get_by_role("combobox", name=label, exact=True)) as menu:
            menu.click()
            self.page.get_by_role("option", name=option, exact=True).click()

    def type(self, label: str, value: object) -> None:
        with self.unfolded(self.page.get_by_label(label, exact=True)) as box:
            box.fill(str(value))
            box.press("Enter")

    def slider(self, label: str) -> Locator:
        return self.page.get_by_role("slider", name=re.compile(rf"^{label}\b"))

    def slide(self, label: str, key: str, times: int = 1) -> None:
        with self.unfolded(self.slider(label)) as slider:
            for _ in range(times):
                slider.press(key)

    def click_chart(self, key: str, across: float, up: float) -> None:
        box = self.page.locator(f"[data-name={key}] .nsewdrag").bounding_box()
        assert box
        self.page.mouse.click(box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"])
        self.settle()

    def draw(self, *strokes: list[tuple[float, float]]) -> None:
        """Points are shares of the pad, across and down."""
        for stroke in strokes:
            box = self.page.get_by_label("Drawing pad").bounding_box()
            assert box
            for number, (x, y) in enumerate(stroke):
                self.page.mouse.move(
                    box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4
                )
                if number == 0:
                    self.page.mouse.down()
            self.page.mouse.up()
            self.settle()

    def upload(self, name: str, content: bytes, which: int = 0) -> None:
        file: Any = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").nth(which).set_input_files(file)
        self.page.wait_for_timeout(400)
        self.settle()

    def download(self, label: str) -> str:
        return self.save(label).read_text(encoding="utf-8-sig")

    def save(self, label: str) -> Path:
        if not (button := self.page.get_by_role("button", name=label)).count():
            self.page.locator(".scene footer summary").click()
        with self.page.expect_download() as started:
            button.click()
        return Path(started.value.path())

    @property
    def link(self) -> str:
        return self.page.url.removeprefix(self.url)

    def sees(self, words: str | re.Pattern[str]) -> None:
        """In a pattern, `.` also matches the line breaks of the page's source."""
        if isinstance(words, re.Pattern):
            words = re.compile(words.pattern, re.DOTALL)
        expect(self.main).to_contain_text(words)
