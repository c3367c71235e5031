"""What the owner asks for in the dashboard, kept in a small file beside the state.

A build may hold the state's write lock for minutes. This file can always be written, and an edit
waits here until the state can take it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from sitemill.inventory.state import State
from sitemill.model.dashboard import Edit, Schedule
from sitemill.model.errors import SitemillError

_SCHEMA = """
    -- `delivered` is the last run before the state took the edit; NULL until then.
    CREATE TABLE IF NOT EXISTS edit (loc PRIMARY KEY, exclude, changefreq, priority, delivered);
    CREATE TABLE IF NOT EXISTS schedule (one PRIMARY KEY, hours, submit, tried);
"""
_EDITS = "SELECT loc, exclude, changefreq, priority FROM edit"


def add_edit(path: Path, edit: Edit) -> None:
    with _desk(path) as desk:
        values = edit.loc, edit.exclude, edit.changefreq, edit.priority
        desk.execute("REPLACE INTO edit VALUES (?, ?, ?, ?, NULL)", values)


def undelivered(path: Path) -> list[tuple[str, int, str | None, str | None]]:
    """The edits that the state at `path` does not hold yet."""
    return _read(path, f"{_EDITS} WHERE delivered IS NULL")


def deliver(state: State) -> None:
    """Moves the waiting edits into the state, unless another process is writing to it."""
    if not undelivered(state.path):
        return
    state.db.execute("PRAGMA busy_timeout = 0")
    try:
        with _desk(state.path) as desk, state.transaction():
            rows = desk.execute(f"{_EDITS} WHERE delivered IS NULL").fetchall()
            state.db.executemany("REPLACE INTO edit VALUES (?, ?, ?, ?)", rows)
            state.db.execute(
                "DELETE FROM edit WHERE NOT exclude AND coalesce(changefreq, priority) IS NULL"
            )
            run = state.db.execute("SELECT coalesce(max(id), 0) FROM run").fetchone()
            desk.execute("UPDATE edit SET delivered = ? WHERE delivered IS NULL", run)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise


def edits(state: State, published: int) -> dict[str, Edit]:
    """Every edit in force, and those that the run `published` has not seen are `waiting`."""
    unseen = _read(state.path, f"{_EDITS} WHERE delivered IS NULL OR delivered >= ?", published)
    return {
        loc: Edit(loc, bool(exclude), changefreq, priority, waiting)
        for waiting, rows in ((False, state.db.execute(_EDITS)), (True, unseen))
        for loc, exclude, changefreq, priority in rows
    }


def schedule(path: Path) -> Schedule:
    rows = _read(path, "SELECT hours, submit, tried FROM schedule")
    return next((Schedule(hours, bool(submit), at) for hours, submit, at in rows), Schedule())


def set_schedule(path: Path, plan: Schedule) -> None:
    with _desk(path) as desk:
        desk.execute(
            "REPLACE INTO schedule VALUES (1, ?, ?, ?)", (plan.hours, plan.submit, plan.tried)
        )


def _read(path: Path, query: str, *values: object) -> list[Any]:
    if not _beside(path).exists():
        return []
    with _connect(path) as desk:
        return desk.execute(query, values).fetchall()


@contextmanager
def _desk(path: Path) -> Iterator[sqlite3.Connection]:
    with _connect(path) as desk, desk:
        desk.execute("BEGIN IMMEDIATE")
        yield desk


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    file = _beside(path)
    with ExitStack() as stack:
        try:
            if not file.exists():
                file.touch(mode=0o600)
            desk = stack.enter_context(closing(sqlite3.connect(file)))
            desk.executescript(_SCHEMA)
        except (OSError, sqlite3.DatabaseError) as error:
            raise SitemillError(
                f"Cannot use {file}: {error}. Make it writable, or move it away and set the "
                "dashboard's schedule and latest edits again."
            ) from error
        yield desk


def _beside(path: Path) -> Path:
    return Path(f"{path}-desk")
