"""Gathers Google's verdicts for `coverage`, from its exports and from its API."""

import time
from collections import deque
from datetime import timedelta
from itertools import islice
from pathlib import Path

from sitemill.engines import google_account
from sitemill.engines.search_console import QuotaError, SearchConsole, covers
from sitemill.engines.service import EngineError
from sitemill.formats.search_console.export import Export
from sitemill.inventory import evidence
from sitemill.inventory.outbox import origins
from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.coverage import Evidence
from sitemill.model.engine_settings import Google
from sitemill.model.errors import SourceError
from sitemill.net.client import Client

SHOWN_WITHIN = timedelta(days=7)
INSPECTIONS_A_MINUTE = 600
_AT_A_TIME = 20  # inspections, stored together


def keep_export(state: State, path: Path, export: Export) -> None:
    """Redirects are often on the site's other scheme or www form, so those count as the site."""
    ours = {urls.host(origin).removeprefix("www.") for origin in origins(state, "url")}
    theirs = {urls.host(item.loc).removeprefix("www.") for item in export.evidence}
    if theirs and theirs.isdisjoint(ours):
        raise SourceError(
            f"{path} is about {min(theirs)}, but the sitemap is that of {state.get('base_url')}."
        )
    with state.transaction():
        if export.whole:
            evidence.withdraw_export(state, export.whole, export.day)
        evidence.add_evidence(state, export.evidence)


def ask_google(state: State, context: Context) -> None:
    """Pages shown in search are indexed. The day's inspections go to the others."""
    from dateutil.tz import gettz

    settings = context.settings.google or Google()
    today = context.now.astimezone(gettz("America/Los_Angeles")).date()  # Google's day
    with Client(context.settings) as client:
        account = google_account.Account(client, settings, google_account.READ)
        console = SearchConsole(account, settings)
        site = console.site_for(state.get("base_url") or "")
        for shown in console.shown(site, today - SHOWN_WITHIN, today):
            evidence.add_evidence(state, shown)
        _inspect(state, console, site, f"{today} {site}", settings.inspections, context)


def _inspect(
    state: State, console: SearchConsole, site: str, day: str, quota: int, context: Context
) -> None:
    notes, now = context.notes, context.now.isoformat()
    counted_day, _, count = (state.get("inspections") or "").rpartition(" ")
    used = int(count) if counted_day == day else 0
    covered = tuple(origin for origin in origins(state, "url") if covers(site, origin)) or site
    due = (
        row for row in evidence.due_for_inspection(state, context.now) if row[0].startswith(covered)
    )
    queue = list(islice(due, max(quota - used, 0)))
    unknown = sum(is_unknown for _, is_unknown in queue) + sum(is_unknown for _, is_unknown in due)
    began: deque[float] = deque(maxlen=INSPECTIONS_A_MINUTE // _AT_A_TIME)
    errors: list[EngineError] = []
    for start in range(0, len(queue), _AT_A_TIME):
        notes.progress("inspecting", start, len(queue))
        if len(began) == began.maxlen:
            time.sleep(max(0, began[0] + 60 - time.monotonic()))
        chunk = dict(queue[start : start + _AT_A_TIME])
        answers = list(console.inspect(site, chunk, now))
        began.append(time.monotonic())
        verdicts = [answer for answer in answers if isinstance(answer, Evidence)]
        errors += [answer for answer in answers if isinstance(answer, EngineError)]
        spent = any(isinstance(error, QuotaError) for error in errors)
        with state.transaction():
            evidence.add_evidence(state, verdicts)
            evidence.mark_asked(state, [v.loc for v in verdicts] if spent else chunk, now)
            state.set("inspections", f"{day} {(used := used + len(verdicts))}")
        unknown -= sum(chunk[verdict.loc] for verdict in verdicts)
        if spent or not verdicts:
            break
    left = f"Pages yet to be inspected: {unknown:,}. " if unknown else ""
    if any(isinstance(error, QuotaError) for error in errors) or (unknown and quota and not errors):
        (notes.fail if unknown else notes.warn)(
            f"Google's quota of inspections is used up for now. {left}"
            "Run the command again tomorrow: it goes on where it stopped."
        )
    elif errors:
        notes.fail(f"{errors[-1]} {left}What was learned is kept.")
