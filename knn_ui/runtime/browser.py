"""The scripts in `knn_ui/web/`: how they are served, and how a page mounts one."""

import gzip
import hashlib
import mimetypes
import time
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

WEB = Path(__file__).parents[1] / "web"
FILES: dict[str, Any] = {path.name: path for path in sorted(WEB.iterdir())}
FILES["plotly.js"] = files("plotly") / "package_data" / "plotly.min.js"
# A new address for every version lets browsers keep the files for good.
VERSION = hashlib.sha256(b"".join(path.read_bytes() for path in FILES.values())).hexdigest()[:10]
LOADER = """export default async (component) =>
  (await import(new URL("web/{version}/{name}.js", document.baseURI))).default(component);"""
TYPES = mimetypes.MimeTypes()  # without the system's own table, which Windows often has wrong


def mount(name: str, key: str, data: Any = None, **handlers: Callable[[Any], None]) -> Any:
    """Run the default export of `web/<name>.js`. Its `setTriggerValue("x", v)` calls `x(v)`.

    A session's first run calls no handler, so the values are also returned, by their names.
    """

    def callback(event: str) -> Callable[[], None]:
        def call() -> None:
            if key in st.session_state:  # it is not once the visitor has gone on to another page
                handlers[event](st.session_state[key][event])

        return call

    callbacks = {f"on_{event}_change": callback(event) for event in handlers}
    return _component(name)(key=key, data=data, **callbacks)


def save(content: bytes, name: str, media_type: str) -> None:
    """Have the browser download a file. Streamlit drops it soon after the page's next run."""
    media = st.runtime.get_instance().media_file_mgr
    address = media.add(content, media_type, name, name, is_for_static_download=True)
    mount("download", "download", {"address": address, "name": name, "turn": time.time()})


def route() -> Route:
    return Route("/{base:path}web/{version}/{name}", _serve)  # under any base path


@cache
def _component(name: str) -> Callable[..., Any]:
    script = LOADER.format(version=VERSION, name=name)
    return st.components.v2.component(f"knn_{name}", js=script, isolate_styles=False)


@cache
def packed(name: str) -> bytes:
    return gzip.compress(FILES[name].read_bytes(), 6)


async def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in FILES:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(packed(name), headers=headers, media_type=TYPES.guess_type(name)[0])
