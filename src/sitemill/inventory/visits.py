"""Keeps the crawlers' visits. Reading a log a second time changes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sitemill.inventory.state import State


class Visits:
    """One reading of logs, held apart until it is known to be good."""

    def __init__(self, state: State) -> None:
        self._state, self._db = state, state.db

    def keep(self, hours: Iterable[tuple[int, str, int, int, int]]) -> None:
        """`hours` holds the hour, the crawler, its hits, its errors and its impostors' hits."""
        with self._state.transaction():
            self._db.execute(
                "DELETE FROM visit WHERE (loc, crawler, at) IN"
                " (SELECT loc, crawler, at FROM hit WHERE NOT genuine)"
            )
            self._db.execute(
                """
                INSERT INTO visit SELECT loc, crawler, at, status FROM hit
                WHERE genuine AND loc IN (SELECT loc FROM url) ORDER BY loc
                ON CONFLICT DO UPDATE SET at = excluded.at, status = excluded.status
                WHERE excluded.at >= at
                """
            )
            # A log that holds only part of an hour does not replace one that held more.
            self._db.executemany(
                "INSERT INTO crawler_hour VALUES (?1, ?2, ?3, ?4)"
                " ON CONFLICT DO UPDATE SET hits = ?3, errors = ?4 WHERE ?3 + ?5 >= hits",
                hours,
            )

    def unlisted(self) -> Iterator[tuple[str, int, int, str | None]]:
        """URLs outside the sitemap, with last status, hits and Reason. The most fetched first."""
        rows = self._db.execute(
            """
            SELECT loc, status, sum(hits), reason, max(at) FROM hit LEFT JOIN url USING (loc)
            WHERE genuine AND (id IS NULL OR reason IS NOT NULL) GROUP BY loc ORDER BY 3 DESC, loc
            """
        )
        return (row[:4] for row in rows)


@contextmanager
def reading(state: State, rows: Iterable[tuple[str, str, bool, int, int, int]]) -> Iterator[Visits]:
    """Takes each URL and crawler, whether genuine, the last time and status, and the hits."""
    db = state.db
    db.execute("CREATE TEMP TABLE hit (loc TEXT, crawler TEXT, genuine, at INTEGER, status, hits)")
    try:
        db.execute("BEGIN")  # deferred: it leaves the state itself unlocked
        db.executemany("INSERT INTO hit VALUES (?, ?, ?, ?, ?, ?)", rows)
        db.commit()
        yield Visits(state)
    finally:
        db.rollback()
        db.execute("DROP TABLE hit")
