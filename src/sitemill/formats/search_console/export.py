"""Search Console's exports. Tables are known by their shape, since their names are translated."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from sitemill.formats.search_console.sheets import Sheet, read_sheets
from sitemill.model import urls
from sitemill.model.coverage import Evidence, GoogleCount
from sitemill.model.dates import w3c
from sitemill.model.errors import SourceError
from sitemill.model.notes import Notes

INDEXED = "Indexed"
MAX_ROWS = 1_000  # where Google cuts a table off

_NAME = re.compile(r"-([A-Z][A-Za-z -]+)-(\d{4}-\d\d-\d\d)")  # example.com-Coverage-2025-01-31
_URL = re.compile(r"https?://", re.I)
_COUNT = re.compile(r"\d[\d,. \xa0\u202f']*")
_SITEMAP_OR_ISSUE = re.compile(r"issue|sit[ei]|web|witryn|situs|сайт|サイト|站|사이트", re.I)
# The two issues whose pages are indexed all the same: blocked by robots.txt, and without content.
_ONLY_A_WARNING = re.compile(
    r"^indexed$|(?:ind[eié][xkcz]|индекс|インデックス|索引).*robots\.txt|robots\.txt.*(?:インデックス|索引)"
    r"|without content|ohne Inhalt|sans contenu|sin contenido|sem conteúdo|senza contenut",
    re.I,
)


class Export(Struct):
    day: str  # that which its data reach
    evidence: list[Evidence] = []
    whole: str | None = None  # the reason for which it names every URL
    count: GoogleCount | None = None


class _Table(Struct):
    """A sheet of URLs: each with the cells after it."""

    head: list[str]
    rows: Sheet


def read_export(
    path: Path, notes: Notes, reason: str | None = None, day_first: bool | None = None
) -> Export:
    """`reason` stands in for a missing Metadata.csv. Raises SourceError for what is unclear."""
    own, beside = read_sheets(path)
    tables = list(filter(None, map(_table, own)))
    named = _NAME.findall(f"{path.resolve().parent.name * bool(beside)}/{path.name}")
    report, day = named[-1] if named else ("", "")
    if report and not report.startswith(("Coverage", "Performance")):
        raise SourceError(f"{path} is the {report} report. Export Indexing, Pages instead.")
    if tables and any(t and t.head == tables[0].head for t in map(_table, beside)):
        beside = []  # nothing tells whose they are
    if len(tables) > 1:
        raise SourceError(f"{path} holds several exports. Give each as its own zip or folder.")
    others = [sheet for sheet in own + beside if not _table(sheet)]
    if day_first is None:
        day_first = _day_first([cell for sheet in own for row in sheet for cell in row[:2]])
    chart = next(filter(None, (_chart(sheet, day_first) for sheet in others)), [])
    day = chart[-1][0] if chart else day or _modified(path)
    if not tables:
        overview = _overview(path, day, chart, others, own)
        if not overview.count and path.suffix.lower() != ".csv":
            notes.warn(f"{path} names no URLs and no totals. If it should, export it again.")
        return overview
    (table,) = tables
    if len(table.rows[0]) == 5 and _COUNT.fullmatch(table.rows[0][2]):
        return _performance(path, table, chart)
    reason = _reason(path, others, report) or reason
    if not reason:
        raise SourceError(
            f"{path} does not say whether its URLs are indexed: Metadata.csv does. Give the zip as "
            'downloaded, or add --reason indexed or --reason "Crawled - currently not indexed".'
        )
    if _is_another_report(table):
        raise SourceError(f"{path} is from a validation or another report. Export Indexing, Pages.")
    stated = _count(chart[-1][1]) if chart else None
    is_cut = len(table.rows) < stated if stated else len(table.rows) >= MAX_ROWS
    if is_cut:
        notes.warn(
            f"{path} names only {len(table.rows):,} of the pages for {reason!r}: "
            f"Google exports {MAX_ROWS:,} at most. The others stay unknown."
        )
    return Export(
        day, _evidence(path, table, reason, day, notes, day_first), None if is_cut else reason
    )


def _is_another_report(table: _Table) -> bool:
    """Core Web Vitals and others also name URLs and an issue, but put figures beside them."""
    has_figures = all(
        row[1:] and re.fullmatch(r"\d{1,4}(?:[.,]\d+)?", row[1]) for row in table.rows
    )
    return has_figures or any(re.match(r"(?i)status|item|video", name) for name in table.head[1:])


def _evidence(
    path: Path, table: _Table, reason: str, day: str, notes: Notes, day_first: bool | None
) -> list[Evidence]:
    indexed = bool(_ONLY_A_WARNING.search(reason))
    texts = [row[1] if len(row) > 1 else "" for row in table.rows]
    crawled = _days(texts, day_first)
    if unread := [text for text in texts if re.search(r"\d", text) and text not in crawled]:
        notes.warn(
            f"{path}: left out the crawl date {unread[0]!r} and any like it, as it is unclear. "
            "Use the file as downloaded, or set date_order."
        )
    return [
        Evidence(loc, indexed, reason, "export", day, when if when and when > "1971" else None)
        for row, when in zip(table.rows, map(crawled.get, texts), strict=True)
        if (loc := urls.normalize(row[0]))
    ]


def _performance(path: Path, table: _Table, chart: Sheet) -> Export:
    if not chart:
        raise SourceError(f"{path} does not say which days it covers. Give the zip as downloaded.")
    locs = (urls.normalize(row[0]) for row in table.rows if _count(row[2]))
    since = chart[0][0]
    return Export(since, [Evidence.of_impressions(loc, since, "export") for loc in locs if loc])


def _overview(path: Path, day: str, chart: Sheet, sheets: list[Sheet], own: list[Sheet]) -> Export:
    """An export with no URLs: the report's totals, or the lesser files of another export."""
    counted = [row for row in chart if len(row) == 4 and _count(row[1]) is not None]
    reasons = {
        row[0]: count
        for sheet in sheets
        if not _chart(sheet, True)
        for row in sheet
        if len(row) == 4 and (count := _count(row[3])) and not _ONLY_A_WARNING.search(row[0])
    }
    first_cells = {row[0] for sheet in own for row in sheet}
    if not (
        first_cells & {"Reason", *reasons}
        or any(_chart(sheet, True) or _is_metadata(sheet) for sheet in own)
    ):
        raise SourceError(
            f"{path} is neither an access log nor an export of Search Console's Pages report."
        )
    if not counted:
        return Export(day)
    day, not_indexed, indexed, _ = counted[-1]
    return Export(
        day, count=GoogleCount(day, _count(indexed) or 0, _count(not_indexed) or 0, reasons)
    )


def _reason(path: Path, sheets: list[Sheet], report: str) -> str | None:
    """Below its heading the metadata has the sitemap filter, then the issue if there is one."""
    found = [[row for row in sheet if all(row)] for sheet in sheets if _is_metadata(sheet)]
    if len(found) > 1:
        raise SourceError(f"{path} lies among several exports. Give each as its own zip or folder.")
    rows = found[0] if found else []
    if issues := [value for key, value in rows if key.lower() == "issue"]:
        return issues[0]
    if len(rows) == 3:
        return rows[2][1]
    is_valid_list = report == "Coverage-Valid" or (len(rows) == 2 and not report)
    return INDEXED if is_valid_list else None


def _is_metadata(sheet: Sheet) -> bool:
    pairs = [row for row in sheet if all(row)]
    if not 2 <= len(pairs) <= 3 or len(pairs[0]) != 2 or _chart(sheet, True):
        return False
    return any(_SITEMAP_OR_ISSUE.search(key) for key, _ in pairs[1:])


def _table(sheet: Sheet) -> _Table | None:
    """The URLs and the columns after them, then those before."""
    cells = (
        (top, at) for top, row in enumerate(sheet) for at, c in enumerate(row) if _URL.match(c)
    )
    top, at = next(cells, (None, 0))
    if top is None or (at and _is_metadata(sheet)):  # its filter may be a sitemap's address
        return None
    rows = [row[at:] + row[:at] for row in sheet]
    return _Table(rows[top - 1] if top else [], [row for row in rows if _URL.match(row[0])])


def _chart(sheet: Sheet, day_first: bool | None) -> Sheet:
    """The rows of a table of days, the oldest first."""
    if sheet and len(sheet[-1]) == 2 and len(sheet[-1][1]) > 7 > len(sheet[-1][0]):
        sheet = [row[::-1] for row in sheet]  # the count was moved before the day
    rows = [row for row in sheet if len(row) > 1 and re.search(r"\d\d", row[0])]
    days = _days([row[0] for row in rows], day_first)
    if 2 * len(days) < len(sheet) - 1:
        return []
    return sorted([days[row[0]], *row[1:]] for row in rows if row[0] in days)


def _days(texts: list[str], day_first: bool | None) -> dict[str, str]:
    """Each text that is a date."""
    if day_first is None:
        day_first = _day_first(texts)
    days = {}
    for text in set(texts):
        with suppress(ValueError):
            days[text] = w3c(text, day_first)[:10]
    return days


def _day_first(texts: list[str]) -> bool | None:
    """One date such as 31/01/2025 settles the order for all."""
    pairs = [m.groups() for text in texts if (m := re.match(r"(\d\d?)\D(\d\d?)\D\d\d", text))]
    orders = {int(a) > 12 for a, b in pairs if max(int(a), int(b)) > 12}
    return orders.pop() if len(orders) == 1 else None


def _count(text: str) -> int | None:
    return int(re.sub(r"\D", "", re.sub(r"[.,]00?$", "", text))) if _COUNT.fullmatch(text) else None


def _modified(path: Path) -> str:
    return str(datetime.fromtimestamp(path.stat().st_mtime, UTC).date())
