"""Coverage as tables on the terminal, and as CSV."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from sitemill.cli.console import show
from sitemill.cli.tabular import write_csv
from sitemill.model.coverage import CRAWLERS, Coverage, LogSummary, PageCoverage, Totals
from sitemill.model.notes import counted

_DAYS = 7
_COLUMNS = "Listed", "Indexed", "Not indexed", "Not known"
_HEADINGS = {"indexed": "Indexed", "not-indexed": "Not indexed", "unknown": "Not known"}
_EXPORT = (
    "In Search Console open Indexing, Pages. Export each reason, and 'View data about indexed "
    "pages'. Then run: sitemill coverage *.zip"
)


def write_pages(pages: Iterable[PageCoverage]) -> None:
    names = PageCoverage.__struct_fields__[:-3]
    visits = [f"{crawler}_{part}" for crawler in CRAWLERS for part in ("at", "status", "outdated")]

    def row(page: PageCoverage) -> list[object]:
        cells = [getattr(page, name) for name in names]
        for visit in page.googlebot, page.bingbot:
            cells += (visit.at, visit.status, int(visit.outdated)) if visit else (None,) * 3
        return [*cells, "; ".join(page.findings)]

    write_csv([*names, *visits, "findings"], map(row, pages))


def show_coverage(result: Coverage, selection: str) -> None:
    total = result.total
    has_verdicts = total.unknown < total.listed
    show(
        f"{result.site} lists {counted(total.listed, 'page')}. In Google: {total.indexed:,} "
        f"indexed, {total.not_indexed:,} not indexed, {total.unknown:,} not known."
    )
    if not result.pages and selection != "not-indexed":
        show(f"\n--show {selection} finds no page.")
    _show_pages(result.pages, by_visit=selection in ("never-fetched", "changed"))
    if (
        selection == "not-indexed"
        and sum(p.status == selection for p in result.pages) < total.not_indexed
    ):
        show(f"\nTo list all {total.not_indexed:,}, add --show not-indexed or --format csv.")
        _table(["Reason", "Pages"], result.reasons.items())
    if has_verdicts and len(result.sections) > 1:
        _table(["Section", *_COLUMNS], ((s.section, *_counts(s)) for s in result.sections))
    if has_verdicts and len(result.history) > 1:
        _table(["Day", *_COLUMNS], ((t.day, *_counts(t)) for t in result.history[-_DAYS:]))
    if count := result.google_count:
        show(
            f"\nGoogle's own count on {count.day}, unlisted URLs included: "
            f"{count.indexed:,} indexed, {count.not_indexed:,} not indexed."
        )
        _table(["Reason", "URLs"], count.reasons.items())
    if result.logs:
        _show_crawling(result, result.logs)
    if not has_verdicts and not result.failures:
        show(f"\nNothing says yet which pages are indexed. {_EXPORT}")
        show("Or set up an account, so that sitemill can ask: see docs/coverage.md.")


def _show_pages(pages: list[PageCoverage], *, by_visit: bool) -> None:
    def heading(page: PageCoverage) -> str:
        if by_visit:
            return (
                "Changed since Googlebot came" if page.googlebot else "Never fetched by Googlebot"
            )
        has_reason = page.reason and page.reason != _HEADINGS[page.status]
        return _HEADINGS[page.status] + (f": {page.reason}" if has_reason else "")

    for title, group in groupby(sorted(pages, key=heading), heading):
        show(f"\n{title}", "yellow" if title.startswith("Not indexed") else None)
        for page in group:
            crawled = max(page.last_crawled or "", page.googlebot.at if page.googlebot else "")
            show(f"  {page.url}" + (f"  (crawled {crawled[:10]})" if crawled else ""))
            if page.google_canonical:
                show(f"      Google prefers {page.google_canonical}")
            for finding in page.findings:
                show(f"      It {finding}.")


def _show_crawling(result: Coverage, logs: LogSummary) -> None:
    days = result.crawler_days
    since = f"Logs since {days[0].day}" if days else "Logs"
    _table(
        [since, "Pages fetched", "Never fetched", "Changed since"],
        ((c.crawler.title(), c.fetched, c.never_fetched, c.changed) for c in result.crawlers),
    )
    hits = {(day.day, day.crawler): day.hits for day in days}
    _table(
        ["Hits", *map(str.title, CRAWLERS)],
        (
            (day, *(hits.get((day, crawler), 0) for crawler in CRAWLERS))
            for day in sorted({day.day for day in days})[-_DAYS:]
        ),
    )
    if logs.waste:
        wasted = sum(kind.hits for kind in logs.waste)
        all_hits = counted(sum(logs.hits.values()), "hit")
        show(f"\nWasted in the logs read last: {wasted:,} of {all_hits}")
        for kind in logs.waste:
            show(f"  {kind.hits:>9,}  {kind.why}, such as {kind.examples[0]}")
    if logs.impostors:
        show(f"\nLeft out: {counted(logs.impostors, 'hit')} that only borrowed a crawler's name.")


def _counts(totals: Totals) -> tuple[int, ...]:
    return totals.listed, totals.indexed, totals.not_indexed, totals.unknown


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A column of names, then columns of numbers."""
    lines = [head, *([str(name), *(f"{n:,}" for n in counts)] for name, *counts in rows)]
    if len(lines) == 1:
        return
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    show()
    for name, *counts in lines:
        show("  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:])]))
