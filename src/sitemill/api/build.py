"""`build`: from sources to a published sitemap."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from sitemill.api.building import staging
from sitemill.api.building.preflight import check_settings, check_writable
from sitemill.api.building.site import build_site
from sitemill.api.settings import StrPath, load_settings, output_of
from sitemill.api.states import state_path
from sitemill.inventory.state import copy_of_state, lock_state
from sitemill.model import urls
from sitemill.model.context import Context, time_of_run
from sitemill.model.errors import SettingsError
from sitemill.model.notes import Notes, Progress, legible
from sitemill.model.report import Report
from sitemill.publish.publication import publishing
from sitemill.sources.recognize import BY_HAND, Source, recognize


def build(
    *sources: object,
    config: StrPath | None = None,
    dry_run: bool = False,
    force: bool = False,
    progress: Progress | None = None,
    now: datetime | None = None,
    **options: Any,
) -> Report:
    """Gathers URLs, updates the inventory and publishes the sitemap.

    A source is an address, a path, a database URL, "-", an iterable of entries, or Django
    sitemaps. `options` are the settings of sitemill.toml, and `config` names such a file.

    Raises NotPublishedError, which carries the report, if the build fails or is held back.
    A build that could publish only a partial result has `complete` false.
    """
    named = [os.fspath(s) for s in sources if isinstance(s, str | os.PathLike)]
    settings = load_settings(config, **options | ({"sources": named} if sources else {}))
    context = Context(settings, Notes(progress), time_of_run(now), force)
    found = _sources([s for s in sources if not isinstance(s, str | os.PathLike)], context)
    settings.output = output_of(settings)
    check_settings(found, context)
    if not dry_run:
        check_writable(settings.output)

    sites = {urls.host(s.name).removeprefix("www.") for s in found if s.is_site}
    if settings.per_host or (len(sites) > 1 and not settings.base_url):
        from sitemill.api.building.hosts import build_each_host

        return build_each_host(found, context, lambda *host: _build_one(*host, dry_run=dry_run))
    return _build_one(found, context, dry_run=dry_run)


def _sources(objects: list[object], context: Context) -> list[Source]:
    settings = context.settings
    found = {s.name: s for target in settings.sources for s in recognize(target, context)}
    for number, target in enumerate(objects, 1):
        found[f"Python source {number}"] = Source("python", f"Python source {number}", target)
    if settings.urls:
        found[BY_HAND] = Source("python", BY_HAND, [url.loc for url in settings.urls])
    if not found:
        raise SettingsError(
            "Name a source, such as: sitemill build https://example.com. "
            "Or run `sitemill init` to keep the sources in sitemill.toml."
        )
    staging.mark(found.values(), settings)
    return list(found.values())


def _build_one(sources: list[Source], context: Context, *, dry_run: bool) -> Report:
    settings, output = context.settings, context.settings.output or "."
    site = settings.base_url or next((s.name for s in sources if s.is_site), None)
    path = Path(settings.state or state_path(site, output)).absolute()
    shown = urls.redact(output) if "://" in output else os.path.abspath(output)
    report = Report(dry_run=dry_run, output=legible(shown), state=legible(str(path)))
    if any(s.kind == "folder" and path.is_relative_to(s.name) for s in sources):
        context.notes.warn(f"The state {path} names private URLs. Keep it out of what you deploy.")
    with (
        copy_of_state(path) if dry_run else lock_state(path) as state,
        publishing(output, settings, dry_run=dry_run) as publication,
    ):
        build_site(state, sources, publication, context, report)
    return report
