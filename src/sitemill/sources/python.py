"""Entries that a program hands over: Entry objects, URLs, dicts, or Django's sitemaps."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

from msgspec.structs import asdict

from sitemill.formats.tables.columns import named
from sitemill.formats.tables.records import by_address, from_records
from sitemill.formats.tables.rows import Place, batches
from sitemill.model.context import Context
from sitemill.model.entry import BATCH_SIZE, Batch, Entry
from sitemill.model.errors import SettingsError
from sitemill.sources.date_order import with_date_order

_ORIGIN = "entries"
_WANTED = "Give an iterable of Entry objects, URLs or dicts, or Django sitemaps."


def read(source: object, context: Context) -> Iterator[Batch]:
    """Streams `source`, once. What its own code raises is passed on unchanged."""
    return with_date_order(_batches(source, context), context)


def _batches(source: object, context: Context) -> Iterator[Batch]:
    items, place = iter(_items(source)), Place(_ORIGIN, context.notes)
    while some := list(islice(items, BATCH_SIZE)):
        if plain := _plain(some):
            yield plain
            continue
        for are_sitemaps, group in groupby(some, _is_django_sitemap):
            if are_sitemaps:
                from sitemill.sources.django_sitemaps import entries

                for sitemap in group:
                    yield from _batches(entries(sitemap, context.settings.base_url), context)
            else:
                yield from _from_records(list(map(_record, group)), place)


def _plain(items: list[Any]) -> Batch | None:
    with suppress(TypeError):
        return Batch.of(items, _ORIGIN) if set(map(type, items)) <= {Entry, str} else None
    return None


def _items(source: object) -> Iterable[Any]:
    if isinstance(source, Mapping):
        if all(map(_is_django_sitemap, source.values())):
            return source.values()
        if all("/" in str(key) for key in source):  # {URL: date} or {URL: {...}}
            return by_address(source)
        return [source]
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        raise SettingsError(f"{source} is a file, which `build` reads. {_WANTED}")
    if isinstance(source, str | Entry) or _is_django_sitemap(source):
        return [source]
    if hasattr(source, "columns") and hasattr(source, "to_dict"):
        raise SettingsError('A data frame iterates over its columns. Give .to_dict("records").')
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise SettingsError(f"Cannot take URLs from a {type(source).__name__}. {_WANTED}")
    return source


def _is_django_sitemap(item: object) -> bool:
    module = sys.modules.get("django.contrib.sitemaps")
    kind = item if isinstance(item, type) else type(item)
    return module is not None and issubclass(kind, module.Sitemap)


def _record(item: Any) -> Any:
    """A dict, or the URL alone."""
    if isinstance(item, dict | str | None):
        return item
    if isinstance(item, Entry):
        return asdict(item)
    if hasattr(item, "keys"):  # a mapping, or a row of sqlite3
        return dict(item)
    if hasattr(item, "_asdict"):  # a named tuple, or a row of SQLAlchemy
        return item._asdict()
    if isinstance(item, tuple | list) and 0 < len(item) <= 4:
        return dict(zip(Entry.__struct_fields__, item, strict=False))
    if hasattr(item, "get_absolute_url"):
        return item.get_absolute_url()
    if isinstance(item, os.PathLike) or str(item).startswith(("https://", "http://", "/")):
        return str(item)
    raise SettingsError(f"Cannot take a URL from {item!r:.80}. {_WANTED}")


def _from_records(records: list[Any], place: Place) -> Iterator[Batch]:
    part = from_records(records)
    if (
        isinstance(records[0], dict)
        and "loc" not in named(records[0])
        and not any(part.columns["loc"])
    ):
        keys = ", ".join(map(str, records[0]))
        raise SettingsError(f"A dict needs the key loc or url. This one has: {keys}.")
    return batches(part, place)
