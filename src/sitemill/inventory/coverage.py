"""Listed pages joined with the evidence on them.

`take_stock` reads every listed page, and so may a selection that has few, but for "not-indexed".
"""

import heapq
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any

import msgspec

from sitemill.inventory.state import State
from sitemill.inventory.suspects import find_copies
from sitemill.model.coverage import (
    CRAWLERS,
    OTHER,
    Coverage,
    CrawlerDay,
    CrawlerTotals,
    GoogleCount,
    LogSummary,
    PageCoverage,
    Selection,
    Status,
    Totals,
    Visit,
)

MAX_SECTIONS = 50
HISTORY = timedelta(days=730)

# The first folder below the base address; for a URL elsewhere, its host.
_PATH = (
    "substr(url.loc, iif(instr(url.loc, :base) = 1, length(:base) + 1, instr(url.loc, '//') + 2))"
)
_SECTION = f"iif(section != '', section, substr({_PATH}, 1, max(instr({_PATH}, '/') - 1, 0)))"
_CHANGED = "CAST(strftime('%s', lastmod) AS INTEGER)"
_STATUS: dict[int | None, Status] = {1: "indexed", 0: "not-indexed", None: "unknown"}
_SELECTED: dict[Selection, str] = {
    "not-indexed": "is_indexed = 0",
    "indexed": "is_indexed = 1",
    "unknown": "is_indexed IS NULL",
    "never-fetched": "google.at IS NULL",
    "changed": f"{_CHANGED} > google.at",
    "all": "1",
}


def take_stock(
    state: State, today: date, logs: LogSummary | None, google_count: GoogleCount | None
) -> Coverage:
    """Counts everything and stores the result. None keeps what an earlier run found."""
    base, day, db = state.get("base_url") or "", today.isoformat(), state.db
    with state.transaction():
        for table in "evidence", "visit":
            db.execute(
                f"DELETE FROM {table} WHERE NOT EXISTS (SELECT 1 FROM url WHERE loc = {table}.loc)"
            )
        find_copies(state)
        total, *sections = totals = _totals(state, base, day)
        db.execute("DELETE FROM coverage_day WHERE day = ? OR day < ?", (day, str(today - HISTORY)))
        db.executemany(
            "INSERT INTO coverage_day VALUES (?, ?, ?, ?, ?, ?)",
            map(msgspec.structs.astuple, totals),
        )
        db.execute(
            "DELETE FROM crawler_hour WHERE hour < strftime('%s', ?) / 3600",
            (str(today - HISTORY),),
        )
        reasons = db.execute(
            "SELECT evidence.reason, count(*) FROM evidence CROSS JOIN url USING (loc)"
            " WHERE is_indexed = 0 AND url.reason IS NULL GROUP BY 1 ORDER BY 2 DESC, 1"
        )
        if before := _stored(state):
            logs, google_count = logs or before.logs, google_count or before.google_count
        crawlers = _crawlers(state, total.listed) if logs else []
        found = Coverage(base, total, sections, dict(reasons), crawlers, logs, google_count)
        state.set("coverage", msgspec.json.encode(found).decode())
    return _with_history(state, found)


def stored_coverage(state: State) -> Coverage | None:
    """What the last `coverage` run found, with the history but without pages."""
    found = _stored(state)
    return found and _with_history(state, found)


def _stored(state: State) -> Coverage | None:
    text = state.get("coverage")
    return None if text is None else msgspec.json.decode(text, type=Coverage)


def _with_history(state: State, found: Coverage) -> Coverage:
    found.history, found.crawler_days = history(state), crawler_days(state)
    return found


def history(state: State, section: str = "") -> list[Totals]:
    rows = state.db.execute("SELECT * FROM coverage_day WHERE section = ? ORDER BY day", (section,))
    return [Totals(*row) for row in rows]


def crawler_days(state: State) -> list[CrawlerDay]:
    rows = state.db.execute(
        "SELECT date(hour / 24 * 86400, 'unixepoch'), crawler, sum(hits), sum(errors)"
        " FROM crawler_hour WHERE hits GROUP BY hour / 24, crawler ORDER BY 1, 2 DESC"
    )
    return [CrawlerDay(*row) for row in rows]


def pages(
    state: State, selection: Selection, after: str = "", limit: int | None = None
) -> Iterator[PageCoverage]:
    """Listed pages in the order of their URLs. For the next page, pass the last URL as `after`."""
    # An index leads straight to the pages that are not indexed, however few they are.
    indexed = selection == "not-indexed"
    tables = "evidence CROSS JOIN url" if indexed else "url LEFT JOIN evidence"
    key = "evidence.loc" if indexed else "url.loc"
    condition = f"url.reason IS NULL AND {_SELECTED[selection]} AND {key} > :loc"
    return _select(
        state,
        tables,
        f"{condition} ORDER BY {key} LIMIT {-1 if limit is None else int(limit)}",
        after,
    )


def page(state: State, loc: str) -> PageCoverage | None:
    """The evidence on one URL, listed or not."""
    return next(_select(state, "url LEFT JOIN evidence", "url.loc = :loc", loc), None)


def _select(state: State, tables: str, condition: str, loc: str) -> Iterator[PageCoverage]:
    sections = {s.section for s in stock.sections} if (stock := _stored(state)) else set()
    rows = state.db.execute(
        f"""
        SELECT url.loc, {_SECTION}, lastmod, is_indexed,
            evidence.reason, source, nullif(evidence.at, ''), crawled, canonical,
            {_CHANGED}, google.at, google.status, bing.at, bing.status
        FROM {tables} ON evidence.loc = url.loc
        LEFT JOIN visit AS google ON google.loc = url.loc AND google.crawler = 'googlebot'
        LEFT JOIN visit AS bing ON bing.loc = url.loc AND bing.crawler = 'bingbot'
        WHERE {condition}
        """,
        {"base": state.get("base_url") or "", "loc": loc},
    )
    for row in rows:
        url, section, lastmod, indexed, reason, source, at, crawled, canonical, changed = row[:10]
        yield PageCoverage(
            url,
            section if section in sections else OTHER,
            lastmod,
            _STATUS[indexed],
            reason,
            source,
            at,
            crawled,
            canonical,
            _visit(changed, *row[10:12]),
            _visit(changed, *row[12:]),
        )


def _visit(changed: int | None, at: int | None, status: int) -> Visit | None:
    if at is None:
        return None
    return Visit(datetime.fromtimestamp(at, UTC).isoformat(), status, (changed or 0) > at)


def _totals(state: State, base: str, day: str) -> list[Totals]:
    """The whole site, its largest sections, and the rest. One page makes no section."""
    rows = state.db.execute(
        f"""
        SELECT {_SECTION} AS name, count(*), total(is_indexed = 1), total(is_indexed = 0),
            max(section != '')
        FROM url LEFT JOIN evidence USING (loc) WHERE url.reason IS NULL GROUP BY name
        """,
        {"base": base},
    )
    whole = [0, 0, 0]

    def candidates() -> Iterator[Any]:
        for name, *counts, by_rule in rows:
            whole[:] = map(sum, zip(whole, counts, strict=True))
            if by_rule or (name and counts[0] > 1):
                yield name, *counts

    largest = heapq.nlargest(MAX_SECTIONS, candidates(), key=lambda row: row[1])
    rest = [count - sum(row[i] for row in largest) for i, count in enumerate(whole, 1)]
    named: list[Any] = [("", *whole), *largest, *([(OTHER, *rest)] if rest[0] else [])]
    return [
        Totals(day, name, listed, int(yes), int(no), int(listed - yes - no))
        for name, listed, yes, no in named
    ]


def _crawlers(state: State, listed: int) -> list[CrawlerTotals]:
    found = []
    for crawler in CRAWLERS:
        fetched, changed = state.db.execute(
            f"SELECT count(*), total({_CHANGED} > at) FROM visit JOIN url USING (loc)"
            " WHERE crawler = ? AND reason IS NULL",
            (crawler,),
        ).fetchone()
        found.append(CrawlerTotals(crawler, fetched, listed - fetched, int(changed)))
    return found
