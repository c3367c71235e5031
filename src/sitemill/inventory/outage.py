"""Many distinct pages turning into one and the same is an outage, not an edit."""

import sqlite3

from sitemill.inventory.dating import Dated
from sitemill.model.observation import Observation
from sitemill.model.reason import Reason

_PERMANENT = (301, 308)
# How many pages must share a fate. Owners do merge and delete pages, so that a permanent
# redirect or a "not found" page tells of an outage only when it takes most of the site.
_MANY = {"content": 3, "wording": 3, "detour": 5}
_SHORT = 100  # words


class Outage:
    """Is told what each listed page has become, and then knows which answers to disbelieve."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._fates: set[tuple[str, object]] = set()
        self.pages, self.example, self.cause = 0, "", ""
        self._takes_most = False
        db.execute("DROP TABLE IF EXISTS temp.turned")
        db.execute("CREATE TEMP TABLE turned (kind, fate, was, loc)")

    def survey(self, seen: Observation, before: Dated, title: str) -> None:
        """`before` and `title` are the page's as it was listed."""
        if seen.facts and seen.facts.fingerprint == before.fingerprint and not seen.reason:
            return
        for kind, fate in _fates(seen):
            # Pages that differed only in their numbers may well go on doing so.
            by_wording = kind in ("wording", "gone") and not seen.reason
            was = before.wording if by_wording else before.fingerprint
            was = hash(title) if kind == "title" else was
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
                self._takes_most |= most
                self.pages, self.example = pages, example
                redirected = kind in ("detour", "move")
                self.cause = f"redirect to {fate}" if redirected else "show one and the same page"

    def covers(self, seen: Observation, *, is_new: bool) -> bool:
        """Whether this answer is part of the outage, or a new page that came with it."""
        if not self._fates:
            return False
        if is_new and self._takes_most:
            return True
        as_target = [(kind, _bare(seen.loc)) for kind in ("detour", "move") if is_new]
        return not self._fates.isdisjoint(_fates(seen) + as_target)


def _fates(seen: Observation) -> list[tuple[str, object]]:
    facts = seen.facts
    if seen.reason is Reason.REDIRECT:
        return [("move" if seen.status in _PERMANENT else "detour", _bare(seen.detail))]
    if facts is None or seen.reason not in (None, Reason.SOFT_404):
        return []
    # By its wording a maintenance page is known even when it prints the time or a request's number.
    wording = hash((facts.title, facts.wording))
    fates: list[tuple[str, object]] = [("gone", wording)]
    if facts.refresh:
        fates.append(("move", _bare(facts.refresh)))
    elif not seen.reason:
        fates += ("content", facts.fingerprint), ("wording", wording)
        if facts.words < _SHORT:  # or by its title, when it prints an id or the address asked for
            fates.append(("title", facts.title))
    return fates


def _bare(url: str) -> str:
    """A login or maintenance page is told in its query where to return to."""
    return url.partition("?")[0]
