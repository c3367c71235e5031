"""Dates as people and programs write them, turned into W3C text that the schema accepts."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache
from numbers import Number

# The schema allows no more than 14 hours.
_ZONES = {"Z"} | {f"{sign}{n // 60:02}:{n % 60:02}" for sign in "+-" for n in range(0, 841, 15)}
_SQL_ZONES = {"": "+00:00"} | {zone[:3]: zone for zone in _ZONES if zone.endswith(":00")}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)?(Z|[+-][\d:]+)?")
_CLOCK = re.compile(
    r"(?:(?<=\d)[T:_]|\bat )?(?<![\d+])(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,]\d+)?)?(?![\d:])\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*"
    r"(?P<zone>(?:GMT|UTC)?\s*[+-]\d\d?(?::?\d\d)?(?: [A-Z]{3,4}$)?|[A-Z]{1,5}\b)?"
    r"(?:\s*\(.*\)|\[.*\])?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"([+-])(\d\d?):?([0-5]\d)?(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?:[.日일]|Z|[+-]\d\d:\d\d)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<!-)\d\d)\.?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?", re.IGNORECASE)
# Hours from UTC. CST is America's, as in RFC 822; IST and BST each have several meanings.
_ZONE_NAMES = (
    dict.fromkeys(["", "Z", "UT", "UTC", "GMT", "WET"], 0)
    | {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
    | {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9}
)
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_SERIALS = 32_874, 73_051  # 1990 to 2100, in a spreadsheet's days
_UNIX_TIMES = 1e8, 4.2e9  # 1973 to 2103, in seconds
_LONGEST = 100
_from_iso = datetime.fromisoformat


class AmbiguousDateError(ValueError):
    """Either number could be the day."""


def w3c(value: object, day_first: bool | None = None) -> str:
    """A date stays a date; a time gets whole seconds and a zone (UTC if it has none).

    `day_first` settles 01/02/2024. Raises ValueError for what is no date, or only part of one.
    """
    if not isinstance(value, str):
        return _from_object(value, day_first)
    marks, zone = value[4:17:3], value[19:]
    if marks != "--T::" or zone not in _ZONES:
        if zone.startswith("."):
            zone = zone[1:].lstrip("0123456789")
        zone = _SQL_ZONES.get(zone, zone)
        if marks not in ("--T::", "-- ::") or zone not in _ZONES or not value[17:19].isdigit():
            return _from_text(value, day_first)
        value = f"{value[:10]}T{value[11:19]}{zone}"
    _from_iso(value)  # refuses 30 February
    return value


def is_placeholder(text: str) -> bool:
    """Whether W3C text is what software writes when it has no date."""
    return not "1" < text < "3" or text.startswith(("1970-01-01", "1969-12-31"))


def instant(text: str) -> datetime:
    """The moment of W3C text, for comparing. A date counts as its midnight in UTC."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_object(value: object, day_first: bool | None) -> str:
    if isinstance(value, datetime):
        text = value.isoformat("T", "seconds")
        if len(text) == 19:
            return text + "+00:00"
        if text[19:] in _ZONES:
            return text
        if len(text) > 19 and 1 < value.year < 9999:  # shorter: the "not a time" of pandas
            return _from_object(value.astimezone(UTC), None)
    elif isinstance(value, date):
        return value.isoformat()
    elif isinstance(value, bytes):
        return w3c(value.decode("ascii"), day_first)
    elif isinstance(value, (int, float, Number)):  # the first two are the quickest to tell
        return _from_number(float(str(value)))
    raise ValueError(f"{value!r} is not a date")


def _from_number(number: float) -> str:
    """The ranges do not overlap, so the size of a number tells what it counts."""
    if _UNIX_TIMES[0] <= number < _UNIX_TIMES[1]:
        return datetime.fromtimestamp(int(number), UTC).isoformat()
    if _SERIALS[0] <= number < _SERIALS[1]:
        moment = _SERIAL_ZERO + timedelta(seconds=round(number * 86_400))
        return moment.date().isoformat() if number.is_integer() else moment.isoformat()
    if 1900e4 < number < 2100e4 and number.is_integer():
        return date.fromisoformat(f"{number:.0f}").isoformat()
    if 1990e8 < number < 2100e8 or 1990e10 < number < 2100e10:
        digits = f"{number:.0f}"
        return _from_text(f"{digits[:8]}T{digits[8:]}", None)
    for unit in 1e3, 1e6, 1e9:
        if 6e8 <= number / unit < _UNIX_TIMES[1]:
            return _from_number(number / unit)
    raise ValueError(f"{number:g} is not a date")


def _from_text(value: str, day_first: bool | None) -> str:
    text = unicodedata.normalize("NFKC", value).strip().lstrip("'")
    if len(text) > _LONGEST:
        raise ValueError("too long for a date")
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    if compact := _COMPACT.fullmatch(text):
        text = "{}-{}-{} {}:{}:{:0>2}{}".format(*compact.groups(""))
    if _YEAR_FIRST.fullmatch(text) or not (clock := _CLOCK.search(text)):
        return _day(text, day_first).isoformat()
    day = _day(f"{text[: clock.start()]} {text[clock.end() :]}", day_first)
    zone = (clock["zone"] or "").upper()
    if offset := _OFFSET.search(zone):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        shift *= -1 if offset[1] == "-" else 1
    elif zone in _ZONE_NAMES:
        shift = timedelta(hours=_ZONE_NAMES[zone])
    else:
        return day.isoformat()  # the time means nothing without its zone
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
    moment = datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=timezone(shift))
    written = _from_object(moment, None)
    return written.replace("+00:00", "Z") if zone == "Z" else written


@lru_cache(maxsize=8_192)
def _day(text: str, day_first: bool | None) -> date:
    text = _WEEKDAY.sub("", text).strip(" ,-")
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, match.groups()))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if len(match[4]) == 2:
            year += 2000 if year < 69 else 1900
        if first == second or max(first, second) > 12 or not min(first, second):
            return date(year, min(first, second), max(first, second))
        if day_first is None:
            raise AmbiguousDateError(f"either number in {text!r} could be the day")
        return date(year, second, first) if day_first else date(year, first, second)
    return _named_day(text)


def _named_day(text: str) -> date:
    """A day whose month is a word."""
    from dateutil.parser import parse, parserinfo

    words = re.findall(r"[^\W\d]+", text)
    if any(map(parserinfo().month, words)) and ":" not in text:
        try:
            # What the text lacks comes from the default, so two defaults then give two days.
            defaults = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
            one, other = (parse(text, default=each, ignoretz=True).date() for each in defaults)
            if one == other and one.year >= 1000:
                return one
        except ArithmeticError:
            pass
    raise ValueError(f"{text!r} is not a whole date")
