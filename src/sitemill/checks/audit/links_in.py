"""Do the site's own links lead crawlers to each page, and say what it is?"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from sitemill.checks.audit.group import Cases, Group, quoted
from sitemill.checks.audit.site import DEAD, Page, Site
from sitemill.model.detail import anchors_to
from sitemill.model.reason import Reason

GROUP = Group("Links in")
DEEP = 4  # clicks
_NAMED = 5  # up to so many links to one address, each is shown with its text
_PERMANENT = (301, 308)


def _whole(site: Site) -> bool:
    return site.complete and site.home is not None


@GROUP.rule(
    "broken-link",
    "error",
    "Broken links",
    "A link leads to a page of this site that does not exist, or into a loop of redirects.",
    "Correct or remove the link, or redirect the old address to the new one.",
    folds=True,
)
def broken_link(site: Site) -> Cases:
    faults = {}
    for target in site.pages:
        if target.reason and target.direct:
            route = _redirects(site, target)
            end = route[-1]
            if end.reason in DEAD:
                way = f"redirects to {site.short(end.loc)}, which " * (end is not target)
                state = "does not exist" + f" (HTTP {end.status})" * (end.status >= 400)
                faults[target] = f"which {way}{state}"
            elif route.count(end) > 1:
                faults[target] = "which redirects in a circle"
    return _links_to(site, faults)


@GROUP.rule(
    "failing-page",
    "warning",
    "Pages that fail",
    "A page gave a server error or no answer. If that lasts, search engines drop it.",
    "Look for the cause in the server's error log, and audit again.",
)
def failing_page(site: Site) -> Cases:
    for page in site.pages:
        if page.reason == Reason.UNKNOWN:
            yield page, f"It gave no usable answer: {page.why}."


@GROUP.rule(
    "redirect-chain",
    "warning",
    "Redirect chains",
    "A link passes through several redirects, each of which costs visitors and crawlers a trip.",
    "Link to the last address, and make the first redirect go straight there.",
    folds=True,
)
def redirect_chain(site: Site) -> Cases:
    faults = {}
    for route in _live_redirects(site):
        if len(route) > 2:
            steps = " > ".join(site.short(page.loc) for page in route[1:6])
            faults[route[0]] = f"which redirects {len(route) - 1} times: {steps}"
    return _links_to(site, faults)


@GROUP.rule(
    "redirected-link",
    "info",
    "Links to moved pages",
    "A link leads to an address that has moved for good.",
    "Link to the new address.",
    folds=True,
)
def redirected_link(site: Site) -> Cases:
    faults = {}
    for first, *rest in _live_redirects(site):
        if len(rest) == 1 and (first.status in _PERMANENT or first.facts.refresh):
            faults[first] = f"which has moved to {site.short(rest[0].loc)}"
    return _links_to(site, faults)


@GROUP.rule(
    "orphan-page",
    "warning",
    "Orphan pages",
    "No chain of links leads from the home page to this one. Visitors cannot find it, and search "
    "engines take it to be unimportant.",
    "Link to it from a related page, or remove it.",
    applies=_whole,
)
def orphan_page(site: Site) -> Cases:
    for page in site.proper:
        if page.depth is not None:
            continue
        if not page.sources:
            yield page, "No page links to it."
        else:
            sources = site.some(map(site.pages.__getitem__, page.sources), len(page.sources))
            yield page, f"It is linked only from pages that cannot be reached either: {sources}."


@GROUP.rule(
    "deep-page",
    "info",
    "Pages many clicks away",
    f"The page is more than {DEEP} clicks from the home page, so it is crawled less often.",
    "Link to it from a category, an index or a popular page.",
    applies=_whole,
)
def deep_page(site: Site) -> Cases:
    for page in site.indexable:
        if page.depth is not None and page.depth > DEEP and not page.is_later_page:
            yield page, f"It is {page.depth} clicks from the home page."


@GROUP.rule(
    "weakly-linked",
    "info",
    "Long pages with one weak link",
    "A page of 300 words or more has a single link to it, and an internal PageRank under half "
    "that of the typical page.",
    "Link to it from related pages.",
    applies=_whole,
)
def weakly_linked(site: Site) -> Cases:
    typical = median([page.rank for page in site.indexable] or [0])
    for page in site.indexable:
        is_weak = len(page.sources) == 1 and page.rank < typical / 2 and page.depth
        if is_weak and page.detail.words >= 300 and not page.detail.is_list:
            source = site.short(site.pages[page.sources[0]].loc)
            yield (
                page,
                f"Only {source} links to it; its PageRank is {page.rank:.2f} of the average.",
            )


@GROUP.rule(
    "vague-anchor",
    "info",
    "Vague link texts",
    'A link says only "click here" or "read more", which tells nothing of where it leads.',
    "Use words that describe the linked page.",
    folds=True,
)
def vague_anchor(site: Site) -> Cases:
    for page in site.indexable:
        for text, target in page.detail.vague:
            yield page, f"The link to {site.short(site.public(target))} says only {quoted(text)}."


def _redirects(site: Site, page: Page) -> list[Page]:
    """The start of the page's route, for as long as it is redirected."""
    route = site.route(page)
    end = next((n for n, step in enumerate(route) if step.reason != Reason.REDIRECT), len(route))
    return route[: end + 1]


def _live_redirects(site: Site) -> Iterator[list[Page]]:
    """The routes of linked redirects that end at a page. Those to a login page are meant."""
    for page in site.pages:
        if page.reason == Reason.REDIRECT and page.direct:
            route = _redirects(site, page)
            if route[-1].reason in (None, Reason.CANONICAL, Reason.TWIN):
                yield route


def _links_to(site: Site, faults: dict[Page, str]) -> Cases:
    """Page by page, so that the link texts of each are unpacked once."""
    targets_of: defaultdict[Page, list[Page]] = defaultdict(list)
    named, endings = set(), {}
    for target, fault in faults.items():
        sources = [site.pages[source] for source in target.direct]
        sources = [page for page in sources if site.stands_for(page) is None] or sources
        for page in sources:
            targets_of[page].append(target)
        if len(sources) <= _NAMED:
            named.add(target)
        endings[target] = f"leads to {site.short(target.loc)}, {fault}."
    unnamed = {target: f"A link {ending}" for target, ending in endings.items()}
    for page, targets in targets_of.items():
        keys = {key for target in named.intersection(targets) for key in target.keys}
        texts = dict(reversed(anchors_to(page.detail.anchors, keys))) if keys else {}
        for target in targets:
            if target in named and (text := next(filter(None, map(texts.get, target.keys)), "")):
                yield page, f"The link {quoted(text, 60)} {endings[target]}"
            else:
                yield page, unnamed[target]
