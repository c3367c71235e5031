"""Keeps the latest audit, and answers questions on it quickly however large the site is."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec.structs import astuple

from sitemill.inventory.state import State, open_state
from sitemill.model.audit import AuditedPage, AuditReport, AuditSummary, LinkIn
from sitemill.model.detail import anchors_to
from sitemill.model.finding import Finding

Look = tuple[int | None, int | None, str | None]  # extractor, fingerprint, declared date
Links = tuple[Iterable[int], Iterable[int], bytes]  # sources, keys, anchors

_PAGE = ", ".join(AuditedPage.__struct_fields__)
_MARKS = ", ".join("?" * len(AuditedPage.__struct_fields__))
_ID_BYTES = 4


@contextmanager
def scratch_state() -> Iterator[State]:
    """An empty state that is thrown away, and so need not outlast a crash."""
    with TemporaryDirectory() as folder, open_state(Path(folder, "audit.sqlite")) as state:
        state.db.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;")
        yield state


def store_audit(
    state: State, report: AuditReport, looks: Iterable[Look], links: Iterable[Links]
) -> None:
    """Replaces the last audit. A page's id is its place in `report.pages`, `looks` and `links`."""
    db = state.db
    totals = msgspec.convert(report, AuditSummary, from_attributes=True)
    with state.transaction():
        for table in "audit_page", "audit_link", "audit_finding":
            db.execute(f"DELETE FROM {table}")
        db.executemany(
            f"INSERT INTO audit_page VALUES (?, {_MARKS}, ?, ?, ?)",
            (
                (n, *astuple(page), *look)
                for n, (page, look) in enumerate(zip(report.pages, looks, strict=True))
            ),
        )
        db.executemany(
            "INSERT INTO audit_link VALUES (?, ?, ?, ?)",
            (
                (n, array("I", sources), array("I", keys), anchors)
                for n, (sources, keys, anchors) in enumerate(links)
            ),
        )
        db.executemany(
            "INSERT INTO audit_finding VALUES (?, ?, ?, ?, ?)",
            ((n, f.rule, f.url, f.message, f.count) for n, f in enumerate(report.findings)),
        )
        state.set("audit", msgspec.json.encode(totals).decode())


def last_audit(state: State) -> AuditSummary | None:
    """The totals, with the counts by rule. None if the site has never been audited."""
    stored = state.get("audit")
    return msgspec.json.decode(stored, type=AuditSummary) if stored else None


def findings_of_rule(state: State, rule: str, offset: int = 0, limit: int = 50) -> list[Finding]:
    """A stretch of one rule's findings. `RuleResult.findings` says how many there are."""
    summary, first = last_audit(state), 0
    for result in summary.rules if summary else ():
        if result.rule == rule:
            start = first + min(max(offset, 0), result.findings)
            end = min(start + limit, first + result.findings)
            return _findings(state, "id >= ? AND id < ?", start, end)
        first += result.findings
    return []


def findings_of_page(state: State, url: str, limit: int = 200) -> list[Finding]:
    """The gravest first."""
    return _findings(state, "url = ?", url, limit=limit)


def audited_page(state: State, url: str) -> AuditedPage | None:
    row = state.db.execute(f"SELECT {_PAGE} FROM audit_page WHERE url = ?", (url,)).fetchone()
    return AuditedPage(*row) if row else None


def links_in(state: State, url: str, offset: int = 0, limit: int = 50) -> list[LinkIn]:
    """A stretch of the pages that link here, also by way of a redirect or another spelling."""
    row = state.db.execute(
        """SELECT substr(sources, ?, ?), keys FROM audit_link
           WHERE page = (SELECT id FROM audit_page WHERE url = ?)""",
        (max(offset, 0) * _ID_BYTES + 1, limit * _ID_BYTES, url),
    ).fetchone()
    if row is None:
        return []
    sources, keys = array("I", row[0] or b""), set(array("I", row[1]))
    rows = state.db.execute(
        f"""SELECT url, title, anchors FROM audit_page JOIN audit_link ON page = id
            WHERE id IN ({",".join(map(str, sources))}) ORDER BY id"""
    )
    return [
        LinkIn(source, title, list(dict.fromkeys(text for _, text in anchors_to(anchors, keys))))
        for source, title, anchors in rows
    ]


def anchor_texts(state: State, url: str, sample: int = 500) -> list[tuple[str, int]]:
    """The texts of the links here, each with its count among the first `sample` linking pages."""
    links = links_in(state, url, limit=sample)
    return Counter(text for link in links for text in link.anchors).most_common()


def verdicts(state: State, source: int) -> Iterator[tuple[str, str | None, str]]:
    """Each address of a pass in order, with any reason against listing it and its detail."""
    query = "SELECT loc, reason, coalesce(detail, '') FROM claim WHERE source = ? ORDER BY loc"
    return state.db.execute(query, (source,))


def earlier_looks(state: State) -> Iterator[tuple[str, int, int, str]]:
    """Each page's extractor, fingerprint and declared date at the last audit and build."""
    columns = "extractor, fingerprint, declared"
    return state.db.execute(
        f"""SELECT url, {columns} FROM audit_page WHERE declared IS NOT NULL UNION ALL
            SELECT loc, {columns} FROM page WHERE declared IS NOT NULL"""
    )


def published_dates(state: State) -> Iterator[tuple[str, str]]:
    """Each listed URL's lastmod."""
    return state.db.execute("SELECT loc, lastmod FROM url WHERE +reason IS NULL AND lastmod > ''")


def days_of_change(state: State) -> list[str]:
    """The days on which a build found new or changed pages, other than the first build's."""
    query = """SELECT DISTINCT substr(at, 1, 10) FROM run
               WHERE outcome = 'published' AND (changed OR added BETWEEN 1 AND listed - 1)"""
    return [day for (day,) in state.db.execute(query)]


def page_sources(state: State) -> list[tuple[str, str]]:
    """The kind and the name of each site or folder that the last build looked at."""
    query = "SELECT kind, name FROM source WHERE kind IN ('site', 'folder') ORDER BY id"
    return state.db.execute(query).fetchall()


def _findings(state: State, where: str, *values: Any, limit: int = -1) -> list[Finding]:
    summary = last_audit(state)
    rules = {result.rule: result for result in summary.rules} if summary else {}
    query = f"SELECT rule, url, message, count FROM audit_finding WHERE {where} ORDER BY id LIMIT ?"
    return [
        Finding(rule, rules[rule].severity, url, None, message, rules[rule].fix, count)
        for rule, url, message, count in state.db.execute(query, (*values, limit))
    ]
