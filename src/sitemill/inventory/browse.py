"""The dashboard's questions to the state. None takes longer as the site grows."""

from collections.abc import Sequence
from itertools import islice

import msgspec

from sitemill.inventory.state import State
from sitemill.model.dashboard import Run, UrlRow
from sitemill.model.observation import Observation
from sitemill.model.report import Report

TITLE = "(SELECT max(nullif(title, '')) FROM claim WHERE claim.loc = url.loc)"
_RUN = f"SELECT {', '.join(Run.__struct_fields__)} FROM run"


def runs(state: State, limit: int) -> list[Run]:
    """The latest first."""
    return [Run(*row) for row in state.db.execute(f"{_RUN} ORDER BY id DESC LIMIT ?", (limit,))]


def last_good_run(state: State) -> Run | None:
    """The run whose decisions the table `url` holds."""
    query = f"{_RUN} WHERE outcome IN ('published', 'unchanged') ORDER BY id DESC LIMIT 1"
    row = state.db.execute(query).fetchone()
    return Run(*row) if row else None


def listed_by_day(state: State) -> list[tuple[str, int]]:
    rows = state.db.execute(
        """SELECT substr(at, 1, 10) AS day, listed, max(id) FROM run
           WHERE outcome IN ('published', 'unchanged') GROUP BY day ORDER BY day"""
    )
    return [(day, listed) for day, listed, _ in rows]


def report_of(state: State, run: Run | None) -> Report | None:
    row = run and state.db.execute("SELECT report FROM run WHERE id = ?", (run.id,)).fetchone()
    return msgspec.json.decode(row[0], type=Report) if row and row[0] else None


def source_kinds(state: State) -> dict[str, str]:
    return dict(state.db.execute("SELECT name, kind FROM source"))


def pages_seen(state: State) -> int:
    """At most so many were crawled or scanned."""
    return int(state.db.execute("SELECT coalesce(max(id), 0) FROM page").fetchone()[0])


def urls_by_file(state: State) -> dict[str, int]:
    return dict(state.db.execute("SELECT name, urls FROM file ORDER BY length(name), name"))


def just_crawled(state: State, limit: int) -> list[Observation]:
    """The last visits in the journal of a crawl under way, the latest first."""
    batches = state.db.execute("SELECT visits FROM journal ORDER BY id DESC LIMIT ?", (limit,))
    decode = msgspec.msgpack.Decoder(list[Observation]).decode
    return list(islice((seen for (batch,) in batches for seen in decode(batch)[::-1]), limit))


def rows(state: State, ids: Sequence[int]) -> list[UrlRow]:
    """In the order of `ids`, less those that have gone."""
    query = f"SELECT loc, {TITLE}, reason, lastmod, changefreq, priority FROM url WHERE id = ?"
    return [UrlRow(*row) for number in ids for row in state.db.execute(query, (number,))]
