"""The lines of a robots.txt as Google's parser reads them, and what is wrong with them."""

import codecs
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct

MAX_BYTES = 512_000  # what every crawler must read (RFC 9309, 2.5), and all that Google does

Kind = Literal[
    "encoding",
    "too-large",
    "html",
    "typo",
    "unknown-field",
    "missing-colon",
    "no-group",
    "bad-path",
    "bad-delay",
    "run-on",
    "relative-sitemap",
]

# Each field, and the beginnings that Google takes for it.
_FIELDS = {
    "user-agent": ("user-agent", "useragent", "user agent"),
    "disallow": ("disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"),
    "allow": ("allow",),
    "sitemap": ("sitemap", "site-map"),
    "crawl-delay": ("crawl-delay",),
}
_EXTENSIONS = "host clean-param request-rate visit-time content-signal content-usage license"
_COLONLESS = re.compile(r"([\w-]+)[ \t]+([^\s:]+|https?:\S+)")
_HTML = re.compile(r"\s*<(?:!doctype|html|head|body)", re.I)
_SECONDS = re.compile(r"[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+")
_MORE_PATHS = re.compile(r"\s/|(?i:(?:\s|\\n|<br ?/?>)(?:(?:dis)?allow|sitemap):)")
_RUN_ON = dict.fromkeys(_FIELDS, _MORE_PATHS) | {
    "user-agent": re.compile(r"^[\w*-]+ *,|(?i:allow:|sitemap:)"),
    "sitemap": re.compile(r"[\s,]https?://"),
}
_MAX_GUESSES = 200  # unknown fields for which the nearest known one is looked up


class Line(Struct, frozen=True):
    """A line that means something. `field` is spelled right and in lower case."""

    number: int
    field: str
    value: str
    text: str


class Problem(Struct, frozen=True):
    """Something that crawlers skip, or that only some of them forgive."""

    kind: Kind
    line: int | None
    message: str
    fix: str


def encoding_of(raw: bytes) -> str:
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(
        raw[:2], "utf-8"
    )


def read_lines(raw: bytes) -> tuple[list[Line], list[Problem]]:
    problems: list[Problem] = []
    encoding = encoding_of(raw)
    if encoding != "utf-8":
        message = "The file is UTF-16, so search engines cannot read any of it."
        problems.append(Problem("encoding", None, message, "Save it as UTF-8."))
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    texts = re.split(r"\r\n?|\n", raw[:MAX_BYTES].decode(encoding, errors))
    texts[0] = re.sub("^(?:\ufeff|\udcef\udcbb?)", "", texts[0])  # even a part of a BOM
    if len(raw) > MAX_BYTES:
        message = "The file is over 500 KiB, and crawlers ignore it from here on."
        problems.append(Problem("too-large", len(texts), message, "Merge rules with wildcards."))
        texts.pop()

    lines: list[Line] = []
    grouped = False
    for number, whole in enumerate(texts, 1):
        if not (text := whole.partition("#")[0].strip()):
            continue
        name, colon, value = text.partition(":")
        if colonless := _COLONLESS.fullmatch(text):
            name, value = colonless.groups()
        name, value = name.strip().lower(), value.strip()
        field = next((f for f, starts in _FIELDS.items() if name.startswith(starts)), None)
        if field is None or not (colon or colonless):
            if name not in _EXTENSIONS.split():
                problems.append(_unread(number, text, name, field, len(problems) < _MAX_GUESSES))
            continue
        line = Line(number, field, value, _shown(text))
        grouped = grouped or field == "user-agent"
        faults = list(_faults(line, name, bool(colonless), grouped))
        problems += [Problem(kind, number, message, fix) for kind, message, fix in faults]
        if _SECONDS.fullmatch(value) if field == "crawl-delay" else value or field != "sitemap":
            lines.append(line)
    if not lines and _HTML.match("".join(texts[:20])):
        message = "This is a web page, not a robots.txt, so everything is allowed."
        return [], [Problem("html", None, message, "Serve a plain text file at /robots.txt.")]
    return lines, problems


def _shown(text: str) -> str:
    """Text fit for a message: short, and without the bytes that were not UTF-8."""
    return re.sub("[\udc80-\udcff]", "\ufffd", text[:200])


def _unread(number: int, text: str, name: str, field: str | None, guess: bool) -> Problem:
    ignored = f"Crawlers ignore `{_shown(text)}`"
    if field:
        message = f"{ignored}, which has no colon."
        return Problem("missing-colon", number, message, f"Write `{field.capitalize()}: ...`.")
    if guess and (near := get_close_matches(name[:30], _FIELDS, 1, 0.75)):
        message = f"{ignored}, which is misspelled."
        return Problem("typo", number, message, f"Write `{near[0].capitalize()}:`.")
    fix = "Remove the line, or start it with # to make it a comment."
    if name in ("http", "https"):
        fix = "If it is a sitemap, put `Sitemap:` before it."
    elif name in ("noindex", "nofollow"):
        fix = f'Put <meta name="robots" content="{name}"> in the page instead.'
    return Problem("unknown-field", number, f"{ignored}, which is no robots.txt rule.", fix)


def _faults(
    line: Line, name: str, colonless: bool, grouped: bool
) -> Iterator[tuple[Kind, str, str]]:
    """What is wrong with a line whose field is known."""
    quoted, field, value = f"`{line.text}`", line.field.capitalize(), line.value
    forgiven = "Google forgives that; other crawlers may not."
    if name != line.field:
        yield "typo", f"{quoted} is misspelled. {forgiven}", f"Write `{field}:`."
    if colonless:
        yield "missing-colon", f"{quoted} has no colon. {forgiven}", f"Write `{field}:`."
    if re.search("[\udc80-\udcff]", value):
        message = f"{quoted} is not UTF-8, so it misses the address that it was meant for."
        yield "encoding", message, "Save the file as UTF-8."
    if _RUN_ON[line.field].search(value):
        message = f"{quoted} has several things on one line, which crawlers take for one."
        yield "run-on", message, "Give each rule, name or address a line of its own."
    if line.field == "sitemap":
        if not value.lower().startswith(("http://", "https://")):
            message = f"{quoted} is not a full address, so search engines may ignore it."
            yield "relative-sitemap", message, "Start the address with https:// and the host."
    elif not grouped:
        message = f"{quoted} comes before any User-agent line, so it applies to nobody."
        yield "no-group", message, "Put `User-agent: *` above it."
    elif line.field == "crawl-delay":
        if not _SECONDS.fullmatch(value):
            yield "bad-delay", f"{quoted} is not a number of seconds.", "Write `Crawl-delay: 5`."
    elif line.field != "user-agent" and value and not value.startswith(("/", "*")):
        message = f"{quoted} matches nothing, because it does not start with / or *."
        yield "bad-path", message, "Give the path alone, starting with a slash."
