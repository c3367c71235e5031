"""A crawl's queue, on disk."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from msgspec import json

from sitemill.model.link_keys import keys_of, unpack_links
from sitemill.model.observation import Observation
from sitemill.model.reason import Reason

_IN_MEMORY = 1_200_000  # URLs that are known without asking the disk, at about 90 bytes each

# The journal can rebuild all this, so it lies in a temporary database and is never committed.
_SCHEMA = """
    PRAGMA page_size = 16384; PRAGMA cache_size = -32000; PRAGMA journal_mode = OFF;
    CREATE TABLE queue (id INTEGER PRIMARY KEY, loc TEXT UNIQUE, found_on, depth, strain);
    CREATE TABLE passed (loc TEXT PRIMARY KEY, reason, detail, found_on, depth) WITHOUT ROWID;
    CREATE TABLE put_off (key INTEGER PRIMARY KEY, loc);
    CREATE TABLE hint (loc TEXT PRIMARY KEY, lastmod) WITHOUT ROWID;
    BEGIN;
"""


class Frontier:
    """Hands out each URL once, in the order in which they were found."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.executescript(_SCHEMA)
        self._met: set[int] = set()
        self._room = _IN_MEMORY
        self.size = self.taken = 0
        self.has_put_off = False

    def close(self) -> None:
        self._db.close()

    def unmet_keys(self, links: bytes) -> list[int]:
        """Those of a page's links that may be new."""
        keys = unpack_links(links)
        return [] if self._met.issuperset(keys) else [*filterfalse(self._met.__contains__, keys)]

    def unmet(self, locs: Sequence[str]) -> list[str]:
        """Those that are neither queued nor known to be ruled out."""
        if not locs:
            return []
        new = [loc for loc, key in zip(locs, keys_of(locs), strict=True) if key not in self._met]
        return new if self._room > 0 else self.unqueued(new)

    def unqueued(self, locs: list[str]) -> list[str]:
        query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT loc FROM queue)"
        return [loc for (loc,) in self._db.execute(query, (json.encode(locs).decode(),))]

    def add(self, locs: list[str], found_on: str, depth: int, strain: int) -> None:
        self.size += self._db.executemany(
            "INSERT OR IGNORE INTO queue VALUES (NULL, ?, ?, ?, ?)",
            [(loc, found_on, depth, strain) for loc in locs],
        ).rowcount
        self._remember(locs)

    def pass_over(self, seen: Observation) -> None:
        """Notes a URL that is not fetched. If its link is to blame, another may yet queue it."""
        self._db.execute(
            "INSERT OR IGNORE INTO passed VALUES (?, ?, ?, ?, ?)",
            (seen.loc, seen.reason, seen.detail, seen.found_on, seen.depth),
        )
        if seen.reason in (Reason.TOO_DEEP, Reason.TRAP):
            row = *keys_of([seen.loc]), seen.loc
            self._db.execute("INSERT OR IGNORE INTO put_off VALUES (?, ?)", row)
            self.has_put_off = True
        elif seen.reason is not Reason.NOFOLLOW:
            self._remember([seen.loc])

    def put_off(self, keys: list[int]) -> dict[int, str]:
        """The addresses of those that were too deep or in a trap where they were met before."""
        query = "SELECT value, loc FROM json_each(?) JOIN put_off ON put_off.key = value"
        return dict(self._db.execute(query, (json.encode(keys).decode(),)))

    def _remember(self, locs: list[str]) -> None:
        if self._room > 0:
            self._met.update(keys_of(locs))
            self._room -= len(locs)

    def take(self, count: int) -> list[tuple[str, str, int, int]]:
        """The next URLs, each with the page it was found on, its depth and its strain."""
        rows = self._db.execute(
            "SELECT loc, found_on, depth, strain FROM queue WHERE id > ? ORDER BY id LIMIT ?",
            (self.taken, count),
        ).fetchall()
        self.taken += len(rows)
        return rows

    def hint(self, dates: Iterable[tuple[str, str]]) -> None:
        """Keeps the dates that a discovered sitemap gives."""
        self._db.executemany("INSERT OR IGNORE INTO hint VALUES (?, ?)", dates)

    def hints(self, after: int, count: int) -> dict[str, str]:
        """Those dates, for a stretch of the queue."""
        query = "SELECT loc, lastmod FROM queue JOIN hint USING (loc) WHERE id > ? AND id <= ?"
        return dict(self._db.execute(query, (after, after + count)))

    def unvisited(self, visited: int) -> Iterator[Observation]:
        """The rest of the queue, and all that was passed over."""
        self._met.clear()
        self._room = 0
        rows = self._db.execute(
            """SELECT loc, ?, '', found_on, depth FROM queue WHERE id > ? UNION ALL
               SELECT * FROM passed WHERE loc NOT IN (SELECT loc FROM queue)""",
            (Reason.NOT_REACHED, visited),
        )
        for loc, reason, detail, found_on, depth in rows:
            yield Observation(loc, Reason(reason), detail, found_on=found_on, depth=depth)
