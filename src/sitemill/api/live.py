"""Puts proofs on the site, and looks at the site as a search engine would."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sitemill.formats.sitemap.reader import Document, parse
from sitemill.inventory.outbox import first_difference
from sitemill.inventory.state import State
from sitemill.model.errors import SitemillError
from sitemill.model.settings import Settings
from sitemill.net.client import Client
from sitemill.net.messages import Request
from sitemill.publish.target import open_target


class NotLiveError(SitemillError):
    """The site does not serve what was last built."""


def visitor(settings: Settings, site: str) -> Client:
    """A client without the site's credentials, since no search engine has them."""
    return Client(replace(settings, auth=None, headers={}), home=site)


def publish_file(output: str, name: str, content: bytes) -> None:
    target = open_target(output)
    if target.read(name) != content:
        target.stage(name, content)
        target.install(name)


def require_live(client: Client, state: State, sitemap: str) -> None:
    """Raises unless the live sitemap lists the last build's URLs with their dates."""
    if difference := first_difference(state, _entries(client, sitemap)):
        raise NotLiveError(f"{sitemap} is not that of the last build: it {difference}.")


def _entries(client: Client, sitemap: str) -> Iterator[tuple[str, str | None]]:
    entry = _fetch(client, sitemap)
    own = re.escape(sitemap.removesuffix(".xml")) + r"-(?:[\w-]+-)?\d+\.xml(?:\.gz)?"
    children = filter(re.compile(own).fullmatch, entry.children)  # the index may name others too
    for document in (_fetch(client, url) for url in children) if entry.children else [entry]:
        for batch in document.batches():
            yield from zip(batch.loc, batch.filled(batch.lastmod), strict=True)


def _fetch(client: Client, url: str) -> Document:
    response = client.fetch(Request(url, headers={"Cache-Control": "no-cache"}))
    if not response.ok:
        raise NotLiveError(f"{url} is not live: {response.problem}.")
    document = parse(response.body, url)
    if document.kind not in ("urlset", "index"):
        raise NotLiveError(f"{url} is not live: the site serves something else there.")
    return document
