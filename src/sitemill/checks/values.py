"""Checks lastmod, changefreq and priority. Each distinct value is judged once."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from sitemill.formats.sitemap.faults import Faults, quoted
from sitemill.formats.sitemap.values import is_date, odd_dates
from sitemill.formats.sitemap.xml import Part
from sitemill.model.dates import instant
from sitemill.model.entry import CHANGEFREQS

SPACE = " \t\r\n"
DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})")

_EQUAL_FROM = 11  # pages; a smaller site may well have been written in a day
_NOW_FROM = 3
# What a date lacks that only one of the two standards takes.
_ENDINGS = "-01-01", "-01", "Z"
_MINUTES_ONLY = re.compile(r"(?<=T\d\d:\d\d)(?=[Z+-])")
_ZONED_DAY = re.compile(r"(?<=^.{10})(?=[Z+-])")

Verdict = tuple[str, str] | None  # a rule, and what is wrong with the value


def date_fault(value: str) -> Verdict:
    if is_date(value := value.strip(SPACE)):
        return None
    completed = [value + end for end in _ENDINGS]
    completed += _MINUTES_ONLY.sub(":00", value), _ZONED_DAY.sub("T00:00:00", value)
    if any(map(is_date, completed)):
        return "partial-date", "is neither a plain day nor a time with seconds and a zone"
    return "bad-date", "is not a W3C date"


def _zero_fault(value: str) -> Verdict:
    is_zero = value.strip(SPACE).startswith(("1970-01-01", "1969-12-31"))
    return ("lastmod-zero", "stands for no date at all") if is_zero else None


def _changefreq_fault(value: str) -> Verdict:
    return None if value in CHANGEFREQS else ("bad-changefreq", "is not allowed")


def _priority_fault(value: str) -> Verdict:
    if DECIMAL.fullmatch(value.strip(SPACE)) and 0 <= float(value) <= 1:
        return None
    return "bad-priority", "has a comma" if "," in value else "is not a number from 0.0 to 1.0"


class Values:
    """Checks the values of one file."""

    def __init__(self, now: datetime, faults: Faults) -> None:
        self._now, self._faults = now, faults
        self._dated = 0
        self._extremes: list[str] = []

    def check(self, part: Part) -> None:
        batch = part.batch
        self._judge(part, "changefreq", set(batch.changefreq), _changefreq_fault)
        self._judge(part, "priority", set(batch.priority), _priority_fault)
        dates = [value for value in batch.lastmod if value is not None]
        if odd := odd_dates(dates):
            bad = self._judge(part, "lastmod", odd, date_fault)
            dates = [value.strip(SPACE) for value in dates if value not in bad]
        if not dates:
            return
        earliest, latest = min(dates), max(dates)
        if latest >= (yesterday := str(self._now.date() - timedelta(days=1))):
            recent = (v for v in set(batch.lastmod) if v and v.strip(SPACE) >= yesterday)
            self._judge(part, "lastmod", recent, self._future_fault)
        if earliest < "1970-01-02":
            self._judge(part, "lastmod", set(batch.lastmod), _zero_fault)
        if not part.lists_sitemaps:
            self._dated += len(dates)
            self._extremes += earliest, latest

    def finish(self) -> None:
        """Says whether the dates as a whole can be believed."""
        if self._dated < _NOW_FROM:
            return
        moments = sorted(map(instant, self._extremes))
        if all(abs(self._now - moment) < timedelta(minutes=10) for moment in moments):
            message = f"All {self._dated:,} dates are within ten minutes of now."
            self._faults.add("lastmod-all-now", message)
        elif self._dated >= _EQUAL_FROM and moments[-1] - moments[0] <= timedelta(minutes=1):
            message = f"All {self._dated:,} dates are {self._extremes[0]}."
            self._faults.add("lastmod-all-equal", message)

    def _future_fault(self, value: str) -> Verdict:
        value = value.strip(SPACE)
        slack = timedelta(hours=14) if len(value) == 10 else timedelta(minutes=10)  # zones, clocks
        if is_date(value) and instant(value) > self._now + slack:
            return "lastmod-future", "is in the future"
        return None

    def _judge(
        self, part: Part, name: str, values: Iterable[str | None], judge: Callable[[str], Verdict]
    ) -> dict[str, tuple[str, str]]:
        bad = {value: fault for value in values if value is not None and (fault := judge(value))}
        for row, value in enumerate(getattr(part.batch, name) if bad else ()):
            if value in bad:
                rule, problem = bad[value]
                message = f"The {name} {quoted(value)} {problem}."
                self._faults.add(rule, message, part.where(row, name))
        return bad
