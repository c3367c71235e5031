"""One request: what it asks for, and the ways to answer it."""

from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sitemill.api.dashboard.sites import Site
from sitemill.api.dashboard.workshop import Workshop
from sitemill.model.errors import SitemillError
from sitemill.web import wording


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("sitemill.web"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
    )
    environment.filters |= wording.FILTERS
    for name in environment.list_templates():  # so that no visitor waits for the compiler
        environment.get_template(name)
    return environment


class Visit:
    def __init__(
        self,
        request: Request,
        form: FormData | None,
        workshop: Workshop,
        environment: Environment,
        root: str,
    ) -> None:
        self.request, self.form, self.workshop = request, form or FormData(), workshop
        self._environment, self.root = environment, root
        # Noted before anything is read: a job that ends meanwhile must still reload the page.
        self.was_busy = workshop.is_busy(self["site"])

    def __getitem__(self, name: str) -> str:
        """A value from the path, the form or the query; empty if there is none."""
        places = self.request.path_params, self.form, self.request.query_params
        return next((value for place in places if isinstance(value := place.get(name), str)), "")

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def number(self, name: str) -> int | None:
        text = self[name]
        return int(text) if text.isdecimal() and len(text) < 10 else None

    @cached_property
    def site(self) -> Site:
        if (site := self.workshop.site(self["site"])) is None:
            raise HTTPException(404)
        if site.problem:
            raise SitemillError(site.problem)
        return site

    def link(self, page: str = "", **query: object) -> str:
        """The address of one of the site's pages or, after a slash, of any page."""
        path = page if page.startswith("/") else f"/sites/{self.site.id}/{page}"
        given = urlencode({k: v for k, v in query.items() if v is not None and v != ""})
        return f"{self.root}{path}{given and '?'}{given}"

    def go(self, page: str = "", **query: object) -> Response:
        return RedirectResponse(self.link(page, **query), 303)

    def render(self, template: str, status: int = 200, /, **values: Any) -> Response:
        page = self._environment.get_template(f"{template}.html")
        shared = {"visit": self, "link": self.link, "template": template}
        return HTMLResponse(page.render(shared | values), status)
