"""Turns the passes of sources that state URLs into claims, all in one sweep of that table."""

from collections.abc import Iterable

from sitemill.inventory.claims import columns_of, insert_columns
from sitemill.inventory.state import State
from sitemill.model.entry import Batch, united_extras
from sitemill.model.errors import IncompleteError

# A temporary database of its own needs no journal, and goes at no cost.
_SCHEMA = """
    ATTACH '' AS staged; PRAGMA staged.page_size = 65536; PRAGMA staged.journal_mode = OFF;
    CREATE TABLE staged.arrival (loc, lastmod, changefreq, priority, extras, title, line, reason);
    CREATE TABLE staged.pass (source, withdraws, first, last);
"""
_ARRIVED = "FROM pass CROSS JOIN arrival ON arrival.rowid BETWEEN first AND last"
# Rows of one URL merge, but one that is ruled out adds nothing to one that is not.
_INSERT = f"""
    INSERT INTO claim (source, loc, lastmod, changefreq, priority, extras, title, found_on, reason)
    SELECT source, arrival.* {_ARRIVED} WHERE true ORDER BY loc, reason
    ON CONFLICT DO UPDATE SET
        lastmod = iif(julianday(lastmod) >= julianday(excluded.lastmod), lastmod,
                      coalesce(excluded.lastmod, lastmod)),
        changefreq = coalesce(min(changefreq, excluded.changefreq), changefreq,
                              excluded.changefreq),
        priority = coalesce(max(priority, excluded.priority), priority, excluded.priority),
        extras = iif(excluded.extras IS NULL, extras, united(extras, excluded.extras)),
        title = coalesce(title, excluded.title)
    WHERE reason IS excluded.reason
"""


class Arrivals:
    """Holds passes until `store`."""

    def __init__(self, state: State) -> None:
        self._state, self._db, self._is_open = state, state.db, False

    def add(self, source: int, batches: Iterable[Batch], *, withdraws: bool) -> None:
        """Takes one pass of tidy batches. One that raises counts for nothing, unless it was only
        cut short: then what it gave is added, and nothing is withdrawn."""
        if not self._is_open:
            self._db.executescript(_SCHEMA)
            self._is_open = True
        (first,) = self._db.execute("SELECT coalesce(max(rowid), 0) + 1 FROM arrival").fetchone()
        note = "INSERT INTO pass VALUES (?, ?, ?, (SELECT max(rowid) FROM arrival))"
        try:
            for batch in batches:
                insert_columns(self._state, "arrival", columns_of(batch))
        except IncompleteError:
            self._db.execute(note, (source, False, first))
            raise
        self._db.execute(note, (source, withdraws, first))

    def store(self) -> None:
        if not self._is_open:
            return
        db = self._db
        db.create_function("united", 2, united_extras)
        with self._state.transaction():
            if db.execute("SELECT 1 FROM pass WHERE withdraws").fetchone():
                whole = "SELECT source FROM pass WHERE withdraws"
                db.execute(f"DELETE FROM claim WHERE source IN ({whole})")
            restated = f"SELECT loc, source {_ARRIVED} WHERE NOT withdraws"
            db.execute(f"DELETE FROM claim WHERE (loc, source) IN ({restated})")
            db.execute(_INSERT)
        db.execute("DETACH staged")
        self._is_open = False
