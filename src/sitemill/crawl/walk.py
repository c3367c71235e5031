"""The order of a crawl: breadth first, and the same in every run.

Answers are taken in strictly in the order of the queue, however they arrive. So depths, linking
pages and cuts never depend on timing, and replaying the journal restores a killed crawl exactly.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sitemill.crawl import traps
from sitemill.crawl.examiner import CUT_SHORT, page_request
from sitemill.crawl.screen import Objection, Screen
from sitemill.crawl.site import Site
from sitemill.model.errors import SitemillError
from sitemill.model.link_keys import keys_of
from sitemill.model.observation import Memory, Observation
from sitemill.model.reason import Reason
from sitemill.net.messages import Request

if TYPE_CHECKING:
    from sitemill.inventory.frontier import Frontier
    from sitemill.inventory.journal import Journal


class Walk:
    """Says what to fetch next, and takes in what came of it."""

    def __init__(
        self,
        site: Site,
        screen: Screen,
        frontier: "Frontier",
        journal: "Journal",
        memory: Memory,
        extractor: int,
        max_depth: int | None,
        follows: bool,
    ) -> None:
        self._site, self._screen, self._frontier, self._memory = site, screen, frontier, memory
        self._extractor, self._max_depth, self._follows = extractor, max_depth, follows
        self._journal = journal
        self._traps = traps.Traps()
        self._asked: deque[tuple[str, str, int, int, Observation | None]] = deque()
        self._replayed: int | None = 0  # how far the journal was read, until it is used up
        self.visited = self.pages = self.shells = 0
        self.cuts: Counter[str] = Counter()
        self.unknown: Counter[str] = Counter()  # by cause
        self.first_unknown = ""
        self.cut_short: list[str] = []
        self.redirects: dict[str, str] = {}

    @property
    def open(self) -> int:
        """Requests that were handed out and not yet taken in."""
        return len(self._asked)

    @property
    def size(self) -> int:
        return self._frontier.size

    def begin_at(self, loc: str) -> None:
        self._frontier.add([loc], "", 0, 0)

    def add_leads(self, locs: Iterable[str], found_on: str, *, vouched: bool = True) -> None:
        """Queues URLs that no link has led to."""
        own = self._site.own(list(locs))
        if found_on:
            self._traps.vouch(own)
        new = self._frontier.unqueued(own)
        wanted = self._screened(new, found_on, 1, vouched=vouched)
        self._queue(wanted, found_on, 1, traps.LIMIT // 2)

    def requests(self, count: int) -> list[Request]:
        rows = self._frontier.take(count)
        known = self._memory.recall([row[0] for row in rows])
        requests = []
        for row in rows:
            before = known.get(row[0])
            self._asked.append((*row, before))
            conditions = self._conditions(before) if before and self._spell_out(before) else None
            requests.append(page_request(self._site.address(row[0]), conditions))
        return requests

    def _spell_out(self, before: Observation) -> bool:
        """Finds the addresses of a stored page's new links, and tells whether it found them all."""
        new, barred = map(self._frontier.unmet_keys, (before.links, before.nofollow))
        if not (self._follows and (new or barred)):
            return True
        known = self._memory.locs_of(new + barred)
        before.spelled, before.spelled_nofollow = _spelled(new, known), _spelled(barred, known)
        return len(known) == len({*new, *barred})

    def _conditions(self, before: Observation) -> dict[str, str] | None:
        """Only for a listable page: a header that barred another may have gone since."""
        facts = before.facts
        if before.reason or not facts or facts.extractor != self._extractor or facts.noindex:
            return None
        if before.etag:
            return {"If-None-Match": before.etag}
        return {"If-Modified-Since": before.last_modified} if before.last_modified else None

    def take_in(self, visits: list[Observation]) -> None:
        for visit in visits:
            self._take_in(visit)
        self._journal.append(visits)

    def replay(self) -> bool:
        """Takes in the next batch of a killed crawl, if it is the one that the queue calls for."""
        frontier = self._frontier
        if self._replayed is None or frontier.taken == frontier.size:
            return False
        if batch := self._journal.read(self._replayed):
            visits, end = batch
            self.requests(len(visits))
            if [row[0] for row in self._asked] == [visit.loc for visit in visits]:
                for visit in visits:
                    self._take_in(visit)
                self._replayed = end
                return True
            frontier.taken -= len(self._asked)
            self._asked.clear()
        self._end_replay()
        return False

    def _end_replay(self) -> None:
        if self._replayed is not None:
            self._journal.cut(self._replayed)
            self._replayed = None

    def _take_in(self, seen: Observation) -> None:
        seen.loc, seen.found_on, seen.depth, strain, before = self._asked.popleft()
        self.visited += 1
        if seen.reason is Reason.UNKNOWN:
            self.unknown[seen.detail] += 1
            self.first_unknown = self.first_unknown or seen.loc
        elif seen.reason is Reason.REDIRECT:
            self.redirects[seen.loc] = seen.detail
        elif seen.detail == CUT_SHORT:
            self.cut_short.append(seen.loc)
        stands = before if before and (seen.unchanged or seen.reason is Reason.UNKNOWN) else seen
        if stands.reason is Reason.REDIRECT and self._follows:
            target = self._admit(self._site.own([stands.detail]), seen.loc, seen.depth)
            self._queue(target, seen.found_on or seen.loc, seen.depth, strain + traps.REDIRECT)
        if (facts := stands.facts) is None:
            return
        if not seen.reason:
            seen.reason, seen.detail = self._screen.unlisted(seen.loc) or (None, "")
            self.pages += not seen.reason
            self.shells += facts.shell
        if self._follows:
            self._follow(seen, stands, strain)
            for link in self._frontier.unmet(stands.spelled_nofollow):
                objection = self._screen.unfetched(link) or (Reason.NOFOLLOW, "")
                self._pass_over(link, objection, seen.loc, seen.depth + 1)

    def _follow(self, seen: Observation, stands: Observation, strain: int) -> None:
        facts = stands.facts
        assert facts
        new = self._admit(self._links_of(stands), seen.loc, seen.depth + 1)
        strain = self._traps.strain(seen, facts, strain, new)
        if facts.refresh or facts.canonical not in (None, seen.loc):
            named = self._site.own([url for url in (facts.refresh, facts.canonical) if url])
            self._queue(self._admit(named, seen.loc, seen.depth), seen.loc, seen.depth, strain)
        self._queue(new, seen.loc, seen.depth + 1, strain)

    def _links_of(self, page: Observation) -> Sequence[str]:
        """A link that is not spelled out was met before, and matters only if it was put off."""
        frontier = self._frontier
        if not (frontier.has_put_off and (keys := frontier.unmet_keys(page.links))):
            return page.spelled
        known = dict(zip(keys_of(page.spelled), page.spelled, strict=True))
        return _spelled(keys, known | frontier.put_off(keys))

    def _admit(self, links: Sequence[str], found_on: str, depth: int) -> list[str]:
        """The links that are new and may be fetched."""
        new = self._frontier.unmet(links)
        return new and self._screened(new, found_on, depth)

    def _screened(
        self, locs: list[str], found_on: str, depth: int, *, vouched: bool = False
    ) -> list[str]:
        wanted = []
        for loc in locs:
            if objection := self._screen.unfetched(loc, vouched=vouched):
                self._pass_over(loc, objection, found_on, depth)
            elif self._max_depth is not None and depth > self._max_depth:
                self._pass_over(loc, (Reason.TOO_DEEP, ""), found_on, depth)
            else:
                wanted.append(loc)
        return wanted

    def _queue(self, locs: list[str], found_on: str, depth: int, strain: int) -> None:
        if strain >= traps.LIMIT:
            for loc in locs:
                self._pass_over(loc, (Reason.TRAP, self._traps.cut(loc)), found_on, depth)
        elif locs:
            self._frontier.add(locs, found_on, depth, strain)

    def _pass_over(self, loc: str, objection: Objection, found_on: str, depth: int) -> None:
        reason, detail = objection
        if reason is Reason.TRAP:
            self.cuts[detail] += 1
        self._frontier.pass_over(Observation(loc, reason, detail, found_on=found_on, depth=depth))

    def observations(self) -> Iterator[Observation]:
        """Every URL that the crawl met, once."""
        self._end_replay()
        empty_pages, at, done = self._traps.empty_pages(), 0, 0
        while batch := self._journal.read(at):
            visits, at = batch
            hints = self._frontier.hints(done, len(visits))
            done += len(visits)
            for seen in visits:
                seen.spelled = seen.spelled_nofollow = ()  # each has an observation of its own
                if hints and seen.facts:
                    seen.stamped = hints.get(seen.loc, seen.stamped)
                if seen.loc in empty_pages and not seen.reason:
                    seen.reason, seen.detail = Reason.TRAP, empty_pages[seen.loc]
                yield seen
        if done != self.visited:
            raise SitemillError("The record of this crawl was damaged while it ran. Run again.")
        yield from self._frontier.unvisited(done)


def _spelled(keys: list[int], known: dict[int, str]) -> list[str]:
    return [known[key] for key in keys if key in known]
