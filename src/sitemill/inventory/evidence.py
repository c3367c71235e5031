"""Keeps what Google said of each URL, and picks the URLs to ask about next."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec.structs import astuple

from sitemill.inventory.state import State
from sitemill.model.coverage import Evidence

RECHECK_NOT_INDEXED = timedelta(hours=20)  # so that a daily run always finds it due
RECHECK_INDEXED = timedelta(days=14)


def add_evidence(state: State, items: Iterable[Evidence]) -> None:
    """The latest evidence counts. That on URLs which we do not know is dropped."""
    with state.transaction():
        state.db.executemany(
            """
            INSERT INTO evidence (loc, is_indexed, reason, source, at, crawled, canonical)
            SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 FROM url WHERE loc = ?1
            ON CONFLICT DO UPDATE SET is_indexed = ?2, reason = ?3, source = ?4, at = ?5,
                crawled = coalesce(?6, crawled), canonical = ?7
            WHERE ?5 >= at
            """,
            map(astuple, items),
        )


def withdraw_export(state: State, reason: str, before: str) -> None:
    """Forgets what earlier exports of this reason said."""
    state.db.execute(
        "DELETE FROM evidence WHERE source = 'export' AND reason = ? AND at < ?", (reason, before)
    )


def mark_asked(state: State, locs: Iterable[str], at: str) -> None:
    state.db.executemany(
        "INSERT INTO evidence (loc, asked) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET asked = ?2",
        ((loc, at) for loc in locs),
    )


def due_for_inspection(state: State, now: datetime) -> Iterable[tuple[str, bool]]:
    """Listed URLs with no fresh verdict, likeliest problems first, and whether they have none.

    Pages with no verdict come first, so that a quota too small for the site reaches them all.
    """
    rows: Iterable[tuple[str, bool]] = state.db.execute(
        """
        SELECT url.loc, is_indexed IS NULL FROM url
        LEFT JOIN evidence ON evidence.loc = url.loc
        LEFT JOIN visit ON visit.loc = url.loc AND crawler = 'googlebot'
        WHERE url.reason IS NULL AND coalesce(evidence.at, '') < iif(is_indexed, ?, ?)
        ORDER BY
            coalesce(is_indexed, -1),
            asked,
            CASE WHEN status NOT IN (200, 304) THEN 0 WHEN status IS NULL THEN 1 ELSE 2 END,
            lastmod DESC,
            id DESC
        """,
        ((now - RECHECK_INDEXED).isoformat(), (now - RECHECK_NOT_INDEXED).isoformat()),
    )
    return rows
