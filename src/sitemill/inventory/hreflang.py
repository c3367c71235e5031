"""Makes hreflang sets complete and reciprocal."""

from collections.abc import Callable, Iterable, Iterator

from sitemill.model.entry import Alternate
from sitemill.model.notes import Notes

Links = tuple[Alternate, ...]
Sets = dict[str, Links]


def repairs(
    pages: Callable[[], Iterable[tuple[str, Links]]],
    links_of: Callable[[str], Links | None],
    may_name: Callable[[str], bool],
    base_url: str,
    notes: Notes,
) -> Sets:
    """The right set for each page whose own is not.

    `pages` gives the listed pages that have alternates, and `links_of` those of any listed page.
    `may_name` says whether an address that is not listed can be an alternate all the same.
    """
    given = dict(_unsettled(pages, base_url))
    unseen = [link.href for links in given.values() for link in links]
    while unseen:
        if (loc := unseen.pop()) not in given and (links := links_of(loc)) is not None:
            given[loc] = links
            unseen += [link.href for link in links]
    usable = {
        loc: tuple(link for link in links if link.href in given or may_name(link.href))
        for loc, links in given.items()
    }
    right, torn = _united(usable)
    if torn:  # such as every page naming the home page as its x-default
        mutual = {
            loc: tuple(link for link in links if _answered(loc, link.href, torn))
            for loc, links in torn.items()
        }
        united, torn = _united(mutual)
        right |= united | torn
    for loc in torn:
        notes.warn(f"{loc}: its alternates name two pages for one language.", "hreflang conflicts")
    return {loc: links for loc, links in right.items() if set(links) != set(given[loc])}


def _unsettled(
    pages: Callable[[], Iterable[tuple[str, Links]]], base_url: str
) -> Iterator[tuple[str, Links]]:
    """A set is settled when each of its members on this site carries just that set."""
    awaited: dict[int, int] = {}
    for loc, links in pages():
        key, members = (
            hash(frozenset(links)),
            {x.href for x in links if x.href.startswith(base_url)},
        )
        if loc not in members:
            yield loc, links
        elif missing := awaited.pop(key, len(members)) - 1:
            awaited[key] = missing
    if awaited:
        yield from ((loc, links) for loc, links in pages() if hash(frozenset(links)) in awaited)


def _answered(loc: str, href: str, sets: Sets) -> bool:
    return href not in sets or any(link.href == loc for link in sets[href])


def _united(sets: Sets) -> tuple[Sets, Sets]:
    """Gives linked pages the union of their sets. Groups that contradict themselves come second."""
    united: Sets = {}
    torn: Sets = {}
    for group in _groups(sets):
        links = {link for loc in group for link in sets[loc]}
        versions = {(link.hreflang.lower(), link.href): link for link in sorted(links, key=str)}
        if len(dict(versions.keys())) < len(versions):
            torn |= {loc: sets[loc] for loc in group}
        else:
            alone = len(group) == 1 and {link.href for link in links} <= set(group)
            united |= dict.fromkeys(group, () if alone else tuple(versions.values()))
    return united, torn


def _groups(sets: Sets) -> Iterator[list[str]]:
    neighbours: dict[str, list[str]] = {loc: [] for loc in sets}
    for loc, links in sets.items():
        for link in links:
            if link.href in sets:
                neighbours[loc].append(link.href)
                neighbours[link.href].append(loc)
    while neighbours:
        first, reached = neighbours.popitem()
        group = [first]
        while reached:
            if (loc := reached.pop()) in neighbours:
                group.append(loc)
                reached += neighbours.pop(loc)
        yield group
