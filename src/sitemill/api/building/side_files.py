"""The files that go beside the sitemap on request."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from sitemill.formats.sitemap import writer as sitemap_writer
from sitemill.inventory import queries
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.entry import BATCH_SIZE, Batch

FEED = "sitemap.atom"
FEED_ENTRIES = 100
RECENT = "sitemap-recent.xml"


def side_files(
    state: State, base_url: str, address: str, context: Context
) -> Iterator[tuple[str, bytes]]:
    settings = context.settings
    if settings.recent:
        since = (context.now - timedelta(days=min(settings.recent, 36_500))).date().isoformat()
        if rows := queries.latest(state, settings.max_urls, since):
            locs, _, dates = zip(*rows, strict=True)
            lines = sitemap_writer.url_lines(Batch(locs, dates))
            newest = next(sitemap_writer.split([lines], settings.max_urls, settings.max_bytes))
            yield RECENT, sitemap_writer.urlset(RECENT, newest.text)
    if settings.text:
        listed = queries.listed_locs(state)
        blocks = map(sitemap_writer.text_lines, iter(lambda: list(islice(listed, BATCH_SIZE)), []))
        parts = sitemap_writer.split(blocks, settings.max_urls, settings.max_bytes)
        for number, part in enumerate(parts, 1):
            yield "sitemap.txt" if number == 1 else f"sitemap-{number}.txt", part.text
    if settings.feed:
        from sitemill.formats.feeds.writer import changes_feed

        hub = settings.websub.hub if settings.websub else None
        changes = queries.latest(state, FEED_ENTRIES)
        yield FEED, changes_feed(changes, site=base_url, self_url=address + FEED, hub=hub)
    if settings.html:
        from sitemill.publish.site_index import site_index

        yield from site_index(queries.titles(state), base_url, settings.html_template)
