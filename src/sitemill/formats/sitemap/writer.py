"""Entries to sitemap files, by sitemaps.org 0.9. One entry is one line."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from sitemill.formats.sitemap.extension_writer import NAMESPACES, escape, extensions
from sitemill.model.dates import instant
from sitemill.model.entry import Batch, Extras, by_row
from sitemill.model.errors import SettingsError

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
MAX_NEWS = 1_000
_NEWS = b"<news:news>"
_FRAME = 600  # bytes kept free for the declaration, the mark and the root's tags
_EXTENDED = b"\t"  # stands before an entry's extensions, since one byte is quick to look for


class Lines(NamedTuple):
    """Whole lines, and the lastmod of each."""

    text: bytes
    dates: Sequence[str | None]

    def latest(self) -> str | None:
        if not (dates := list(filter(None, self.dates))):
            return None
        # The order of the text is that of time, except that zones can shift it by a day or so.
        since = date.fromordinal(max(instant(max(dates)[:10]).toordinal() - 2, 1)).isoformat()
        return max([text for text in dates if text >= since], key=instant)


def url_lines(batch: Batch) -> Lines:
    """The `<url>` element of each row of a tidy batch."""
    locs, dates = batch.loc, batch.filled(batch.lastmod)
    if "&" in (joined := " ".join(locs)) or "'" in joined:  # the rest is percent-encoded
        locs = escape(joined).split()
    # A piece of every line at a time, so that no loop runs in Python.
    columns = [
        ["<url><loc>"] * len(locs),
        locs,
        ["</loc>"] * len(locs),
        *_elements("lastmod", dates),
        *_elements("changefreq", batch.changefreq),
        *_elements("priority", batch.priority),
        *_extensions(batch.extras),
        ["</url>\n"] * len(locs),
    ]
    return Lines("".join(by_row(columns)).encode(), dates)


def text_lines(locs: list[str]) -> Lines:
    """The lines of a text sitemap."""
    return Lines("\n".join([*locs, ""]).encode(), [None] * len(locs))


def _elements(tag: str, texts: Sequence[Any]) -> list[Sequence[str]]:
    if not any(texts):
        return []
    if all(texts):
        return [[f"<{tag}>"] * len(texts), texts, [f"</{tag}>"] * len(texts)]
    return [[f"<{tag}>{text}</{tag}>" if text else "" for text in texts]]


def _extensions(extras: Sequence[Extras | None]) -> list[Sequence[str]]:
    return [[f"\t{extensions(each)}" if each else "" for each in extras]] if extras else []


def split(blocks: Iterable[Lines], max_urls: int, max_bytes: int) -> Iterator[Lines]:
    """Deals lines out to files, each filled as far as the limits allow."""
    file: list[bytes] = []
    dates: list[str | None] = []
    size = news = 0
    for text, waiting in blocks:
        while waiting:
            count = min(len(waiting), max_urls - len(dates))
            fitting = text if count == len(waiting) else _first(text, count)
            if size + len(fitting) > max_bytes - _FRAME:
                fitting = fitting[: fitting.rfind(b"\n", 0, max_bytes - _FRAME - size) + 1]
            if _EXTENDED in fitting and (news := news + fitting.count(_NEWS)) > MAX_NEWS:
                fitting = fitting.rsplit(_NEWS, news - MAX_NEWS)[0]
                fitting = fitting[: fitting.rfind(b"\n") + 1]
            if len(fitting) < len(text):
                count = fitting.count(b"\n")
            file.append(fitting)
            dates += waiting[:count]
            size += len(fitting)
            text, waiting = text[len(fitting) :], waiting[count:]
            if waiting:
                if not dates:
                    raise SettingsError("One entry is larger than max_bytes. Raise that setting.")
                yield Lines(b"".join(file), dates)
                file, dates, size, news = [], [], 0, 0
    if dates:
        yield Lines(b"".join(file), dates)


def _first(text: bytes, count: int) -> bytes:
    return text[: len(text) - len(text.split(b"\n", count)[-1])]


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
