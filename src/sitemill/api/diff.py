"""What was added, changed and removed: between two sitemaps, or in the last build."""

from collections.abc import Iterator
from datetime import UTC
from itertools import chain
from typing import Any, Literal

from msgspec import Struct

from sitemill.api.read import read_sitemap
from sitemill.api.settings import StrPath, load_settings
from sitemill.model import urls
from sitemill.model.dates import instant
from sitemill.model.entry import Entry
from sitemill.model.errors import IncompleteError, SettingsError
from sitemill.model.notes import Progress


class Difference(Struct, omit_defaults=True, gc=False):
    kind: Literal["added", "changed", "removed"]
    loc: str
    lastmod: str | None = None
    fields: dict[str, tuple[Any, Any]] = {}  # between sitemaps: the old and the new value


class Diff(Struct):
    added: int
    changed: int
    removed: int
    differences: list[Difference]  # by URL
    warnings: list[str]


def diff(
    old: StrPath | None = None,
    new: StrPath | None = None,
    *,
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Diff:
    """Compares two of anything that `read_sitemap` takes. With neither, shows the last build.

    Order, packing, splitting and spelling make no difference. If a side cannot be read whole,
    IncompleteError is raised, since what is missing would look added or removed.
    """
    warnings: list[str] = []

    def entries(target: StrPath) -> dict[str, Entry]:
        read = read_sitemap(
            target, on_warning=warnings.append, config=config, progress=progress, **options
        )
        found: dict[str, Entry] = {}
        try:
            for entry in read:
                key = urls.normalize(entry.loc) or entry.loc
                found[key] = _merged(found[key], entry) if key in found else entry
        except IncompleteError as error:
            raise IncompleteError(f"Nothing was compared. {error}") from None
        return found

    if old is None and new is None:
        found = _last_build(config, options)
    elif old is None or new is None:
        raise SettingsError("Name two sitemaps to compare, or none to see the last build.")
    else:
        found = list(_compare(entries(old), entries(new)))
    found.sort(key=lambda difference: difference.loc)
    count = [difference.kind for difference in found].count
    return Diff(count("added"), count("changed"), count("removed"), found, warnings)


def _last_build(config: StrPath | None, options: dict[str, Any]) -> list[Difference]:
    from sitemill.api.states import find_state
    from sitemill.inventory.history import last_changes
    from sitemill.inventory.state import open_state

    with open_state(find_state(load_settings(config, **options))) as state:
        changes: Iterator[Any] = last_changes(state)
        return [Difference(*change) for change in changes]


def _merged(one: Entry, other: Entry) -> Entry:
    """All that is said of a URL which is listed twice, as in a news sitemap, in either order."""

    def both(name: str) -> Any:
        values = [v for entry in (one, other) if (v := getattr(entry, name)) not in (None, ())]
        if values and isinstance(values[0], tuple):
            return tuple(dict.fromkeys(chain(*values)))
        return max(values, key=lambda v: str(_meaning(name, v)), default=getattr(one, name))

    return Entry(*map(both, Entry.__struct_fields__))


def _compare(old: dict[str, Entry], new: dict[str, Entry]) -> Iterator[Difference]:
    for key, entry in new.items():
        before = old.pop(key, None)
        if before is None:
            yield Difference("added", entry.loc, _date(entry))
        elif before != entry and (fields := _changed_fields(before, entry)):
            yield Difference("changed", entry.loc, _date(entry), fields)
    yield from (Difference("removed", entry.loc, _date(entry)) for entry in old.values())


def _changed_fields(old: Entry, new: Entry) -> dict[str, tuple[Any, Any]]:
    pairs = {name: (getattr(old, name), getattr(new, name)) for name in Entry.__struct_fields__[1:]}
    return {
        name: (was, now)
        for name, (was, now) in pairs.items()
        if _meaning(name, was) != _meaning(name, now)
    }


def _meaning(name: str, value: Any) -> object:
    if name == "lastmod" and value:
        return instant(value).astimezone(UTC)
    return set(value) if isinstance(value, tuple) else value


def _date(entry: Entry) -> str | None:
    return str(entry.lastmod) if entry.lastmod else None
