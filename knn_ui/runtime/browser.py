"""How a page mounts one of the scripts in `knn_ui/web/`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from knn_ui.runtime.static_files import VERSION

LOADER = """export default async (component) =>
  (await import(new URL("web/{version}/{name}.js", document.baseURI))).default(component);"""


def mount(name: str, key: str | None, data: Any = None, **options: Any) -> None:
    """Run the default export of `web/<name>.js` with `data`. Its answers come to `inbox`."""
    _component(name)(key=key, data=data, **options)


@cache
def _component(name: str) -> Callable[..., Any]:
    script = LOADER.format(version=VERSION, name=name)
    return st.components.v2.component(f"knn_{name}", js=script, isolate_styles=False)
