"""The build of one site into one output: gather, decide, guard, publish."""

import json
import os
import re
from collections.abc import Callable

import msgspec
from xxhash import xxh3_64_hexdigest

from sitemill.api.building import takeover
from sitemill.api.building.gather import Gathered, gather
from sitemill.api.building.oversights import oversights
from sitemill.api.building.robots_file import RobotsFile
from sitemill.api.building.side_files import side_files
from sitemill.api.building.sitemaps import stage_sitemaps
from sitemill.api.indexnow_key import key_file
from sitemill.inventory import claims, files, history, listing, queries
from sitemill.inventory.edits import edits
from sitemill.inventory.hints import computed_hints
from sitemill.inventory.judge import Decision, Judge, values_of
from sitemill.inventory.sources import known_kinds
from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.notes import legible
from sitemill.model.report import NotPublishedError, Report
from sitemill.model.tracking import without_tracking
from sitemill.publish.publication import ENTRY, Publication, is_ours
from sitemill.sources.recognize import BY_HAND, Source

MAX_LOSS = 0.2
MIN_LOST = 5


def build_site(
    state: State, sources: list[Source], publication: Publication, context: Context, report: Report
) -> None:
    """Fills in `report`. Raises NotPublishedError if the published files stay as they were."""
    notes = context.notes
    is_first = not history.has_published(state)
    if is_first and not files.stored_files(state):
        takeover.adopt_own_sitemap(state, publication.target)
    sources = _without_own_files(state, sources, publication, report.output) or sources
    gathered = gather(state, sources, context)
    try:
        if not gathered.answered or gathered.base_url is None:
            if not notes.failures:
                notes.fail("The sources hold no URL, so nothing was published.")
            raise NotPublishedError(report)
        with state.transaction():
            _decide_and_publish(state, gathered, publication, context, report, is_first=is_first)
            _record(state, sources, context, report)
    except NotPublishedError:
        _record(state, sources, context, report)
        raise


def _without_own_files(
    state: State, sources: list[Source], publication: Publication, output: str
) -> list[Source]:
    """`*.txt` takes sitemap.txt, and `*.xml` the sitemap, which would keep its URLs for ever."""
    sides, known = (state.get("side_files") or "").split(), known_kinds(state)

    def is_own(source: Source) -> bool:
        folder, name = os.path.split(source.name)
        if folder != output or name not in publication.stamps:
            return False
        is_new_match = source.pattern is not None and source.name not in known
        return name in sides or (is_new_match and is_ours(name, publication.target.read(name)))

    return [source for source in sources if not is_own(source)]


def _decide_and_publish(
    state: State,
    gathered: Gathered,
    publication: Publication,
    context: Context,
    report: Report,
    *,
    is_first: bool,
) -> None:
    settings, base_url = context.settings, gathered.base_url or ""
    address = settings.sitemap_url or base_url
    report.sitemap = address + ENTRY
    robots = RobotsFile(state, publication, base_url, context)
    before = listing.listed_count(state)

    context.notes.progress("deciding", 0, None)
    claims.retire_other_sources(state, gathered.source_ids, gathered.failed)
    update = listing.update(
        state, _judge(state, base_url, robots.blocker(), context), context.notes
    )
    report.listed = listing.listed_count(state)
    report.added, report.changed, report.removed = update.added, update.changed, update.removed
    report.left_out, report.lost = queries.left_out(state), queries.lost(state)
    report.broken_links = queries.broken_links(state)

    foreign = 0 if before else takeover.count_foreign_urls(state, publication.target, base_url)
    if objection := _objection(report, before, foreign, context, is_first=is_first):
        report.outcome = "held" if before or foreign else "failed"
        context.notes.fail(objection)
        raise NotPublishedError(report)

    context.notes.progress("writing", 0, report.listed)
    _publish(state, update, publication, robots, base_url, context, report)
    if before:
        history.record_changes(state, update)
    report.next_steps = [
        *robots.advice(report.sitemap),
        *oversights(state, publication, report, context),
    ]
    if urls.is_local(base_url):
        context.notes.warn(
            f"The sitemap lists {base_url}, which search engines cannot reach. "
            "Give the public address with --base-url."
        )
    state.set("base_url", base_url)
    state.set("sitemap_url", address)


def _judge(
    state: State, base_url: str, blocked_by: Callable[[str], str | None] | None, context: Context
) -> Judge:
    settings = context.settings
    by_hand = {
        without_tracking(urls.under(base_url, url.loc) or ""): values_of(url)
        for url in settings.urls
    }
    for loc, edit in edits(state).items():
        pairs = zip(edit, by_hand.get(loc, edit), strict=True)
        by_hand[loc] = Decision._make(ours or theirs for ours, theirs in pairs)
    return Judge(context, base_url, by_hand, computed_hints(state, settings), blocked_by)


def _objection(
    report: Report, before: int, foreign: int, context: Context, *, is_first: bool
) -> str | None:
    """Why the published sitemap is better left as it is."""
    if not report.listed:
        return "No URL is left to list, and an empty sitemap is not valid. Nothing was published."
    if context.force:
        return None
    # Another tool's sitemap may spell the same pages otherwise, so only its size counts.
    lost, published = (foreign - report.listed, foreign) if foreign else (report.removed, before)
    if lost >= MIN_LOST and lost > MAX_LOSS * published:
        return (
            f"Held back: the sitemap would lose {lost:,} of its {published:,} URLs. "
            "If that is meant, run again with --force."
        )
    if is_first and report.removed and context.notes.failures:
        return (
            f"Held back: the state is new and this run is incomplete, so the {lost:,} published "
            "URLs that it did not find may still exist. Run again, or publish with --force."
        )
    return None


def _publish(
    state: State,
    update: listing.Update,
    publication: Publication,
    robots: RobotsFile,
    base_url: str,
    context: Context,
    report: Report,
) -> None:
    address = report.sitemap.removesuffix(ENTRY)
    former_sides = json.loads(state.get("side_digests") or "{}")

    def is_own(name: str, data: bytes | None) -> bool:
        return is_ours(name, data) or former_sides.get(name) == xxh3_64_hexdigest(data or b"")

    def keep_foreign(name: str, old: bytes) -> None:
        if name.startswith("sitemap") and not is_own(name, old):
            takeover.keep_copy(state, context, name, old)

    was_lost = state.get("side_digests") is None and bool(files.stored_files(state))
    publication.before_replacing = keep_foreign
    published = stage_sitemaps(state, update, publication, address, context)
    sides = {}
    for name, data in side_files(state, base_url, address, context):
        publication.add(name, data)
        sides[name] = xxh3_64_hexdigest(data)
    robots.stage(report.sitemap)
    if key := key_file(state, context.settings):
        publication.add(*key)
    unused = publication.stamps.keys() - publication.names
    outdated = []
    for name in sorted(unused):
        old = publication.target.read(name)
        # With the state lost, only its name tells that sitemap-5.txt went on from our sitemap.txt.
        if is_own(name, old) or (was_lost and re.sub(r"-\d+\.", ".", name) in sides):
            outdated.append(name)
            if old and not publication.dry_run:
                keep_foreign(name, old)
    publication.finish(outdated)
    files.store_files(state, [f._replace(stamp=publication.stamps.get(f.name)) for f in published])
    state.set("side_files", " ".join(sides))
    state.set("side_digests", json.dumps(sides))
    report.written = [
        "the IndexNow key file" if key and name == key[0] else name for name in publication.written
    ]
    report.deleted = publication.deleted
    report.outcome = "published" if report.written or report.deleted else "unchanged"


def _record(state: State, sources: list[Source], context: Context, report: Report) -> None:
    """Keeps the report, and the settings less their secrets, for the other commands."""
    report.warnings, report.failures = context.notes.warnings, context.notes.failures
    public = msgspec.structs.replace(context.settings, auth=None, headers={}, proxy=None)
    public.sources = list(dict.fromkeys(s.pattern or s.name for s in sources if s.name != BY_HAND))
    public.ping = list(map(urls.redact, public.ping))
    public.output = report.output
    withheld = [name for name in ("auth", "headers", "proxy") if getattr(context.settings, name)]
    withheld += {"password" for text in context.settings.sources if urls.redact(text) != text}
    with state.transaction():
        history.record_run(state, report, context.now)
        if report.outcome == "failed" and history.has_published(state):
            return  # the dashboard rebuilds with the settings that last worked
        state.set("output", report.output)
        state.set("withheld", " ".join(withheld))
        state.set("folder", legible(os.getcwd()))
        text = json.dumps(msgspec.to_builtins(public, enc_hook=str), ensure_ascii=False)
        state.set("settings", legible(text))
