"""Recognises the page with which a site answers 200 for addresses that do not exist."""

import re
from urllib.parse import unquote

from msgspec import Struct

from sitemill.crawl.site import Site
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
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.I | re.S)
_NEAR = 20  # words by which an echoed address may lengthen the page


class NotFoundPage(Struct):
    """The answer to a made-up address."""

    facts: Facts
    apologises: bool  # its text says that nothing was found
    template: bytes  # its body, if that repeats the address asked for
    spared: str  # the start page, which a catch-all may serve everywhere

    def matches(self, loc: str, facts: Facts, site: Site, analyzer: Analyzer) -> bool:
        if loc == self.spared:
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
        bodies = (self.template.replace(MADE_UP.encode(), echo.encode()) for echo in echoes)
        return _starts_alike(facts.title, self.facts.title) and any(
            analyzer.analyze(body, site.address(loc))[0].wording == facts.wording for body in bodies
        )


def _starts_alike(title: str, expected: str) -> bool:
    return title.startswith(expected.partition(MADE_UP)[0])


def not_found_page(probe: Response, start: str, analyzer: Analyzer) -> NotFoundPage | None:
    """What the probe teaches, if anything."""
    if not probe.ok or "html" not in probe.media_type:
        return None
    facts = analyzer.analyze(probe.body, probe.url, probe.charset)[0]
    text = _MARKUP.sub(" ", probe.body.decode("utf-8", "replace"))
    apologises = _APOLOGY.search(text) is not None
    # One shell serves all of an app's real pages, and a redirect may end on a real page.
    is_shell = facts.shell and not analyzer.settings.render
    if is_shell or (MADE_UP not in probe.url and not _APOLOGY.search(facts.title)):
        return None
    return NotFoundPage(facts, apologises, probe.body if MADE_UP in text else b"", start)
