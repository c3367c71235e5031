"""Where state files lie, and which one a command means."""

import os
import re
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from sitemill.inventory.state import open_state
from sitemill.model import urls
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.model.notes import legible
from sitemill.model.settings import Settings


def state_folder() -> Path:
    if chosen := os.environ.get("SITEMILL_STATE_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_state_path

    return user_state_path("sitemill", appauthor=False)


def state_path(site: str | None, output: str) -> Path:
    """The default state of one site and one output. A list may not yet have told its site."""
    for path in all_states(output):
        base = _places(path)[0]
        if site is None or (base and urls.site_of(base) == urls.site_of(site)):
            return path
    name = re.sub(r"[^\w.-]", "_", urls.site_of(site)) if site else "site"
    return state_folder() / f"{name}-{_output_key(output)}.sqlite"


def all_states(output: str | None = None) -> list[Path]:
    """The states in the state folder, of one output or of all, the latest first."""
    found = state_folder().glob(f"*{_output_key(output) if output else ''}.sqlite")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def find_state(settings: Settings, about: str | None = None) -> Path:
    """The state of an earlier build: that of this output, of this folder, or the only one.

    `about` is a URL that the site must cover.
    """
    if settings.state:
        if not settings.state.is_file():
            raise SettingsError(
                f"There is no state at {settings.state}. Run `sitemill build` first."
            )
        return settings.state
    site, states = about or settings.base_url, all_states(settings.output)
    if settings.output and not states:  # with several hosts, each has a folder in the output
        key = _output_key(settings.output)
        states = [p for p in all_states() if _output_key(os.path.dirname(_places(p)[1])) == key]
    found = {
        path: places
        for path in states
        if (places := _places(path))[0]
        and (site is None or urls.site_of(site) == urls.site_of(places[0]))
    }
    here = {path: places for path, places in found.items() if legible(os.getcwd()) in places}
    sites, outputs = ({places[at] for places in (here or found).values()} for at in (0, 1))
    if len(found) == 1 or ((here or settings.output) and 1 in (len(sites), len(outputs))):
        return next(iter(here or found))
    if not found:
        for path in states:
            with open_state(path):  # one that is damaged, or too new, says so
                pass
        raise SettingsError(
            f"No build{f' of {urls.origin(site)}' if site else ''} is on record. "
            "Run `sitemill build` first, or name its state with --state."
        )
    choices = "".join(f"\n  -o {output}  ({base})" for base, output, _ in (here or found).values())
    raise SettingsError(f"Several builds are on record. Choose one:{choices}")


def _places(path: Path) -> list[str]:
    """A state's site, its output, and the folder in which it was built. Empty if it is damaged."""
    try:
        with open_state(path) as state:
            return [state.get(key) or "" for key in ("base_url", "output", "folder")]
    except SitemillError:
        return ["", "", ""]


def _output_key(output: str) -> str:
    place = output.rstrip("/") if "://" in output else os.path.realpath(output)
    return xxh3_64_hexdigest(os.fsencode(place))[:12]
