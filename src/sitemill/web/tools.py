"""The sitemap checker and the robots.txt tester, which need no site on record."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from sitemill.api.dashboard.recipe import recipe_of
from sitemill.api.dashboard.sites import web_address
from sitemill.model import urls
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.web.visit import Visit

MAX_TARGETS = 200


def checker(visit: Visit, error: str | None = None) -> Response:
    return _render(visit, "check", error)


def check(visit: Visit) -> Response:
    try:
        arguments = {"target": web_address(visit["address"]), "live": bool(visit["live"])}
        visit.workshop.start_tool("check", "check", arguments)
    except SitemillError as error:
        return checker(visit, str(error))
    return visit.go("/check")


def check_output(visit: Visit) -> Response:
    site = visit.site
    address = recipe_of(site).settings.sitemap_url or site.address
    arguments = {
        "target": str(Path(site.output, "sitemap.xml")),
        "live": False,
        "base_url": address,
    }
    visit.workshop.start_tool("check", "check", arguments)
    return visit.go("/check")


def tester(visit: Visit, error: str | None = None) -> Response:
    return _render(visit, "robots", error)


def test(visit: Visit) -> Response:
    draft, lines = visit["draft"], visit.lines("urls")
    scratch = TemporaryDirectory(prefix="sitemill-")
    try:
        if not 0 < len(lines) <= MAX_TARGETS:
            raise SettingsError(f"Enter from 1 to {MAX_TARGETS} addresses, one a line.")
        files = [Path(scratch.name, "robots.txt")] if draft.strip() else []
        for file in files:
            file.write_bytes(draft.encode())
        arguments = {
            "targets": _targets(lines, has_draft=bool(files)),
            "agent": visit["agent"].strip() or "Googlebot",
            "files": list(map(str, files)),
        }
        job = visit.workshop.start_tool("robots", "robots", arguments, afterwards=scratch.cleanup)
    except SitemillError as error:
        scratch.cleanup()
        return tester(visit, str(error))
    job.arguments = arguments | {"draft": draft}  # to fill in the form again
    return visit.go("/robots")


def _targets(lines: list[str], *, has_draft: bool) -> list[str]:
    """A path is on the site of the first whole address. Only a draft needs none."""
    site = next((web_address(line) for line in lines if not line.startswith("/")), None)
    if not (site or has_draft):
        raise SettingsError("Enter one whole address too, or a draft to try the paths against.")
    root = urls.origin(site) if site else ""
    return [root + line if line.startswith("/") else web_address(line) for line in lines]


def _render(visit: Visit, tool: str, error: str | None) -> Response:
    job = visit.workshop.jobs.get(tool)
    busy = bool(job and job.running)
    return visit.render(tool, 400 if error else 200, job=job, busy=busy, error=error)
