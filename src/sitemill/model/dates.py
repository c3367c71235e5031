"""Dates as people and programs write them, turned into W3C text that the schema accepts."""

import re
from datetime import UTC, date, datetime

_NUMERIC = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d\d)(?!\d)(.*)")


class AmbiguousDateError(ValueError):
    """Either number could be the day."""


def w3c(value: object, day_first: bool | None = None) -> str:
    """A date stays a date; a time gets seconds and a zone (UTC if it has none).

    Raises ValueError for what is no date.
    """
    if isinstance(value, str):
        value = _parse(value.strip(), day_first)
    elif isinstance(value, int | float):
        value = datetime.fromtimestamp(value, UTC)
    if isinstance(value, datetime):
        zoned = value if value.tzinfo else value.replace(tzinfo=UTC)
        return zoned.isoformat(timespec="seconds")
    if isinstance(value, date):
        return value.isoformat()
    raise ValueError(f"{value!r} is not a date")


def instant(text: str) -> datetime:
    """The moment of W3C text, for comparing. A date counts as its midnight in UTC."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _parse(text: str, day_first: bool | None) -> date:
    if match := _NUMERIC.fullmatch(text):
        first, second, year = map(int, match.groups()[:3])
        if day_first is None and first != second and max(first, second) <= 12:
            raise AmbiguousDateError(text)
        day, month = (first, second) if day_first or first > 12 else (second, first)
        return date(year, month, day)
    try:
        return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
    except ValueError:
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text)
