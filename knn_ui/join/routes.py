"""`/join` is both the page and its WebSocket, under whatever base path the server has."""

from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route, WebSocketRoute

from knn_ui.join import connections
from knn_ui.runtime.static_files import VERSION, WEB
from knn_ui.views import colours

PATHS = ["/join", "/join/", "/{base:path}/join", "/{base:path}/join/"]
PAGE = Template((WEB / "join.html").read_text("utf-8")).substitute(
    web=f"web/{VERSION}", labels=colours.LABEL_STYLE
)


async def page(request: Request) -> HTMLResponse:
    return HTMLResponse(PAGE, headers={"Cache-Control": "no-cache"})


ROUTES = [
    *(Route(path, page) for path in PATHS),
    *(WebSocketRoute(path, connections.serve) for path in PATHS),
]
