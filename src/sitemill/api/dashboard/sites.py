"""The sites on record: finding, adding and removing them, and what their owner asks for."""

import glob
import os
import re
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from sitemill.api.states import all_states, state_folder, state_path
from sitemill.inventory import audit, browse, desk
from sitemill.inventory.state import State, lock_state, open_state
from sitemill.model import urls
from sitemill.model.dashboard import Edit, Run, Schedule
from sitemill.model.entry import CHANGEFREQS
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.model.settings import Settings
from sitemill.model.tidy import priority_text

INTERVALS = 1, 6, 24, 168  # hours


class Site(Struct):
    path: Path  # of its state
    address: str = ""
    output: str = ""  # empty if it was only audited
    last: Run | None = None
    published: Run | None = None
    problem: str | None = None  # why the state cannot be read

    @property
    def id(self) -> str:
        return id_of(self.path)

    @property
    def name(self) -> str:
        return self.address.partition("//")[2].rstrip("/") or self.path.stem

    @property
    def is_own(self) -> bool:
        """Whether it was added in the dashboard, which then looks after its output."""
        return Path(self.output).parent == own_folder()

    @property
    def schedule(self) -> Schedule:
        return desk.schedule(self.path)

    @property
    def next_build(self) -> datetime | None:
        plan = self.schedule
        times = [
            datetime.fromisoformat(at) for at in (plan.tried, self.last and self.last.at) if at
        ]
        return max(times) + timedelta(hours=plan.hours) if plan.hours and times else None


def id_of(path: Path) -> str:
    return xxh3_64_hexdigest(os.fsencode(path.resolve()))[:10]


def own_folder() -> Path:
    """Holds one output for each site that was added in the dashboard."""
    if os.environ.get("SITEMILL_STATE_DIR"):
        return state_folder().absolute() / "sitemaps"
    from platformdirs import user_data_path

    return user_data_path("sitemill", appauthor=False) / "sitemaps"


def read_site(path: Path) -> Site:
    try:
        with open_state(path) as state:
            audited = audit.last_audit(state)
            named = (s for s in stored_settings(state).sources if s.startswith("http"))
            address = state.get("base_url") or (audited.site if audited else next(named, ""))
            last = next(iter(browse.runs(state, 1)), None)
            return Site(path, address, state.get("output") or "", last, browse.last_good_run(state))
    except SitemillError as error:
        return Site(path, problem=str(error))


def stored_settings(state: State) -> Settings:
    """Those of the last build, less their secrets."""
    text = state.get("settings") or "{}"
    return msgspec.json.decode(text, type=Settings, dec_hook=lambda _, path: Path(path))


def web_address(text: str) -> str:
    """What was typed into a form, as an http(s) URL. A form may name no file and no database."""
    text = urls.with_scheme(text.strip())
    if "://" not in text or (url := urls.normalize(text)) is None:
        raise SettingsError(
            "Enter a web address, such as https://example.com. "
            "For a folder, a file or a database, use the sitemill command."
        )
    if urls.redact(text) != text:
        raise SettingsError(
            "This address holds a password or a key, and the dashboard stores none. "
            "Use the sitemill command for this site."
        )
    return url


def add_site(address: str, base_url: str, exclude: list[str]) -> Site:
    """Gives a site a state and an output. Adding it again adds to its exclusions."""
    url, public = web_address(address), _public_address(base_url)
    name = re.sub(r"[^\w.-]+", "_", url.partition("//")[2].removeprefix("www.")).strip("_.")
    output = own_folder() / f"{name[:60]}-{xxh3_64_hexdigest(name.encode())[:4]}"
    try:
        own_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SitemillError(f"Cannot make {own_folder()}: {error.strerror}.") from None
    path = (
        state_path(None, str(output)) if all_states(str(output)) else state_path(url, str(output))
    )
    with lock_state(path) as state, state.transaction():
        settings = stored_settings(state)
        settings.sources, settings.output = [url], str(output)
        settings.exclude = list(dict.fromkeys([*settings.exclude, *exclude]))
        settings.base_url = public or settings.base_url
        _store(state, settings)
        state.set("output", str(output))
        state.set("folder", str(own_folder()))
    return read_site(path.absolute())


def set_scope(site: Site, base_url: str, exclude: list[str]) -> None:
    """Changes what the next build of a site that was added in the dashboard lists."""
    if not site.is_own:
        raise SettingsError("This site's settings come from the command that builds it.")
    with lock_state(site.path) as state:
        settings = stored_settings(state)
        settings.base_url, settings.exclude = _public_address(base_url), exclude
        _store(state, settings)


def _public_address(text: str) -> str | None:
    return urls.as_base(web_address(text)) if text.strip() else None


def _store(state: State, settings: Settings) -> None:
    state.set("settings", msgspec.json.encode(settings, enc_hook=str).decode())


def remove_site(site: Site) -> None:
    if not site.is_own:
        raise SettingsError("Only a site that was added in the dashboard can be removed here.")
    with lock_state(site.path):
        shutil.rmtree(site.output, ignore_errors=True)
    for file in site.path.parent.glob(f"{glob.escape(site.path.name)}*"):
        file.unlink(missing_ok=True)


def save_edit(site: Site, url: str, *, exclude: bool, changefreq: str, priority: str) -> Edit:
    """Takes effect at the next build, by the dashboard or the command."""
    if changefreq not in ("", *CHANGEFREQS):
        raise SettingsError(f"Changefreq is one of {', '.join(CHANGEFREQS)}.")
    try:
        weight = priority_text(priority) if priority.strip() else None
    except ValueError as error:
        raise SettingsError(str(error)) from None
    edit = Edit(locate(site, url), exclude, changefreq or None, weight)
    desk.add_edit(site.path, edit)
    deliver_edits(site.path)
    return edit


def deliver_edits(path: Path) -> None:
    if desk.undelivered(path):
        with open_state(path) as state:
            desk.deliver(state)


def locate(site: Site, url: str) -> str:
    if (loc := urls.under(site.address or None, url.strip())) is None:
        raise SettingsError(f"{urls.redact(url)!r} is neither a web address nor a path.")
    return loc


def set_schedule(site: Site, hours: int, *, submit: bool, now: datetime) -> None:
    """The first interval counts from `now`."""
    if hours not in (0, *INTERVALS):
        raise SettingsError("Choose one of the intervals on offer.")
    desk.set_schedule(site.path, Schedule(hours, submit, now.isoformat()))
