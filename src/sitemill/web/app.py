"""The dashboard's addresses."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sitemill.api.dashboard.workshop import Workshop
from sitemill.model.errors import SitemillError
from sitemill.web import actions, tools, views
from sitemill.web.visit import Visit, templates

View = Callable[[Visit], Response]

PAGES: dict[str, View] = {
    "/": views.home,
    "/check": tools.checker,
    "/robots": tools.tester,
    "/jobs/{slot}": views.progress,
    "/sites/{site}/": views.overview,
    "/sites/{site}/urls": views.urls,
    "/sites/{site}/page": views.page,
    "/sites/{site}/tree": views.tree,
    "/sites/{site}/audit": views.audit,
    "/sites/{site}/coverage": views.coverage,
    "/sites/{site}/publish": views.publish,
    "/sites/{site}/settings": views.settings,
    "/sites/{site}/files/{name}": views.download,
    "/sites/{site}/audit.html": views.download_audit,
    "/sites/{site}/sitemap.zip": views.download_all,
}
ACTIONS: dict[str, View] = {
    "/": actions.add,
    "/check": tools.check,
    "/robots": tools.test,
    "/jobs/{slot}": actions.cancel,
    "/sites/{site}/build": actions.build,
    "/sites/{site}/page": actions.edit,
    "/sites/{site}/audit": actions.audit,
    "/sites/{site}/coverage": actions.coverage,
    "/sites/{site}/check": tools.check_output,
    "/sites/{site}/publish": actions.submit,
    "/sites/{site}/settings": actions.schedule,
    "/sites/{site}/scope": actions.scope,
    "/sites/{site}/remove": actions.remove,
}


def make_app(workshop: Workshop, root: str) -> Starlette:
    """`root` is the secret path below which everything lies."""
    environment = templates()

    def endpoint(view: View) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            async with request.form() as form:
                visit = Visit(request, form, workshop, environment, root)
                try:
                    return await run_in_threadpool(view, visit)
                except SitemillError as error:
                    return visit.render("problem", 400, title="That did not work", text=str(error))

        return answer

    def missing(request: Request, error: Exception) -> Response:
        text = "There is nothing at this address. It may have been removed."
        visit = Visit(request, None, workshop, environment, root)
        return visit.render("problem", 404, title="Not found", text=text)

    routes = [
        *(Route(path, endpoint(view)) for path, view in PAGES.items()),
        *(Route(path, endpoint(view), methods=["POST"]) for path, view in ACTIONS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    return Starlette(routes=[Mount(root, routes=routes)], exception_handlers={404: missing})
