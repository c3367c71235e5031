"""The form of a valid date, and a quick way to find the dates that differ from it."""

import re
from calendar import isleap
from collections.abc import Iterable
from itertools import filterfalse

_DAY = (  # but for 29 February, which is rare enough to be looked at singly
    r"[12][0-9]{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
    r"|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
)
_TIME = r"T(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]++|)"
_ZONE = r"(?:Z|[+-](?:0[0-9]|1[0-3]):[0-5][0-9]|[+-]14:00)"
# What both the W3C's note and the schema accept.
_DATE = re.compile(rf"{_DAY}(?:{_TIME}{_ZONE}|)")
_ODD_DATE = re.compile(rf"\0(?!{_DAY}(?:{_TIME}{_ZONE}\0|\0))([^\0]*+)(?=\0)")


def odd_dates(values: Iterable[str]) -> set[str]:
    """The values that `is_date` refuses."""
    return set(filterfalse(is_date, _ODD_DATE.findall("\0".join(["", *values, ""]))))


def is_date(value: str) -> bool:
    """Whether a value is a W3C date that the schema accepts."""
    if value[4:10] == "-02-29" and value[:4].isdecimal() and isleap(int(value[:4])):
        value = value.replace("-02-29", "-02-28", 1)
    return _DATE.fullmatch(value) is not None
