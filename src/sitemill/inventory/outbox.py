"""What search engines have yet to be told, and whether the live sitemap is ready for that."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.reason import Reason

_PAST_ANY_URL = "\x7f"  # normalized URLs are printable ASCII


class Outbox:
    """The URLs that IndexNow has not accepted. Use it under the state's lock."""

    def __init__(self, state: State) -> None:
        self._state, self._db = state, state.db

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM outbox").fetchone()[0])

    def add_changes(self, run: int) -> None:
        """Queues a run's changes. A URL keeps the run of its first change that is still unsent.

        One that goes before it was announced, or that the owner excludes, may be private.
        """
        self._db.execute(
            "INSERT OR IGNORE INTO outbox SELECT loc, run FROM change WHERE run = ?", (run,)
        )
        self._db.execute(
            """DELETE FROM outbox
               WHERE loc IN (SELECT loc FROM change WHERE run = ? AND kind = 'removed') AND (
                   (SELECT kind FROM change WHERE loc = outbox.loc AND run = outbox.run) = 'added'
                   OR (SELECT reason FROM url WHERE loc = outbox.loc) = ?)""",
            (run, Reason.EXCLUDED),
        )

    def drop_old_removals(self) -> None:
        """Those older than the history. Where nothing is ever submitted, they would pile up."""
        self._db.execute(
            """DELETE FROM outbox WHERE run < (SELECT min(id) FROM run)
               AND NOT EXISTS (SELECT 1 FROM url WHERE url.loc = outbox.loc)"""
        )

    def add_listed(self) -> None:
        self._db.execute(
            "INSERT OR IGNORE INTO outbox SELECT loc, ? FROM url WHERE reason IS NULL",
            (last_publication(self._state),),
        )

    def first(self, limit: int, below: str = "") -> list[str]:
        rows = self._db.execute(
            "SELECT loc FROM outbox WHERE loc >= ? AND loc < ? ORDER BY loc LIMIT ?",
            (below, below + _PAST_ANY_URL, limit),
        )
        return [loc for (loc,) in rows]

    def remove(self, locs: Sequence[str]) -> None:
        """Takes out what `first` gave."""
        self._db.execute("DELETE FROM outbox WHERE loc BETWEEN ? AND ?", (locs[0], locs[-1]))

    def forget(self, below: str) -> None:
        self.remove([below, below + _PAST_ANY_URL])

    def preview(self, limit: int, *, with_listed: bool) -> tuple[int, list[str]]:
        """How many URLs would be sent, and the first of them."""
        listed = "UNION SELECT loc FROM url WHERE reason IS NULL" if with_listed else ""
        query = f"SELECT loc FROM outbox {listed}"
        (count,) = self._db.execute(f"SELECT count(*) FROM ({query})").fetchone()
        return count, [loc for (loc,) in self._db.execute(f"{query} ORDER BY 1 LIMIT ?", (limit,))]


def origins(state: State, table: Literal["outbox", "url"]) -> Iterator[str]:
    """Each scheme and host among a table's URLs, with a slash."""
    query, after = f"SELECT loc FROM {table} WHERE loc > ? ORDER BY loc LIMIT 1", ""
    while row := state.db.execute(query, (after,)).fetchone():
        origin = f"{urls.origin(row[0])}/"
        yield origin
        after = origin + _PAST_ANY_URL


def last_publication(state: State) -> int:
    (run,) = state.db.execute("SELECT max(id) FROM run WHERE outcome = 'published'").fetchone()
    return int(run or 0)


def is_told(state: State, target: str) -> bool:
    """Whether this target knows of the last publication."""
    query = "SELECT 1 FROM told WHERE target = ? AND run = ?"
    return state.db.execute(query, (target, last_publication(state))).fetchone() is not None


def mark_told(state: State, target: str) -> None:
    state.db.execute("REPLACE INTO told VALUES (?, ?)", (target, last_publication(state)))


def first_difference(state: State, live: Iterable[tuple[str, str | None]]) -> str | None:
    """How the live sitemap, given as each URL and its lastmod, lags behind the last build."""
    db = state.db
    db.execute("CREATE TEMP TABLE live (loc TEXT, lastmod TEXT)")
    try:
        db.execute("BEGIN")
        db.executemany("INSERT INTO live VALUES (?, ?)", live)
        db.execute("CREATE INDEX temp.live_by_loc ON live (loc, lastmod)")
        row = db.execute(
            """
            SELECT iif(loc IN (SELECT loc FROM live), 'has another date for ', 'lacks ') || loc
            FROM url WHERE reason IS NULL AND NOT EXISTS
                (SELECT 1 FROM live WHERE live.loc = url.loc AND live.lastmod IS url.lastmod)
            UNION ALL
            SELECT 'still lists ' || loc FROM live WHERE NOT EXISTS
                (SELECT 1 FROM url WHERE url.loc = live.loc AND reason IS NULL)
            LIMIT 1
            """
        ).fetchone()
        return None if row is None else str(row[0])
    finally:
        db.rollback()
        db.execute("DROP TABLE live")


def feed_sources(state: State) -> list[str]:
    return [name for (name,) in state.db.execute("SELECT name FROM source WHERE kind = 'feed'")]
