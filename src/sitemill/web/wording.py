"""Template filters: numbers, times and addresses as people read them."""

import re
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup, escape

from sitemill.api.dashboard.jobs import Job
from sitemill.model.notes import counted
from sitemill.model.reason import Reason


def number(count: int) -> str:
    return f"{count:,}"


def brief(count: int) -> str:
    """For an axis."""
    unit, suffix = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{count / unit:g}{suffix}"


def percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{100 * part // whole if whole else 0}%"


def size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{max(count / 1e3, 0.1):.1f} kB"


def day(text: str | None) -> str:
    return text[:10] if text else "–"


def moment(at: str | datetime) -> str:
    """In this computer's time zone."""
    when = (datetime.fromisoformat(at) if isinstance(at, str) else at).astimezone()
    return f"{when.day} {when:%b %Y, %H:%M}"


def readable(url: str, base: str = "") -> str:
    """Less the site's address, and decoded unless that would hide or reorder something."""
    short = url[len(base) - 1 :] if base and url.startswith(base) else url
    decoded = re.sub(r"(?:%[89A-F][0-9A-F])+", lambda found: unquote(found[0]), short)
    return decoded if decoded.isprintable() and "\ufffd" not in decoded else short


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def meaning(reason: str) -> str:
    return Reason(reason).text


def prose(message: str) -> Markup:
    """A message of the library, with its `commands` and --options set as code."""
    code = r"`([^`]+)`|(?<= )(--[a-z][a-z-]+)"
    return Markup(re.sub(code, r"<code>\1\2</code>", str(escape(message))))


def status(job: Job) -> dict[str, Any]:
    """How far a job is, for the page and for the script that keeps it current."""
    count = f"{job.done:,} of {job.total:,}" if job.total else f"{job.done:,}"
    return {
        "running": job.running,
        "stage": "Stopping" if job.cancelled else sentence(job.stage),
        "count": count if job.done else "",
        "clock": f"{job.seconds // 60}:{job.seconds % 60:02d}",
        "share": job.done / job.total if job.done and job.total else None,
    }


_NUMBERS = number, brief, counted, percent, size
_TEXTS = day, moment, readable, sentence, meaning, prose, status
FILTERS = {function.__name__: function for function in (*_NUMBERS, *_TEXTS)}
