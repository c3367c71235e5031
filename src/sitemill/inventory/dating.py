"""The rules that give a page its lastmod. Nothing here reads or writes the state."""

from collections import Counter
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from sitemill.model.dates import instant, w3c
from sitemill.model.observation import Facts, Observation, method_of

TAKEN_OVER = "the sitemap published before"
SEEN = "the time at which its content was seen to change"

_SLOT = 600  # seconds
_JUST_NOW = timedelta(minutes=5)
_CROWD = 10  # so many pages are not edited by hand within minutes of each other


class Dated(NamedTuple):
    """A page's content as last seen, and its date."""

    extractor: int | None = None
    fingerprint: int | None = None
    wording: int | None = None
    declared: str | None = None
    lastmod: str | None = None
    dated_by: str | None = None


class Moments:
    """Counts the pages that bear each time, to tell a build or a checkout from an edit."""

    def __init__(self) -> None:
        self._slots: Counter[int] = Counter()
        self.total = 0

    def add(self, text: str) -> None:
        self._slots[_slot(text)] += 1
        self.total += 1

    def near(self, text: str) -> int:
        slot, count = _slot(text), self._slots.get
        return count(slot - 1, 0) + count(slot, 0) + count(slot + 1, 0)

    def crowded(self, text: str, least: int = 2) -> bool:
        near = self.near(text)
        return near >= _CROWD or (near >= least and near * 2 > self.total)


@lru_cache(1_024)
def _slot(text: str) -> int:
    return int(instant(text).timestamp()) // _SLOT


class Dating:
    """Dates the pages of one pass, once `survey` has seen them all."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self._stamps, self._declared = Moments(), Moments()

    def survey(self, seen: Observation) -> None:
        if seen.stamped:
            self._stamps.add(seen.stamped)
        if seen.facts and seen.facts.modified:
            self._declared.add(seen.facts.modified)

    def date(self, seen: Observation, facts: Facts, before: Dated, published: str | None) -> Dated:
        """`published` is the page's date in our last sitemap."""
        if before.fingerprint is None:
            return self._on_first_sight(seen, facts, published)
        return self._seen_again(before, facts)

    def _on_first_sight(self, seen: Observation, facts: Facts, published: str | None) -> Dated:
        declared = self._own_date(facts)
        if declared and _is_newer(declared, published):
            return _dated(facts, declared, "the page's own date")
        if published:
            return _dated(facts, published, TAKEN_OVER)
        if seen.committed and instant(seen.committed) <= self._now:
            return _dated(facts, seen.committed, "the file's last commit in git")
        if seen.stamped and self._is_an_edit(seen.stamped):
            return _dated(facts, seen.stamped, _kind_of_stamp(seen))
        return _dated(facts, None, "none can be trusted, and no change was seen yet")

    def _seen_again(self, before: Dated, facts: Facts) -> Dated:
        """The date moves only if the content has changed."""
        comparable = method_of(before.extractor or 0) == method_of(facts.extractor)
        if comparable and facts.fingerprint == before.fingerprint:
            return _dated(facts, before.lastmod, before.dated_by)
        declared = self._own_date(facts)
        if declared and declared != before.declared and _is_newer(declared, before.lastmod):
            return _dated(facts, declared, "the page's own date, given when its content changed")
        if comparable:
            return _dated(facts, w3c(self._now), SEEN)
        return _dated(facts, before.lastmod, before.dated_by)

    def _own_date(self, facts: Facts) -> str | None:
        """The declared date, unless it lies ahead or the template prints the build's time."""
        declared = facts.modified
        if not declared or (moment := instant(declared)) > self._now:
            return None
        as_built = self._now - moment < _JUST_NOW or self._stamps.crowded(declared)
        if as_built and "T" in declared and self._declared.crowded(declared, least=3):
            return None
        return declared

    def _is_an_edit(self, stamp: str) -> bool:
        """Whether a header's or a file's time is more than that of the request or the build."""
        moment = instant(stamp)
        plausible = moment.year > 1990 and moment < self._now - _JUST_NOW
        return plausible and not self._stamps.crowded(stamp)


def _kind_of_stamp(seen: Observation) -> str:
    if not seen.status:
        return "the file's modification time"
    return "the Last-Modified header" if seen.last_modified else "the site's own sitemap"


def _is_newer(date: str, other: str | None) -> bool:
    return other is None or instant(date) > instant(other)


def _dated(facts: Facts, lastmod: str | None, by: str | None) -> Dated:
    return Dated(facts.extractor, facts.fingerprint, facts.wording, facts.modified, lastmod, by)
