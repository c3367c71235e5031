"""The link graph: who links to each page, how many clicks away it is, and its PageRank."""

from operator import itemgetter

from sitemill.checks.audit.site import Page, Site
from sitemill.model.reason import Reason

_DAMPING = 0.85
_ROUNDS = 40
_SETTLED = 0.01  # the mean change of a rank in one round


def connect(site: Site) -> None:
    """A link to a redirect or to a copy counts for the page that it comes down to."""
    pages = site.pages
    _invert_links(pages)
    copies: dict[Page, list[Page]] = {}
    for page in pages:
        if page.reason and (end := site.route(page)[-1]) is not page:
            copies.setdefault(end, []).append(page)
    for page, others in copies.items():
        sources = set(page.direct).union(*(other.direct for other in others))
        page.sources = tuple(sorted(sources - {page.id, *(other.id for other in others)}))
        page.keys += tuple(key for other in others for key in other.keys)
    _measure_depths(site)
    _rank([page for page in pages if page.reason in (None, Reason.NOINDEX)], len(pages))


def _invert_links(pages: list[Page]) -> None:
    inbound: list[list[int]] = [[] for _ in pages]
    for page in pages:
        source = page.id
        for target in page.links:
            inbound[target].append(source)
    for page in reversed(pages):
        page.sources = page.direct = tuple(inbound.pop())


def _measure_depths(site: Site) -> None:
    depth, level = 0, [site.home] if site.home else []
    while level:
        onward: set[int] = set()
        for start in level:
            for page in site.route(start) if start.reason else [start]:
                if page.depth is None:
                    page.depth = depth
                    onward.update(page.links)
        depth += 1
        level = [page for page in map(site.pages.__getitem__, onward) if page.depth is None]


def _rank(pages: list[Page], size: int) -> None:
    """Each round uses the new ranks at once, which takes far fewer rounds than the textbook way."""
    shares = [0.0] * (size + 1)  # what each page gives to each of its links; the last stays 0
    parts = [_DAMPING / (len(page.links) or 1) for page in pages]
    for page, part in zip(pages, parts, strict=True):
        page.rank, shares[page.id] = 1.0, part
    for _ in range(_ROUNDS):
        change = 0.0
        for page, part in zip(pages, parts, strict=True):
            rank = 1 - _DAMPING + sum(itemgetter(size, size, *page.sources)(shares))
            change += abs(rank - page.rank)
            page.rank, shares[page.id] = rank, rank * part
        if change <= _SETTLED * len(pages):
            break
    total = sum(page.rank for page in pages)
    for page in pages:
        page.rank *= len(pages) / total
