"""Robots directives, from meta tags and the X-Robots-Tag header, as Googlebot reads them."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from sitemill.model.dates import instant, w3c

AGENTS = frozenset({"robots", "googlebot"})

_TAKE_A_VALUE = ("max-", "unavailable_after")
_AGENT = re.compile(r"\s*([a-z][\w.-]*)\s*:")
_SETTING = re.compile(r"max-[\w-]+\s*:\s*[\w-]+")  # "max-image-preview: none" is not "none"
_DEADLINE = re.compile(r"unavailable_after\s*:\s*((?:[a-z]+,)?[^,]+)")


class Directives(NamedTuple):
    noindex: bool
    nofollow: bool
    expires: str | None


@lru_cache(256)
def directives(content: str) -> Directives:
    """Reads a list such as "noindex, follow"."""
    content = content.lower()
    words = set(re.split(r"[\s,;]+", _SETTING.sub("", content)))
    try:
        expires = w3c(found[1].upper()) if (found := _DEADLINE.search(content)) else None
    except (ValueError, OverflowError):
        expires = None
    return Directives(
        bool(words & {"noindex", "none"}), bool(words & {"nofollow", "none"}), expires
    )


def header_directives(value: str, now: datetime) -> tuple[bool, bool]:
    """Whether X-Robots-Tag headers, one a line, say noindex and nofollow.

    What follows an agent's name holds for that agent alone, up to the end of its header.
    """
    ours = []
    for header in value.lower().split("\n"):
        agent = "robots"
        for part in header.split(","):
            if (named := _AGENT.match(part)) and not named[1].startswith(_TAKE_A_VALUE):
                agent, part = named[1], part[named.end() :]
            if agent in AGENTS:
                ours.append(part)
    noindex, nofollow, expires = directives(",".join(ours))
    return noindex or (expires is not None and instant(expires) <= now), nofollow
