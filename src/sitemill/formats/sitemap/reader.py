"""Reads a sitemap of any kind from its bytes. Never fails: what is wrong becomes a fault."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import Literal
from urllib.parse import urljoin

from msgspec.structs import replace

from sitemill.formats.sitemap.extension_reader import read_extras, urls_in
from sitemill.formats.sitemap.faults import MAX_FAULTS, Faults, quoted
from sitemill.formats.sitemap.packing import to_utf8, unpack
from sitemill.formats.sitemap.repair import drop_script_messages, mend_text
from sitemill.formats.sitemap.xml import Part, Scanner
from sitemill.formats.text import DAMAGE
from sitemill.model import urls
from sitemill.model.entry import BATCH_SIZE, Batch, Extras

Kind = Literal["urlset", "index", "text", "rss", "atom", "robots", "html", "empty", "unknown"]

MAX_CHILDREN = 100_000
MAX_FEED_TAGS = 1_000_000  # a feed is parsed whole

_OTHER_FORMATS = {
    b"\x1f\x8b": "The file is gzipped too many times.",
    b"PK\x03\x04": "This is a zip archive or an Office document, not a sitemap.",
    b"%PDF": "This is a PDF, not a sitemap.",
    b"{\\rtf": "This is a word processor's file (RTF). Save it as plain text.",
    b"<\0": "The file is UTF-16 with no byte-order mark. Save it as UTF-8.",
    b"\0<": "The file is UTF-16 with no byte-order mark. Save it as UTF-8.",
}
_HEAD = 1 << 18  # how far into a file its kind must show
_ROOT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?P<prefix>[A-Za-z_][\w.-]{0,40}:)?"
    rb"(?:(?P<name>urlset|sitemapindex)(?=[\s/>])[^<>]*+>|(?P<feed>rss|feed|RDF)[\s>])",
    re.S | re.I,
)
_HTML = re.compile(rb"<(?:!doctype html|html|head|body)[\s>]", re.I)
_ROBOTS = re.compile(rb"(?:^|\r)[ \t]*(?:user-agent|disallow|sitemap)[ \t]*:", re.I | re.M)
_LISTED = re.compile(rb"^[ \t]*https?://", re.I | re.M)
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S")


class Document:
    """One file. Take its entries once: by `parts`, by `batches`, or all together as `batch`.

    `faults` and `children` are complete when the entries have been taken. An index is read
    at once.
    """

    def __init__(self, origin: str, faults: Faults) -> None:
        self.origin, self.faults = origin, faults
        self.kind: Kind = "unknown"
        self.size = 0  # unpacked
        self.raw = b""  # kept of a robots.txt and a web page
        self.named: list[tuple[str, int]] = []  # the sitemaps that it names, each with its line
        self._parts: Iterable[Part] = ()
        self._is_damaged = False

    @property
    def children(self) -> list[str]:
        return [loc for loc, _ in self.named]

    def parts(self) -> Iterable[Part]:
        """Pages and sitemaps, just as the file has them."""
        return self._parts

    def batches(self) -> Iterator[Batch]:
        """The pages, each with its exact URL and its extras. Other values are as written."""
        return (self._exact(part) for part in self._parts if not part.lists_sitemaps)

    @cached_property
    def batch(self) -> Batch:
        batches = list(self.batches())
        loc, lastmod, changefreq, priority, extras = (
            [value for batch in batches for value in batch.filled(getattr(batch, name))]
            for name in ("loc", "lastmod", "changefreq", "priority", "extras")
        )
        return Batch(loc, lastmod, changefreq, priority, extras, origin=self.origin)

    def _exact(self, part: Part) -> Batch:
        batch = replace(part.batch, loc=part.locs)
        if part.elements:
            extras: list[Extras | None] = [None] * len(batch)
            for row, element in part.elements.items():
                warn = partial(self.faults.add, "extension-value", where=part.where(row))
                extras[row] = read_extras(element, warn)
            batch.extras = extras
        if all(batch.loc):
            return batch
        return batch.take([row for row, loc in enumerate(batch.loc) if loc])

    def _located(self, parts: Iterable[Part]) -> Iterator[Part]:
        faults, is_empty = self.faults, True
        of_others = faults.total  # those that `check` adds meanwhile set no limit
        for part in parts:
            if part.batch:
                self._locate(part)
                is_empty, before = False, faults.total
                yield part
                of_others += faults.total - before
            if faults.total - of_others > MAX_FAULTS:
                faults.give_up(f"over {MAX_FAULTS:,} faults")
                return
            if len(self.named) > MAX_CHILDREN:
                faults.give_up(f"over {MAX_CHILDREN:,} sitemaps")
                return
        if is_empty and not faults.lost:
            faults.add("empty-sitemap", "The file has no entry.")

    def _locate(self, part: Part) -> None:
        locs = part.locs = [loc.strip() if loc else "" for loc in part.batch.loc]
        # All that sorts between two absolute URLs of one scheme is one too.
        if not min(locs)[:7] == max(locs)[:7] in ("https:/", "http://"):
            part.locs = [self._absolute(loc, part, row) for row, loc in enumerate(locs)]
        if self._is_damaged:
            self._drop_damaged(part)
        if part.lists_sitemaps:
            self.named += filter(all, zip(part.locs, part.batch.line, strict=True))

    def _drop_damaged(self, part: Part) -> None:
        """Takes out each URL that has lost a character, and each extension with such a URL."""

        def is_damaged(url: str, row: int) -> bool:
            if DAMAGE in url:
                message = f"{quoted(url)} has a damaged character, and was left out."
                self.faults.add("encoding", message, part.where(row), lost=True)
            return DAMAGE in url

        part.locs = ["" if is_damaged(loc, row) else loc for row, loc in enumerate(part.locs)]
        for row, entry in part.elements.items():
            entry[:] = [e for e in entry if not any(is_damaged(url, row) for url in urls_in(e))]

    def _absolute(self, loc: str, part: Part, row: int) -> str:
        if _ABSOLUTE.match(loc):
            return loc
        if not loc:
            self.faults.add("missing-loc", "The entry has no URL.", part.where(row))
            return loc
        self.faults.add("relative-url", f"{quoted(loc)} is not absolute.", part.where(row))
        if not self.origin.startswith(("http://", "https://")):
            return loc
        host = self.origin.split("/")[2]
        try:
            return urljoin(self.origin, f"//{loc}" if loc.startswith(("www.", host)) else loc)
        except ValueError:
            return loc


def parse(raw: bytes, origin: str, faults: Faults | None = None) -> Document:
    """`origin` is the file's path or address. Relative URLs are resolved against an address."""
    document = Document(origin, faults := faults or Faults())
    raw = unpack(raw, origin, faults)
    document.size = len(raw)
    if _is_robots(raw, origin):
        return _robots(document, raw)
    if other := next(filter(raw.startswith, _OTHER_FORMATS), None):
        faults.add("not-a-sitemap", _OTHER_FORMATS[other], lost=True)
        return document
    raw = to_utf8(raw, faults)
    document._is_damaged = not raw.isascii() and DAMAGE.encode() in raw
    root = _find_root(raw)
    if root and root["name"]:
        raw = mend_text(raw, faults)
        root = _find_root(raw) or root
        raw = drop_script_messages(raw, root.end(), faults)
        document.kind = "urlset" if root["name"].lower() == b"urlset" else "index"
        document._parts = document._located(Scanner(raw, root, origin, faults).parts())
        if document.kind == "index":
            document._parts = list(document._parts)
    elif root:
        _feed(document, raw)
    elif _HTML.search(raw, 0, 2_000):
        document.kind, document.raw = "html", raw[: 4 * _HEAD]
        faults.add("not-a-sitemap", "This is a web page, not a sitemap.", lost=True)
    elif _LISTED.search(raw, 0, _HEAD) and not raw[:200].lstrip().startswith(b"<"):
        document.kind, document._parts = "text", document._located(_text(raw, origin, faults))
    elif start := raw[:_HEAD].strip():
        faults.add("not-a-sitemap", _what_else(start), lost=True)
    elif not faults.gave_up:
        document.kind = "empty"
        faults.add("not-a-sitemap", "The file is empty, so it is not a sitemap.", lost=True)
    return document


def feed_links(page: Document) -> list[str]:
    """The sitemaps and feeds that a web page links to in its head."""
    from turbohtml import parse as parse_html

    links = parse_html(page.raw.decode(errors="replace")).select(
        "link[rel~=sitemap i], link[rel~=alternate i]:is([type*=rss i], [type*=atom i])"
    )
    found = (urls.resolve(page.origin, link.attr("href") or "") for link in links)
    return [url for url in found if url and "comments" not in url]


def _find_root(raw: bytes) -> re.Match[bytes] | None:
    return next((m for m in _ROOT.finditer(raw, 0, _HEAD) if m["name"] or m["feed"]), None)


def _what_else(start: bytes) -> str:
    if b"&lt;urlset" in start or b"&lt;sitemapindex" in start:
        return "The XML was escaped as if it were text: each < is written as &lt;."
    if b"\0" in start[:60]:
        return "This is binary data, not a sitemap."
    start = re.sub(rb"^<\?xml[^<>]*>\s*", b"", start)
    if not start:
        return "Nothing follows the XML declaration."
    if start.startswith((b"<url>", b"<sitemap>")):
        return "The entries have no <urlset> or <sitemapindex> around them."
    return f"This is not a sitemap. It starts with {quoted(start, 60)}."


def _is_robots(raw: bytes, origin: str) -> bool:
    head = raw[:_HEAD].removeprefix(b"\xef\xbb\xbf")
    if re.search(r"(?i)(?:^|[/\\])robots[^/\\]*\.txt$", origin):
        return True
    return bool(_ROBOTS.search(head)) and not _find_root(head) and not _HTML.match(head.lstrip())


def _robots(document: Document, raw: bytes) -> Document:
    from sitemill.formats.robots.matcher import Robots

    lines = [line for line in Robots.parse(raw).lines if line.field == "sitemap"]
    document.kind, document.raw = "robots", raw
    document.named = [(line.value, line.number) for line in lines]
    return document


def _feed(document: Document, raw: bytes) -> None:
    from sitemill.formats.feeds.reader import parse_feed

    if past := next(islice(re.finditer(b"<", raw), MAX_FEED_TAGS, None), None):
        document.faults.give_up(f"over {MAX_FEED_TAGS:,} tags, too many for a feed")
        raw = raw[: past.start()]
    text = raw.decode(errors="replace")
    feed = parse_feed(text, document.origin if "://" in document.origin else None)
    document.kind = "atom" if feed.kind == "atom" else "rss"
    document._parts = document._located([Part(replace(feed.batch, origin=document.origin))])
    if feed.cut_short:
        document.faults.cut_short("The feed is cut short.")


def _text(raw: bytes, origin: str, faults: Faults) -> Iterator[Part]:
    if faults.lost:
        raw = raw[: raw.rfind(b"\n") + 1]  # the last line may end within a URL
    lines = enumerate(TextIOWrapper(BytesIO(raw), "utf-8", "replace"), 1)
    while chunk := list(islice(lines, BATCH_SIZE)):
        locs, numbers = [], []
        for number, line in chunk:
            loc, _, more = line.strip().partition("\t")
            if loc[:8].lower().startswith(("https://", "http://", "/", "www.")):
                locs.append(loc)
                numbers.append(number)
            else:
                more = line.strip()
            if more:
                lost = "://" in more and not more.startswith("#")
                message = f"{quoted(more)} is not a URL on a line of its own."
                faults.add("unexpected-content", message, number, lost=lost)
        yield Part(Batch(locs, line=numbers, origin=origin))
