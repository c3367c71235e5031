"""The long work of the dashboard. Each task runs in a process of its own: see `jobs`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins

import sitemill
from sitemill.api.dashboard.downloads import keep_audit_report
from sitemill.api.dashboard.recipe import recipe_of, with_current_engines
from sitemill.api.dashboard.sites import Site, deliver_edits, read_site
from sitemill.api.robots import try_robots
from sitemill.inventory import catalog
from sitemill.inventory.state import open_state
from sitemill.model.errors import SettingsError
from sitemill.model.notes import Progress
from sitemill.model.report import NotPublishedError
from sitemill.model.settings import Settings

FINDINGS_SHOWN = 500


class Remarks(Struct):
    """The result of a task whose findings are in the state."""

    warnings: list[str] = []
    failures: list[str] = []


def build(progress: Progress, state: str, *, force: bool = False, then_submit: bool = False) -> Any:
    """Its report is in the state, even that of a build that was held."""
    site = read_site(Path(state))
    deliver_edits(site.path)
    try:
        report = sitemill.build(force=force, progress=progress, **_repeatable(site))
    except NotPublishedError:
        return Remarks()
    return submit(progress, state) if then_submit and report.complete else Remarks()


def audit(progress: Progress, state: str) -> Any:
    from sitemill.api.audit import html_report

    site = read_site(Path(state))
    if site.output:
        # The state knows which source has pages. The file may name other sites, and their secrets.
        settings: dict[str, Any] = _repeatable(site) | {"sources": None, "config": None}
        report = sitemill.audit(progress=progress, **settings)
    else:
        report = sitemill.audit(site.address, progress=progress, state=site.path)
    keep_audit_report(site, report.at, html_report(report))
    return Remarks()


def coverage(progress: Progress, state: str, files: list[str]) -> Any:
    found = sitemill.coverage(*files, limit=0, progress=progress, **_for_engines(state))
    return Remarks(_by_name(found.warnings, files), _by_name(found.failures, files))


def submit(progress: Progress, state: str, engine: str = "", **how: Any) -> Any:
    engines = filter(None, [engine])
    return sitemill.submit(*engines, progress=progress, **_for_engines(state) | how)


def index(progress: Progress, state: str) -> Any:
    with open_state(Path(state)) as opened:
        catalog.make(opened)
    return Remarks()


def check(progress: Progress, target: str, *, live: bool, base_url: str | None = None) -> Any:
    report = sitemill.check(target, live=live, sitemap_url=base_url, progress=progress)
    report.findings.sort(key=lambda finding: "ewi".index(finding.severity[0]))
    del report.findings[FINDINGS_SHOWN:]
    return report


def robots(progress: Progress, targets: list[str], agent: str, files: list[str]) -> Any:
    trial = try_robots(*targets, agent=agent, robots=next(iter(files), None), progress=progress)
    trial.warnings = _by_name(trial.warnings, files)
    return trial


def _by_name(messages: list[str], uploads: list[str]) -> list[str]:
    """An upload's temporary folder means nothing to the reader."""
    for upload in uploads:
        messages = [message.replace(upload, Path(upload).name) for message in messages]
    return messages


def _repeatable(site: Site) -> dict[str, Any]:
    recipe = recipe_of(site)
    if recipe.obstacle:
        raise SettingsError(f"The dashboard cannot repeat this site's build. {recipe.obstacle}")
    return _keywords(recipe.settings)


def _for_engines(state: str) -> dict[str, Any]:
    return _keywords(with_current_engines(recipe_of(read_site(Path(state)))))


def _keywords(settings: Settings) -> dict[str, Any]:
    values: dict[str, Any] = to_builtins(settings, enc_hook=str)
    return values


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (build, audit, coverage, submit, index, check, robots)
}
