"""Send scripts, styles and fonts: each compressed once, and kept by the browser for good.

Streamlit would send its own uncompressed. For a room of phones on one Wi-Fi, that is most of the
wait.
"""

import asyncio
import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

WEB = Path(__file__).parents[1] / "web"
STREAMLIT = Path(str(files("streamlit"))) / "static" / "static"
PLOTLY = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
ALL_ICONS = next(STREAMLIT.glob("media/MaterialSymbols*"))

OURS = {path.name: path for path in sorted(WEB.iterdir())} | {"plotly.js": PLOTLY}
# Our files get a new address whenever one changes. Streamlit's have such a digest in their names.
VERSION = hashlib.sha256(b"".join(path.read_bytes() for path in OURS.values())).hexdigest()[:10]
# By the last three parts of the address, so that they are found under any base path.
FILES = {("web", VERSION, name): path for name, path in OURS.items()}
FILES |= {("static", path.parent.name, path.name): path for path in STREAMLIT.glob("*/*")}

HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
TYPES = mimetypes.MimeTypes()  # without the system's own table, which Windows often has wrong


class StaticFiles:
    """Middleware that answers for `FILES`, and passes all other requests on."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        if is_get and (path := FILES.get(tuple(scope["path"].split("/")[-3:]))):
            response = await _response(path, Headers(scope=scope))
            await response(scope, receive, send)
        else:
            await self.app(scope, receive, send)


async def _response(path: Path, request: Headers) -> Response:
    if path == ALL_ICONS:  # an eighth of them will do; see scripts/subset_icons.py
        return RedirectResponse(f"../../web/{VERSION}/icons.woff2")
    media_type = TYPES.guess_file_type(path)[0]
    if "gzip" not in request.get("accept-encoding", ""):
        return FileResponse(path, headers=HEADERS, media_type=media_type)
    content = await asyncio.shield(_compressing(path))  # others wait for it if this visitor leaves
    return Response(content, headers=HEADERS | {"Content-Encoding": "gzip"}, media_type=media_type)


@cache
def _compressing(path: Path) -> asyncio.Task[bytes]:
    """One task for all who ask. Over plain HTTP, browsers accept nothing better than gzip."""
    return asyncio.create_task(asyncio.to_thread(lambda: gzip.compress(path.read_bytes(), 6)))
