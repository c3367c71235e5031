"""How to repeat a site's last build: in the dashboard, if that is possible, and in a terminal."""

import os
import shlex
import subprocess
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from sitemill.api.dashboard.sites import Site, stored_settings
from sitemill.api.settings import find_config, load_settings
from sitemill.inventory import browse
from sitemill.inventory.state import open_state
from sitemill.model.settings import Settings

_OPTIONS = """base_url gzip include exclude max_pages max_depth render cluster concurrency timeout
    user_agent ca_file query date_order encoding content ignore images videos news hreflang
    auto_priority auto_changefreq html text feed recent robots sitemap_url max_urls""".split()
_PLACES = "sources", "output", "state"
_ENGINES = "indexnow", "google", "bing", "websub", "ping", "logs"
_OWN_CONFIG = "--config YOUR-SETTINGS-FILE"
_SECRETS = {
    "auth": ("a password", "--auth USER:PASSWORD"),
    "headers": ("extra headers", "--header YOUR-HEADER"),
    "proxy": ("a proxy", "--proxy URL"),
    "password": ("a password or key in a source's address", ""),
}


class Recipe(Struct):
    settings: Settings
    folder: str  # where the build ran
    config: Path | None  # the build's settings file, or else one that lies there now
    needs_auth: bool
    obstacle: str | None  # why only the owner can repeat it
    command: str | None

    @property
    def has_blanks(self) -> bool:
        blanks = _OWN_CONFIG, *(option for _, option in _SECRETS.values() if option)
        return any(blank in (self.command or "") for blank in blanks)


def recipe_of(site: Site) -> Recipe:
    with open_state(site.path) as state:
        settings, folder = stored_settings(state), state.get("folder") or ""
        kinds, withheld = browse.source_kinds(state), (state.get("withheld") or "").split()
    settings.state = site.path
    settings.mounts = {
        os.path.normpath(os.path.join(folder, path)): url for path, url in settings.mounts.items()
    }
    config = settings.config or (find_config(Path(folder)) if folder else None)
    unnamed = _unnamed_source(settings, kinds)
    obstacle = unnamed or _missing_secret(withheld) or _changed_place(site, folder, config)
    command = (
        None if unnamed or "password" in withheld else _command(settings, folder, config, withheld)
    )
    return Recipe(settings, folder, config, "auth" in withheld, obstacle, command)


def with_current_engines(recipe: Recipe) -> Settings:
    """The settings, with the search engines as the settings file has them today."""
    if recipe.config:
        current = load_settings(recipe.config)
        for name in _ENGINES:
            setattr(recipe.settings, name, getattr(current, name) or getattr(recipe.settings, name))
    return recipe.settings


def _unnamed_source(settings: Settings, kinds: dict[str, str]) -> str | None:
    if not settings.output:
        return "This site was only audited. Add its address under Sites to build a sitemap."
    if settings.per_host:
        return "It is built together with other hosts. Run that build again."
    for name in settings.sources:
        if kinds.get(name) == "python":
            return "Its URLs come from Python code. Run that program again."
        if name in ("standard input", "a pipe"):
            return f"Its URLs came from {name}. Run that command again."
        if kinds.get(name) == "sql" and "://" in name and not name.startswith("sqlite"):
            return "The database's user and password are never stored. Run your command again."
    return None


def _missing_secret(withheld: list[str]) -> str | None:
    if withheld == ["auth"]:
        advice = "Start the dashboard with SITEMILL_AUTH set, or run the command."
        found = os.environ.get("SITEMILL_AUTH")
        return None if found else f"Its password is never stored. {advice}"
    used = " and ".join(_SECRETS[name][0] for name in withheld)
    return f"Its build used {used}, which sitemill never stores. Run the command." if used else None


def _changed_place(site: Site, folder: str, config: Path | None) -> str | None:
    if not os.path.isdir(folder):
        return f"It was built in {folder}, which is gone. Run the command from its new place."
    built = datetime.fromisoformat(site.last.at).timestamp() if site.last else 0
    if config and (not config.is_file() or int(config.stat().st_mtime) > built):
        return f"{config} has changed since the last build. Run `sitemill build` once."
    return None


def _command(settings: Settings, folder: str, config: Path | None, withheld: list[str]) -> str:
    """Capitals stand for what only the owner knows, so that it cannot run without."""
    plain = asdict(Settings())
    chosen = {name: value for name, value in asdict(settings).items() if value != plain[name]}
    words = ["sitemill", "build", *settings.sources, "-o", str(settings.output)]
    words += ["--state", str(settings.state)]
    for name in _OPTIONS:
        option, value = f"--{name.replace('_', '-')}", chosen.pop(name, [])
        for item in value if isinstance(value, list) else [value]:
            words += [option] if item is True else [option, str(item)]
    if config and config != find_config(Path(folder)):
        words += ["--config", str(config)]
    elif chosen.keys() - _PLACES and not config:
        words += _OWN_CONFIG.split()
    words += [word for name in withheld for word in _SECRETS[name][1].split()]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"{join(['cd', folder])} && {join(words)}"
