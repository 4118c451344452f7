"""How a page mounts one of the scripts in `knn_ui/web/`."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from knn_ui.runtime.static_files import VERSION

LOADER = """export default async (component) =>
  (await import(new URL("web/{version}/{name}.js", document.baseURI))).default(component);"""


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


@cache
def _component(name: str) -> Callable[..., Any]:
    script = LOADER.format(version=VERSION, name=name)
    return st.components.v2.component(f"knn_{name}", js=script, isolate_styles=False)
