"""Many distinct pages turning into one and the same is an outage, not an edit."""

import sqlite3

from sitemill.inventory.dating import Dated
from sitemill.model.observation import Observation
from sitemill.model.reason import Reason

_PERMANENT = (301, 308)
# How many pages must share a fate. Owners do merge and delete pages, so that a permanent
# redirect or a "not found" page tells of an outage only when it takes most of the site.
_MANY = {"content": 3, "wording": 3, "detour": 5}


class Outage:
    """Is told what each listed page has become, and then knows which answers to disbelieve."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._fates: set[tuple[str, object]] = set()
        self.pages, self.example, self.cause = 0, "", ""
        db.execute("DROP TABLE IF EXISTS temp.turned")
        db.execute("CREATE TEMP TABLE turned (kind, fate, was, loc)")

    def survey(self, seen: Observation, before: Dated) -> None:
        if seen.facts and seen.facts.fingerprint == before.fingerprint and not seen.reason:
            return
        for kind, fate in _fates(seen):
            was = before.wording if kind == "wording" else before.fingerprint
            self._db.execute("INSERT INTO turned VALUES (?, ?, ?, ?)", (kind, fate, was, seen.loc))

    def conclude(self, known: int) -> None:
        """`known` is the number of pages that were listed before this pass."""
        for kind, fate, distinct, pages, example in self._db.execute(
            """SELECT kind, fate, count(DISTINCT was), count(*), min(loc) FROM turned
               GROUP BY kind, fate HAVING count(DISTINCT was) > 1 ORDER BY count(*)"""
        ):
            most = pages == known or (distinct >= 3 and pages * 2 > known)
            if most or (kind in _MANY and distinct >= _MANY[kind]):
                self._fates.add((kind, fate))
                self.pages, self.example = pages, example
                redirected = kind in ("detour", "move")
                self.cause = f"redirect to {fate}" if redirected else "show one and the same page"

    def covers(self, seen: Observation, *, is_new: bool) -> bool:
        """Whether this answer is part of the outage, or is the new page that all now lead to."""
        if not self._fates:
            return False
        as_target = [("detour", seen.loc), ("move", seen.loc)] if is_new else []
        return not self._fates.isdisjoint(_fates(seen) + as_target)


def _fates(seen: Observation) -> list[tuple[str, object]]:
    facts = seen.facts
    if seen.reason is Reason.REDIRECT:  # a login page is told in its query where to return
        return [("move" if seen.status in _PERMANENT else "detour", seen.detail.partition("?")[0])]
    if seen.reason is Reason.SOFT_404:
        return [("gone", "")]
    if facts is None or seen.reason:
        return []
    if facts.refresh:
        return [("move", facts.refresh)]
    # By its wording a maintenance page is known even when it prints the time or a request's number.
    return [("content", facts.fingerprint), ("wording", facts.wording)]
