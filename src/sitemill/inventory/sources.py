"""Knows a source again when its place or its looks have changed."""

from collections.abc import Collection

from sitemill.inventory.state import State


def known_kinds(state: State) -> dict[str, str]:
    """The name and kind of each source of the last build."""
    return dict(state.db.execute("SELECT name, kind FROM source"))


def follow_moved_folder(state: State, folders: Collection[str]) -> None:
    """One folder in place of another is the same site, as in a new checkout or release."""
    known = {name for name, kind in known_kinds(state).items() if kind == "folder"}
    gone, new = known - set(folders), set(folders) - known
    if len(gone) == len(new) == 1:
        state.db.execute("UPDATE OR IGNORE source SET name = ? WHERE name = ?", (*new, *gone))
