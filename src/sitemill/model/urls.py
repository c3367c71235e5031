"""URL identity: one spelling for each address."""

import re
from string import ascii_letters, digits

import can_ada

MAX_LENGTH = 2_047  # the protocol's prose says "less than 2,048"
MIN_LENGTH = 12  # the schema's minimum

_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
# What a browser leaves as it is, but RFC 3986 forbids or spells otherwise.
_FORBIDDEN = re.compile(r"[\[\]|^{}`\\]")
_UNTIDY = re.compile(rf"%(?![89A-F][0-9A-F])(?:[0-9A-Fa-f]{{2}})?|{_FORBIDDEN.pattern}")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_HOST_FIRST = re.compile(r"(?:www\.[^/]+|[^/]+\.(?:com|org|net|edu|gov|io))(?:/|$)", re.I)
_BARE = re.compile(r"(localhost|127(?:\.\d+){3}|(?:[\w-]+\.)+([\w-]+))(:\d+)?(?:/|$)", re.I)
_FILE_TYPES = """txt csv tsv tab json jsonl ndjson xml gz zip log xlsx xls ods parquet rss atom htm
    html php db sql sqlite sqlite3 toml yaml yml dat list""".split()
_USERINFO = re.compile(r"(?<=://)[^/\s]*@")
_SECRET_VALUE = re.compile(r"(?i)([?&;][\w-]*(?:key|token|secret|password|pwd|signature)=)[^&;\s]+")


def normalize(url: str) -> str | None:
    """The one spelling of an absolute http(s) URL, or None for anything else.

    Fragments and credentials go. Applying it twice changes nothing.
    """
    try:
        parsed = can_ada.parse(url)
    except (ValueError, TypeError):
        return None
    href = parsed.href
    if not href.startswith(("https://", "http://")):
        return None
    if "@" in href and parsed.has_credentials():
        parsed.username = parsed.password = ""
        href = parsed.href
    href = href.partition("#")[0].rstrip("?")
    if (_UNTIDY if "%" in url else _FORBIDDEN).search(href):  # the parser's own escapes are tidy
        path_at = href.index("/", 8)
        href = href[:path_at] + _UNTIDY.sub(_respell, href[path_at:])
    return href


def _respell(match: re.Match[str]) -> str:
    found = match[0]
    if len(found) == 1:
        return f"%{ord(found):02X}"
    character = chr(int(found[1:], 16))
    return character if character in _UNRESERVED else found.upper()


def resolve(base: str, link: str) -> str | None:
    """Where a browser on the page `base` would go for `link`, normalized."""
    try:
        return normalize((can_ada.parse(base) + link).href)
    except (ValueError, TypeError, RuntimeError):
        return None


def under(base: str | None, loc: str) -> str | None:
    """A URL as its owner typed it, normalized. A path goes below the whole of `base`."""
    if _SCHEME.match(loc) or base is None:
        return normalize(loc)
    scheme, _, address = base.partition("//")
    if loc.startswith("//"):
        return normalize(scheme + loc)
    if loc.partition("/")[0].lower() == address.partition("/")[0] or _HOST_FIRST.match(loc):
        return normalize(f"{scheme}//{loc}")
    if " " in loc and not loc.startswith("/"):
        return None  # words, not a path
    return normalize(base + loc.lstrip("/\\"))


def with_scheme(text: str) -> str:
    """`example.com/a` or `localhost:8000` as a URL. A file's name, or anything else, stays."""
    if not (bare := _BARE.match(text)):
        return text
    if (ending := bare[2]) is None:
        return f"http://{text}"
    is_file = ending.lower() in _FILE_TYPES or not (ending[0].isalpha() or bare[1].count(".") == 3)
    return text if is_file else f"https://{text}"


def as_base(url: str) -> str | None:
    """A site's address as a prefix of its URLs: normalized, ending in a slash."""
    normal = normalize(url if "://" in url else f"https://{url}")
    return normal and normal.partition("?")[0].rstrip("/") + "/"


def origin(url: str) -> str:
    """Scheme, host and port of a normalized URL, with no slash at the end."""
    return url[: url.index("/", 8)]


def host(url: str) -> str:
    return can_ada.parse(url).hostname


def site_of(url: str) -> str:
    """The host and port, which a site keeps whether it has https or www or not."""
    return origin(url).partition("//")[2].removeprefix("www.")


def is_local(url: str) -> bool:
    """Whether the address is plainly one for development, which no search engine can reach."""
    from ipaddress import ip_address

    name = host(url)
    try:
        return not ip_address(name.strip("[]")).is_global
    except ValueError:
        return "." not in name or name.endswith((".localhost", ".local", ".test", ".internal"))


def redact(text: str) -> str:
    """The text with the credentials and keys taken out of any URL in it."""
    return _SECRET_VALUE.sub(r"\1***", _USERINFO.sub("", text))
