"""Two hashes of a page's content: an exact one for dating, and one blind to numbers and dates."""

import re
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple
from unicodedata import normalize

from turbohtml import Element, XPath
from turbohtml.clean import collapse_whitespace_node
from xxhash import xxh3_64_intdigest

from sitemill.page.counters import WORDS_ONLY, counters_in, joined
from sitemill.page.media import image_of

_PARAGRAPH = 200  # characters; nothing in a longer one is a label
_SHORT = 2_400  # bytes; in a text this short a month's name may be all that is new

_CALENDAR_WORDS = frozenset(
    name[:length].encode()
    for name in """january february march april may june july august september october november
    december monday tuesday wednesday thursday friday saturday sunday st nd rd th am pm""".split()
    for length in (3, None)
)

_HREFS = XPath(".//a/@href")
_EMBEDDED = ("img", "iframe", "video", "audio", "source", "embed")
_FRAGMENT = re.compile(r"#.*")
_PER_VISIT = re.compile(
    r"[?&;](?:s=[0-9a-f]{32}|(?:sid|\w{0,12}(?:sess\w{0,12}|nonce|token)|csrf\w*|utm_\w+"
    r"|_|ver|cb|ts"
    r"|hash|expires|signature|x-amz-\w+|redirect\w*|return\w*)=[^&\n]*)",
    re.IGNORECASE,
)
_ASSET_VERSION = re.compile(
    r"^(?:https?:)?//[^/]*|[?&](?:(?:v|t|rev|version|itok|dpl)=[\w.-]*|[\da-f]+$)|/version\d{10}"
    r"|(?<=[^\W\d])[.-](?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6,}(?=\.\w+(?:\?|$))"
)
_TITLE_SUFFIX = re.compile(r"(.+) [-|–—·•»] ")


class Digest(NamedTuple):
    fingerprint: int
    wording: int
    text: str
    has_media: bool


def digest(title: str, roots: list[Element], prices: list[str], origin: str) -> Digest:
    """Markup and the amount of spacing do not count, so that a minifier changes nothing.

    `prices` are those that the page declares, shown or not. It alters the roots.
    """
    hrefs: list[str] = []
    media: list[str] = []
    pieces: list[str] = []
    for root in roots:
        hrefs += _HREFS(root)  # type: ignore[arg-type]
        for element in list(root.iter_elements((*_EMBEDDED, "pre"))):
            if element.tag == "pre":  # each highlighter cuts it up in its own way
                element.text = element.text
            elif source := _source(element):
                media.append(source)
        pieces += collapse_whitespace_node(root).stripped_strings
    text = normalize("NFC", _steady_text(pieces, roots))
    exact = f"{_own_title(title, text)} {text}".encode()
    loose = exact.translate(None, b"0123456789")
    if len(loose) < _SHORT:
        words = exact.translate(WORDS_ONLY).split()
        loose = b" ".join(filterfalse(_CALENDAR_WORDS.__contains__, words))
    pictures = "\n".join(media).encode()
    links = _steady_links("\n".join(hrefs).replace(f"{origin}/", "/")).encode()
    fingerprint = _hash(exact, links, pictures, repr(prices).encode())
    return Digest(fingerprint, _hash(loose, pictures), text, bool(media))


def _steady_text(pieces: list[str], roots: list[Element]) -> str:
    """The text less its counters and relative times."""
    text = joined(pieces)
    if phrases := counters_in(pieces):
        paragraphs = (p for root in roots for p in root.select("p") if len(p.text) > _PARAGRAPH)
        prose = joined([piece for p in paragraphs for piece in p.stripped_strings])
        for phrase in filterfalse(prose.__contains__, phrases):
            text = text.replace(phrase, "", 1)
    return text


def _hash(*parts: bytes) -> int:
    return xxh3_64_intdigest(b"\0".join(parts)) >> 1


def _own_title(title: str, text: str) -> str:
    """The title less the site's name, which may hold a version, where the heading shows it."""
    found = _TITLE_SUFFIX.match(title[:300])
    own = found[1].replace(" ", "") if found else ""
    return found[1] if found and text[: 2 * len(own)].replace(" ", "").startswith(own) else title


def _steady_links(links: str) -> str:
    if "#" in links:
        links = _FRAGMENT.sub("", links)
    return _PER_VISIT.sub("", links) if "=" in links else links


def _source(element: Element) -> str:
    if element.attr("width") in ("0", "1"):  # a tracker
        return ""
    if element.tag != "img":
        return _steady_links(element.attr("src") or element.attr("data-src") or "")
    return _steady_image(image_of(element)[:2_000])


@lru_cache(1_024)
def _steady_image(source: str) -> str:
    return _ASSET_VERSION.sub("", _steady_links(source))
