"""`write_sitemap`: entries straight to files, with no state."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from sitemill.api.extra_sitemaps import extra_children
from sitemill.api.settings import StrPath, load_settings
from sitemill.model import patterns, urls
from sitemill.model.context import Context, time_of_run
from sitemill.model.entry import Batch, Entry
from sitemill.model.errors import SettingsError
from sitemill.model.reason import Reason
from sitemill.model.report import Example, NotPublishedError, Report, tally
from sitemill.model.tidy import tidy
from sitemill.model.tidy_extras import without_old_news
from sitemill.publish.ordering import in_order
from sitemill.publish.publication import ENTRY, publishing
from sitemill.sources.python import read

_SETTINGS = (
    "base_url sitemap_url gzip include exclude max_urls max_bytes extra_sitemaps also_as".split()
)


def write_sitemap(
    entries: Iterable[Entry | str | dict[str, Any]],
    output: StrPath = ".",
    *,
    now: datetime | None = None,
    **options: Any,
) -> Report:
    """Writes the entries, sorted and each once, in bounded memory.

    Of the settings it takes `base_url`, `sitemap_url`, `gzip`, `include`, `exclude`, `max_urls`,
    `max_bytes`, `extra_sitemaps` and `also_as`. If `entries` raises, the published files stay.
    """
    settings = load_settings(output=output, **options)
    if unusable := sorted(options.keys() - _SETTINGS):
        raise SettingsError(f"`{unusable[0]}` needs the inventory: pass the entries to `build`.")
    context = Context(settings, now=time_of_run(now))
    report = Report(output=urls.redact(settings.output or "."))
    with publishing(settings.output or ".", settings) as publication:
        batches = in_order(_listable(entries, context, report))
        parts, is_entry = publication.split(batches, alone=True)
        children = []
        for number, part in enumerate(parts, 1):
            name = ENTRY if is_entry else publication.child_name("", number)
            publication.add_urlset(name, part.text)
            children.append((name, part.latest()))
            report.listed += len(part.dates)
        report.warnings = context.notes.warnings
        if not children:
            report.failures.append("No URL is left to list, and an empty sitemap is not valid.")
            raise NotPublishedError(report)
        address = settings.sitemap_url or settings.base_url or ""
        if not is_entry:
            own = [(address + name, lastmod) for name, lastmod in children]
            publication.add_index(own + extra_children(publication, address, context))
        publication.finish()
    report.sitemap = address + ENTRY
    report.written, report.deleted = publication.written, publication.deleted
    report.outcome = "published" if report.written or report.deleted else "unchanged"
    return report


def _listable(entries: object, context: Context, report: Report) -> Iterator[Batch]:
    """With no base URL, the origin of most of the first entries becomes it."""
    settings, excluded_by = context.settings, patterns.exclusion(context.settings)
    for raw in read(entries, context):
        if not (batch := tidy(raw, settings.base_url, context.notes)):
            continue
        if batch.reason:
            for loc in batch.loc:
                tally(report.left_out, batch.reason, Example(loc, ""))
            continue
        if settings.base_url is None:
            settings.base_url = Counter(map(urls.origin, batch.loc)).most_common(1)[0][0] + "/"
        base = settings.base_url
        if excluded_by or not (min(batch.loc).startswith(base) and max(batch.loc).startswith(base)):
            rows = []
            for row, loc in enumerate(batch.loc):
                if not loc.startswith(base):
                    tally(report.left_out, Reason.OUT_OF_SCOPE, Example(loc, f"not under {base}"))
                elif excluded_by and (setting := excluded_by(loc)):
                    tally(report.left_out, Reason.EXCLUDED, Example(loc, setting))
                else:
                    rows.append(row)
            batch = batch.take(rows)
        batch.extras = [each and without_old_news(each, context.now) for each in batch.extras]
        yield batch
