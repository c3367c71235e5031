"""Which file each listed URL lives in. A file holds a range of ids, so URLs never move."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import msgspec

from sitemill.inventory.claims import insert_columns
from sitemill.inventory.listing import Update
from sitemill.inventory.state import State
from sitemill.model.entry import BATCH_SIZE, Batch, Extras, encode_extras

_END = 2**62
_LISTED = "FROM url WHERE id >= ? AND id < ? AND section = ? AND +reason IS NULL"
# Each column as one JSON array, which costs half as much as rows.
_COLUMNS = f"""
    SELECT json_group_array(loc), json_group_array(lastmod), json_group_array(changefreq),
        json_group_array(priority), group_concat(coalesce(extras, 'null')) {_LISTED}
"""
_decode_extras = msgspec.json.Decoder(list[Extras | None]).decode


class File(NamedTuple):
    name: str
    section: str
    first_id: int
    urls: int = 0
    lastmod: str | None = None
    digest: str | None = None
    stamp: str | None = None


class Span(NamedTuple):
    """The URLs of one file, or those that have none yet."""

    section: str
    start: int
    end: int
    file: File | None
    touched: bool

    @property
    def is_whole(self) -> bool:
        return (self.start, self.end) == (0, _END)


def stored_files(state: State) -> list[File]:
    rows = state.db.execute("SELECT * FROM file ORDER BY section, first_id")
    return [File(*row) for row in rows]


def store_files(state: State, files: list[File]) -> None:
    state.db.execute("DELETE FROM file")
    state.db.executemany("INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?)", files)


def spans(state: State, update: Update, max_urls: int) -> list[Span]:
    """The spans that hold any URL after this update."""
    db = state.db
    db.execute("CREATE INDEX temp.former_place ON former (section, id) WHERE listed")
    left = "SELECT 1 FROM former WHERE id >= ? AND id < ? AND section = ? AND listed"
    new = "SELECT DISTINCT section FROM url WHERE id > ? AND +reason IS NULL"
    grown = {section for (section,) in db.execute(new, (update.top,))}
    sections = {s: list(fs) for s, fs in groupby(stored_files(state), attrgetter("section"))}
    found = [Span(section, 0, _END, None, True) for section in grown - sections.keys()]
    for section, files in sections.items():
        count = f"SELECT count(*) FROM (SELECT 1 {_LISTED} LIMIT {max_urls + 1})"
        shrunk = update.removed and db.execute(count, (0, _END, section)).fetchone()[0] <= max_urls
        if shrunk or any(file.urls > max_urls for file in files):
            found.append(Span(section, 0, _END, files[0], True))
            continue
        starts = [0, *(file.first_id for file in files[1:])]
        for file, start, end in zip(files, starts, [*starts[1:], _END], strict=True):
            touched = (end > update.top and section in grown) or bool(
                db.execute(left, (start, end, section)).fetchone()
            )
            found.append(Span(section, start, end, file, touched))
    occupied = f"SELECT 1 {_LISTED}"
    return sorted(s for s in found if db.execute(occupied, (s.start, s.end, s.section)).fetchone())


def entries(state: State, span: Span) -> Iterator[Batch]:
    """A span's URLs in order."""
    first, start = f"SELECT id {_LISTED} ORDER BY id", span.start
    while found := state.db.execute(f"{first} LIMIT 1", (start, span.end, span.section)).fetchone():
        start = min(found[0] + BATCH_SIZE, span.end)
        *fields, extras = state.db.execute(_COLUMNS, (found[0], start, span.section)).fetchone()
        loc, lastmod, changefreq, priority = map(msgspec.json.decode, fields)
        decoded = _decode_extras(f"[{extras}]") if "{" in extras else ()
        yield Batch(loc, lastmod, changefreq, priority, decoded)


def id_after(state: State, section: str, start: int, count: int) -> int:
    """Where the next file begins, after one of `count` URLs that begins at `start`."""
    query = f"SELECT id + 1 {_LISTED} ORDER BY id LIMIT 1 OFFSET ?"
    return int(state.db.execute(query, (start, _END, section, count - 1)).fetchone()[0])


def adopt_file(state: State, file: File, batch: Batch) -> None:
    """Takes in a published file of which the state knows nothing."""
    (first_id,) = state.db.execute("SELECT coalesce(max(id), 0) + 1 FROM url").fetchone()
    columns = {
        "loc": batch.loc,
        "lastmod": batch.lastmod,
        "changefreq": batch.changefreq,
        "priority": batch.priority,
        "extras": list(map(encode_extras, batch.extras)),
        "section": [file.section] * len(batch),
    }
    insert_columns(state, "url", columns)
    state.db.execute(
        "REPLACE INTO file VALUES (?, ?, ?, ?, ?, ?, ?)", file._replace(first_id=first_id)
    )
