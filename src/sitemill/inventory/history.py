"""The record of builds, and of what each one changed."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import msgspec

from sitemill.inventory.listing import CHANGES, Update
from sitemill.inventory.outbox import Outbox
from sitemill.inventory.state import State
from sitemill.model.report import Change, Report

KEPT_DAYS = 400
KEPT_CHANGES = 1_000_000  # beyond those of the last run
KEPT_REPORTS = 10


def record_changes(state: State, update: Update) -> None:
    """Files an update's changes under the run that is about to be recorded, and queues them."""
    (run,) = state.db.execute("SELECT coalesce(max(id), 0) + 1 FROM run").fetchone()
    values = {"run": run, "top": update.top}
    state.db.execute(f"INSERT INTO change SELECT :run, * FROM ({CHANGES}) ORDER BY loc", values)
    Outbox(state).add_changes(run)


def record_run(state: State, report: Report, now: datetime) -> None:
    db = state.db
    counts = report.listed, report.added, report.changed, report.removed
    run = db.execute(
        "INSERT INTO run VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (now.isoformat(), report.outcome, *counts, msgspec.json.encode(report).decode()),
    ).lastrowid
    db.execute(
        "UPDATE run SET report = NULL WHERE id <= ? - ? AND report IS NOT NULL", (run, KEPT_REPORTS)
    )
    # Age counts from the tenth latest run, so that a clock that jumps ahead erases nothing.
    times = db.execute("SELECT at FROM run ORDER BY id DESC LIMIT ?", (KEPT_REPORTS,))
    oldest = min(datetime.fromisoformat(at) for (at,) in times) - timedelta(days=KEPT_DAYS)
    db.execute("DELETE FROM run WHERE at < ?", (oldest.isoformat(),))
    Outbox(state).drop_old_removals()
    db.execute(
        """DELETE FROM change WHERE run < max(
               (SELECT min(id) FROM run),
               coalesce((SELECT run + 1 FROM change WHERE run < ?
                         ORDER BY run DESC LIMIT 1 OFFSET ?), 0))""",
        (run, KEPT_CHANGES),
    )


def last_changes(state: State) -> Iterator[tuple[str, str, str | None]]:
    """The kind, URL and date of each change in the last build that went through."""
    runs = state.db.execute(
        "SELECT id, added, listed FROM run WHERE outcome IN ('published', 'unchanged') "
        "ORDER BY id DESC LIMIT 2"
    ).fetchall()
    if len(runs) == 1 and runs[0][1] == runs[0][2]:  # the first publication has no history
        return state.db.execute("SELECT 'added', loc, lastmod FROM url WHERE reason IS NULL")
    query = "SELECT kind, loc, lastmod FROM change WHERE run = ? ORDER BY loc"
    return state.db.execute(query, (runs[0][0] if runs else None,))


def changes_of(state: State, loc: str) -> list[Change]:
    """When one URL was added, changed or removed, and its date each time, the latest first."""
    query = """SELECT at, kind, lastmod FROM change JOIN run ON run.id = run
               WHERE loc = ? ORDER BY run DESC"""
    return [Change(*row) for row in state.db.execute(query, (loc,))]


def edit_counts(state: State) -> Iterator[tuple[str, int, float]]:
    """Each URL that has changed: how often, and for how many days it has been watched."""
    return state.db.execute(
        """SELECT loc, count(*) FILTER (WHERE kind = 'changed') AS edits,
               (SELECT julianday(max(at)) FROM run) - julianday(coalesce(
                   max(at) FILTER (WHERE kind = 'added'), (SELECT min(at) FROM run)))
           FROM change JOIN run ON run.id = run GROUP BY loc HAVING edits"""
    )


def has_published(state: State) -> bool:
    return state.get("base_url") is not None
