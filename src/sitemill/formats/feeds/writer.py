"""Writes an Atom feed (RFC 4287) of changed pages."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sitemill.model import dates, urls

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)  # an empty feed needs a date too, and a steady one


def changes_feed(
    changes: Iterable[tuple[str, str | None, date | str]],
    *,
    site: str,
    self_url: str,
    hub: str | None,
) -> bytes:
    """A feed of (address, title, time of change), newest first. `site` is the site's address."""
    entries = [(dates.instant(dates.w3c(updated)), loc, title) for loc, title, updated in changes]
    entries.sort(key=lambda entry: entry[:2], reverse=True)
    name = urls.host(site)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _describe(feed, self_url, f"Recent changes on {name}", entries[0][0] if entries else _NEVER)
    SubElement(SubElement(feed, "author"), "name").text = name
    for rel, href in ("alternate", site), ("self", self_url), ("hub", hub):
        if href:
            SubElement(feed, "link", rel=rel, href=href)
    for updated, loc, title in entries:
        entry = SubElement(feed, "entry")
        _describe(entry, loc, title or unquote(loc), updated)
        SubElement(entry, "link", rel="alternate", href=loc)
    indent(feed)
    return bytes(tostring(feed, encoding="UTF-8", xml_declaration=True)) + b"\n"


def _describe(element: Element, identity: str, title: str, updated: datetime) -> None:
    SubElement(element, "id").text = identity
    SubElement(element, "title").text = _NOT_XML.sub("", title)
    SubElement(element, "updated").text = updated.isoformat()
