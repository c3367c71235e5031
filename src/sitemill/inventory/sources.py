"""Carries a source over a change of its place or its looks, and over a lost state."""

from collections.abc import Collection

from sitemill.inventory.state import State


def known_kinds(state: State) -> dict[str, str]:
    """The name and kind of each source of the last build."""
    return dict(state.db.execute("SELECT name, kind FROM source"))


def inherit_published(state: State, source: int) -> None:
    """Gives a source the published URLs that no source has."""
    state.db.execute(
        """INSERT INTO claim (source, loc, lastmod) SELECT ?, loc, lastmod FROM url
           WHERE reason IS NULL AND loc NOT IN (SELECT loc FROM claim)""",
        (source,),
    )


def follow_moved_folder(state: State, folders: Collection[str]) -> None:
    """One folder in place of another is the same site, as in a new checkout or release."""
    known = {name for name, kind in known_kinds(state).items() if kind == "folder"}
    gone, new = known - set(folders), set(folders) - known
    if len(gone) == len(new) == 1:
        state.db.execute("UPDATE OR IGNORE source SET name = ? WHERE name = ?", (*new, *gone))
