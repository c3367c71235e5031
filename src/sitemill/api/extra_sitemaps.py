"""Other people's sitemaps that our index names."""

from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.errors import SettingsError, SourceError
from sitemill.publish.publication import ENTRY, Publication

MAX_NESTING = 5


def extra_children(
    publication: Publication, address: str, context: Context
) -> list[tuple[str, str | None]]:
    """An index may not name an index, so one that is gives its children in its place."""
    seen = {address + name for name in (ENTRY, *publication.names)}
    children: list[tuple[str, str | None]] = []

    def visit(url: str, home: str, depth: int) -> None:
        from sitemill.formats.sitemap.reader import parse

        if url in seen or depth > MAX_NESTING:
            return
        seen.add(url)
        document = parse(_content(url, home, publication, address, context), url)
        if document.kind != "index":
            children.append((url, None))
        for child in document.children:
            visit(urls.resolve(url, child) or url, home, depth + 1)

    for given in context.settings.extra_sitemaps:
        if (url := urls.under(address, given)) is None:
            raise SettingsError(f"extra_sitemaps: {urls.redact(given)!r} is not a web address.")
        visit(url, url, 0)
    return children


def _content(
    url: str, home: str, publication: Publication, address: str, context: Context
) -> bytes:
    name = url.removeprefix(address)
    if "/" not in name and (local := publication.target.read(name)) is not None:
        publication.names.add(name)
        return local
    from sitemill.net.client import Client

    with Client(context.settings, home=home) as client:
        response = client.fetch(url)
    if not response.ok:
        raise SourceError(
            f"Cannot read the extra sitemap {urls.redact(url)}: {response.problem}. "
            "Nothing was published. Run again, or take it out of extra_sitemaps."
        )
    return response.body
