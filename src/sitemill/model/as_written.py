"""Tells at a glance that a whole column needs no tidying. A "no" only costs time."""

import re
from collections.abc import Sequence
from datetime import datetime
from string import ascii_letters, digits
from typing import Any

from sitemill.model import urls

_URL_BYTES = (ascii_letters + digits + "-._~!$&()*+,;=:@/?%").encode()
_ODD_ESCAPE = re.compile(r"%(?![89A-F][0-9A-F]|20)")
_DOT_SEGMENT = re.compile(r"/\.")  # twice as quick as `in`
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_DATE_SHAPE = re.compile(rb"0000-00-00(T00:00:00(Z|[+-]00:00))?")
_ZONE = re.compile(rb"((0\d|1[0-3]):[0-5]\d)?")


def are_normal_urls(locs: Sequence[Any]) -> bool:
    """Whether they share an origin and have nothing in them that `urls.normalize` would touch."""
    try:
        text, first, last = "\n".join(locs), min(locs), max(locs)
    except (TypeError, ValueError):
        return False
    return (
        text.isascii()
        and urls.normalize(first) == first
        and last.startswith(urls.origin(first) + "/")
        and len(text.encode().translate(None, _URL_BYTES)) == len(locs) - 1
        and not ("%" in text and _ODD_ESCAPE.search(text))
        and not ("?" in text and "?\n" in text + "\n")
        and not _DOT_SEGMENT.search(text)
    )


def are_w3c_dates(values: Sequence[Any]) -> bool:
    """Whether all have one shape, and `dates.w3c` would return each as it is."""
    try:
        text = "".join(values).encode("ascii")
        shape = values[0].encode().translate(_ZEROS)
        if not _DATE_SHAPE.fullmatch(shape) or text.translate(_ZEROS) != shape * len(values):
            return False
        if text[:: len(shape)].strip(b"2"):  # such a year may stand for no date at all
            return False
        list(map(datetime.fromisoformat, values))
    except (TypeError, ValueError, IndexError):
        return False
    highest = bytes(max(set(text[at :: len(shape)])) for at in range(20, len(shape)))  # by digit
    return b"T24" not in text and _ZONE.fullmatch(highest) is not None
