"""What the dashboard's pages show, from stored data only."""

import time

from msgspec import Struct
from msgspec.structs import replace

from sitemill.api.coverage import explained
from sitemill.api.dashboard.sites import Site, locate
from sitemill.api.why import Explanation, explain
from sitemill.inventory import audit, browse, catalog, coverage, desk, queries
from sitemill.inventory.state import State, open_state
from sitemill.model.audit import AuditedPage, AuditSummary, LinkIn
from sitemill.model.coverage import Coverage, PageCoverage
from sitemill.model.dashboard import Branch, Edit, Found, Run, Search
from sitemill.model.finding import Finding
from sitemill.model.observation import Observation
from sitemill.model.report import LeftOut, Report

ROWS = 50
SEARCH_SECONDS = 0.17
MOST_EXPLAINED = 50_000
SMALL = 5_000  # URLs that are catalogued while the visitor waits


class Overview(Struct):
    runs: list[Run]
    listed_by_day: list[tuple[str, int]]
    report: Report | None  # of the last run, even if it was held
    left_out: list[LeftOut]
    coverage: Coverage | None
    audit: AuditSummary | None


class PageView(Struct):
    why: Explanation
    edit: Edit
    coverage: PageCoverage | None
    audited: AuditedPage | None
    findings: list[Finding]
    links_in: list[LinkIn]


def overview(site: Site) -> Overview:
    with open_state(site.path) as state:
        return Overview(
            browse.runs(state, 6),
            browse.listed_by_day(state),
            browse.report_of(state, site.last),
            _left_out(state, site),
            coverage.stored_coverage(state),
            audit.last_audit(state),
        )


def edits(site: Site) -> dict[str, Edit]:
    with open_state(site.path) as state:
        return _edits(state, site)


def is_catalogued(site: Site) -> bool:
    """Whether the table and the tree are up to date. Those of a small site always are."""
    if site.published is None or catalog.current(site.path, site.published).exists():
        return True
    with open_state(site.path) as state:
        size = site.published.listed + sum(group.count for group in _left_out(state, site))
        if size <= SMALL:
            catalog.make(state)
    return size <= SMALL


def find_urls(site: Site, search: Search) -> tuple[Found | None, list[LeftOut]]:
    """A stretch of the table, or None if there is no catalog yet; and the reasons on offer."""
    deadline = time.monotonic() + SEARCH_SECONDS
    search = replace(search, words=search.words.replace(site.address, "/"))
    with open_state(site.path) as state:
        found = catalog.find(state, search, ROWS, lambda: time.monotonic() > deadline)
        return found, _left_out(state, site)


def just_crawled(site: Site) -> list[Observation]:
    with open_state(site.path) as state:
        return browse.just_crawled(state, 8)


def tree(site: Site, folder: str) -> Branch | None:
    return catalog.tree(site.path, folder, (12, 4))


def page_view(site: Site, url: str, links_from: int = 0) -> PageView:
    loc = locate(site, url)
    with open_state(site.path) as state:
        seen = coverage.page(state, loc)
        return PageView(
            explain(state, loc),
            _edits(state, site).get(loc, Edit(loc)),
            seen and _explained(state, [seen])[0],
            audit.audited_page(state, loc),
            audit.findings_of_page(state, loc),
            audit.links_in(state, loc, links_from, ROWS),
        )


def audit_view(site: Site, rule: str, offset: int) -> tuple[AuditSummary | None, list[Finding]]:
    with open_state(site.path) as state:
        return audit.last_audit(state), audit.findings_of_rule(state, rule, offset, ROWS)


def coverage_view(site: Site, after: str) -> Coverage | None:
    """With the pages that are not indexed: one more than a table shows, if there are more."""
    with open_state(site.path) as state:
        if found := coverage.stored_coverage(state):
            missing = list(coverage.pages(state, "not-indexed", after, ROWS + 1))
            found.pages = _explained(state, missing)
        return found


def _explained(state: State, seen: list[PageCoverage]) -> list[PageCoverage]:
    """Our own findings take a look at every page, which on a large crawl is the command's job."""
    if all(page.status != "not-indexed" for page in seen):
        return seen
    if browse.pages_seen(state) <= MOST_EXPLAINED:
        return list(explained(state, seen))
    hint = ["may have faults that `sitemill coverage` names"]
    return [replace(page, findings=hint) for page in seen]


def _edits(state: State, site: Site) -> dict[str, Edit]:
    return desk.edits(state, site.published.id if site.published else 0)


def _left_out(state: State, site: Site) -> list[LeftOut]:
    report = browse.report_of(state, site.published)
    return report.left_out if report else queries.left_out(state)
