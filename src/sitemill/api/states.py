"""Where state files lie, and which one a command means."""

import os
import re
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from sitemill.inventory.state import open_state
from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.model.settings import Settings


def state_folder() -> Path:
    if chosen := os.environ.get("SITEMILL_STATE_DIR"):
        return Path(chosen)
    from platformdirs import user_state_path

    return user_state_path("sitemill", appauthor=False)


def state_path(site: str, output: str) -> Path:
    """The default state of one site and one output."""
    name = re.sub(r"[^\w.-]", "_", urls.host(site).removeprefix("www."))
    return state_folder() / f"{name}-{_output_key(output)}.sqlite"


def all_states() -> list[Path]:
    """The states in the state folder, the latest first."""
    return sorted(state_folder().glob("*.sqlite"), key=lambda p: p.stat().st_mtime, reverse=True)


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
    site = about or settings.base_url
    found: dict[Path, tuple[str, str, str]] = {}
    for path in all_states():
        if settings.output and not path.stem.endswith(_output_key(settings.output)):
            continue
        with open_state(path) as state:
            base, output, folder = (
                state.get(key) or "" for key in ("base_url", "output", "folder")
            )
        if base and (site is None or _bare_host(site) == _bare_host(base)):
            found[path] = base, output, folder
    here = [path for path, (_, *places) in found.items() if os.getcwd() in places]
    if here or len(found) == 1 or (found and settings.output):
        return (here or list(found))[0]
    if not found:
        raise SettingsError(
            f"No build{f' of {urls.origin(site)}' if site else ''} is on record. "
            "Run `sitemill build` first, or name its state with --state."
        )
    choices = "".join(f"\n  -o {output}  ({base})" for base, output, _ in found.values())
    raise SettingsError(f"Several builds are on record. Choose one:{choices}")


def _bare_host(url: str) -> str:
    return urls.host(url).removeprefix("www.")


def _output_key(output: str) -> str:
    place = output.rstrip("/") if "://" in output else os.path.realpath(output)
    return xxh3_64_hexdigest(os.fsencode(place))[:12]
