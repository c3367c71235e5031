"""Gathers the crawlers' visits for `coverage`, from access logs."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sitemill.engines.crawler_checks import check_by
from sitemill.engines.crawler_hits import Hits, waste
from sitemill.formats.access_log import LogBatch, read_log
from sitemill.inventory.outbox import origins
from sitemill.inventory.state import State
from sitemill.inventory.visits import reading
from sitemill.model.context import Context
from sitemill.model.coverage import CRAWLERS, LogSummary
from sitemill.model.errors import SourceError


def count_logs(
    state: State, files: list[Path], check: str | None, context: Context
) -> LogSummary | None:
    """Keeps nothing unless the logs can tell who crawled."""
    base, notes, lines = state.get("base_url") or "", context.notes, 0
    hits = Hits([base, *origins(state, "url")], check_by(check, context.settings))

    def batches() -> Iterator[LogBatch]:
        nonlocal lines
        for file in files:
            has_agents, read = False, 0
            try:
                for batch in read_log(file, containing="bot"):
                    has_agents = has_agents or _names_agents(batch)
                    read += len(batch.path) + batch.junk + batch.skipped
                    notes.progress("reading logs", lines + read, None)
                    yield batch
                if not has_agents:
                    _require_agents(file)
            except SourceError as error:
                notes.fail(str(error))
                read *= has_agents  # a file cut short counts as far as it goes
            lines += read

    with reading(state, hits.tally(batches())) as visits:
        hours = hits.hours()
        genuine: dict[str, int] = {c: sum(h[2] for h in hours if h[1] == c) for c in CRAWLERS}
        impostors = sum(hour[4] for hour in hours)
        if impostors and not any(genuine.values()):
            raise SourceError(
                f"None of the {impostors:,} crawler hits came from a crawler's address. If the "
                "logs show a proxy's address, leave out --verify-crawlers."
            )
        if hits.elsewhere and not any(genuine.values()):
            raise SourceError(f"The logs show crawlers only outside {base}. Give that site's logs.")
        if not lines:
            notes.warn("No usable log line was found.")
            return None
        visits.keep(hours)
        return LogSummary(lines, genuine, impostors if check else None, waste(visits.unlisted()))


def _names_agents(batch: LogBatch) -> bool:
    return any(agent not in ("", "-") for agent in batch.agent)


def _require_agents(file: Path) -> None:
    """Judges a log by its beginning. One that was just rotated is empty."""
    start = list(islice(read_log(file), 2))
    if start and not any(batch.path for batch in start):
        raise SourceError(f"{file} is not a log in the combined or the W3C format.")
    if start and not any(map(_names_agents, start)):
        raise SourceError(
            f"{file} names no user agents, so crawlers cannot be told from visitors. "
            'Have the server log in the "combined" format.'
        )
