"""The feed or sitemap of a staging site, listed under the public address."""

import re
from collections.abc import Collection, Iterable, Iterator

from sitemill.model import urls
from sitemill.model.entry import Batch, decode_extras, encode_extras
from sitemill.model.settings import Settings
from sitemill.sources.recognize import Source


def mark(sources: Collection[Source], settings: Settings) -> None:
    """Sources on one host stand in for the base URL. Of several hosts, any may be another site."""
    remote = [source for source in sources if source.name.startswith(("https://", "http://"))]
    hosts = {urls.site_of(source.name) for source in remote}
    if settings.base_url and not settings.per_host and len(hosts) == 1:
        for source in remote:
            source.is_staging = urls.origin(source.name) != urls.origin(settings.base_url)


def made_public(batches: Iterable[Batch], address: str, base_url: str) -> Iterator[Batch]:
    """Tidy batches from `address`, with the URLs on its host moved below `base_url`."""
    host = rf"https?://(?:www\.)?{re.escape(urls.site_of(address))}"
    same_path = host + re.escape(base_url.removeprefix(urls.origin(base_url)))
    root = None
    for batch in filter(None, batches):
        if root is None:  # a staging site may lie at the top of its host, or mirror the path
            mirrors = any(re.match(same_path, url) for url in (address, *batch.loc))
            root = re.compile(rf'(?:^|(?<=")){same_path if mirrors else host + "/"}')
        batch.loc = [root.sub(base_url, loc) for loc in batch.loc]
        texts = map(encode_extras, batch.extras)
        batch.extras = [decode_extras(root.sub(base_url, text)) if text else None for text in texts]
        yield batch
