"""The records of an OAI-PMH repository, through all its resumption tokens."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from sitemill.formats.feeds.oai import OaiPage, Record, parse_oai
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import IncompleteError, SourceError
from sitemill.model.reason import Reason
from sitemill.net.client import Client
from sitemill.sources.paged import MAX_PAGES, OwnSite, file_text, is_remote, page_text, with_query

_SELECTION = "set", "from", "until"
_PROTOCOL = "verb", "metadataPrefix", "resumptionToken", "identifier", *_SELECTION
_FILE = re.compile(r"\.(?:pdf|docx?|zip|epub|jpe?g|png|xml)$", re.I)


class _Addresses:
    """Learns how identifiers become addresses, since a deleted record tells only the former."""

    def __init__(self) -> None:
        self._forms: dict[str, tuple[str, str] | None] = {}

    def learn(self, identifier: str, loc: str) -> None:
        prefix, key = _split(identifier)
        found = re.fullmatch(rf"(.*[/=]){re.escape(key)}(/?)", loc) if key else None
        form = (found[1], found[2]) if found else None
        if self._forms.setdefault(prefix, form) != form:
            self._forms[prefix] = None  # one exception is enough to stop guessing

    def of(self, identifier: str) -> str | None:
        prefix, key = _split(identifier)
        form = self._forms.get(prefix)
        return key.join(form) if form else None


def read(target: str, context: Context) -> Iterator[Batch]:
    """Each record's page, then the pages of deleted records. A file is read without a request."""
    addresses, live, deleted = _Addresses(), set(), []
    origin = urls.redact(target)
    for page in _pages(target, context):
        site = OwnSite(context.notes, target, page.endpoint, context.settings.base_url)
        deleted += [record for record in page.records if record.deleted]
        rows = []
        for record in page.records:
            if not record.deleted and (loc := _landing_page(record, site, context)):
                addresses.learn(record.identifier or "", loc)
                if loc not in live:
                    live.add(loc)
                    rows.append((loc, record.datestamp, record.title))
        if rows:
            locs, dates, titles = zip(*rows, strict=True)
            yield Batch(locs, dates, title=titles, origin=origin)
        context.notes.progress("harvesting", len(live), None)

    gone = [next(iter(r.links), None) or addresses.of(r.identifier or "") for r in deleted]
    if unplaced := gone.count(None):
        context.notes.warn(
            f"{origin}: the page of {unplaced:,} deleted record(s) cannot be told from the "
            "identifier. If an earlier build listed it, remove it with --exclude."
        )
    if locs := tuple(dict.fromkeys(loc for loc in gone if loc and loc not in live)):
        yield Batch(locs, origin=origin, reason=Reason.DELETED)


def _landing_page(record: Record, site: OwnSite, context: Context) -> str | None:
    """A record also names its DOI, its handle and its files."""
    if not record.links:
        message = f"The record {record.identifier} names no web address in dc:identifier."
        context.notes.warn(message, "records without an address")
        return None
    return site.clean(min(record.links, key=lambda x: (not site.has(x), bool(_FILE.search(x)))))


def _pages(target: str, context: Context) -> Iterator[OaiPage]:
    if is_remote(target):
        yield from _harvest(target, context)
        return
    page = _parsed(file_text(target), target)
    yield page
    _require_whole(page, target)
    if page.token:
        context.notes.warn(f"{target} is one page of a harvest. For all, give the endpoint.")


def _harvest(target: str, context: Context) -> Iterator[OaiPage]:
    address, _, query = target.partition("?")
    given = dict(parse_qsl(query))
    endpoint = with_query(address, {k: v for k, v in given.items() if k not in _PROTOCOL})
    asked = {"metadataPrefix": "oai_dc"} | {k: given[k] for k in _SELECTION if k in given}
    origin = urls.redact(address)
    tokens: set[str] = set()
    with Client(context.settings, home=target) as client:
        while True:
            response = client.fetch(with_query(endpoint, {"verb": "ListRecords", **asked}))
            try:
                if not (response.ok or response.partial or b"<error" in response.body):
                    raise SourceError(f"Cannot harvest {origin}: {response.problem}.")
                page = _parsed(page_text(response.body or response.partial, origin), origin)
            except SourceError as error:
                if not tokens:
                    raise
                raise IncompleteError(f"{error} Later records were not read.") from None
            yield page
            _require_whole(page, origin)
            if not page.token:
                return
            if page.token in tokens or len(tokens) == MAX_PAGES:
                raise IncompleteError(f"{origin} hands out resumption tokens that never end.")
            tokens.add(page.token)
            asked = {"resumptionToken": page.token}  # it stands alone (3.5)


def _parsed(text: str, origin: str) -> OaiPage:
    page = parse_oai(text)
    if page.error:
        raise SourceError(f"Cannot harvest {origin}: {page.error.rstrip('.')}.")
    return page


def _require_whole(page: OaiPage, origin: str) -> None:
    if page.cut_short:
        raise IncompleteError(f"An answer of {origin} is cut short, so records are missing.")


def _split(identifier: str) -> tuple[str, str]:
    """`oai:example.org:123/45` is `oai:example.org:123/` and `45`."""
    at = max(identifier.rfind(":"), identifier.rfind("/")) + 1
    return identifier[:at], identifier[at:]
