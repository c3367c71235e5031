"""One running dashboard: its sites, its jobs and its schedules."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from sitemill.api.dashboard import pages
from sitemill.api.dashboard.jobs import Job
from sitemill.api.dashboard.recipe import recipe_of
from sitemill.api.dashboard.sites import (
    Site,
    deliver_edits,
    id_of,
    read_site,
    remove_site,
    set_schedule,
)
from sitemill.api.states import all_states
from sitemill.model.errors import SitemillError

_BUSY = "A job is still running here. Wait for it, or cancel it."


class Workshop:
    """Each site and each tool has one job at a time, whose outcome stays until the next."""

    def __init__(self, states: Iterable[str] = ()) -> None:
        self._others = [Path(state) for state in states]
        self._lock = threading.RLock()
        self.jobs: dict[str, Job] = {}

    def sites(self) -> list[Site]:
        return sorted(map(read_site, self._paths().values()), key=lambda s: (s.name, s.output))

    def site(self, site_id: str) -> Site | None:
        path = self._paths().get(site_id)
        return read_site(path) if path else None

    def start(
        self,
        site: Site,
        task: str,
        afterwards: Callable[[], object] | None = None,
        **arguments: Any,
    ) -> Job:
        def finish() -> None:
            if afterwards:
                afterwards()
            if task == "build":
                self.prepare(read_site(site.path))

        recipe = recipe_of(site)
        return self.start_tool(
            site.id,
            task,
            {"state": str(site.path), **arguments},
            folder=recipe.folder,
            with_auth=recipe.needs_auth,
            afterwards=finish,
        )

    def start_tool(self, slot: str, task: str, arguments: dict[str, Any], **how: Any) -> Job:
        with self._lock:
            if self.is_busy(slot):
                raise SitemillError(_BUSY)
            self.jobs[slot] = Job(task, arguments, **how)
            return self.jobs[slot]

    def is_busy(self, slot: str) -> bool:
        return slot in self.jobs and self.jobs[slot].running

    def prepare(self, site: Site) -> Job | None:
        """The job that brings the site's table and tree up to date, if they need one."""
        slot = f"{site.id}-index"
        with self._lock:
            if pages.is_catalogued(site):
                return None
            job = self.jobs.get(slot)
            if job and (job.running or (job.error and job.seconds < 60)):
                return job
            return self.start_tool(slot, "index", {"state": str(site.path)})

    def remove(self, site: Site) -> None:
        if self.is_busy(site.id) or self.is_busy(f"{site.id}-index"):
            raise SitemillError(_BUSY)
        with self._lock:
            remove_site(site)
            self.jobs.pop(site.id, None)

    def tick(self, now: datetime) -> None:
        """Hands over edits that had to wait, and starts the builds that are due."""
        for site in self.sites():
            with suppress(SitemillError, OSError):  # one site's trouble stops no other
                deliver_edits(site.path)
                if (due := site.next_build) and due <= now and not self.is_busy(site.id):
                    plan = site.schedule
                    set_schedule(site, plan.hours, submit=plan.submit, now=now)
                    self.start(site, "build", then_submit=plan.submit)

    def close(self) -> None:
        while running := [job for job in list(self.jobs.values()) if job.running]:
            for job in running:
                job.cancel()
            for job in running:
                job.wait()
        for path in self._paths().values():
            with suppress(SitemillError):
                deliver_edits(path)

    def _paths(self) -> dict[str, Path]:
        paths = (path.absolute() for path in (*all_states(), *self._others) if path.is_file())
        return {id_of(path): path for path in paths}
