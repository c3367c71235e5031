"""What the owner may not have meant, though the build went well."""

from collections.abc import Iterator

from sitemill.inventory import queries
from sitemill.inventory.state import State
from sitemill.model import patterns
from sitemill.model.context import Context
from sitemill.model.reason import Reason
from sitemill.model.report import Report
from sitemill.publish.publication import ENTRY, Publication

_TWIN = f"{ENTRY}.gz"  # MkDocs writes one


def oversights(
    state: State, publication: Publication, report: Report, context: Context
) -> Iterator[str]:
    settings = context.settings
    if names := [name for _, name in patterns.verdicts_of(settings) if name]:
        used = queries.exclusions_used(state)
        yield from (
            f"No URL was left out by {n}. Is it spelt right?" for n in names if n not in used
        )
    if not settings.base_url and any(g.reason == Reason.OUT_OF_SCOPE for g in report.left_out):
        yield "A sitemap lists one site: choose it with --base-url, or have all with --per-host."
    if _TWIN in publication.stamps.keys() - publication.names - {*publication.deleted}:
        yield f"Something else wrote {_TWIN}, with URLs of its own. Delete it."
