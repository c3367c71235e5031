"""Entries to sitemap files, by sitemaps.org 0.9. One entry is one line."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import accumulate

from sitemill.formats.sitemap.extension_writer import NAMESPACES, escape, extensions
from sitemill.model.dates import instant
from sitemill.model.entry import Batch
from sitemill.model.errors import SettingsError

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
MAX_NEWS = 1_000
_FRAME = 600  # bytes kept free for the declaration, the mark and the root's tags
_EXTENDED = b"\t"  # stands before an entry's extensions, since one byte is quick to look for


def url_lines(batch: Batch) -> list[bytes]:
    """The `<url>` element of each row of a tidy batch."""
    locs = batch.loc
    if (joined := " ".join(locs)) != (escaped := escape(joined)):
        locs = escaped.split()
    oftens = {text: _element("changefreq", text) for text in {None, *batch.changefreq}}
    ranks = {text: _element("priority", text) for text in {None, *batch.priority}}
    ends = [f"\t{extensions(x)}</url>\n" if x else "</url>\n" for x in batch.filled(batch.extras)]
    columns = map(batch.filled, (batch.lastmod, batch.changefreq, batch.priority))
    return [
        (
            f"<url><loc>{loc}</loc><lastmod>{at}</lastmod>{oftens[often]}{ranks[rank]}{end}"
            if at
            else f"<url><loc>{loc}</loc>{oftens[often]}{ranks[rank]}{end}"
        ).encode()
        for loc, at, often, rank, end in zip(locs, *columns, ends, strict=True)
    ]


def _element(tag: str, text: str | None) -> str:
    return f"<{tag}>{text}</{tag}>" if text else ""


def split(blocks: Iterable[list[bytes]], max_urls: int, max_bytes: int) -> Iterator[list[bytes]]:
    """Deals lines out to files, each filled as far as the limits allow."""
    file: list[bytes] = []
    size = news = 0
    for lines in blocks:
        while lines:
            fitting = lines[: max_urls - len(file)]
            joined = b"".join(fitting)
            if size + len(joined) > max_bytes - _FRAME:
                fitting = _within(fitting, map(len, fitting), max_bytes - _FRAME - size)
            if _EXTENDED in joined and b"<news:news>" in joined:
                fitting = _within(fitting, (b"<news:news>" in x for x in fitting), MAX_NEWS - news)
                news += sum(b"<news:news>" in line for line in fitting)
            file += fitting
            size += len(joined)
            if lines := lines[len(fitting) :]:
                if not file:
                    raise SettingsError("One entry is larger than max_bytes. Raise that setting.")
                yield file
                file, size, news = [], 0, 0
    if file:
        yield file


def _within(lines: list[bytes], weights: Iterable[int], room: int) -> list[bytes]:
    return lines[: bisect_right(list(accumulate(weights)), room)]


def urlset(name: str, body: bytes) -> bytes:
    namespaces = NAMESPACES if _EXTENDED in body else {}
    declared = "".join(
        f' xmlns:{prefix}="{namespace}"'
        for prefix, namespace in namespaces.items()
        if f"<{prefix}:".encode() in body
    )
    return b"".join([_head(name, f'urlset xmlns="{NAMESPACE}"{declared}'), body, b"</urlset>\n"])


def index(name: str, children: Iterable[tuple[str, str | None]]) -> bytes:
    """An index of these addresses, each with its lastmod if that is known."""
    body = "".join(
        f"<sitemap><loc>{escape(loc)}</loc>{f'<lastmod>{at}</lastmod>' if at else ''}</sitemap>\n"
        for loc, at in children
    )
    return _head(name, f'sitemapindex xmlns="{NAMESPACE}"') + f"{body}</sitemapindex>\n".encode()


def mark(name: str) -> bytes:
    """How a file that we wrote begins. A copy under another name is the owner's, not ours."""
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- sitemill: {name} -->\n'.encode()


def _head(name: str, root: str) -> bytes:
    return mark(name) + f"<{root}>\n".encode()


def latest_lastmod(body: bytes) -> str | None:
    """The newest date in these lines."""
    if not (dates := re.findall(rb"<lastmod>([^<]++)", body)):
        return None
    # The order of the text is that of time, except that zones can shift it by a day or so.
    since = date.fromordinal(max(instant(max(dates)[:10].decode()).toordinal() - 2, 1))
    return max(map(bytes.decode, filter(since.isoformat().encode().__le__, dates)), key=instant)
