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
    inbound = [page.direct for page in pages]
    for page in pages:
        source = page.id
        for target in page.links:
            inbound[target].append(source)
    copies: dict[Page, list[Page]] = {}
    for page in pages:
        page.sources = page.direct
        if page.reason and (end := site.route(page)[-1]) is not page:
            copies.setdefault(end, []).append(page)
    for page, others in copies.items():
        sources = set(page.direct).union(*(other.direct for other in others))
        page.sources = sorted(sources - {page.id, *(other.id for other in others)})
        page.keys = page.keys + [key for other in others for key in other.keys]
    _measure_depths(site)
    _rank([page for page in pages if page.reason in (None, Reason.NOINDEX)], len(pages))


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
    rows = []
    for page in pages:
        part = _DAMPING / (len(page.links) or 1)
        page.rank, shares[page.id] = 1.0, part
        rows.append((page, page.id, part, itemgetter(size, size, *page.sources)))
    for _ in range(_ROUNDS):
        change = 0.0
        for page, number, part, shares_in in rows:
            rank = 1 - _DAMPING + sum(shares_in(shares))
            change += abs(rank - page.rank)
            page.rank, shares[number] = rank, rank * part
        if change <= _SETTLED * len(pages):
            break
    total = sum(page.rank for page in pages)
    for page in pages:
        page.rank *= len(pages) / total
