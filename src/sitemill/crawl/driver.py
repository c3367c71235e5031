"""Keeps a visitor busy until the queue is empty, the limit is reached or the server dies."""

from collections.abc import Iterator

from sitemill.crawl.examiner import MAX_PAGE
from sitemill.crawl.loops import NEVER_ENDS, endless
from sitemill.crawl.pulse import Pulse
from sitemill.crawl.visitors import Visitor
from sitemill.crawl.walk import Walk
from sitemill.model.context import Context
from sitemill.model.errors import SourceError
from sitemill.model.observation import Details, Memory, Observation
from sitemill.model.reason import Reason
from sitemill.page.links import MAX_LINKS

_TOLERATED = 0.05  # the share of known pages that may fail before the result counts as partial


class Driver:
    def __init__(
        self, walk: Walk, visitor: Visitor, pulse: Pulse, context: Context, details: Details | None
    ) -> None:
        self._walk, self._visitor, self._pulse, self._details = walk, visitor, pulse, details
        self._settings, self._notes = context.settings, context.notes
        self._outage: str | None = None
        self._loops: set[str] = set()

    def run(self) -> bool:
        """Works off the queue, and tells whether it came to its end."""
        walk, visitor = self._walk, self._visitor
        while walk.replay():
            self._notes.progress("resuming", walk.visited, walk.size)
        self._pulse.reset()
        while not self._outage and (walk.open or self._allowance()):
            if room := min(visitor.room(), self._allowance()):
                visitor.add(walk.requests(room))
            visits = visitor.collect()
            self._outage = self._pulse.failure(visits, last=walk.visited + len(visits) == walk.size)
            if self._details is not None:
                self._details.take_from(visits)
            if visits:
                walk.take_in(visits)
                self._notes.progress("crawling", walk.visited, walk.size)
        return not self._outage and walk.visited == walk.size

    def _allowance(self) -> int:
        walk, limit = self._walk, self._settings.max_pages
        waiting = walk.size - walk.visited - walk.open
        return waiting if limit is None else max(0, min(waiting, limit - walk.pages - walk.open))

    def doubt_loops(self, memory: Memory) -> None:
        """A redirect that never ends is no usable answer where a page used to be."""
        walk, loops = self._walk, endless(self._walk.redirects)
        self._loops = {loc for loc, last in memory.recall(loops).items() if last.facts}
        if self._loops:
            walk.unknown[NEVER_ENDS] = len(self._loops)
            walk.first_unknown = walk.first_unknown or min(self._loops)
        for loc in sorted(loops - self._loops):
            self._notes.warn(f"{loc} is left out: {NEVER_ENDS}.", "endless redirects")

    def report(self, base: str) -> None:
        """Says what the crawl left out. Raises SourceError if it saw only an empty shell."""
        walk, notes = self._walk, self._notes
        if walk.shells and not self._settings.render:
            remedy = "Add --render to run it in Chromium."
            if walk.shells == walk.pages == 1:
                raise SourceError(f"{base} is empty until its JavaScript runs. {remedy}")
            notes.warn(f"{walk.shells:,} pages are empty until their JavaScript runs. {remedy}")
        for pattern in walk.cuts:
            notes.warn(
                f"Stopped following {pattern}: it goes on and on with nothing new.",
                "endless patterns",
            )
        for loc in walk.cut_short:
            notes.warn(
                f"{loc} has over {MAX_PAGE // 10**6} MB or {MAX_LINKS:,} links. "
                "Only that much of it was read.",
                "pages that were cut short",
            )
        left, unknown = walk.size - walk.visited, walk.unknown.total()
        kept = notes.entries_stay
        if self._outage:
            notes.fail(
                f"{base} stopped answering ({self._outage}), so the crawl ended with "
                f"{left + unknown:,} URLs unseen.{kept} Run again when the site is back."
            )
            return
        if left:
            notes.warn(f"Stopped at --max-pages {walk.pages:,}, with {left:,} URLs not fetched.")
        if unknown:
            say = notes.fail if unknown > _TOLERATED * walk.visited else notes.warn
            say(
                f"{unknown:,} of {walk.visited:,} URLs gave no usable answer, such as "
                f"{walk.first_unknown} ({next(iter(walk.unknown))}).{kept}"
            )

    def observations(self) -> Iterator[Observation]:
        for seen in self._walk.observations():
            # A server that refuses even the start page has banned us: that says nothing of a page.
            if self._outage and seen.reason is Reason.REFUSED:
                seen.reason = Reason.UNKNOWN
            elif self._loops and seen.loc in self._loops:
                seen.reason, seen.detail = Reason.UNKNOWN, NEVER_ENDS
            yield seen
