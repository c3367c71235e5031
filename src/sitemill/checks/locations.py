"""Checks URLs: their form, their place, their repeats. A whole column is screened at once."""

import re
from collections import Counter
from collections.abc import Callable
from string import ascii_letters, digits

from msgspec import Struct

from sitemill.formats.robots.matcher import Robots
from sitemill.formats.sitemap.faults import Faults, quoted
from sitemill.formats.sitemap.xml import Part
from sitemill.model import urls

_PLAIN = (ascii_letters + digits + "-._~:/?!$&'()*+,=%\0").encode()
_ORDINARY = re.compile(r"https?://[a-z][a-z0-9.-]*[a-z]/[A-Za-z0-9._~/?&=-]*+")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_FORM = re.compile(r"https?://(?:([^/?#]*)@)?[^/?#]+(.*)", re.I | re.S)
_TWO_SITES = re.compile(r"https?://[^/?#]+https?:/")
_A_SITEMAP = re.compile(r"sitemap[^/?]{0,80}\.xml(?:\.gz)?$")
_UNENCODED = re.compile(r"""[^!-~]|["<>\[\]\\^`{|}]""")


class Place(Struct):
    """Where a sitemap is published, as far as that is known."""

    addresses: list[str]  # its own, then those of the indexes above it
    robots: Callable[[str], Robots | None]  # of an origin, where that can be had

    def is_named_by(self, origin: str) -> bool:
        robots = self.robots(origin)
        named = {urls.resolve(origin, url) for url in robots.sitemaps} if robots else set()
        return not named.isdisjoint(self.addresses)


def url_fault(url: str) -> tuple[str, str] | None:
    """The rule that an absolute URL breaks by its form, and how."""
    if _ORDINARY.fullmatch(url):
        return None
    form = _FORM.fullmatch(url)
    if not form or not urls.normalize(url):
        return "invalid-url", "is not an http or https address"
    if _TWO_SITES.match(url):
        return "invalid-url", "has the site's address twice"
    if form[1] is not None:
        return "url-credentials", "holds credentials"
    if re.search(r"\s", url):
        return "invalid-url", "holds white space"
    if _BAD_ESCAPE.search(url):
        return "invalid-url", "holds a % that starts no escape"
    if "#" in url:
        return "url-fragment", "has a fragment"
    if "&amp;" in url:
        return "escaped-twice", "still holds &amp; when it is unescaped"
    if odd := _UNENCODED.search(form[2]):
        return "url-not-encoded", f"holds {odd[0]!r}"
    return None


class Locations:
    """Checks the URLs of one file. `listed` holds a hash of each URL in the files before."""

    def __init__(self, place: Place, listed: set[int], faults: Faults) -> None:
        self._place, self._listed, self._faults = place, listed, faults
        self._here: set[int] = set()
        self._scope: str | None = None  # what every URL must start with

    def check(self, part: Part) -> None:
        locs = part.locs
        scope = self._scope = self._scope or self._find_scope(part)
        text = "\0".join(locs)
        if not (
            scope
            and len(scope) >= urls.MIN_LENGTH
            and min(locs).startswith(scope)
            and max(locs).startswith(scope)
            and max(map(len, locs)) <= urls.MAX_LENGTH
            and not text.encode().translate(None, _PLAIN)
            and not ("%" in text and _BAD_ESCAPE.search(text))
        ):
            for row, loc in enumerate(locs):
                if ":" in loc:  # the parser has reported those that are missing or relative
                    self._check_one(loc, part, row)
        self._check_repeats(part)
        for row, loc in enumerate(locs if ".xml" in text and not part.lists_sitemaps else ()):
            if _A_SITEMAP.search(loc):
                message = f"{quoted(loc)} looks like a sitemap, not a page."
                self._faults.add("sitemap-as-page", message, part.where(row))
        if scope and (robots := self._place.robots(urls.origin(scope))) and robots.restricts():
            self._check_robots(part, robots, f"{urls.origin(scope)}/")

    def _find_scope(self, part: Part) -> str | None:
        sample = filter(None, map(urls.normalize, part.locs[:: len(part.locs) // 100 + 1]))
        origins = Counter(map(urls.origin, sample))
        if not origins:
            return None
        usual, addresses = origins.most_common(1)[0][0], self._place.addresses
        if urls.is_local(usual):
            message = f"The URLs are on {usual}, a development address."
            self._faults.add("local-address", message, part.where(0))
        is_preview = addresses and urls.is_local(addresses[0]) and not urls.is_local(usual)
        if not addresses or is_preview or self._place.is_named_by(usual):
            return f"{usual}/"
        own = urls.origin(addresses[0])
        if own not in origins and _site(own) != _site(usual):
            message = f"The sitemap is on {own}, but what it lists is on {usual}."
            self._faults.add("cross-site", message, part.where(0))
            return f"{usual}/"
        folders = (url[: url.partition("?")[0].rindex("/") + 1] for url in addresses)
        return min((folder for folder in folders if urls.origin(folder) == own), key=len)

    def _check_one(self, loc: str, part: Part, row: int) -> None:
        faults = [url_fault(loc)]
        if not urls.MIN_LENGTH <= len(loc) <= urls.MAX_LENGTH:
            faults.append(("url-length", f"has {len(loc):,} characters"))
        if self._scope and not loc.startswith(self._scope) and (url := urls.normalize(loc)):
            faults.append(_scope_fault(url, self._scope, part.lists_sitemaps))
        for rule, problem in filter(None, faults):
            self._faults.add(rule, f"{quoted(loc)} {problem}.", part.where(row))

    def _check_repeats(self, part: Part) -> None:
        keys = set(map(hash, part.locs))
        if len(keys) == len(part.locs) and keys.isdisjoint(self._listed):
            self._here |= keys
        else:
            for row, loc in enumerate(part.locs):
                if loc and hash(loc) in self._here:
                    message = f"{quoted(loc)} is listed further up already."
                    self._faults.add("duplicate-url", message, part.where(row))
                elif loc and hash(loc) in self._listed and not part.lists_sitemaps:
                    message = f"{quoted(loc)} is in an earlier file too."
                    self._faults.add("in-two-sitemaps", message, part.where(row))
                self._here.add(hash(loc))
        self._listed |= keys

    def _check_robots(self, part: Part, robots: Robots, site: str) -> None:
        for row, loc in enumerate(part.locs):
            if not (verdict := robots.verdict(loc)).allowed and loc.startswith(site):
                rule = f"line {verdict.line} of robots.txt ({verdict.rule})"
                message = f"{quoted(loc)} is blocked by {rule}."
                self._faults.add("blocked-by-robots", message, part.where(row))


def _scope_fault(url: str, scope: str, is_sitemap: bool) -> tuple[str, str] | None:
    there, home = urls.origin(url), urls.origin(scope)
    if there == home:
        return None if url.startswith(scope) else ("out-of-scope", f"is not under {scope}")
    if _site(there) != _site(home):
        return "cross-site" if is_sitemap else "other-host", f"is not on {home}"
    same_host = urls.host(there) == urls.host(home)
    return "scheme-mismatch" if same_host else "www-mismatch", f"is not on {home}"


def _site(origin: str) -> str:
    return origin.partition("//")[2].removeprefix("www.")
