"""Runs each source, and stores what it says."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from sitemill.api.building import staging
from sitemill.inventory import claims
from sitemill.inventory.arrivals import Arrivals
from sitemill.inventory.history import has_published
from sitemill.inventory.queries import listed_locs
from sitemill.inventory.sources import follow_moved_folder, inherit_published, known_kinds
from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import IncompleteError, SourceError
from sitemill.model.tidy import tidy
from sitemill.sources.recognize import BY_HAND, Source

_LAST = 3


class Gathered(msgspec.Struct):
    base_url: str | None
    source_ids: list[int] = []
    answered: bool = False  # by any source
    failed: set[str] = set()  # the kinds of the sources that did


def gather(state: State, sources: list[Source], context: Context) -> Gathered:
    """A source that fails is noted, and keeps what it said before."""
    gathered = Gathered(context.settings.base_url)
    follow_moved_folder(state, [source.name for source in sources if source.kind == "folder"])
    known = known_kinds(state)
    for source in sources:
        if source.is_guessed:  # a feed that is down is still a feed
            source.kind = known.get(source.name, source.kind)
    # Feeds and logs forget. With the state lost, only the published sitemap knows their past.
    inherits = not has_published(state) and not any(
        source.withdraws for source in sources if source.name != BY_HAND
    )
    # So too of a site's orphans, where no other source can have listed them.
    is_lone = not has_published(state) and sum(source.name != BY_HAND for source in sources) == 1
    heir, arrivals = None, Arrivals(state)
    for source in sorted(sources, key=_turn):
        base_url = gathered.base_url
        if _turn(source) == _LAST:
            arrivals.store()
            base_url = base_url or _base_of_claims(state, gathered)
        source_id = claims.source_id(state, source.name, source.kind)
        gathered.source_ids.append(source_id)
        heir = source_id if source.kind in ("feed", "oai") else heir
        has_past = {"log": inherits, "site": is_lone}.get(source.kind)
        past = list(listed_locs(state)) if has_past else []
        mount = context.settings.mounts.get(source.target) if source.kind == "folder" else None
        own_context = with_base(context, mount or base_url)
        try:
            found = _run(state, arrivals, source_id, source, own_context, past)
        except (SourceError, IncompleteError) as error:
            context.notes.fail(urls.redact(str(error)))
            gathered.answered |= isinstance(error, IncompleteError)
            gathered.failed.add(source.kind)
        else:
            gathered.base_url = gathered.base_url or found
            gathered.answered = True
    arrivals.store()
    gathered.base_url = gathered.base_url or _base_of_claims(state, gathered)
    if inherits and heir:
        inherit_published(state, heir)
    return gathered


def _turn(source: Source) -> int:
    """Those that can tell the base URL go first, and those that need it last."""
    order = {"site": 0, "folder": 1, "log": _LAST}
    return _LAST if source.name == BY_HAND else order.get(source.kind, 2)


def with_base(context: Context, base_url: str | None) -> Context:
    settings = msgspec.structs.replace(context.settings, base_url=base_url)
    return msgspec.structs.replace(context, settings=settings)


def tidy_batches(source: Source, context: Context) -> Iterator[Batch]:
    base_url, done = context.settings.base_url, 0
    batches: Iterable[Batch] = (tidy(raw, base_url, context.notes) for raw in source.read(context))
    if source.is_staging and base_url:
        batches = staging.made_public(batches, source.name, base_url)
    for batch in batches:
        done += len(batch)
        context.notes.progress("reading", done, None)
        yield batch


def _run(
    state: State,
    arrivals: Arrivals,
    source_id: int,
    source: Source,
    context: Context,
    past: list[str],
) -> str | None:
    """Returns the base URL, if the source can tell it."""
    if source.kind == "site":
        from sitemill.api.observe import crawl_site

        return crawl_site(state, source_id, source.target, context, past=past)
    if source.kind == "folder":
        from sitemill.api.scan import scan_folder

        return scan_folder(state, source_id, Path(source.target), context)
    if source.kind == "log":
        _verify_leads(state, source_id, source, context, past)
    else:
        arrivals.add(source_id, tidy_batches(source, context), withdraws=source.withdraws)
    return None


def _verify_leads(
    state: State, source_id: int, source: Source, context: Context, past: list[str]
) -> None:
    """A log's public URLs are fetched before they are believed; the rest are only suggested."""
    from sitemill.api.observe import crawl_site

    leads = list(past)
    for batch in tidy_batches(source, context):
        if batch.reason:
            claims.suggest(state, source_id, batch)
        else:
            leads += batch.loc
    if leads and context.settings.base_url:
        crawl_site(state, source_id, context.settings.base_url, context, leads=dict.fromkeys(leads))


def _base_of_claims(state: State, gathered: Gathered) -> str | None:
    """The origin of most URLs. A site that could not be reached stays what it was."""
    known = state.get("base_url")
    origin = claims.main_origin(state, gathered.source_ids)
    if origin is None or (known and known.startswith(origin + "/") and not gathered.answered):
        return known
    return origin + "/"
