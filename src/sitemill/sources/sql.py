"""The rows of one query, on one streaming cursor: paging could repeat and skip rows."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from sitemill.formats.tables.columns import Part, named
from sitemill.formats.tables.rows import Place, batches
from sitemill.model.context import Context
from sitemill.model.entry import BATCH_SIZE, Batch
from sitemill.model.errors import SettingsError, SourceError
from sitemill.model.settings import Settings
from sitemill.sources import database
from sitemill.sources.date_order import with_date_order


def read(target: str, context: Context) -> Iterator[Batch]:
    """The rows that `settings.query` gives on the database whose SQLAlchemy URL is `target`."""
    return with_date_order(_batches(target, context), context)


def checked_query(target: str, settings: Settings) -> str:
    url = database.parse_url(target)
    if not (query := (settings.query or "").strip("\ufeff \t\r\n;")):
        raise SettingsError(
            f"{database.public_name(url)} needs a query, such as "
            '--query "SELECT path AS loc, updated AS lastmod FROM pages".'
        )
    database.check_query(query, url)
    return query


def _batches(target: str, context: Context) -> Iterator[Batch]:
    url = database.parse_url(target)
    place = Place(database.public_name(url), context.notes)
    query = checked_query(target, context.settings)
    fields: dict[str, int] = {}
    done = 0
    with database.connect(url, context.settings.timeout) as connection:
        options = {"stream_results": True, "max_row_buffer": BATCH_SIZE, "no_parameters": True}
        with connection.exec_driver_sql(query, execution_options=options) as result:
            for rows in result.partitions(BATCH_SIZE):
                columns = [list(map(itemgetter(at), rows)) for at in range(len(rows[0]))]
                fields = fields or _fields(list(result.keys()), columns[0], place)
                part = Part(
                    {name: _decoded(columns[at]) for name, at in fields.items()},
                    range(done + 1, done + 1 + len(rows)),
                )
                done += len(rows)
                yield from batches(part, place)
    if not done:
        raise SourceError(f"The query gave no rows on {place.origin}. Check its WHERE clause.")


def _fields(names: list[str], first: Sequence[Any], place: Place) -> dict[str, int]:
    fields = named(names)
    if "loc" not in fields:
        if 0 in fields.values() or "/" not in str(next(filter(None, first), "")):
            raise SettingsError(
                f"The query has no column named loc; it has {', '.join(names)}. "
                "Write AS loc after the one that holds the URL or path."
            )
        fields["loc"] = 0
    unused = [name for at, name in enumerate(names) if at not in fields.values()]
    if unused and "lastmod" not in fields:
        advice = "If one is the date, write AS lastmod after it."
        place.warn(None, f"These columns are not used: {', '.join(unused)}. {advice}")
    return fields


def _decoded(cells: Sequence[Any]) -> Sequence[Any]:
    """Text that a database keeps in a binary column, as MediaWiki's does."""
    if not isinstance(next(filter(None, cells), None), bytes | memoryview):
        return cells
    return [
        str(cell, "utf-8", "replace") if isinstance(cell, bytes | memoryview) else cell
        for cell in cells
    ]
