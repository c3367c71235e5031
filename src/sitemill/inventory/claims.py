"""What each source says: storing it, and withdrawing it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.entry import Batch, by_row, encode_extras, united_extras
from sitemill.model.errors import IncompleteError

_ROWS_AT_ONCE = 1_000


def source_id(state: State, name: str, kind: str) -> int:
    state.db.execute(
        "INSERT INTO source (name, kind) VALUES (?, ?) ON CONFLICT DO UPDATE SET kind = ?",
        (name, kind, kind),
    )
    return int(state.db.execute("SELECT id FROM source WHERE name = ?", (name,)).fetchone()[0])


def retire_other_sources(state: State, kept: Collection[int], failed: Collection[str]) -> None:
    """A source that is no longer named takes its URLs along.

    It stays while one of its kind has `failed`, which may be its successor.
    """
    for source, kind in state.db.execute("SELECT id, kind FROM source").fetchall():
        if source not in kept and kind not in failed:
            state.db.execute("DELETE FROM claim WHERE source = ?", (source,))
            state.db.execute("DELETE FROM source WHERE id = ?", (source,))


def record(state: State, source: int, batches: Iterable[Batch], *, withdraws: bool) -> None:
    """Stores one pass of tidy batches. A pass that raises stores nothing, unless it was only cut
    short: then what it gave is added, and nothing is withdrawn."""
    with _arrival(state):
        try:
            for batch in batches:
                insert_columns(state, "arrival", _columns(batch))
        except IncompleteError:
            _replace_claims(state, source, withdraws=False)
            raise
        _replace_claims(state, source, withdraws=withdraws)


@contextmanager
def _arrival(state: State) -> Iterator[None]:
    """A table in a temporary database of its own, which needs no journal and goes at no cost."""
    state.db.executescript(
        """ATTACH '' AS pass; PRAGMA pass.page_size = 65536; PRAGMA pass.journal_mode = OFF;
           CREATE TABLE pass.arrival
               (loc, lastmod, changefreq, priority, extras, title, line, reason)"""
    )
    try:
        yield
    finally:
        state.db.execute("DETACH pass")


def _columns(batch: Batch) -> dict[str, Sequence[Any]]:
    return {
        "loc": batch.loc,
        "lastmod": batch.lastmod,
        "changefreq": batch.changefreq,
        "priority": batch.priority,
        "extras": list(map(encode_extras, batch.extras)) if any(batch.extras) else (),
        "title": [t and str(t).encode(errors="replace").decode() for t in batch.title],
        "line": batch.line,
        "reason": [batch.reason.value] * len(batch) if batch.reason else (),
    }


def insert_columns(state: State, table: str, columns: dict[str, Sequence[Any]]) -> None:
    """Many rows in each statement and no empty column: binding values is the main cost."""
    present = {name: values for name, values in columns.items() if any(values)}
    width, names = len(present), ", ".join(present)
    values = by_row(list(present.values()))
    for start in range(0, len(values), width * _ROWS_AT_ONCE or 1):
        part = values[start : start + width * _ROWS_AT_ONCE]
        rows = ",".join([f"({','.join('?' * width)})"] * (len(part) // width))
        state.db.execute(f"INSERT OR IGNORE INTO {table} ({names}) VALUES {rows}", part)


def _replace_claims(state: State, source: int, *, withdraws: bool) -> None:
    """Rows of one URL merge, but one that is ruled out adds nothing to one that is not."""
    state.db.create_function("united", 2, united_extras)
    only_restated = "" if withdraws else "AND loc IN (SELECT loc FROM arrival)"
    with state.transaction():
        state.db.execute(f"DELETE FROM claim WHERE source = ? {only_restated}", (source,))
        state.db.execute(
            """
            INSERT INTO claim
                (source, loc, lastmod, changefreq, priority, extras, title, found_on, reason)
            SELECT ?, * FROM arrival WHERE true ORDER BY loc, reason
            ON CONFLICT DO UPDATE SET
                lastmod = iif(julianday(lastmod) >= julianday(excluded.lastmod), lastmod,
                              coalesce(excluded.lastmod, lastmod)),
                changefreq = coalesce(min(changefreq, excluded.changefreq), changefreq,
                                      excluded.changefreq),
                priority = coalesce(max(priority, excluded.priority), priority, excluded.priority),
                extras = iif(excluded.extras IS NULL, extras, united(extras, excluded.extras)),
                title = coalesce(title, excluded.title)
            WHERE reason IS excluded.reason
            """,
            (source,),
        )


def suggest(state: State, source: int, batch: Batch) -> None:
    """Notes URLs that are not to be listed, unless the source already knows better."""
    insert_columns(state, "claim", _columns(batch) | {"line": (), "source": [source] * len(batch)})


def main_origin(state: State, sources: Collection[int]) -> str | None:
    """The origin on which these sources would list the most URLs."""
    found = list(_origins(state))
    if len(found) < 2:
        return found[0] if found else None
    count = f"""SELECT count(*) FROM claim WHERE loc >= ?1 || '/' AND loc < ?1 || '0'
                AND reason IS NULL AND source IN ({",".join(map(str, sources))})"""
    return max(found, key=lambda origin: state.db.execute(count, (origin,)).fetchone()[0])


def _origins(state: State) -> Iterator[str]:
    after = ""
    while loc := state.db.execute("SELECT min(loc) FROM claim WHERE loc > ?", (after,)).fetchone()[
        0
    ]:
        yield urls.origin(loc)
        after = urls.origin(loc) + "0"  # "0" follows "/"


def source_kinds(state: State) -> set[str]:
    return {kind for (kind,) in state.db.execute("SELECT kind FROM source")}
