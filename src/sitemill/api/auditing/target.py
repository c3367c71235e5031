"""Which site an audit means, and in which state its result is kept."""

import os
import re
from pathlib import Path

import msgspec

from sitemill.api.settings import StrPath, load_settings
from sitemill.api.states import find_state, state_folder
from sitemill.inventory.audit import page_sources
from sitemill.inventory.state import open_state
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.errors import SettingsError
from sitemill.model.settings import Settings
from sitemill.sources.recognize import Source, recognize

_WITH_PAGES = ("site", "folder")
# What a build's settings say on which pages are the site's, and on how to fetch and read them.
_INHERITED = """base_url output include exclude rules index_files mounts content ignore render
    chromium concurrency max_pages max_depth timeout user_agent ca_file""".split()


def choose_source(source: StrPath | None, context: Context) -> Source | None:
    """The named source, or else the settings' first site or folder."""
    if source is not None:
        found = recognize(os.fspath(source), context)
        if len(found) > 1 or found[0].kind not in _WITH_PAGES:
            raise SettingsError(
                f"{urls.redact(os.fspath(source))} is not a site or a folder of pages. "
                "Name one of those, or validate a sitemap with `sitemill check`."
            )
        return found[0]
    named = (s for target in context.settings.sources for s in recognize(target, context))
    return _first([source for source in named if source.kind in _WITH_PAGES], context)


def source_of_last_build(context: Context) -> Source:
    """Its site or folder, or else its public address. Completes the settings with the build's."""
    try:
        path = find_state(context.settings)
    except SettingsError as error:
        if base := context.settings.base_url:
            return Source("site", base, base)
        if str(error).startswith("No build"):
            raise SettingsError(
                "Name a site or a folder, such as: sitemill audit https://example.com"
            ) from None
        raise
    with open_state(path) as state:
        sources = [Source(kind, name, name) for kind, name in page_sources(state)]
        stored, base = msgspec.json.decode(state.get("settings") or "{}"), state.get("base_url")
    settings, plain = context.settings, Settings()
    built = load_settings(**{name: stored.get(name) for name in _INHERITED})
    for name in _INHERITED:
        if getattr(settings, name) == getattr(plain, name):
            setattr(settings, name, getattr(built, name))
    settings.state, settings.base_url = path, settings.base_url or base
    if source := _first(sources, context):
        return source
    if not settings.base_url:
        raise SettingsError(f"The state {path} holds no finished build. Name a site or a folder.")
    return Source("site", settings.base_url, settings.base_url)


def state_for(base: str, settings: Settings) -> Path:
    """That of the site's build. Without one, a file that no build will take for its own."""
    if settings.state:
        return settings.state
    try:
        with open_state(find_state(settings, base)) as state:
            if state.get("base_url") == base:
                return state.path
    except SettingsError:
        pass
    name = re.sub(r"[^\w.-]", "_", base.partition("//")[2].rstrip("/"))[:150]
    return state_folder() / f"{name}-audit.sqlite"


def _first(sources: list[Source], context: Context) -> Source | None:
    for other in sources[1:]:
        context.notes.warn(f"Only {sources[0].name} was audited. Name {other.name} to audit that.")
    return next(iter(sources), None)
