"""Where state files lie, and which one a command means."""

import json
import os
import re
from os.path import dirname, realpath
from pathlib import Path
from typing import NamedTuple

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


class _Build(NamedTuple):
    """What tells one state's build from another's. Empty if the state is damaged."""

    site: str = ""
    output: str = ""
    folder: str = ""  # where it ran
    config: str | None = None


def state_path(site: str | None, output: str) -> Path:
    """The default state of one site and one output. A list may not yet have told its site."""
    for path in all_states(output):
        if site is None or _is_of(_build_in(path), site):
            return path
    name = re.sub(r"[^\w.-]", "_", urls.site_of(site)) if site else "site"
    return state_folder() / f"{name}-{_output_key(output)}.sqlite"


def all_states(output: str | None = None) -> list[Path]:
    """The states in the state folder, of one output or of all, the latest first."""
    found = state_folder().glob(f"*{_output_key(output) if output else ''}.sqlite")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def find_state(settings: Settings, about: str | None = None) -> Path:
    """The state of an earlier build: of this output, settings file or folder, or the only one.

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
        states = [p for p in all_states() if _output_key(dirname(_build_in(p).output)) == key]
    found = {path: build for path in states if _is_of(build := _build_in(path), site)}
    if settings.config and settings.sources and not settings.output:
        found = near = _built_with(settings.config, found)
    else:
        near = {p: b for p, b in found.items() if legible(os.getcwd()) in (b.output, b.folder)}
    builds = (near or found).values()
    is_one_site = 1 in (len({b.site for b in builds}), len({b.output for b in builds}))
    if len(found) == 1 or ((near or settings.output) and is_one_site):
        return next(iter(near or found))
    if not found:
        for path in states:
            with open_state(path):  # one that is damaged, or too new, says so
                pass
        raise SettingsError(
            f"No build{f' of {urls.origin(site)}' if site else ''} is on record. "
            "Run `sitemill build` first, or name its state with --state."
        )
    choices = "".join(f"\n  -o {build.output}  ({build.site})" for build in builds)
    raise SettingsError(f"Several builds are on record. Choose one:{choices}")


def _build_in(path: Path) -> _Build:
    try:
        with open_state(path) as state:
            site, output, folder = (state.get(k) or "" for k in ("base_url", "output", "folder"))
            config = json.loads(state.get("settings") or "{}").get("config")
            return _Build(site, output, folder, config)
    except SitemillError:
        return _Build()


def _built_with(config: Path, builds: dict[Path, _Build]) -> dict[Path, _Build]:
    """The builds that read this file, or else those that ran in its folder before it was there."""
    file = legible(realpath(config))
    own = {path: b for path, b in builds.items() if b.config and realpath(b.config) == file}
    return own or {p: b for p, b in builds.items() if not b.config and b.folder == dirname(file)}


def _is_of(build: _Build, site: str | None) -> bool:
    return bool(build.site) and (site is None or urls.site_of(site) == urls.site_of(build.site))


def _output_key(output: str) -> str:
    place = output.rstrip("/") if "://" in output else realpath(output)
    return xxh3_64_hexdigest(os.fsencode(place))[:12]
