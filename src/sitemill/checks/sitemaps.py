"""Applies every offline rule to a set of sitemaps."""

from collections.abc import Callable, Iterator
from datetime import datetime

from sitemill.checks.extensions import Extensions
from sitemill.checks.hreflang import Alternates
from sitemill.checks.locations import Locations, Place
from sitemill.checks.rules import RULES
from sitemill.checks.values import Values
from sitemill.formats.sitemap.faults import Faults
from sitemill.formats.sitemap.reader import Document
from sitemill.formats.sitemap.xml import Part
from sitemill.model import urls
from sitemill.model.finding import Finding
from sitemill.model.settings import MAX_BYTES, MAX_URLS

_SITEMAPS = "urlset", "index", "text", "rss", "atom"


class Checker:
    """Takes one file after another, and gives the findings at the end."""

    def __init__(self, now: datetime, on_pages: Callable[[Part, Faults], object]) -> None:
        self.files = self.urls = 0
        self._now, self._on_pages = now, on_pages
        self._faults: list[tuple[str, Faults]] = []
        self._listed: set[int] = set()
        self._alternates = Alternates()

    def check(self, document: Document, place: Place, parent: Document | None) -> None:
        faults, count = document.faults, 0
        self._faults.append((document.origin, faults))
        if document.kind not in _SITEMAPS:
            return
        self.files += 1
        locations = Locations(place, self._listed, faults)
        values, extensions = Values(self._now, faults), Extensions(self._now, faults)
        for part in document.parts():
            count += len(part.locs)
            locations.check(part)
            if document.kind in ("urlset", "index"):
                values.check(part)
                extensions.check(part)
                self._alternates.check(part, faults)
            if not part.lists_sitemaps:
                self.urls += len(part.locs) - part.locs.count("")
                self._on_pages(part, faults)
        values.finish()
        if count > MAX_URLS:
            faults.add("too-many-urls", f"The file has {count:,} entries, over {MAX_URLS:,}.")
        if document.size > MAX_BYTES:
            faults.add("too-large", f"The file has {document.size:,} bytes, over {MAX_BYTES:,}.")
        if document.kind == "index" and parent and parent.kind == "index":
            faults.add("nested-index", f"This index is listed in the index {parent.origin}.")

    def findings(self) -> Iterator[Finding]:
        complete = not any(faults.lost for _, faults in self._faults)
        self._alternates.finish(self._listed, complete)
        for origin, faults in self._faults:
            for fault in faults.all():
                message = urls.redact(fault.message)
                yield RULES[fault.rule].finding(origin, message, fault.line, count=fault.count)
