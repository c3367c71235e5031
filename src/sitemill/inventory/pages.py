"""What is remembered of one source's pages, and how a new pass over them is taken in."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from typing import Any, TypeVar

from msgspec import json, msgpack
from msgspec.structs import replace

from sitemill.inventory.claims import insert_columns
from sitemill.inventory.clock import steady_now
from sitemill.inventory.dating import SEEN, TAKEN_OVER, Dated, Dating
from sitemill.inventory.duplicates import decide_canonicals, decide_twins, twin_key
from sitemill.inventory.outage import Outage
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.dates import w3c
from sitemill.model.entry import encode_extras
from sitemill.model.link_keys import keys_of
from sitemill.model.notes import Notes
from sitemill.model.observation import Observation
from sitemill.model.reason import Reason
from sitemill.model.tidy_extras import tidy_extras

T = TypeVar("T")
Row = tuple[Any, ...]

_CHUNK = 500
_CACHE_KB = 96_000
_NO_ANSWER = (Reason.UNKNOWN, Reason.NOT_REACHED)
_UNDATED = Dated()
_DATED = ", ".join(Dated._fields)
_LISTED_TITLE = """(SELECT coalesce(title, '') FROM claim c
    WHERE c.loc = page.loc AND c.source = page.source AND c.reason IS NULL)"""
_encode, _decode = msgpack.Encoder().encode, msgpack.Decoder(Observation).decode

_PAGE = """id source loc key reason detail found_on depth observation canonical expires
    twin_key""".split()
_CLAIM = "source loc reason detail found_on title extras lastmod dated_by".split()


class Pages:
    """The pages of one crawl or folder."""

    def __init__(self, state: State, source_id: int) -> None:
        self._state, self._db, self._source = state, state.db, source_id
        self.unread = 0  # the URLs of a pass that are left out since they have never answered

    def recall(self, locs: Iterable[str]) -> dict[str, Observation]:
        return {
            loc: _observation(loc, *row)
            for chunk in _chunks(locs)
            for loc, row in self._stored("found_on, depth, observation", chunk).items()
        }

    def locs(self) -> Iterator[str]:
        """Every page that was listable when last seen, that only our look keeps unlisted, or that
        is still published because its loss was held back."""
        query = """SELECT loc FROM claim ours WHERE source = ? AND (reason IS NULL OR (
            EXISTS (SELECT 1 FROM claim WHERE loc = ours.loc AND reason IS NULL)
            AND reason = (SELECT reason FROM url WHERE loc = ours.loc)) OR (
            EXISTS (SELECT 1 FROM url WHERE loc = ours.loc AND reason IS NULL)
            AND NOT EXISTS (SELECT 1 FROM claim WHERE loc = ours.loc AND reason IS NULL)))"""
        return (loc for (loc,) in self._db.execute(query, (self._source,)))

    def less_echoes(self, locs: Iterable[str]) -> list[str]:
        """Of the URLs in our own sitemap, all but those that only another source put there."""
        query = """SELECT value FROM json_each(?2)
            WHERE EXISTS (SELECT 1 FROM page WHERE source = ?1 AND loc = value)
            OR NOT (EXISTS (SELECT 1 FROM url WHERE loc = value AND reason IS NULL)
                OR EXISTS (SELECT 1 FROM change WHERE loc = value))"""
        rows = self._db.execute(query, (self._source, json.encode(list(locs)).decode()))
        return [loc for (loc,) in rows]

    def locs_of(self, keys: Iterable[int]) -> dict[int, str]:
        known: dict[int, str] = {}
        for chunk in _chunks(keys):
            query = f"SELECT key, loc FROM page WHERE +source = ? AND key IN ({_marks(chunk)})"
            known.update(self._db.execute(query, (self._source, *chunk)))
        return known

    def observations(self) -> Iterator[Observation]:
        query = "SELECT loc, found_on, depth, observation FROM page WHERE source = ? ORDER BY loc"
        return (_observation(*row) for row in self._db.execute(query, (self._source,)))

    def settle(
        self, observations: Callable[[], Iterable[Observation]], context: Context, *, complete: bool
    ) -> None:
        """Takes in a whole pass: updates the pages, their dates and this source's claims.

        `complete` says that a URL which was not observed is gone.
        """
        with _roomy_cache(self._db), self._state.transaction():
            context = replace(context, now=steady_now(self._state, context))
            (last_id,) = self._db.execute("SELECT coalesce(max(id), 0) FROM page").fetchone()
            dating, outage = self._survey(observations(), context)
            met, new_ids = bytearray(last_id + 1), count(last_id + 1)
            for chunk in _chunks(observations()):
                fresh = self._sift(chunk, outage, met)
                self._store(fresh, dating, new_ids, context.notes)
            complete = complete and not outage.pages  # a maintenance page hides the links
            if complete and last_id:
                self._forget_all_but(met)
            if last_id:
                self._mend_future_dates(w3c(context.now))
            self._decide_across_pages(context, complete=complete)
        if outage.pages:
            context.notes.fail(
                f"{outage.pages:,} pages that used to differ now {outage.cause} "
                f"({outage.example} is one). That looks like an outage, so they keep their "
                "entries and dates. Run again when the site is back, or with --force if the "
                "change is meant."
            )

    def _survey(self, seen: Iterable[Observation], context: Context) -> tuple[Dating, Outage]:
        """Looks over the pass for what no single page can show."""
        dating, outage = Dating(context.now), Outage(self._db)
        known = 0 if context.force else self.listed()
        for chunk in _chunks(one for one in seen if one.stamped or not one.unchanged):
            before = (
                self._stored(f"{_LISTED_TITLE}, {_DATED}", [one.loc for one in chunk])
                if known
                else {}
            )
            for one in chunk:
                dating.survey(one)
                if (row := before.get(one.loc)) and row[0] is not None:
                    outage.survey(one, Dated(*row[1:]), row[0])
        outage.conclude(known)
        return dating, outage

    def _sift(self, chunk: list[Observation], outage: Outage, met: bytearray) -> list[Observation]:
        """The observations that bring news. Ticks off the stored pages in `met`, by their ids."""
        stored = self._stored("id, reason, found_on, depth", [seen.loc for seen in chunk])
        fresh, refound = [], []
        for seen in chunk:
            row = stored.get(seen.loc)
            if outage.covers(seen, is_new=row is None):
                seen = Observation(seen.loc, Reason.UNKNOWN, "an outage", found_on=seen.found_on)
            if row is None:
                fresh.append(seen)
                continue
            page, reason, found_on, depth = row
            if page < len(met):
                met[page] = True
            if seen.reason in _NO_ANSWER and reason not in _NO_ANSWER:
                continue
            if not seen.unchanged:
                fresh.append(seen)
            elif seen.reason != reason:
                last = self.recall([seen.loc])[seen.loc]
                fresh.append(replace(last, reason=seen.reason, detail=seen.detail))
            elif seen.found_on != found_on or seen.depth != depth:
                refound.append((seen.found_on, seen.loc, self._source, seen.depth))
        self._db.executemany(
            "UPDATE page SET found_on = ?, depth = ?4 WHERE loc = ?2 AND source = ?3", refound
        )
        self._db.executemany(
            "UPDATE claim SET found_on = ? WHERE loc = ? AND source = ?", [r[:3] for r in refound]
        )
        return fresh

    def _store(
        self, chunk: list[Observation], dating: Dating, new_ids: Iterator[int], notes: Notes
    ) -> None:
        if not chunk:
            return
        locs, source = [seen.loc for seen in chunk], self._source
        stored = self._stored(f"id, {_DATED}", locs)
        query = f"SELECT loc, lastmod FROM url WHERE +reason IS NULL AND loc IN ({_marks(locs)})"
        published = dict(self._db.execute(query, locs))
        pages, claims = [], []
        for seen, key in zip(chunk, keys_of(locs), strict=True):
            loc, facts = seen.loc, seen.facts
            row = stored.get(loc)
            page, dated = (row[0], Dated(*row[1:])) if row else (next(new_ids), _UNDATED)
            reason, detail = _verdict(seen)
            canonical = expires = twins = extras = None
            if facts and not reason:
                dated = dating.date(seen, facts, dated, published.get(loc))
                canonical = facts.canonical if facts.canonical != loc else None
                expires, twins = facts.expires, twin_key(loc, facts)
                extras = facts.extras and encode_extras(tidy_extras(facts.extras, loc, None, notes))
            elif reason in _NO_ANSWER and loc in published:  # the state was lost
                reason = detail = None
                dated = Dated(lastmod=published[loc], dated_by=TAKEN_OVER)
            self.unread += reason in _NO_ANSWER
            look = seen.reason, seen.detail, seen.found_on, seen.depth, _packed(seen)
            pages.append((page, source, loc, key, *look, canonical, expires, twins, *dated))
            shown = (facts and facts.title) or None, extras, dated.lastmod, dated.dated_by
            claims.append((source, loc, reason, detail, seen.found_on, *shown))
        if stored:
            for table in ("page", "claim"):
                query = f"DELETE FROM {table} WHERE source = ? AND loc IN ({_marks(locs)})"
                self._db.execute(query, (source, *locs))
        insert_columns(self._state, "page", _by_column([*_PAGE, *Dated._fields], pages))
        insert_columns(self._state, "claim", _by_column(_CLAIM, claims))

    def _forget_all_but(self, met: bytearray) -> None:
        query = "SELECT id FROM page WHERE source = ? AND id < ?"
        rows = self._db.execute(query, (self._source, len(met)))
        gone = [row for row in rows if not met[row[0]]]
        self._db.executemany(
            "DELETE FROM claim WHERE (loc, source) = (SELECT loc, source FROM page WHERE id = ?)",
            gone,
        )
        self._db.executemany("DELETE FROM page WHERE id = ?", gone)

    def _mend_future_dates(self, now: str) -> None:
        """Mends the dates of edits that were seen while the clock ran over a day ahead."""
        for table in ("page", "claim"):
            self._db.execute(
                f"""UPDATE {table} SET lastmod = ?1 WHERE +source = ?2 AND dated_by = ?3
                    AND julianday(lastmod) > julianday(?1) + 1""",
                (now, self._source, SEEN),
            )

    def _decide_across_pages(self, context: Context, *, complete: bool) -> None:
        """Decides anew what may change for a page that has not changed itself."""
        self._db.execute(
            "UPDATE claim SET reason = NULL, detail = NULL WHERE source = ? AND reason IN (?, ?)",
            (self._source, Reason.CANONICAL, Reason.TWIN),
        )
        decide_canonicals(self._db, self._source, context.notes, complete=complete)
        self._db.execute(
            """UPDATE claim SET reason = ?1, detail = 'unavailable_after has passed'
               WHERE source = ?2 AND loc IN (SELECT loc FROM page
                   WHERE +source = ?2 AND julianday(expires) <= julianday(?3))""",
            (Reason.NOINDEX, self._source, context.now.isoformat()),
        )
        decide_twins(self._db, self._source)

    def listed(self) -> int:
        query = "SELECT count(*) FROM claim WHERE source = ? AND reason IS NULL"
        return int(self._db.execute(query, (self._source,)).fetchone()[0])

    def _stored(self, columns: str, locs: list[str]) -> dict[str, Row]:
        query = f"SELECT loc, {columns} FROM page WHERE source = ? AND loc IN ({_marks(locs)})"
        return {row[0]: row[1:] for row in self._db.execute(query, (self._source, *locs))}


@contextmanager
def _roomy_cache(db: sqlite3.Connection) -> Iterator[None]:
    """Pages come in no order, so that a large site touches the whole of each index."""
    (usual,) = db.execute("PRAGMA cache_size").fetchone()
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")


def _verdict(seen: Observation) -> tuple[Reason | None, str | None]:
    """What speaks against a page, whatever the other pages say."""
    facts = seen.facts
    if seen.reason or facts is None:
        return seen.reason or Reason.UNKNOWN, seen.detail or None
    if facts.refresh:
        return Reason.REDIRECT, facts.refresh
    if facts.noindex:
        return Reason.NOINDEX, None
    return Reason.PROTECTED if facts.protected else None, None


def _packed(seen: Observation) -> bytes:
    """Less the long texts that have columns of their own."""
    return _encode(replace(seen, loc="", found_on=""))


def _observation(loc: str, found_on: str, depth: int, packed: bytes) -> Observation:
    seen = _decode(packed)
    seen.loc, seen.found_on, seen.depth = loc, found_on, depth
    return seen


def _by_column(names: list[str], rows: Sequence[Row]) -> dict[str, Sequence[Any]]:
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))
