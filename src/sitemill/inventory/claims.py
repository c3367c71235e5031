"""The sources, and what each says."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.entry import Batch, by_row, encode_extras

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


def columns_of(batch: Batch) -> dict[str, Sequence[Any]]:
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


def suggest(state: State, source: int, batch: Batch) -> None:
    """Notes URLs that are not to be listed, unless the source already knows better."""
    insert_columns(
        state, "claim", columns_of(batch) | {"line": (), "source": [source] * len(batch)}
    )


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
