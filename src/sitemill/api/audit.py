"""`audit`: the site as a search engine sees it."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from sitemill.api.auditing.look import look_at
from sitemill.api.auditing.target import choose_source, source_of_last_build, state_for
from sitemill.api.settings import StrPath, load_settings
from sitemill.api.states import all_states
from sitemill.checks.audit.freshness import changes_by_month
from sitemill.checks.audit.graph import connect
from sitemill.checks.audit.run import Auditor
from sitemill.checks.audit.site import NO_FACTS, Page, Site
from sitemill.inventory import audit as stored
from sitemill.inventory.state import State, open_state
from sitemill.model import urls
from sitemill.model.audit import AuditedPage, AuditReport, PageAudit
from sitemill.model.context import Context, time_of_run
from sitemill.model.dates import instant
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.model.finding import Severity
from sitemill.model.notes import Notes, Progress
from sitemill.model.observation import method_of


class _AuditNotes(Notes):
    entries_stay = ""

    def warn(self, message: str, kind: str = "") -> None:
        if kind != "canonicals that cannot be used":  # a rule reports those
            super().warn(message, kind)


def audit(
    source: StrPath | None = None,
    *,
    skip: Iterable[str] = (),
    fail_on: Severity | None = None,
    external: bool | None = None,
    grouped: bool = True,
    config: StrPath | None = None,
    progress: Progress | None = None,
    now: datetime | None = None,
    **options: Any,
) -> AuditReport:
    """Crawls a site or scans a folder, and applies the audit's rules. Publishes nothing.

    With no source it looks afresh at that of the settings, or else of the last build.
    `skip` adds to the rules that the settings switch off. `external` also fetches the links
    to other sites. Unless `grouped` is false, a fault in a template is one finding with a count.
    If the site failed during the audit, `complete` is false.
    """
    settings = load_settings(config, [source], **options)
    context = Context(settings, _AuditNotes(progress), time_of_run(now))
    notes, wishes = context.notes, context.settings.audit
    wishes.skip = [*wishes.skip, *([skip] if isinstance(skip, str) else skip)]
    if fail_on:
        wishes.fail_on = load_settings(audit={"fail_on": fail_on}).audit.fail_on
    auditor = Auditor(wishes, grouped=grouped)

    site = look_at(choose_source(source, context) or source_of_last_build(context), context)
    if not site.indexable:
        notes.fail(_nothing_to_index(site))
    if wishes.external if external is None else external:
        from sitemill.api.auditing.outside import outside_faults

        site.outside_faults = outside_faults(site, context)
    if not site.complete:
        notes.warn("Not every page was seen, so orphans, depths and weak links were not judged.")
    notes.progress("ranking", 0, None)
    connect(site)
    site.weigh_terms()
    path = state_for(site.base, context.settings).absolute()
    with open_state(path) as state:
        _add_history(site, state)
    report = _report(site, auditor, notes, path)
    _keep(report, site, path)
    return report


def page_audit(
    url: str, *, links: int = 50, config: StrPath | None = None, **options: Any
) -> PageAudit:
    """What the last audit holds on one page, with the first `links` pages that link to it."""
    settings = load_settings(config, **options)
    latest: tuple[str, PageAudit] | None = None
    for path in [settings.state] if settings.state else all_states():
        if not path.is_file():
            continue
        with open_state(path) as state:
            summary = stored.last_audit(state)
            loc = summary and urls.under(summary.site, url)
            page = loc and stored.audited_page(state, loc)
            if summary and loc and page and (latest is None or summary.at > latest[0]):
                findings = stored.findings_of_page(state, loc)
                latest = (
                    summary.at,
                    PageAudit(page, findings, stored.links_in(state, loc, 0, links)),
                )
    if latest is None:
        raise SettingsError(
            f"No audit has met {urls.redact(url)}. Run `sitemill audit` on its site first."
        )
    return latest[1]


def html_report(report: AuditReport) -> str:
    """One page that needs no other file."""
    from sitemill.publish.audit_report import render

    return render(report)


def _report(site: Site, auditor: Auditor, notes: Notes, path: Path) -> AuditReport:
    rules, findings = auditor.run(site, lambda *counts: notes.progress("auditing", *counts))
    depths = Counter(page.depth for page in site.indexable if page.depth is not None)
    return AuditReport(
        site=site.base,
        at=site.now.isoformat(),
        whole=site.complete,
        indexable=len(site.indexable),
        sound=sum(page.loc not in auditor.faulty for page in site.indexable),
        rules=rules,
        depths=[depths[depth] for depth in range(max(depths, default=-1) + 1)],
        months=changes_by_month(site),
        warnings=notes.warnings,
        failures=notes.failures,
        passed=auditor.passes(rules),
        state=str(path),
        findings=findings,
        pages=list(map(_audited, site.pages)),
    )


def _keep(report: AuditReport, site: Site, path: Path) -> None:
    """A state that is busy or full does not cost the caller the result."""
    looks = ((p.facts.extractor, p.facts.fingerprint, p.facts.modified) for p in site.pages)
    links = ((page.sources, page.keys, page.detail.anchors) for page in site.pages)
    try:
        with open_state(path) as state:
            stored.store_audit(state, report, looks, links)
    except SitemillError as error:
        report.warnings.append(f"This audit was not saved. {error}")


def _add_history(site: Site, state: State) -> None:
    """A page's date is the one that the builds have established, or else the one it declares."""
    for page in site.pages:
        if (declared := page.facts.modified) and instant(declared) <= site.now:
            page.changed = declared
    for loc, lastmod in stored.published_dates(state):
        if known := site.by_loc.get(loc):
            known.changed = lastmod
    for loc, extractor, fingerprint, declared in stored.earlier_looks(state):
        facts = site.by_loc[loc].facts if loc in site.by_loc else NO_FACTS
        if (facts.fingerprint, method_of(facts.extractor)) == (fingerprint, method_of(extractor)):
            site.earlier_dates[loc] = min(declared, site.earlier_dates.get(loc, declared))
    site.days_of_change = stored.days_of_change(state)


def _audited(page: Page) -> AuditedPage:
    return AuditedPage(
        page.loc,
        page.reason and str(page.reason),
        page.facts.title,
        page.detail.words,
        page.depth,
        round(page.rank, 3),
        len(page.sources),
        len(page.links),
        page.terms,
        page.terms_in,
    )


def _nothing_to_index(site: Site) -> str:
    reasons = Counter(page.reason for page in site.read or site.pages if page.reason)
    causes = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common(3))
    return f"No page of {site.base} may be indexed ({causes}), so most rules had nothing to check."
