"""A page's links, resolved as a browser would."""

import re
from collections import Counter
from functools import lru_cache

from turbohtml import Document, XPath

from sitemill.model import urls

MAX_LINKS = 100_000  # of one page

_HREFS = XPath("//a/@href")
# Rails and its kin mark the links that change something with a method.
_NOT_TO_FOLLOW = "a[rel*=nofollow i], a[data-method], a[data-turbo-method]"
_FRAGMENT = re.compile("#[^\0]*")
_REMEMBERED = 50_000
_AT_ONCE = 10_000


def hrefs_of(document: Document) -> list[str]:
    return _HREFS(document)  # type: ignore[return-value]


def links_of(
    document: Document, base: str, hrefs: list[str], others: list[str]
) -> tuple[list[str], list[str]]:
    """The followable links, `others` included, and those that are only ever nofollow."""
    barred = [anchor.attr("href") or "" for anchor in document.select(_NOT_TO_FOLLOW)]
    if barred:
        counts = Counter(hrefs)
        counts.subtract(barred)
        hrefs = [href for href, count in counts.items() if count > 0]
    followable = resolve_all(base, hrefs + others)
    if not barred:
        return list(followable), []
    nofollow = [link for link in resolve_all(base, barred) if link not in followable]
    return list(followable), nofollow


def resolve_all(base: str, hrefs: list[str]) -> dict[str, None]:
    """The distinct web addresses, in order, as keys. It stops soon after MAX_LINKS."""
    if "#" in (joined := "\0".join(hrefs)):  # a manual links to many places on a few pages
        hrefs = list(dict.fromkeys(_FRAGMENT.sub("#", joined).split("\0")))
    links: dict[str, None] = {}
    for start in range(0, len(hrefs), _AT_ONCE):
        links |= dict.fromkeys(filter(None, resolve_each(base, hrefs[start : start + _AT_ONCE])))
        if len(links) > MAX_LINKS:
            break
    return links


def resolve_each(base: str, hrefs: list[str]) -> list[str | None]:
    """Where each leads; nothing for a jump within the page, or for what is no web address."""
    known = _rooted_links(urls.origin(base))
    links = list(map(known.get, hrefs))
    if not all(links):
        if len(known) > _REMEMBERED:
            known.clear()
        folder = base.partition("?")[0].rpartition("/")[0] + "/"
        for at, link in enumerate(links):
            if link is not None:
                continue
            href = hrefs[at]
            if href.startswith(("/", "https://", "http://")):
                links[at] = known[href] = urls.resolve(base, href) or ""
                continue
            path, mark, _ = href.lstrip(" \t\r\n").partition("#")
            if path:
                links[at] = _resolve(base if path[0] == "?" else folder, path + mark)
    return links


@lru_cache(4)
def _rooted_links(origin: str) -> dict[str, str]:
    """Where the links lead that mean the same on every page of an origin; "" for nowhere."""
    return {}


_resolve = lru_cache(_REMEMBERED)(urls.resolve)
