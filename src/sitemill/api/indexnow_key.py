"""Which IndexNow key a site has, and the file that proves it."""

import os
import re
import secrets
from pathlib import Path

from sitemill.inventory.state import State
from sitemill.model.errors import SettingsError
from sitemill.model.settings import Settings

KEY_VARIABLE = "SITEMILL_INDEXNOW_KEY"
_KEY = re.compile(r"[A-Za-z0-9-]{8,128}")


def key_file(state: State, settings: Settings) -> tuple[str, bytes] | None:
    """The key file's name and content, if IndexNow is set up. The name is a secret too."""
    key = known_key(state, settings) or (settings.indexnow and make_key(state))
    if key and not os.environ.get(KEY_VARIABLE):
        state.set("indexnow_key", key)  # one found in the output must outlive a cleaning of it
    return (f"{key}.txt", key.encode()) if key else None


def known_key(state: State, settings: Settings) -> str | None:
    """The key of the environment, the one we made, or that of a key file in the output."""
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        if not _KEY.fullmatch(key):
            raise SettingsError(
                f"{KEY_VARIABLE} must be 8 to 128 letters, digits or dashes. "
                "Correct it, or unset it to have a key made."
            )
        return key
    return state.get("indexnow_key") or _published_key(settings.output or state.get("output"))


def make_key(state: State) -> str:
    key = secrets.token_hex(16)
    state.set("indexnow_key", key)
    return key


def _published_key(output: str | None) -> str | None:
    for path in sorted(Path(output or ".").glob("*.txt")):
        could_be = _KEY.fullmatch(path.stem) and path.is_file() and path.stat().st_size < 200
        if could_be and path.read_text("utf-8-sig", "replace").strip() == path.stem:
            return path.stem
    return None
