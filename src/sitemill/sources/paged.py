"""What feeds and OAI-PMH have in common: pages of XML that speak for one site."""

import re
from pathlib import Path
from urllib.parse import quote

from sitemill.formats.sitemap.faults import Faults
from sitemill.formats.sitemap.packing import to_utf8, unpack
from sitemill.formats.text import DAMAGE
from sitemill.model import urls
from sitemill.model.errors import SourceError
from sitemill.model.notes import Notes
from sitemill.model.settings import MAX_BYTES
from sitemill.model.tracking import without_tracking

MAX_PAGES = 50_000

_SERVICE_PREFIX = re.compile(r"^(?:www|feeds?|rss|oai|export)\.")


class OwnSite:
    """Tells a site's own links from the others that its feed may carry."""

    def __init__(self, notes: Notes, *addresses: str | None) -> None:
        self._notes = notes
        self._names = {_name(url) for a in addresses if a and (url := urls.normalize(a))}

    def has(self, link: str) -> bool:
        """True too where that cannot be told, as for a path."""
        url = urls.normalize(link)
        return not (url and self._names) or _name(url) in self._names

    def clean(self, link: str) -> str | None:
        """The link less its tracking parameters, or None if it is damaged or leads elsewhere."""
        if DAMAGE in link and self.has(link):
            self._notes.fail(
                "Links with a damaged character were left out. Have the source write UTF-8."
            )
            self._notes.warn(f"{urls.redact(link)[:200]} is damaged.", "damaged links")
            return None
        if self.has(link):
            return without_tracking(urls.normalize(link) or link)
        message = f"Left out {urls.redact(link)[:200]}, which is on another site."
        self._notes.warn(message, "links to other sites")
        return None


def is_remote(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def file_text(target: str) -> str:
    try:
        with Path(target).open("rb") as file:
            return page_text(file.read(MAX_BYTES + 1), target)
    except OSError as error:
        raise SourceError(f"Cannot read {target}: {error.strerror}.") from None


def page_text(raw: bytes, origin: str) -> str:
    faults = Faults()  # `check` tells of these; a lost end shows in the parse
    raw = unpack(raw, "", faults)
    if len(raw) > MAX_BYTES:
        raise SourceError(f"{origin} is over 50 MB. Ask for smaller pages, or split it.")
    return to_utf8(raw, faults).decode(errors="replace")


def with_query(url: str, changes: dict[str, object]) -> str:
    """The address with these parameters set, and its others as they were."""
    address, _, query = url.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in changes]
    added = [f"{name}={quote(str(value), safe='')}" for name, value in changes.items()]
    return f"{address}?{'&'.join(kept + added)}"


def _name(url: str) -> str:
    return _SERVICE_PREFIX.sub("", urls.origin(url).partition("//")[2])
