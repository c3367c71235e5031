"""The site's existing sitemaps, which lead to pages that nothing links to."""

from collections.abc import Callable, Iterator

from sitemill.crawl.arrival import Arrival
from sitemill.crawl.screen import agent_of
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.dates import w3c
from sitemill.model.settings import Settings
from sitemill.net.client import Client
from sitemill.sources.sitemap_tree import Tree


def rerouting(arrival: Arrival, settings: Settings) -> Callable[[str], str | None]:
    """Where a sitemap is read, if at all. A staging site's come from there, whatever they name."""
    site, agent = arrival.site, agent_of(settings)

    def reroute(url: str) -> str | None:
        url = site.address(url)
        if urls.origin(url) == urls.origin(site.root):
            return url if arrival.robots.allows(url, agent) else None
        return None if urls.is_local(site.root) else url

    return reroute


def sitemap_leads(
    arrival: Arrival, context: Context, client: Client
) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Batches of URLs with their dates, each with the sitemap that names them."""
    site, reroute = arrival.site, rerouting(arrival, context.settings)
    named = {f"{site.base}sitemap.xml", *map(site.public, arrival.robots.sitemaps)}
    count = 0
    with client.rerouted(reroute), Tree(context, client) as tree:
        # Their faults are not this run's, and one that is gone leads nowhere.
        documents = (visit.document for visit in tree.visits(sorted(named)))
        for batch in (batch for document in documents for batch in document.batches()):
            context.notes.progress("reading sitemaps", count := count + len(batch), None)
            found = zip(map(urls.normalize, batch.loc), batch.filled(batch.lastmod), strict=True)
            yield site.public(batch.origin), {site.public(u): _date(d) for u, d in found if u}
    for url, problem in tree.unanswered.items():
        if url.startswith(site.root) and reroute(url):
            context.notes.warn(
                f"Cannot read {urls.redact(url)} ({problem}), so a new page that only it names "
                "was not found.",
                "sitemaps that gave no answer",
            )


def _date(value: object) -> str | None:
    try:
        return w3c(value) if value else None
    except (ValueError, OverflowError):
        return None
