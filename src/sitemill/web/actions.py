"""What the sites' forms do."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile
from starlette.responses import Response

from sitemill.api.dashboard import sites
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.web import views
from sitemill.web.visit import Visit


def add(visit: Visit) -> Response:
    try:
        site = sites.add_site(visit["address"], visit["public"], visit.lines("exclude"))
        visit.workshop.start(site, "build")
    except SitemillError as error:
        return views.home(visit, str(error))
    return visit.go(f"/sites/{site.id}/")


def cancel(visit: Visit) -> Response:
    """Stops a job, or clears away the outcome of one that has ended."""
    slot, jobs = visit["slot"], visit.workshop.jobs
    if job := jobs.get(slot):
        if visit["dismiss"] and not job.running:
            del jobs[slot]
        elif not visit["dismiss"]:
            job.cancel()
    back = visit["back"]
    return visit.go(back if back.startswith("/") else "/")


def build(visit: Visit) -> Response:
    visit.workshop.start(visit.site, "build", force=bool(visit["force"]))
    return visit.go()


def edit(visit: Visit) -> Response:
    try:
        saved = sites.save_edit(
            visit.site,
            visit["url"],
            exclude=bool(visit["exclude"]),
            changefreq=visit["changefreq"],
            priority=visit["priority"],
        )
    except SettingsError as error:
        return views.page(visit, str(error))
    return visit.go("page", url=saved.loc)


def audit(visit: Visit) -> Response:
    visit.workshop.start(visit.site, "audit")
    return visit.go("audit")


def coverage(visit: Visit) -> Response:
    """Uploads are kept only while they are read."""
    scratch, files = TemporaryDirectory(prefix="sitemill-"), []
    for number, upload in enumerate(visit.form.getlist("files")):
        if isinstance(upload, UploadFile) and upload.filename:
            name = "".join(c if c.isalnum() or c in "-. " else "_" for c in upload.filename[-60:])
            path = Path(scratch.name, str(number), name.strip(". ") or "upload")
            path.parent.mkdir()
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            files.append(str(path))
    visit.workshop.start(visit.site, "coverage", scratch.cleanup, files=files)
    return visit.go("coverage")


def submit(visit: Visit) -> Response:
    dry_run, everything = bool(visit["preview"]), bool(visit["everything"])
    engine = visit["engine"]
    visit.workshop.start(
        visit.site, "submit", engine=engine, dry_run=dry_run, everything=everything
    )
    return visit.go("publish")


def schedule(visit: Visit) -> Response:
    hours, now = visit.number("hours") or 0, datetime.now(UTC)
    sites.set_schedule(visit.site, hours, submit=bool(visit["submit"]), now=now)
    return visit.go("settings", saved="schedule")


def scope(visit: Visit) -> Response:
    sites.set_scope(visit.site, visit["public"], visit.lines("exclude"))
    return visit.go("settings", saved="scope")


def remove(visit: Visit) -> Response:
    visit.workshop.remove(visit.site)
    return visit.go("/")
