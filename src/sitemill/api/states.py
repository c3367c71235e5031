"""Where state files lie, and which one a command means."""

import glob
import json
import os
import re
from collections.abc import Iterable
from os.path import abspath, basename, dirname, isdir, realpath
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from sitemill.inventory.state import State, open_state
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
    per_host: bool = False  # it is one host of several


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
    found = find_states(settings, about)
    if len(found) > 1:
        raise _choose_one(map(_build_in, found))
    return found[0]


def find_states(settings: Settings, about: str | None = None) -> list[Path]:
    """Like `find_state`, but after a build of several hosts it gives the state of each."""
    site = about or settings.base_url
    if named := settings.state:
        if named.is_file():
            return [named]
        beside = named.parent.glob(f"{glob.escape(named.stem)}-*{named.suffix}")
        if hosts := _hosts({p: b for p in beside if _is_of(b := _build_in(p), site)}):
            return hosts
        raise SettingsError(f"There is no state at {named}. Run `sitemill build` first.")
    states = all_states(settings.output)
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
        return [next(iter(near or found))]
    if hosts := _hosts(near or found):
        return hosts
    if not found:
        for path in states:
            with open_state(path):  # one that is damaged, or too new, says so
                pass
        raise SettingsError(
            f"No build{f' of {urls.origin(site)}' if site else ''} is on record. "
            "Run `sitemill build` first, or name its state with --state."
        )
    raise _choose_one(builds)


def output_of_state(state: State, settings: Settings) -> str:
    """Where a state's files go. The settings may name the output of all hosts."""
    build, given = _build_of(state), (settings.output or "").rstrip("/")
    host = basename(build.output)
    if given and build.per_host and basename(abspath(given)) != host:
        return f"{given}/{host}"
    return settings.output or build.output or "."


def _hosts(builds: dict[Path, _Build]) -> list[Path]:
    """The states, if they are all of one build's hosts. One whose folder is gone is given up."""
    outputs = {dirname(build.output) for build in builds.values()}
    if len(outputs) != 1 or not all(build.per_host for build in builds.values()):
        return []
    paths = sorted(builds, key=lambda path: builds[path].site)
    return [path for path in paths if isdir(builds[path].output)] or paths


def _choose_one(builds: Iterable[_Build]) -> SettingsError:
    choices = "".join(f"\n  -o {build.output}  ({build.site})" for build in builds)
    return SettingsError(f"Several builds are on record. Choose one:{choices}")


def _build_of(state: State) -> _Build:
    site, output, folder = (state.get(key) or "" for key in ("base_url", "output", "folder"))
    settings = json.loads(state.get("settings") or "{}")
    return _Build(site, output, folder, settings.get("config"), settings.get("per_host", False))


def _build_in(path: Path) -> _Build:
    try:
        with open_state(path) as state:
            return _build_of(state)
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
