"""Recognises what a site sends with 200 for a page: "not found", an error, a test for bots."""

import re
from urllib.parse import unquote

from msgspec import Struct

from sitemill.crawl.site import Site, path_of
from sitemill.model.observation import Facts
from sitemill.net.messages import Response
from sitemill.page.analysis import Analyzer

MADE_UP = "sitemill-asks-for-nothing-here"

_APOLOGY = re.compile(
    r"\b404\b|not (?:be )?found|n.{1,7}t (?:be found|find|exist)|not (?:find|exist)|no (?:such|res)"
    r"|nothing (?:was )?found|search results|results for|nicht gefunden|introuvable|non trouv"
    r"|no encontrad|não encontrad|non trovat|niet gevonden|nie znaleziono|не найден|見つかりません",
    re.I,
)
_MISSING_TITLE = re.compile(
    r"(?:^|[-|–—:·] )(?:(?:error )?404\W+(?:error\W+)?)?"
    r"(?:(?:page|file|product|item|post|article) )?not found[.!]?(?:$| [-|–—:·(])",
    re.I,
)
_ABOUT_MISSING = re.compile(r"/[^/]+/.*not.?found|/[^/]+/.*/404", re.I)  # as a manual may be
_ERROR_ADDRESS = re.compile(r"404|not.?found|error", re.I)
_CHALLENGE_TITLE = re.compile(
    r"just a moment(?:\.\.\.|…)|one moment, please\.\.\.|attention required! \| cloudflare"
    r"|checking your browser.*|making sure you.re not a bot!|ddos-guard|pardon our interruption"
    r"|robot challenge screen|vercel security checkpoint|(?:bot|human) verification",
    re.I,
)
_BREAKDOWN_TITLE = re.compile(
    r"(?:5\d\d\W+)?(?:(?:database|internal server|application) error|bad gateway"
    r"|service (?:temporarily )?unavailable|(?:(?:web)?site )?(?:under |down for )?maintenance"
    r"|account suspended|welcome to nginx|apache2 \w+ default page: it works)[.!]?",
    re.I,
)
_CRASH = re.compile(rb"\s*(?:\Z|(?:<br ?/?>\s*<b>)?(?:Fatal|Parse) error(?:</b>)?: )")
_SHORT = 100  # words
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.I | re.S)
_NEAR = 20  # words by which an echoed address may lengthen the page


class NotFoundPage(Struct):
    """The answer to a made-up address. Without one, only a page's title can give it away."""

    spared: str  # the start page, which a catch-all may serve everywhere
    facts: Facts | None = None
    apologises: bool = False  # its text says that nothing was found
    template: bytes = b""  # its body, if that repeats the address asked for

    def matches(self, loc: str, facts: Facts, site: Site, analyzer: Analyzer) -> bool:
        if loc == self.spared:
            return False
        if facts.words < _SHORT and _MISSING_TITLE.search(facts.title):
            return not _ABOUT_MISSING.search(path_of(loc))
        if self.facts is None:
            return False
        if facts.fingerprint == self.facts.fingerprint:
            return self.apologises or not (loc == facts.canonical == self.facts.canonical)
        if not self.apologises or abs(facts.words - self.facts.words) > _NEAR:
            return False
        if not self.template:
            return (facts.wording, facts.title) == (self.facts.wording, self.facts.title)
        path = loc.removeprefix(site.base)
        bare = path.partition("?")[0]
        echoes = {path, bare, unquote(bare), bare.rstrip("/").rpartition("/")[2]}
        echoes |= {re.sub(r"[\W_]+", " ", echo) for echo in echoes}
        bodies = (self.template.replace(MADE_UP.encode(), echo.encode()) for echo in echoes)
        return _starts_alike(facts.title, self.facts.title) and any(
            analyzer.analyze(body, site.address(loc))[0].wording == facts.wording for body in bodies
        )


def _starts_alike(title: str, expected: str) -> bool:
    return title.startswith(expected.partition(MADE_UP)[0])


def is_challenge(facts: Facts) -> bool:
    """Whether a firewall has sent its test for bots in place of the page."""
    return facts.words < _SHORT and _CHALLENGE_TITLE.fullmatch(facts.title) is not None


def is_breakdown(body: bytes, facts: Facts) -> bool:
    """Whether a page that links nowhere on its site is a server's word that it cannot serve."""
    return bool(_CRASH.match(body) or _BREAKDOWN_TITLE.fullmatch(facts.title))


def not_found_page(probe: Response, start: str, analyzer: Analyzer) -> NotFoundPage:
    """What the probe teaches, if anything."""
    if not probe.ok or "html" not in probe.media_type:
        return NotFoundPage(start)
    body = probe.body.replace(MADE_UP.replace("-", " ").encode(), MADE_UP.encode())
    facts = analyzer.analyze(body, probe.url, probe.charset)[0]
    text = _MARKUP.sub(" ", body.decode("utf-8", "replace"))
    apologises = _APOLOGY.search(text) is not None
    # One shell serves all of an app's real pages, and a redirect may end on a real page.
    is_shell = facts.shell and not analyzer.settings.render
    is_error = apologises and _ERROR_ADDRESS.search(path_of(probe.url))
    if is_shell or not (MADE_UP in probe.url or is_error or _APOLOGY.search(facts.title)):
        return NotFoundPage(start)
    return NotFoundPage(start, facts, apologises, body if MADE_UP in text else b"")
