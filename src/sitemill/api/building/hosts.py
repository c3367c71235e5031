"""One sitemap for each host, where the sources span several."""

import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from sitemill.api.building.gather import tidy_batches
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import IncompleteError, SettingsError, SitemillError, SourceError
from sitemill.model.notes import Notes
from sitemill.model.report import NotPublishedError, Report
from sitemill.publish.publication import ENTRY
from sitemill.sources.recognize import Source

MAX_HOSTS = 1_000


class _Share(Source):
    """One host's part of a source that was read once for all hosts. `target` is its file."""

    error: SitemillError | None = None

    def read(self, context: Context) -> Iterator[Batch]:
        if self.target.exists():
            with self.target.open("rb") as file:
                while file.peek():
                    yield pickle.load(file)
        if self.error:
            raise self.error


def build_each_host(
    sources: list[Source], context: Context, build_one: Callable[[list[Source], Context], Report]
) -> Report:
    """Each host has a folder of its name in the output, and a state of its own."""
    if any(source.kind in ("folder", "log") for source in sources):
        raise SettingsError("A folder or a log belongs to one host. Build each host on its own.")
    reports = []
    with TemporaryDirectory() as scratch:
        for host, own in sorted(_by_host(sources, context, Path(scratch)).items()):
            try:
                reports.append(build_one(own, _context_of(host, context)))
            except NotPublishedError as error:
                reports.append(error.report)
    if not context.notes.failures:
        _warn_of_former_hosts(reports, context)
    if not reports:
        context.notes.fail("The sources hold no URL, so nothing was published.")
    outcomes = {report.outcome for report in reports}
    whole = Report(
        next((o for o in ("published", "unchanged", "held") if o in outcomes), "failed"),
        dry_run=any(report.dry_run for report in reports),
        warnings=context.notes.warnings,
        failures=list(
            dict.fromkeys(context.notes.failures + [f for r in reports for f in r.failures])
        ),
        hosts=reports,
    )
    for count in "listed", "added", "changed", "removed":
        setattr(whole, count, sum(getattr(report, count) for report in reports))
    if whole.outcome in ("held", "failed"):
        raise NotPublishedError(whole)
    return whole


def _warn_of_former_hosts(reports: list[Report], context: Context) -> None:
    built = {Path(report.output).name for report in reports}
    for entry in Path(context.settings.output or ".").glob(f"*.*/{ENTRY}"):
        if entry.parent.name not in built:
            context.notes.warn(f"No source names {entry.parent.name}, so {entry} stays as it was.")


def _by_host(sources: list[Source], context: Context, scratch: Path) -> dict[str, list[Source]]:
    hosts: dict[str, list[Source]] = {}
    errors: dict[int, SitemillError | None] = {}
    for number, source in enumerate(sources):
        if source.kind == "site":
            hosts.setdefault(_folder_name(source.name), []).append(source)
            continue
        errors[number] = None
        try:
            for batch in tidy_batches(source, context):
                for host, part in _parts(batch):
                    hosts.setdefault(host, [])
                    with (scratch / f"{number}-{host}").open("ab") as file:
                        pickle.dump(part, file)
                if len(hosts) > MAX_HOSTS:
                    raise SettingsError(f"The sources span over {MAX_HOSTS:,} hosts. Split them.")
        except (SourceError, IncompleteError) as error:
            errors[number] = error
            context.notes.fail(urls.redact(str(error)))
    for host, own in hosts.items():
        own += [
            _Share(sources[n].kind, sources[n].name, scratch / f"{n}-{host}", error=error)
            for n, error in errors.items()
        ]
    return hosts


def _parts(batch: Batch) -> Iterator[tuple[str, Batch]]:
    rows: dict[str, list[int]] = {}
    for row, loc in enumerate(batch.loc):
        rows.setdefault(_folder_name(loc), []).append(row)
    return ((host, batch.take(taken)) for host, taken in rows.items())


def _folder_name(url: str) -> str:
    host = url.split("/", 3)[2]
    return "".join(c if c.isalnum() or c in ".-" else "_" for c in host).strip(".") or "_"


def _context_of(host: str, context: Context) -> Context:
    settings = context.settings
    own = replace(
        settings,
        base_url=None,
        per_host=True,
        output=f"{(settings.output or '.').rstrip('/')}/{host}",
        sitemap_url=settings.sitemap_url and f"{settings.sitemap_url}{host}/",
        state=settings.state and settings.state.with_stem(f"{settings.state.stem}-{host}"),
    )
    return replace(context, settings=own, notes=Notes(context.notes.progress))
