"""The pages of the sites."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse

from sitemill.api.dashboard import pages
from sitemill.api.dashboard.downloads import audit_report, downloads, zipped
from sitemill.api.dashboard.recipe import recipe_of
from sitemill.model.dashboard import Order, Search
from sitemill.model.entry import CHANGEFREQS
from sitemill.web import charts, wording
from sitemill.web.visit import Visit

_ORDERS: dict[str, Order] = {"lastmod": "lastmod", "priority": "priority"}


def home(visit: Visit, error: str | None = None) -> Response:
    return visit.render("home", 400 if error else 200, sites=visit.workshop.sites(), error=error)


def progress(visit: Visit) -> Response:
    job = visit.workshop.jobs.get(visit["slot"])
    if job is None or not job.running:
        return JSONResponse({"running": False})
    site = job.task == "build" and job.stage == "crawling" and visit.workshop.site(visit["slot"])
    latest = (
        [
            f"{seen.status or '---'}  {wording.readable(seen.loc, site.address)[:200]}"
            for seen in pages.just_crawled(site)
        ]
        if site
        else []
    )
    return JSONResponse(wording.status(job) | {"latest": "\n".join(latest)})


def overview(visit: Visit) -> Response:
    seen = pages.overview(visit.site)
    history = charts.history(seen.listed_by_day, seen.coverage)
    return _render(
        visit, "overview", seen=seen, history=history, visits=charts.visits(seen.coverage)
    )


def urls(visit: Visit) -> Response:
    search = Search(
        visit["q"][:500],
        visit["status"],
        visit["folder"],
        _ORDERS.get(visit["sort"], "url"),
        bool(visit["down"]),
        visit.number("after"),
        visit.number("before"),
    )
    indexing = visit.workshop.prepare(visit.site)
    found, reasons = pages.find_urls(visit.site, search)
    return _render(visit, "urls", search=search, found=found, reasons=reasons, indexing=indexing)


def page(visit: Visit, error: str | None = None) -> Response:
    start = visit.number("from") or 0
    seen = pages.page_view(visit.site, visit["url"], start)
    values = {"seen": seen, "start": start, "changefreqs": CHANGEFREQS, "error": error}
    return _render(visit, "page", 400 if error else 200, **values)


def tree(visit: Visit) -> Response:
    indexing, folder = visit.workshop.prepare(visit.site), visit["folder"] or "/"
    root = pages.tree(visit.site, folder)
    return _render(
        visit, "tree", folder=folder, nodes=root and charts.tree(root), indexing=indexing
    )


def audit(visit: Visit) -> Response:
    start = visit.number("from") or 0
    summary, findings = pages.audit_view(visit.site, visit["rule"], start)
    chosen = next((r for r in summary.rules if r.rule == visit["rule"]), None) if summary else None
    values = {"summary": summary, "chosen": chosen, "findings": findings, "start": start}
    return _render(visit, "audit", has_report=bool(audit_report(visit.site)), **values)


def coverage(visit: Visit) -> Response:
    found = pages.coverage_view(visit.site, visit["after"])
    return _render(visit, "coverage", found=found, visits=charts.visits(found))


def publish(visit: Visit) -> Response:
    return _render(visit, "publish", files=downloads(visit.site))


def settings(visit: Visit) -> Response:
    return _render(visit, "settings")


def download(visit: Visit) -> Response:
    for file in downloads(visit.site):
        if file.name == visit["name"]:
            return FileResponse(
                file.path, media_type="application/octet-stream", filename=file.name
            )
    raise HTTPException(404)


def download_audit(visit: Visit) -> Response:
    if not (path := audit_report(visit.site)):
        raise HTTPException(404)
    return FileResponse(path, media_type="application/octet-stream", filename="audit.html")


def download_all(visit: Visit) -> Response:
    if not (files := downloads(visit.site)):
        raise HTTPException(404)
    headers = {"Content-Disposition": 'attachment; filename="sitemap.zip"'}
    return StreamingResponse(zipped(files), media_type="application/zip", headers=headers)


def _render(visit: Visit, template: str, status: int = 200, /, **values: Any) -> Response:
    site = visit.site
    shared = {
        "site": site,
        "recipe": recipe_of(site),
        "edits": pages.edits(site),
        "job": visit.workshop.jobs.get(site.id),
        "busy": visit.was_busy,
        "rows": pages.ROWS,
    }
    return visit.render(template, status, **shared, **values)
