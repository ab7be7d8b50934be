"""The answers that hold links. Each is relative, so it stays under any proxy's prefix."""

from urllib.parse import quote

from fastapi.openapi.docs import get_redoc_html, get_swagger_ui_html
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Match, Route

from defilade.server.http.calls import refused
from defilade.server.http.openapi import TITLE
from defilade.server.refusals import Refusal


def _document(request: Request) -> Response:
    here = request.scope.get("root_path", "").rstrip("/") or "."
    return JSONResponse(request.app.openapi() | {"servers": [{"url": here}]})


async def _docs(request: Request) -> Response:
    return get_swagger_ui_html(openapi_url="openapi.json", title=TITLE)


async def _redoc(request: Request) -> Response:
    return get_redoc_html(openapi_url="openapi.json", title=TITLE)


ROUTES = [Route("/openapi.json", _document), Route("/docs", _docs), Route("/redoc", _redoc)]


async def no_route(request: Request, error: Exception) -> Response:
    """A refusal, or a redirection if all that is wrong is a slash at the end."""
    path, query = request.scope["path"], request.url.query
    trimmed = {**request.scope, "path": path.removesuffix("/")}
    if path.endswith("/") and any(
        route.matches(trimmed)[0] != Match.NONE for route in request.app.routes
    ):
        return RedirectResponse(f"../{quote(path.split('/')[-2])}{'?' * bool(query)}{query}")
    return refused(Refusal("unknown_route"))


async def no_method(request: Request, error: Exception) -> Response:
    """A refusal that says which methods the route takes."""
    response = refused(Refusal("wrong_method"))
    # Starlette would name only those of the first route with this path.
    routes = [each for each in request.app.routes if each.matches(request.scope)[0] != Match.NONE]
    methods = {method for each in routes for method in getattr(each, "methods", None) or ()}
    response.headers["allow"] = ", ".join(sorted(methods))
    return response
