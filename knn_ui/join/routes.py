"""`/join` is both the page and its WebSocket, under whatever base path the server has."""

from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse
from starlette.routing import Route, WebSocketRoute

from knn_ui.join import connections
from knn_ui.runtime.static_files import VERSION, WEB
from knn_ui.views import colours

PATHS = ["/join", "/{base:path}/join"]
PAGE = Template((WEB / "join.html").read_text("utf-8")).substitute(
    web=f"web/{VERSION}", labels=colours.LABEL_STYLE
)


async def page(request: Request) -> HTMLResponse:
    return HTMLResponse(PAGE, headers={"Cache-Control": "no-cache"})


async def version(request: Request) -> JSONResponse:
    """Tells the lecturer's page when it is out of date, for far less than a run of it costs."""
    room = connections.ROOMS.with_code(request.query_params.get("room", ""))
    return JSONResponse(room.version if room else None)


ROUTES = [
    *(Route(path + end, page) for path in PATHS for end in ("", "/")),
    *(WebSocketRoute(path + end, connections.serve) for path in PATHS for end in ("", "/")),
    *(Route(f"{path}/version", version) for path in PATHS),
]
