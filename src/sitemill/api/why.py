"""`why`: what the last build knew of one URL."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from sitemill.api.settings import StrPath, load_settings
from sitemill.api.states import find_state
from sitemill.inventory import history, queries
from sitemill.inventory.audit import page_sources
from sitemill.inventory.state import State, open_state
from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.model.notes import legible
from sitemill.model.reason import Reason
from sitemill.model.report import Change, Sighting
from sitemill.sources.folder_files import address_of


class Explanation(Struct):
    url: str
    listed: bool = False
    reason: str | None = None  # a permanent name, such as "noindex"
    text: str = ""  # the answer in words
    file: str | None = None
    lastmod: str | None = None
    dated_by: str | None = None
    changefreq: str | None = None
    priority: str | None = None
    sightings: list[Sighting] = []
    history: list[Change] = []
    similar: list[str] = []  # known URLs that differ only in spelling


def why(url: str, *, config: StrPath | None = None, **options: Any) -> Explanation:
    """Why a URL (or a path on the site) is or is not listed, and where its date comes from."""
    settings, url = load_settings(config, **options), legible(url).strip()
    try:
        path = find_state(settings, urls.normalize(url))
    except SettingsError:
        path = find_state(settings)  # it may be a stray URL in another site's build
    with open_state(path) as state:
        base_url = state.get("base_url")
        if (loc := urls.under(base_url, url)) is None:
            raise SettingsError(f"{urls.redact(url)!r} is neither a web address nor a path.")
        known = (
            u for u in (loc, *_other_readings(state, url)) if u and queries.decision_on(state, u)
        )
        return explain(state, next(known, loc))


def _other_readings(state: State, text: str) -> Iterator[str | None]:
    """A path copied whole from the browser, a page of the staging site, or a file of the folder."""
    if not (base := state.get("base_url")):
        return
    yield urls.resolve(base, text)
    for kind, name in page_sources(state):
        if kind == "folder" and (file := Path(os.path.abspath(text))).is_relative_to(name):
            yield urls.under(
                base,
                "/" + address_of(file.relative_to(name).as_posix(), is_index=file.stem == "index"),
            )
        elif kind == "site" and text.startswith(name) and urls.site_of(name) != urls.site_of(base):
            yield urls.under(base, "/" + text.removeprefix(name))


def explain(state: State, loc: str) -> Explanation:
    answer = Explanation(loc, sightings=queries.sightings(state, loc))
    answer.history = history.changes_of(state, loc)
    if (known := queries.decision_on(state, loc)) is None:
        answer.text = _unknown(state, answer)
        answer.similar = [other for other in _spellings(loc) if queries.decision_on(state, other)]
        return answer
    decision, answer.file = known
    if decision.reason:
        answer.reason = decision.reason
        detail = f" ({decision.detail})" if decision.detail else ""
        answer.text = f"Not listed: {Reason(decision.reason).text}{detail}."
        return answer
    answer.listed, answer.text = True, f"Listed in {answer.file}."
    answer.lastmod, answer.changefreq = decision.lastmod, decision.changefreq
    answer.priority = decision.priority
    dating = next((s for s in answer.sightings if s.lastmod == decision.lastmod), None)
    if dating is None:
        answer.dated_by = "your settings"
    else:
        answer.dated_by = dating.dated_by or (dating.lastmod and f"stated by {dating.source}")
    return answer


def _unknown(state: State, answer: Explanation) -> str:
    base_url = state.get("base_url") or ""
    if answer.sightings:
        return "Not listed yet: the build that found it was held back or failed."
    if not answer.url.startswith(base_url):
        return f"Not listed: it is not under {base_url}."
    if answer.history:
        return "Not listed: no source has it any more."
    return "Not listed: no source has it. Link to it, or add it under [[urls]] in sitemill.toml."


def _spellings(loc: str) -> list[str]:
    page = (
        loc.partition("://")[2]
        .partition("?")[0]
        .removesuffix("index.html")
        .rstrip("/")
        .removeprefix("www.")
    )
    return [
        f"{scheme}://{www}{page}{ending}"
        for scheme in ("https", "http")
        for www in ("", "www.")
        for ending in ("", "/", ".html")
    ]
