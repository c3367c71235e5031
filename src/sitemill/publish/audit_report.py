"""The audit as one HTML page, which runs no script and loads nothing."""

from heapq import nlargest
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote

import jinja2

from sitemill.model import urls
from sitemill.model.audit import AuditReport
from sitemill.model.dates import instant
from sitemill.model.finding import Finding

SHOWN = 100  # findings of a rule
_OPEN = 5  # of those, the ones that need no click
_FOREMOST = 10  # pages
_DEEPEST = 7  # clicks; deeper pages share the last bar


def render(report: AuditReport) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    site = urls.origin(report.site)
    environment.filters["n"] = "{:,}".format
    environment.filters["path"] = lambda url: unquote(url.removeprefix(site))
    environment.filters["by_message"] = _by_message
    at, by_rule = instant(report.at), groupby(report.findings, attrgetter("rule"))
    depths = {str(clicks): pages for clicks, pages in enumerate(report.depths[:_DEEPEST])}
    if deeper := sum(report.depths[_DEEPEST:]):
        depths[f"{_DEEPEST}+"] = deeper
    indexable = (page for page in report.pages if not page.reason and page.words)
    return environment.get_template("audit_report.jinja").render(
        report=report,
        name=report.site.partition("//")[2].rstrip("/"),
        day=f"{at.day} {at:%B %Y}",
        failed=[rule for rule in report.rules if rule.count],
        cases={rule: list(islice(findings, SHOWN)) for rule, findings in by_rule},
        shown=SHOWN,
        open=_OPEN,
        depths=depths,
        foremost=nlargest(_FOREMOST, indexable, key=attrgetter("rank")),
    )


def _by_message(findings: list[Finding]) -> dict[str, list[Finding]]:
    grouped: dict[str, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.message, []).append(finding)
    return grouped
