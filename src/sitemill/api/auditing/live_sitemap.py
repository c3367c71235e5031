"""The URLs in the sitemap that a site has now: an empty set if it has none, None if unreadable."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.notes import Notes
from sitemill.sources.sitemap_places import USUAL_NAMES
from sitemill.sources.sitemap_tree import Tree, Visit

_SITEMAPS = ("urlset", "index", "text")


def served_sitemap(start: str, context: Context) -> tuple[str, str, set[str] | None]:
    """Where the site is fetched, the public address of its first page, and its sitemap."""
    from sitemill.crawl.arrival import arrive
    from sitemill.crawl.leads import rerouting
    from sitemill.net.client import Client
    from sitemill.page.analysis import Analyzer

    quiet = replace(context, notes=Notes())  # the crawl has said it all
    with Client(context.settings, home=start) as client:
        arrival = arrive(client, start, quiet, Analyzer(context.settings))
        site = arrival.site
        with client.rerouted(rerouting(arrival, context.settings)), Tree(quiet, client) as tree:
            visits = tree.visits([site.root])
            locs = _listed(visits, site.public, context, declared=bool(arrival.robots.sitemaps))
    return site.root, arrival.start, locs


def folder_sitemap(folder: Path, base: str, context: Context) -> set[str] | None:
    """The one in the folder, or else in the output."""
    places = [folder, Path(context.settings.output or folder)]
    files = (place / name for place in places for name in USUAL_NAMES)
    if (entry := next(filter(Path.is_file, files), None)) is None:
        return set()
    with Tree(replace(context, notes=Notes())) as tree:
        return _listed(tree.visits([str(entry)]), str, context, declared=True)


def _listed(
    visits: Iterator[Visit], public: Callable[[str], str], context: Context, *, declared: bool
) -> set[str] | None:
    """`declared` says that there ought to be a sitemap, so that to find none is a failure."""
    locs: set[str] = set()
    for visit in visits:
        document = visit.document
        if document.kind in _SITEMAPS or declared:
            for batch in document.batches():
                locs.update(map(public, filter(None, map(urls.normalize, batch.loc))))
                context.notes.progress("reading the sitemap", len(locs), None)
            declared |= document.kind == "index"
        if declared and (lost := [fault for fault in document.faults.all() if fault.lost]):
            context.notes.warn(
                "The pages were not compared with the sitemap, which could not be read whole. "
                + urls.redact(f"{document.origin}: {lost[0].message}")
            )
            return None
    return locs
