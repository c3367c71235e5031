"""Two hashes of a page's content: an exact one for dating, and one blind to numbers and dates."""

import re
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple
from unicodedata import normalize

from turbohtml import Element, XPath
from xxhash import xxh3_64_intdigest

from sitemill.page.media import image_of

_LABEL = 80  # characters; a longer text is prose, in which "ten years ago" is content
_PARAGRAPH = 200  # characters; nothing in a longer one is a label, unless they are indentation
_MOST_LABELS = 500
_SHORT = 2_000  # bytes; in a text this short a month's name may be all that is new

# Every phrase below holds one of these, so that the slow pattern runs only close to them.
_HINTS = (" ago", "iew", "isit", "nline", "ikes", "day", "ast ", "t now", "enerated", "time")
_REACH = 50
_NUMBER = r"\d{1,12}(?:[,.]\d{3}){0,3}(?:(?:[.,]\d)?[km]\b)?(?![\d,.]?\d)"
_DAY_OR_MONTH = (
    "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*"
)
_CHANGES_BY_ITSELF = re.compile(
    rf"""\b(?:
    (?:(?:about|over|almost|less\ than)\ )?(?:(?:\d{{1,4}}|an?|one|a\ few)\s?
        (?:sec(?:ond)?|min(?:ute)?|moment|hour|hr|day|week|month|year|mo|[smhdwy])s?,?\s){{1,3}}ago
    |just\ now|(?:today|yesterday)(?:,|\ at)?\ \d\d?:\d\d(?:\ ?[ap]m)?
    |(?:views|visits|visitors|likes|online)\s?:?\s?{_NUMBER}
    |(?<![$€£¥.,])(?:1\ (?:view|visit|visitor|like)\b|{_NUMBER}\s?
        (?:(?:page\ ?)?views|visits|visitors|likes
        |(?:users?|members?|guests?|people|person)\ (?:online|(?:are\ |is\ )?viewing))
        (?!\s?:)(?:\ {_NUMBER}(?![-/:]))?)
    |(?:viewed|read|accessed|visited|downloaded)\s{_NUMBER}\s?times?
    |visitor\ (?:number|no\.|\#)\s?{_NUMBER}
    |(?:generated|last\ (?:updated?|modified|built)|(?:current|server)\ time|time\ now\ is)
        (?:\ (?:on|at|in))?\s?:?\s(?:{_DAY_OR_MONTH},?\ ){{0,2}}\d[\d\s:.,/+TZ-]{{0,32}}
        (?:{_DAY_OR_MONTH},?\ \d[\d\s:.,]{{0,20}})?(?:[ap]m)?
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_CALENDAR_WORDS = frozenset(
    name[:length].encode()
    for name in """january february march april may june july august september october november
    december monday tuesday wednesday thursday friday saturday sunday st nd rd th am pm""".split()
    for length in (3, None)
)
_WORD = re.compile(rb"[a-z\x80-\xff]+")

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
    r"^(?:https?:)?//[^/]*|[?&](?:(?:v|t|rev|version|itok)=[\w.-]*|[\da-f]+$)"
    r"|(?<=[^\W\d])[.-](?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6,}(?=\.\w+(?:\?|$))"
)
_TITLE_SUFFIX = re.compile(r"(.+) [-|–—·•»] ")


class Digest(NamedTuple):
    fingerprint: int
    wording: int
    text: str  # all of it, though not in order
    has_media: bool


def digest(title: str, roots: list[Element], origin: str) -> Digest:
    """Spacing and markup do not count, so that a minifier or a new theme changes nothing.

    It takes the roots apart.
    """
    whole = "".join([root.text for root in roots])
    hrefs: list[str] = []
    media: list[str] = []
    prose: list[str] = []
    pieces: list[str] = []
    for root in roots:
        hrefs += _HREFS(root)  # type: ignore[arg-type]
        media += filter(None, map(_source, root.iter_elements(_EMBEDDED)))
        for paragraph in root.select("p"):
            if len(text := paragraph.text) > _PARAGRAPH and "  " not in text[:_LABEL]:
                prose.append(text)
                paragraph.extract()
        pieces += root.stripped_strings
    heading, text = _own_title(title, whole), " ".join(pieces + prose)
    exact = _squeeze(heading + whole)
    labels = _near_hints(" ".join([piece for piece in pieces if len(piece) <= _LABEL]))
    for phrase in _CHANGES_BY_ITSELF.findall(labels)[:_MOST_LABELS]:
        exact, text = exact.replace(_squeeze(phrase), b"", 1), text.replace(phrase, "", 1)
    loose = exact.translate(None, b"0123456789")
    if len(loose) < _SHORT:
        words = _WORD.findall(f"{heading} {text}".lower().encode())
        loose = b" ".join(filterfalse(_CALENDAR_WORDS.__contains__, words))
    pictures = "\n".join(media).encode()
    links = _steady_links("\n".join(hrefs).replace(f"{origin}/", "/")).encode()
    return Digest(_hash(exact, links, pictures), _hash(loose, pictures), text, bool(media))


def _squeeze(text: str) -> bytes:
    return normalize("NFC", text).encode().translate(None, b" \t\r\n")


def _hash(*parts: bytes) -> int:
    return xxh3_64_intdigest(b"\0".join(parts)) >> 1


def _near_hints(labels: str) -> str:
    spots = []
    for hint in _HINTS:
        at = labels.find(hint)
        while at >= 0:
            spots.append(at)
            at = labels.find(hint, at + 1)
    stretches: list[str] = []
    end = 0
    for at in sorted(spots):
        start = max(at - _REACH, end)
        stretches += "\0" * (start > end), labels[start : (end := at + _REACH)]
    return "".join(stretches)


def _own_title(title: str, text: str) -> str:
    """The title less the site's name, which may hold a version, where the heading shows it."""
    own = _TITLE_SUFFIX.match(title[:300])
    return own[1] if own and text.lstrip().startswith(own[1]) else title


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
