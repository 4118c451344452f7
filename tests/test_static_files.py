"""Scripts, styles and fonts, as a first visit downloads them."""

import gzip

import pytest
from fontTools.ttLib import TTFont
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from knn_ui.runtime import static_files
from knn_ui.runtime.static_files import ALL_ICONS, STREAMLIT, VERSION, WEB
from scripts import subset_icons

SCRIPT = next(STREAMLIT.glob("js/index.*.js"))


@pytest.fixture
def client():
    static_files._compressing.cache_clear()
    return TestClient(static_files.StaticFiles(PlainTextResponse("passed on")))


def test_streamlits_script_is_compressed_once_and_kept_for_good(client, monkeypatch):
    calls, compress = [], gzip.compress
    monkeypatch.setattr(gzip, "compress", lambda *given: calls.append(1) or compress(*given))
    for base in ("", "/knn"):
        response = client.get(f"{base}/static/js/{SCRIPT.name}")
        assert response.content == SCRIPT.read_bytes()
        assert response.num_bytes_downloaded < len(response.content) / 3
        assert response.headers["content-type"].startswith("text/javascript")
        assert "immutable" in response.headers["cache-control"]
    assert len(calls) == 1


def test_a_client_without_gzip_gets_the_plain_file(client):
    response = client.get(f"/web/{VERSION}/scene.js", headers={"Accept-Encoding": "identity"})
    assert "content-encoding" not in response.headers
    assert response.content == (WEB / "scene.js").read_bytes()


@pytest.mark.parametrize("path", ["/", "/digit", "/static/js/none.js", "/web/old/scene.js"])
def test_all_else_is_left_to_streamlit(client, path):
    assert client.get(path).text == "passed on"


def test_the_small_icon_font_is_sent_and_has_every_icon_in_use(client):
    response = client.get(f"/knn/static/media/{ALL_ICONS.name}")
    assert response.url.path.startswith("/knn/web/")
    assert response.content == subset_icons.ICONS.read_bytes()
    whole, small = (subset_icons.glyphs_by_name(TTFont(f)) for f in (ALL_ICONS, subset_icons.ICONS))
    missing = (subset_icons.named_icons() & whole.keys()) - small.keys()
    assert not missing, "run `python -m scripts.subset_icons`"
