"""An RSS or Atom feed, to its last page."""

import re
from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from sitemill.formats.feeds.reader import FeedPage, parse_feed, recognizes
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import IncompleteError, SourceError
from sitemill.model.reason import Reason
from sitemill.net.client import Client
from sitemill.net.messages import Response
from sitemill.sources.paged import MAX_PAGES, OwnSite, file_text, is_remote, page_text, with_query

_BLOGGER_PAGE = 150  # the most that it gives; it may give fewer
_WORDPRESS_ADDRESS = re.compile(r"/feed(?:/(?:atom|rss2?|rdf))?/?(?:\?|$)|[?&]feed=")


def read(target: str, context: Context) -> Iterator[Batch]:
    """The feed's links on its own site, each once. A file is read without any request."""
    if not is_remote(target):
        page = _parsed(file_text(target), None, target)
        yield from _batches(page, OwnSite(context.notes, page.home), set())
        if page.next:
            context.notes.warn(f"{target} is one page of a feed. For all, give the feed's address.")
        return
    with Client(context.settings, home=target) as client:
        first = client.fetch(target)
        page = _page(first)
        site = OwnSite(context.notes, target, first.url, page.home, context.settings.base_url)
        seen: set[str] = set()
        yield from _batches(page, site, seen)
        try:
            for number, older in enumerate(_older(client, first, page, site, context), 2):
                yield from _batches(older, site, seen)
                context.notes.progress("reading the feed", len(seen), page.total)
                if number == MAX_PAGES:
                    raise SourceError(f"{page.batch.origin} has over {MAX_PAGES:,} pages.")
        except SourceError as error:
            raise IncompleteError(f"{error} Older entries were not read.") from None


def _older(
    client: Client, first: Response, page: FeedPage, site: OwnSite, context: Context
) -> Iterator[FeedPage]:
    generator = page.generator.lower()
    if generator == "blogger":
        return _blogger_pages(client, first.request.url, page)
    if page.next:
        return _linked_pages(client, first.url, page, site)
    if not page.complete and ("wordpress" in generator or _WORDPRESS_ADDRESS.search(first.url)):
        return _wordpress_pages(client, first.url, page, context)
    return iter(())


def _linked_pages(client: Client, url: str, page: FeedPage, site: OwnSite) -> Iterator[FeedPage]:
    """RFC 5005: `next` or `prev-archive` names the page before."""
    visited = {url}
    while page.next and (url := urls.normalize(page.next) or page.next) not in visited:
        if not site.has(url):
            raise SourceError(f"The feed goes on at {urls.redact(url)}, which is another site.")
        visited.add(url)
        yield (page := _page(client.fetch(url)))
        if not page.entries:
            return


def _wordpress_pages(
    client: Client, url: str, page: FeedPage, context: Context
) -> Iterator[FeedPage]:
    """`?paged=N` ends in a 404 or an empty page. A cache that ignores it repeats a page."""
    seen = set(page.batch.loc)
    for number in count(2):
        response = client.fetch(with_query(url, {"paged": number}))
        if response.status in (400, 404, 410):
            return
        page = _page(response)
        if seen.issuperset(page.batch.loc) and not page.cut_short:
            if page.entries and number == 2 and "wordpress" in page.generator.lower():
                context.notes.warn(
                    f"{urls.redact(url)} ignores ?paged=, so older posts may be missing. "
                    "A cache or a feed service is the usual cause."
                )
            return
        seen.update(page.batch.loc)
        yield page


def _blogger_pages(client: Client, url: str, page: FeedPage) -> Iterator[FeedPage]:
    """Starts over on the blog's own address, with long pages, and moves on by what arrives."""
    if not page.next and page.entries >= (page.total or 0):
        return
    asked: dict[str, object] = {"max-results": _BLOGGER_PAGE, "redirect": "false"}
    if "orderby=" not in url:
        asked["orderby"] = "updated"
    start, previous = 1, None
    while start <= (page.total or start):
        page = _page(client.fetch(with_query(url, asked | {"start-index": start})))
        if not (page.entries or page.cut_short):
            return
        if page.batch.loc == previous:
            raise SourceError(
                f"{urls.redact(url)} ignores start-index. Give the blog's own /feeds/posts/default."
            )
        yield page
        start, previous = start + page.entries, page.batch.loc


def _page(response: Response) -> FeedPage:
    origin = urls.redact(response.url)
    if not (response.ok or recognizes(response.partial)):
        raise SourceError(f"Cannot read the feed {origin}: {response.problem}.")
    return _parsed(page_text(response.body or response.partial, origin), response.url, origin)


def _parsed(text: str, url: str | None, origin: str) -> FeedPage:
    page = parse_feed(text, url)
    if page.kind is None:
        raise SourceError(f"{origin} is not an RSS or Atom feed. Check the address in a browser.")
    page.batch.origin = origin
    return page


def _batches(page: FeedPage, site: OwnSite, seen: set[str]) -> Iterator[Batch]:
    locs = [site.clean(link) for link in page.batch.loc]
    rows: dict[Reason | None, list[int]] = {}
    for row, loc in enumerate(locs):
        if loc and loc not in seen:
            seen.add(loc)
            locked = page.batch.loc[row] in page.protected
            rows.setdefault(Reason.PROTECTED if locked else None, []).append(row)
    for reason, chosen in rows.items():
        yield replace(page.batch, loc=locs, reason=reason).take(chosen)
    if page.cut_short:
        raise IncompleteError(f"{page.batch.origin} is cut short, so entries are missing.")
