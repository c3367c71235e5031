"""Cuts chains of pages that go on for ever and bring nothing new.

Each link inherits a strain from its page. A page with new words or images, or one that leads to
new pages of another kind, starts again from nothing; any other adds to it. Numbered pages may
differ in nothing but figures, so a run of them is given time to reach its end.
"""

import re
from collections import Counter
from collections.abc import Iterable

from sitemill.crawl.site import path_of
from sitemill.crawl.views import Views, has_controls
from sitemill.model.observation import Facts, Observation

LIMIT = 24  # of strain: this many pages in a row with nothing new
COPY = 8  # the strain added by an exact copy of another page
VIEW = 12  # by a sorted or filtered view
REDIRECT = 2
_RUN = 1_000  # numbered pages in a row that add none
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
_TIMELY = re.compile(
    r"\b(?:[ck]alend|cal\b|agenda|events?\b|schedule|booking|day\b|week|month|year)"
    r"|[?&](?:[dmy]|ym|ts|time\w*)=|(?<!\d)\d{10}(?!\d)",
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
        self._runs: dict[str, list[str]] = {}
        self._cut: set[str] = set()
        self._views = Views()
        self._left_out: dict[str, str] = {}
        self._vouched: set[str] = set()  # of those that could be taken for empty pages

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
        is_view = self._views.is_view(seen, facts)
        if is_view and not facts.noindex and not facts.canonical:
            self._left_out[loc] = "a sorted, filtered or print view"
        elif is_copy:
            self._note_copy(seen, new_links)
        if is_fresh and not is_view and not _only_narrows(loc, facts):
            if self._dry:
                self._dry.pop(own := shape(loc), None)
                self._runs.pop(own, None)
            return 0
        own, leads_to = shape(loc), set(map(shape, new_links))
        is_session = _SESSION.search(loc) is not None
        is_copy, is_date = is_copy or is_session, _is_date(loc)
        self._dry[own] += _SUSPECT if is_copy or is_date else 1
        if is_session or (is_date and (inherited or _is_date(seen.found_on))):
            self._empty_pages.setdefault(own, []).append(loc)
        if any(self._is_find(other, own) for other in leads_to):
            return 0
        if is_view:
            return inherited + VIEW
        if is_copy or _only_narrows(loc, facts):
            return inherited + COPY
        if not is_date and self._dry[own] <= _RUN and _is_numbered(seen, facts, own):
            self._runs.setdefault(own, []).append(loc)
            return inherited
        if own in self._runs:
            self._runs[own].append(loc)
        return inherited + 1

    def _note_copy(self, seen: Observation, new_links: list[str]) -> None:
        """Leaves out the copies that a careless relative link makes, with or without a query."""
        if step := _repeated_step(seen, new_links):
            self._left_out[seen.loc] = f"a copy below the relative link {step}"
        elif why := self._left_out.get(seen.loc.partition("?")[0]):
            self._left_out[seen.loc] = why

    def _is_find(self, other: str, own: str) -> bool:
        path, _, query = other.partition("?")
        own_path, _, own_query = own.partition("?")
        is_variant = path == own_path and set(own_query.split("&")) <= {"", *query.split("&")}
        return not is_variant and self._dry[other] < _DRY

    def cut(self, loc: str) -> str:
        """Notes that a link is not followed, and gives its pattern."""
        self._cut.add(pattern := shape(loc))
        self._left_out |= dict.fromkeys(self._runs.pop(pattern, [])[LIMIT:], pattern)
        if has_controls(loc):  # their combinations are too many to name
            return f"the sorting and filtering of {pattern.partition('?')[0]}"
        return pattern

    def vouch(self, locs: Iterable[str]) -> None:
        """Spares pages that the site's own sitemap names."""
        self._vouched.update(
            loc for loc in locs if loc in self._left_out or _is_date(loc) or _SESSION.search(loc)
        )

    def empty_pages(self) -> dict[str, str]:
        """The views, and the pages fetched in vain on the way to a cut, each with its pattern."""
        empty = {loc: own for own in self._cut for loc in self._empty_pages.get(own, ())}
        return {k: v for k, v in (self._left_out | empty).items() if k not in self._vouched}


def _repeated_step(seen: Observation, new_links: list[str]) -> str:
    """The relative link that led here, if it leads on from here too, as "x/" does to "x/x/"."""
    loc = seen.loc
    step = loc.removeprefix(seen.found_on)
    repeats = step != loc and (loc + step in new_links or loc.endswith(f"/{step}{step}"))
    return step if repeats else ""


def _is_numbered(seen: Observation, facts: Facts, own: str) -> bool:
    """Whether this page follows one like it, and what they count is not time."""
    follows = bool(seen.found_on) and shape(seen.found_on) == own
    return follows and not _TIMELY.search(f"{path_of(seen.loc)} {facts.title}")


def _is_date(loc: str) -> bool:
    return bool(loc and _CALENDAR.search(path_of(loc)))


def _only_narrows(loc: str, facts: Facts) -> bool:
    """Whether this is a shop's filter page: several parameters, and no claim to be listed."""
    return "&" in loc and (facts.noindex or facts.canonical not in (None, loc))
