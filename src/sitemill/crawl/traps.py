"""Cuts chains of pages that go on for ever and bring nothing new.

Each link inherits a strain from its page. A page with new words or images, or one that leads to
new pages of another kind, starts again from nothing; any other adds to it.
"""

import re
from collections import Counter

from sitemill.crawl.site import path_of
from sitemill.model.observation import Facts, Observation

LIMIT = 24  # of strain: this many pages in a row with nothing new
COPY = 8  # the strain added by an exact copy of another page
REDIRECT = 2
_REMEMBERED = 100_000  # pages
_DRY = 10_000  # pages of one shape with nothing new, after which more of them are no find
_SUSPECT = 500  # what a copy or a calendar page counts towards that

_NUMBER = re.compile(r"[0-9a-f-]{16,}|\d+")
_VALUE = re.compile(r"=[^&]*")
_CALENDAR = re.compile(
    r"calendar|[?&][\w-]*(?:date|day|week|month|year)="
    r"|(?<!\d)(?:19|20)\d\d(?:[/-]\d\d?){1,2}(?:/|\.\w+)?(?:$|[?&])",
    re.I,
)
_SESSION = re.compile(r"[?&](?:sid|sess(?:ion)?(?:_?id)?)=", re.I)


def shape(loc: str) -> str:
    """The pattern that a URL follows: /cal/2025/03?view=list gives /cal/*/*?view=*."""
    path, mark, query = path_of(loc).partition("?")
    return _NUMBER.sub("*", path) + mark + _VALUE.sub("=*", query)


class Traps:
    """Must be shown the pages in a fixed order, so that it cuts the same links every time."""

    def __init__(self) -> None:
        self._wordings: set[int] = set()
        self._fingerprints: set[int] = set()
        self._dry: Counter[str] = Counter()
        self._empty_pages: dict[str, list[str]] = {}
        self._cut: set[str] = set()

    def strain(self, seen: Observation, facts: Facts, inherited: int, new_links: list[str]) -> int:
        """The strain on the links that this page is the first to bring."""
        loc = seen.loc
        if len(self._fingerprints) > _REMEMBERED:
            self._wordings.clear()
            self._fingerprints.clear()
        is_copy = facts.fingerprint in self._fingerprints
        is_fresh = facts.wording not in self._wordings
        self._fingerprints.add(facts.fingerprint)
        self._wordings.add(facts.wording)
        if is_fresh and not _only_narrows(loc, facts):
            if self._dry:
                self._dry.pop(shape(loc), None)
            return 0
        own, leads_to = shape(loc), set(map(shape, new_links))
        is_session = _SESSION.search(loc) is not None
        is_copy, is_date = is_copy or is_session, _is_date(loc)
        self._dry[own] += _SUSPECT if is_copy or is_date else 1
        if is_session or (is_date and (inherited or _is_date(seen.found_on))):
            self._empty_pages.setdefault(own, []).append(loc)
        if any(self._is_find(other, own) for other in leads_to):
            return 0
        return inherited + (COPY if is_copy or _only_narrows(loc, facts) else 1)

    def _is_find(self, other: str, own: str) -> bool:
        path, _, query = other.partition("?")
        own_path, _, own_query = own.partition("?")
        is_variant = path == own_path and set(own_query.split("&")) <= {"", *query.split("&")}
        return not is_variant and self._dry[other] < _DRY

    def cut(self, loc: str) -> str:
        """Notes that a link is not followed, and gives its pattern."""
        self._cut.add(pattern := shape(loc))
        return pattern

    def empty_pages(self) -> dict[str, str]:
        """The calendar and session pages fetched on the way to a cut, each with its pattern."""
        return {loc: own for own in self._cut for loc in self._empty_pages.get(own, ())}


def _is_date(loc: str) -> bool:
    return bool(loc and _CALENDAR.search(path_of(loc)))


def _only_narrows(loc: str, facts: Facts) -> bool:
    """Whether this is a shop's filter page: several parameters, and no claim to be listed."""
    return "&" in loc and (facts.noindex or facts.canonical not in (None, loc))
