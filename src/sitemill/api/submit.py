"""Tells search engines what changed, once it is live."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sitemill.api.building.side_files import FEED
from sitemill.api.deliveries import Courier
from sitemill.api.indexnow_key import known_key, make_key
from sitemill.api.live import NotLiveError, publish_file, require_live, visitor
from sitemill.api.settings import StrPath, load_settings
from sitemill.api.states import find_states, output_of_state
from sitemill.engines import bing, google_account, indexnow, pings
from sitemill.engines.service import EngineError
from sitemill.inventory.outbox import feed_sources
from sitemill.inventory.state import State, lock_state, open_state
from sitemill.model import urls
from sitemill.model.engine_settings import Bing, Google
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.model.notes import Notes, Progress
from sitemill.model.settings import Settings
from sitemill.model.submission import Delivery, Submission
from sitemill.net.client import Client
from sitemill.publish.publication import ENTRY

ENGINES = "indexnow", "google", "bing", "websub", "ping"


def submit(
    *engines: str,
    everything: bool = False,
    dry_run: bool = False,
    force: bool = False,
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Submission:
    """Tells the named engines, or all that are set up, or else IndexNow, which needs no account.

    `everything` sends all listed URLs, changed or not. `force` skips the check of the live
    sitemap. One engine's refusal stops no other, nor does a host that is not live: see
    `Submission.ok`.
    """
    settings = load_settings(config, **options)
    named = [engine.lower() for engine in engines]
    _check_names(named, settings)
    tell = partial(_submit, settings, named, progress, everything, dry_run, force)
    paths = find_states(settings)
    if len(paths) == 1:
        return tell(paths[0])
    hosts = []
    for path in paths:
        try:
            hosts.append(tell(path))
        except NotLiveError as error:
            with open_state(path) as state:
                hosts.append(Submission(_sitemap(state), [Delivery("site", "failed", str(error))]))
    deliveries = [delivery for host in hosts for delivery in host.deliveries]
    return Submission("", deliveries, [w for host in hosts for w in host.warnings], hosts)


def _submit(
    settings: Settings,
    named: list[str],
    progress: Progress | None,
    everything: bool,
    dry_run: bool,
    force: bool,
    path: Path,
) -> Submission:
    notes = Notes(progress)
    with lock_state(path) as state:
        if not (base := state.get("base_url")):
            raise SettingsError("No sitemap was published yet. Run `sitemill build` first.")
        settings = replace(settings, output=output_of_state(state, settings))
        sitemap = _sitemap(state)
        chosen = list(dict.fromkeys(named)) or _set_up(state, settings) or ["indexnow"]
        _check_ready(chosen, settings, base, sitemap)
        feeds = _feeds(state, settings, base) if "websub" in chosen else []
        with Client(settings) as client, visitor(settings, base) as public:
            needs_key = "indexnow" in chosen and not dry_run
            key = _place_key(state, settings, public, base) if needs_key else None
            if not (dry_run or force):
                _require_live(public, state, sitemap, key)
            courier = Courier(
                state, settings, client, public, base, sitemap, everything, dry_run, notes
            )
            errands: dict[str, list[Callable[[], Delivery]]] = {
                "indexnow": [courier.indexnow],
                "google": [courier.google],
                "bing": [courier.bing],
                "websub": [partial(courier.websub, feed) for feed in feeds],
                "ping": [partial(courier.ping, endpoint) for endpoint in settings.ping],
            }
            done = [_attempt(engine, errand) for engine in chosen for errand in errands[engine]]
    return Submission(sitemap, done, notes.warnings)


def _sitemap(state: State) -> str:
    return f"{state.get('sitemap_url') or state.get('base_url')}{ENTRY}"


def _attempt(engine: str, errand: Callable[[], Delivery]) -> Delivery:
    try:
        return errand()
    except EngineError as error:
        return Delivery(engine, "failed", str(error))


def _check_names(named: list[str], settings: Settings) -> None:
    for endpoint in settings.ping:
        pings.ping_url(endpoint, "")
    for name in named:
        if name not in ENGINES:
            pings.refuse_retired(name)
            raise SettingsError(
                f"{urls.redact(name)!r} is not one of {', '.join(ENGINES)}. "
                "To choose the site, use --base-url or -o."
            )
    if "ping" in named and not settings.ping:
        raise SettingsError("Name the address to ping: --ping https://search.example.net/ping")


def _set_up(state: State, settings: Settings) -> list[str]:
    signs = {
        "indexnow": settings.indexnow or known_key(state, settings),
        "google": _is_for_api(settings.google) or google_account.has_credentials(settings.google),
        "bing": _is_for_api(settings.bing) or os.environ.get(bing.KEY_VARIABLE),
        "websub": settings.websub,
        "ping": settings.ping,
    }
    return [engine for engine, sign in signs.items() if sign]


def _is_for_api(table: Google | Bing | None) -> bool:
    """A table may be there only to tell `coverage` the crawler's addresses."""
    return table is not None and bool(table.endpoint or not table.crawler_list)


def _check_ready(chosen: list[str], settings: Settings, base: str, sitemap: str) -> None:
    """Finds wrong settings before anything is sent."""
    if "google" in chosen:
        google_account.load_credentials(settings.google or Google())
    if "bing" in chosen:
        bing.api_key()
    local = next(filter(urls.is_local, (base, sitemap)), None)
    for engine in chosen:
        setting = "hub" if engine == "websub" else "endpoint"
        if local and engine != "ping" and not getattr(getattr(settings, engine), setting, None):
            raise SettingsError(
                f"{local} is a local address, which no search engine can reach, so nothing was "
                "sent. Build again with --base-url set to the public address. "
                f"To try a service of your own, set [{engine}] {setting}."
            )


def _feeds(state: State, settings: Settings, base: str) -> list[str]:
    """The feeds that the settings name, or else the site's that the build read or wrote."""
    if settings.websub and settings.websub.feeds:
        feeds = [urls.under(base, feed) or "" for feed in settings.websub.feeds]
    else:
        feeds = [url for url in feed_sources(state) if url.startswith(urls.origin(base) + "/")]
        if FEED in (state.get("side_files") or "").split():
            feeds.append((state.get("sitemap_url") or base) + FEED)
    if not feeds or not all(feeds):
        raise SettingsError('WebSub needs a feed: set [websub] feeds = ["/feed.xml"].')
    return feeds


def _place_key(state: State, settings: Settings, public: Client, base: str) -> str:
    """Makes sure that there is a key, and its file in the output."""
    key = known_key(state, settings) or make_key(state)
    output = settings.output or "."
    if "://" in output and indexnow.key_folder(public, key, [base]):
        return key  # so that this step needs no login to the store
    try:
        publish_file(output, f"{key}.txt", key.encode())
    except SitemillError as error:
        raise SitemillError(str(error).replace(key, "***")) from None
    return key


def _require_live(client: Client, state: State, sitemap: str, key: str | None) -> None:
    try:
        require_live(client, state, sitemap)
    except NotLiveError as error:
        also = f" and IndexNow's key file {indexnow.key_hint(key)}" if key else ""
        raise NotLiveError(
            f"{error} Nothing was sent. Upload the sitemap{also} from "
            f"{urls.redact(state.get('output') or '')}, then submit again."
        ) from None
