"""The audited site as its rules see it."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import cache, cached_property
from itertools import chain
from math import log
from operator import mul
from urllib.parse import unquote

from msgspec import Struct, field

from sitemill.model.detail import Detail, link_key
from sitemill.model.observation import Facts
from sitemill.model.reason import Reason
from sitemill.model.words import stem

LEADING = 5
NO_FACTS, NO_DETAIL = Facts(), Detail("")
DEAD = (Reason.NOT_FOUND, Reason.SOFT_404)

_LONGEST_ROUTE = 20
_TITLE_PARTS = re.compile(r"\s+[-|–—·•»:]{1,2}\s+")
_LATER_PAGE = re.compile(r"[/?&-](?:paged?|start|offset)[/=-]?\d+|[a-z]-\w+/\d\d?/$")
_NUMBERED = re.compile(r"[a-z]\d+\.html$")


class Page(Struct, eq=False, gc=False):
    """An address that was met, whatever is there. Lists would burden the garbage collector."""

    id: int
    loc: str
    reason: str | None = None  # why a search engine would not index it
    why: str = ""  # the status, or the address that stands for it
    status: int = 0
    facts: Facts = field(default_factory=lambda: NO_FACTS)
    detail: Detail = field(default_factory=lambda: NO_DETAIL)
    links: tuple[int, ...] = ()
    keys: tuple[int, ...] = ()  # of its spellings, in other pages' anchors
    changed: str | None = None  # W3C date
    # Set by `graph.connect`:
    direct: tuple[int, ...] = ()  # the pages that link to this very address
    sources: tuple[int, ...] = ()  # and also to those that it stands for
    depth: int | None = None
    rank: float = 0.0
    # Set by `Site.weigh_terms`:
    terms: str = ""  # as in `AuditedPage`
    terms_in: str = ""

    @property
    def is_later_page(self) -> bool:
        """Whether it is the second or a later page of a list."""
        numbered = self.detail.is_list and _NUMBERED.search(self.loc)
        return bool(numbered or _LATER_PAGE.search(self.loc))

    @property
    def is_archive(self) -> bool:
        """Whether it only leads to other pages, or goes on from another."""
        return self.detail.is_list or self.is_later_page


class Site:
    """`complete` says that every page was seen, so that a missing link is truly missing."""

    def __init__(self, base: str, root: str, now: datetime, *, complete: bool) -> None:
        self.base, self.root, self.now, self.complete = base, root, now, complete
        self.pages: list[Page] = []
        self.by_loc: dict[str, Page] = {}
        self.home: Page | None = None
        self.sitemap: set[str] | None = None  # None if it could not be read whole
        self.outside_faults: dict[str, str] | None = None  # None unless they were asked for
        self.earlier_dates: dict[str, str] = {}  # declared then, for the content that is there now
        self.days_of_change: list[str] = []

    def add(self, loc: str) -> Page:
        page = self.by_loc[loc] = Page(len(self.pages), loc)
        page.keys = (link_key(loc.encode()),)
        if self.root != self.base:
            page.keys += (link_key((self.root + loc[len(self.base) :]).encode()),)
        self.pages.append(page)
        return page

    def public(self, url: str) -> str:
        """The address for which one on the staging site stands."""
        staged = url.startswith(self.root) and not url.startswith(self.base)
        return self.base + url[len(self.root) :] if staged else url

    def short(self, url: str) -> str:
        """An address for a message: the path alone, if it is on this site."""
        return url[url.index("/", 8) :] if url.startswith(self.base) else url

    def some(self, pages: Iterable[Page], total: int) -> str:
        """Such as "/a, /b and 3 more"."""
        shown = [self.short(page.loc) for page, _ in zip(pages, range(2), strict=False)]
        more = total - len(shown)
        return f"{', '.join(shown)} and {more:,} more" if more > 0 else " and ".join(shown)

    def stands_for(self, page: Page) -> Page | None:
        """The address to which this one redirects, or of which it is a copy."""
        leads_on = page.reason in (Reason.REDIRECT, Reason.CANONICAL, Reason.TWIN)
        return self.by_loc.get(page.why) if leads_on else None

    def route(self, page: Page) -> list[Page]:
        """The page and all that it leads on to. A loop ends where it closes."""
        route = [page]
        while (following := self.stands_for(route[-1])) and len(route) <= _LONGEST_ROUTE:
            route.append(following)
            if route.count(following) > 1:
                break
        return route

    @cached_property
    def read(self) -> list[Page]:
        """The HTML pages that a visitor can read."""
        return [p for p in self.pages if p.detail is not NO_DETAIL and p.reason != Reason.REDIRECT]

    @cached_property
    def indexable(self) -> list[Page]:
        """The HTML pages that a search engine may index."""
        return [page for page in self.read if not page.reason]

    @cached_property
    def written(self) -> list[Page]:
        """Those of them that have their content without running scripts."""
        return [page for page in self.indexable if not page.facts.shell]

    @cached_property
    def proper(self) -> list[Page]:
        """The indexable pages that are no archives."""
        return [page for page in self.indexable if not page.is_archive]

    @cached_property
    def distinct(self) -> list[Page]:
        """One of those for each text, less the later pages of lists."""
        firsts: dict[int, Page] = {}
        for page in self.written:
            if not page.is_later_page:
                firsts.setdefault(page.detail.text_hash, page)
        return list(firsts.values())

    @cached_property
    def own_titles(self) -> dict[Page, str]:
        """Each title less the site's name, which is any part that most titles share."""
        parts = {page: _TITLE_PARTS.split(page.facts.title) for page in self.indexable}
        shared = Counter(part for split in parts.values() if len(split) > 1 for part in set(split))
        names = {part for part, count in shared.items() if count >= max(2, len(parts) / 2)}
        return {
            page: " - ".join([part for part in split if part not in names]) or page.facts.title
            for page, split in parts.items()
        }

    def weigh_terms(self) -> None:
        """Finds the terms that are frequent on a page and rare on the site, and their places."""
        pages = [page for page in self.written if page.detail.terms]
        spread = Counter(chain.from_iterable(page.detail.terms.split() for page in pages))
        rarity = {term: log((len(pages) + 1) / count) for term, count in spread.items()}
        stem_of = cache(stem)
        for page in pages:
            detail, terms = page.detail, page.detail.terms.split()
            weights = map(mul, map(rarity.__getitem__, terms), detail.counts)
            ranked = sorted(zip(weights, terms, strict=True), reverse=True)
            leading = [term for _, term in ranked[:LEADING]]
            stems = list(map(stem_of, leading))
            places = {
                "title": page.facts.title.lower(),
                "URL": unquote(page.loc[len(self.base) :]).lower(),
                "headings": detail.headings,
                "opening": detail.opening,
            }
            found = [name for name, text in places.items() if any(map(text.__contains__, stems))]
            page.terms, page.terms_in = " ".join(leading), " ".join(found)
