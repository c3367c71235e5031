"""Reads the entries of sitemaps."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from sitemill.api.settings import StrPath, load_settings
from sitemill.formats.sitemap.faults import quoted
from sitemill.formats.sitemap.values import is_date, odd_dates
from sitemill.model import dates
from sitemill.model.context import Context
from sitemill.model.entry import CHANGEFREQS, Batch, Entry
from sitemill.model.errors import SettingsError
from sitemill.model.notes import Notes, Progress
from sitemill.sources.sitemap import walk

_EXAMPLES = {"lastmod": "2025-03-01", "changefreq": "weekly", "priority": "0.8"}


def read_sitemap(
    *targets: StrPath,
    on_warning: Callable[[str], object] | None = None,
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Iterator[Entry]:
    """Streams the entries of sitemaps or feeds: files, folders, addresses or whole sites.

    `loc` is exact, `lastmod` is W3C text and `priority` is a float. If anything could not be
    read, IncompleteError is raised after the last entry. What is merely untidy goes to
    `on_warning` at the end, or else to the `warnings` module.
    """
    if not targets:
        raise SettingsError("Name a sitemap, a folder or a site to read.")
    context = Context(load_settings(config, targets, **options), Notes(progress))
    batches = _batches([os.fspath(t) for t in targets], context, on_warning or warnings.warn)
    return chain.from_iterable(map(Batch.entries, batches))


def _batches(
    targets: list[str], context: Context, warn: Callable[[str], object]
) -> Iterator[Batch]:
    day_first = {"dmy": True, "mdy": False, None: None}[context.settings.date_order]
    try:
        for batch in walk(targets, context):
            convert = partial(_convert, batch, context.notes)
            odd = odd_dates([text for text in batch.lastmod if text is not None])
            convert("lastmod", odd, partial(_date, day_first=day_first))
            convert("changefreq", set(batch.changefreq) - set(CHANGEFREQS), _changefreq)
            convert("priority", set(batch.priority), _priority)
            yield batch
    finally:
        for warning in context.notes.warnings:
            warn(warning)


def _convert(
    batch: Batch, notes: Notes, name: str, values: set[Any], convert: Callable[[str], object]
) -> None:
    """Converts these values of a column, each once. One that cannot be read is dropped."""
    column: Sequence[Any] = getattr(batch, name)
    converted: dict[str, object] = {}
    dropped: dict[str, str] = {}
    for value in values - {None}:
        try:
            converted[value] = convert(value.strip()) if value.strip() else None
        except (ValueError, OverflowError) as error:
            ambiguous = isinstance(error, dates.AmbiguousDateError)
            converted[value] = None
            dropped[value] = (
                "could be day-first or month-first (set --date-order)"
                if ambiguous
                else f"is not of the form {_EXAMPLES[name]}"
            )
    for row, value in enumerate(column if dropped else ()):
        if value in dropped:
            line = f", line {batch.line[row]}" if batch.line else ""
            message = f"The {name} {quoted(value)} {dropped[value]}, and was dropped."
            notes.warn(f"{batch.origin}{line}: {message}", f"dropped {name} values")
    if converted:
        setattr(batch, name, list(map(converted.get, column, column)))


def _date(text: str, day_first: bool | None) -> str:
    return text if is_date(text) else dates.w3c(text, day_first)


def _changefreq(text: str) -> str:
    return CHANGEFREQS[CHANGEFREQS.index(text.lower())]


def _priority(text: str) -> float:
    if not 0 <= (priority := float(text.replace(",", "."))) <= 1:
        raise ValueError(text)
    return priority
