"""One page of an RSS or Atom feed: its links, their dates, and the way to older pages."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sitemill.formats.feeds.loose_xml import Element, parse_loosely, root_name
from sitemill.formats.text import DAMAGE
from sitemill.model import urls
from sitemill.model.entry import Batch

_ROOTS = "rss", "feed", "rdf"
_DATES = "updated", "modified", "pubdate", "date", "published", "issued"
_PASSWORD = re.compile(
    r"<form [^<>]*action=postpass|^There is no excerpt because this is a protected post"
)


class FeedPage(Struct):
    """`batch` has a row for each entry with a link. Its dates are as the feed wrote them."""

    kind: str | None  # "rss" or "atom"; None if the text is no feed
    batch: Batch
    entries: int = 0  # those with no link included
    next: str | None = None  # the page of older entries (RFC 5005)
    hub: str | None = None  # WebSub
    home: str | None = None  # the site that the feed belongs to
    generator: str = ""
    total: int | None = None  # of all pages (OpenSearch)
    protected: frozenset[str] = frozenset()  # links of posts that ask for a password
    complete: bool = False  # the feed says that it has no other pages
    cut_short: bool = False


def recognizes(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a feed."""
    return root_name(head, *_ROOTS) is not None


def parse_feed(text: str, url: str | None = None) -> FeedPage:
    """Reads what can be read. Relative links count from xml:base, `url` or the feed's site."""
    root = parse_loosely(text).find(*_ROOTS)
    if root is None:
        return FeedPage(None, Batch([]))
    channel = next(root.all("channel"), root)
    base = _base(root, url)
    home = _page_link(channel, base)
    base = base or home
    links = {rel: _absolute(base, href) for rel, href in reversed(list(_links(channel)))}
    entries = [e for e in (*root.all("entry"), *root.all("item")) if e.closed]
    if channel is not root:
        entries += [e for e in channel.all("item") if e.closed]
    linked = [(loc, e) for e in entries if (loc := _entry_link(e, _base(e, base)))]
    batch = Batch(
        [loc for loc, _ in linked],
        [entry.value(*_DATES) for _, entry in linked],
        title=[entry.value("title") for _, entry in linked],
        line=[entry.line for _, entry in linked],
        origin=urls.redact(url or ""),
    )
    return FeedPage(
        "atom" if root.local_name == "feed" else "rss",
        batch,
        len(entries),
        next=links.get("next") or links.get("prev-archive"),
        hub=links.get("hub"),
        home=home,
        generator=channel.value("generator") or "",
        total=_number(channel.value("totalresults")),
        protected=frozenset(loc for loc, entry in linked if _asks_for_password(entry)),
        complete=any(channel.all("complete")),
        cut_short=not root.closed,
    )


def _links(parent: Element) -> Iterator[tuple[str, str]]:
    """Atom's links as (rel, href), less the alternates that are not web pages."""
    for link in parent.all("link"):
        given = link.attributes
        rel = given.get("rel", "alternate").lower()
        if given.get("href") and (rel != "alternate" or "html" in given.get("type", "html")):
            yield rel, given["href"]


def _page_link(parent: Element, base: str | None) -> str | None:
    alternates = (href for rel, href in _links(parent) if rel == "alternate")
    link = parent.value("origlink", "link") or next(alternates, None)  # FeedBurner's is first
    return link and _absolute(base, link)


def _entry_link(entry: Element, base: str | None) -> str | None:
    guid = entry.value("guid") or ""
    return _page_link(entry, base) or (guid if guid.startswith(("http://", "https://")) else None)


def _asks_for_password(entry: Element) -> bool:
    """WordPress puts such posts in its feed, with its form or its notice for the text."""
    return any(_PASSWORD.search(child.text) for child in entry.children)


def _base(element: Element, outer: str | None) -> str | None:
    own = element.attributes.get("xml:base")
    return _absolute(outer, own) if own else outer


def _absolute(base: str | None, link: str) -> str:
    if base is None or link.startswith(("http://", "https://")) or DAMAGE in link:
        return link
    return urls.resolve(base, link) or link


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 12 else None
