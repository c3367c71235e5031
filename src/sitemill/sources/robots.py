"""Fetches a site's robots.txt, and reads its status as RFC 9309 (2.3.1) asks."""

from sitemill.formats.robots.lines import MAX_BYTES
from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
from sitemill.model.errors import SourceError
from sitemill.model.notes import Notes
from sitemill.net.client import Client
from sitemill.net.messages import Request


def fetch_robots(client: Client, url: str, notes: Notes) -> Robots:
    """The rules for the site that `url` is on. No file means no rules; no answer raises."""
    address = urls.resolve(url, "/robots.txt")
    if address is None:
        raise SourceError(f"{urls.redact(url)!r} is not a web address.")
    response = client.fetch(Request(address, max_bytes=2 * MAX_BYTES))
    if response.status == 0:
        raise SourceError(f"Cannot fetch {address}: {response.problem.rstrip('.')}.")
    if response.status == 429 or response.status >= 500:
        raise SourceError(
            f"{address} answered {response.status}, which tells crawlers to stay off the whole "
            "site. Try again when it answers 200, or 404 if the site has no such file."
        )
    if response.status in (401, 403):
        notes.warn(f"{address} answered {response.status}, so it counts as allowing everything.")
    robots = Robots(response.body if 200 <= response.status < 300 else b"")
    for problem in robots.problems:
        if problem.kind == "relative-sitemap":
            notes.warn(f"{address}, line {problem.line}: {problem.message} {problem.fix}")
    absolute = (urls.resolve(response.url, sitemap) for sitemap in robots.sitemaps)
    robots.sitemaps = list(dict.fromkeys(filter(None, absolute)))
    return robots
