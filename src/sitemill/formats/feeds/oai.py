"""One response of an OAI-PMH 2.0 repository."""

from msgspec import Struct

from sitemill.formats.feeds.loose_xml import Element, parse_loosely, root_name


class Record(Struct, frozen=True):
    """`links` are the web addresses in dc:identifier. A deleted record has none, as a rule."""

    identifier: str | None
    datestamp: str | None
    deleted: bool
    links: list[str]
    title: str | None


class OaiPage(Struct):
    records: list[Record]
    endpoint: str | None = None  # as the repository names itself
    token: str | None = None  # asks for the next page
    error: str | None = None  # "no records" is not one
    cut_short: bool = False


def recognizes(head: bytes) -> bool:
    """Whether a response that starts with these bytes is OAI-PMH, an error included."""
    return root_name(head, "oai-pmh") is not None


def parse_oai(text: str) -> OaiPage:
    """Reads the answer to ListRecords, GetRecord or ListIdentifiers."""
    root = parse_loosely(text).find("oai-pmh")
    if root is None:
        return OaiPage([], error="this is not an OAI-PMH response")
    for error in root.all("error"):
        if (code := error.attributes.get("code", "error")) != "noRecordsMatch":
            return OaiPage([], error=f"{code}: {error.text[:200]}" if error.text else code)
    listing = root.find("listrecords", "listidentifiers", "getrecord") or root
    records = [
        _record(header, item)
        for item in listing.children
        if item.closed and (header := item if item.local_name == "header" else item.find("header"))
    ]
    token = listing.value("resumptiontoken")
    return OaiPage(records, root.value("request"), token, cut_short=not root.closed)


def _record(header: Element, item: Element) -> Record:
    core = item.find("dc") or Element("dc", "", 0)
    identifiers = (identifier.text for identifier in core.all("identifier"))
    return Record(
        header.value("identifier"),
        header.value("datestamp"),
        header.attributes.get("status") == "deleted",
        [text for text in identifiers if text.startswith(("http://", "https://"))],
        core.value("title"),
    )
