"""Validates sitemaps and robots.txt."""

import os
from collections.abc import Iterable
from datetime import datetime
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from sitemill.api.settings import StrPath, load_settings
from sitemill.checks.locations import Place
from sitemill.checks.robots import lint
from sitemill.checks.rules import RULES
from sitemill.checks.sitemaps import Checker
from sitemill.formats.robots.matcher import Robots
from sitemill.formats.sitemap.faults import KEPT_OF_A_RULE, Faults
from sitemill.formats.sitemap.xml import Part
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.errors import SettingsError, SourceError
from sitemill.model.finding import Finding
from sitemill.model.notes import Notes, Progress
from sitemill.sources.sitemap_tree import Tree, Visit


class CheckReport(Struct):
    findings: list[Finding]
    errors: int
    warnings: int
    files: int  # sitemaps and indexes
    urls: int
    complete: bool  # false if a target could not be had, or a live page gave no verdict


def check(
    *targets: StrPath,
    live: bool = False,
    skip: Iterable[str] = (),
    grouped: bool = True,
    now: datetime | None = None,
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> CheckReport:
    """Checks anything that `read_sitemap` takes, or a robots.txt.

    Local files cause no request, unless `live` has the listed pages fetched. `skip` names rules
    to leave out. If `grouped`, a file's tenth finding of a rule counts all further ones.
    """
    if not targets:
        raise SettingsError("Name a sitemap, a robots.txt, a folder or a site to check.")
    skipped = _known([skip] if isinstance(skip, str) else skip)
    context = Context(load_settings(config, targets, **options), Notes(progress))
    context.now = now.astimezone() if now else context.now
    with Tree(context, kept=KEPT_OF_A_RULE if grouped else None) as tree:
        run = _Run(tree, context, live)
        for visit in tree.visits(os.fspath(target) for target in targets):
            run.take(visit)
    everything = [*run.of_robots, *run.checker.findings()]
    findings = [finding for finding in everything if finding.rule not in skipped]
    return CheckReport(
        findings,
        sum(finding.count for finding in findings if finding.severity == "error"),
        sum(finding.count for finding in findings if finding.severity == "warning"),
        run.checker.files,
        run.checker.urls,
        run.complete and not any(finding.rule == "unreachable" for finding in everything),
    )


def _known(names: Iterable[str]) -> set[str]:
    for name in (chosen := set(names)):
        if name not in (known := [rule.name for rule in RULES.values() if rule.command == "check"]):
            near = get_close_matches(name, known, 1, 0.5)
            hint = f"Did you mean {near[0]}?" if near else "See docs/rules.md."
            raise SettingsError(f"There is no rule {name!r}. {hint}")
    return chosen


class _Run:
    """Supplies the checks with what lies outside a file: its address, robots.txt, its pages."""

    def __init__(self, tree: Tree, context: Context, live: bool) -> None:
        self._tree, self._context, self._live = tree, context, live
        self.checker = Checker(context.now, self._on_pages)
        self.of_robots: list[Finding] = []
        self.complete = True
        self._robots: dict[str | Path, Robots | None] = {}

    def take(self, visit: Visit) -> None:
        document = visit.document
        if document.kind == "robots":
            robots = Robots(document.raw)
            self.of_robots += lint(robots, document.origin)
            if visit.discovered and visit.address:
                self._robots[urls.origin(visit.address)] = robots
            else:
                document.named = []  # only the robots.txt itself was asked about
        place = Place(self._addresses(visit), partial(self._robots_for, visit))
        self.checker.check(document, place, visit.parent.document if visit.parent else None)

    def _addresses(self, visit: Visit) -> list[str]:
        *below, top = (v for v in visit.lineage() if v is visit or v.document.kind != "robots")
        settings = self._context.settings
        folder = settings.sitemap_url or settings.base_url
        assumed = folder and top.path and urls.resolve(folder, top.path.name)
        named = (url for v in (*below, top) for url in (v.address, v.asked))
        return [url for url in (*named, assumed) if url]

    def _robots_for(self, visit: Visit, origin: str) -> Robots | None:
        """Only `live` asks a host that neither serves the sitemap nor led to it."""
        *_, top = visit.lineage()
        if top.path and (beside := self._local_robots(top.path.with_name("robots.txt"))):
            return beside
        serves = not top.path and origin == urls.origin(visit.address or "")
        return self._fetched_robots(origin) if serves or self._live else self._robots.get(origin)

    def _local_robots(self, path: Path) -> Robots | None:
        if path not in self._robots:
            try:
                self._robots[path] = Robots(path.read_bytes())
            except OSError:
                self._robots[path] = None
        return self._robots[path]

    def _fetched_robots(self, origin: str) -> Robots | None:
        from sitemill.sources.robots import fetch_robots

        if origin not in self._robots:
            try:
                self._robots[origin] = fetch_robots(self._tree.client, origin, Notes())
            except SourceError as error:
                self._robots[origin] = None
                rule = RULES["robots-unreadable"]
                self.of_robots.append(rule.finding(f"{origin}/robots.txt", str(error)))
        return self._robots[origin]

    def _on_pages(self, part: Part, faults: Faults) -> None:
        notes = self._context.notes
        if not self._live:
            notes.progress("checking", self.checker.urls, None)
            return
        from sitemill.api.check_pages import judge_pages

        pages = judge_pages(part.locs, self._tree.client, self._fetched_robots, self._context)
        verdicts = []
        for done, verdict in enumerate(pages, self.checker.urls - len(part.locs) + 1):
            notes.progress("fetching listed pages", done, None)
            verdicts += [verdict] if verdict else []
        for row, rule, problem, is_open in sorted(verdicts):
            faults.add(rule, f"{part.locs[row]} {problem}.", part.where(row))
            self.complete &= not is_open
