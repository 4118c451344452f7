"""One Chromium and one server for the browser tests; each test is a new visitor."""

import sys

import pytest

from tests.driver import Visitor, chromium, find_chromium, serve
from tests.firefox import find_firefox, firefox
from tests.webkit import find_webkit, webkit


def mirrored(path):
    """The command for a dashboard whose downloads go to a loopback server."""
    return [sys.executable, "-m", "tests.mirror", path]


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("the browser tests need `chromium` on PATH, or its path in KNN_CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serve(mirrored("gone")) as server:
        yield server


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def tab(request, tmp_path_factory):
    """A `tests.tab.Tab`. A test that takes it runs in each of the two other engines."""
    if request.param == "firefox" and not find_firefox():
        pytest.skip("this test needs `firefox` on PATH, or its path in KNN_FIREFOX")
    if request.param == "webkit" and not find_webkit():
        pytest.skip("this test needs `WebKitWebDriver` and `xvfb-run` on PATH")
    start = {"firefox": firefox, "webkit": webkit}[request.param]
    with start(tmp_path_factory.mktemp(request.param)) as tab:
        yield tab


@pytest.fixture(scope="session")
def spare_tabs():
    return []


@pytest.fixture
def visit(browser, spare_tabs, request):
    """Opens a path as a new visitor. With None, it opens nothing yet.

    A plain visit takes an emptied tab if there is one: compiling the scripts is half of its time.
    """
    plain, others = [], []

    def visit(path, server=None, **options):
        is_plain = path is not None and not server and not options
        if is_plain and spare_tabs:
            visitor = spare_tabs.pop()
        else:
            visitor = Visitor(browser, server or request.getfixturevalue("server"), **options)
        (plain if is_plain else others).append(visitor)
        if path is not None:
            visitor.open(path)
        return visitor

    yield visit
    for visitor in others:
        visitor.page.context.close()
    for visitor in plain:
        visitor.forget()
        spare_tabs.append(visitor)
