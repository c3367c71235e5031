"""Sitemaps as a source: a file, a folder, an address, or all that a site publishes."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sitemill.formats.sitemap.faults import Fault
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import IncompleteError, SourceError
from sitemill.model.tracking import session_in, without_tracking
from sitemill.sources.sitemap_tree import Tree

if TYPE_CHECKING:
    from sitemill.net.client import Client

_SHOWN = 10
_ESCAPED_AGAIN = re.compile("&(?:amp;)+")


def read(target: str, context: Context) -> Iterator[Batch]:
    count = 0
    try:
        for batch in walk([target], context):
            count += len(batch)
            if "&amp;" in "".join(batch.loc):
                context.notes.warn(f"{batch.origin}: Mended URLs in which & was escaped twice.")
                batch.loc = [_ESCAPED_AGAIN.sub("&", loc) for loc in batch.loc]
            if session := session_in("", list(batch.loc)):  # that of the crawler that made it
                batch.loc = [without_tracking(loc, session) for loc in batch.loc]
            yield batch
    except IncompleteError as error:
        if count:
            raise
        raise SourceError(str(error)) from None


def walk(
    targets: Iterable[str], context: Context, client: "Client | None" = None
) -> Iterator[Batch]:
    """The pages of all that the targets lead to. Raises IncompleteError last if any is missing."""
    missing, count = [], 0
    with Tree(context, client) as tree:
        for visit in tree.visits(targets):
            document = visit.document
            for batch in filter(None, document.batches()):
                count += len(batch)
                context.notes.progress("reading sitemaps", count, None)
                yield batch
            for fault in document.faults.all():
                if fault.lost:
                    missing.append(_describe(document.origin, fault))
                else:
                    context.notes.warn(_describe(document.origin, fault), f"cases of {fault.rule}")
    if missing:
        more = [f"... and {len(missing) - _SHOWN:,} more."] if len(missing) > _SHOWN else []
        outcome = f"Only {count:,} URLs could be read." if count != 1 else "Only 1 URL was read."
        lines = [outcome] if count else []
        raise IncompleteError("\n  ".join(lines + missing[:_SHOWN] + more))


def _describe(origin: str, fault: Fault) -> str:
    line = f", line {fault.line}" if fault.line else ""
    more = f" ({fault.count - 1:,} more like it.)" if fault.count > 1 else ""
    return urls.redact(f"{origin}{line}: {fault.message}{more}")
