"""Who fetches and examines the pages. Visits come back in the order of their requests."""

import time
from collections import deque
from concurrent.futures import Future
from functools import partial
from typing import Protocol

from sitemill.crawl.arrival import Arrival
from sitemill.crawl.examiner import Examiner, second_request
from sitemill.model.link_keys import Speller
from sitemill.model.observation import Observation
from sitemill.model.settings import Settings
from sitemill.model.workers import Workers
from sitemill.net.client import Client
from sitemill.net.messages import Request, Response
from sitemill.net.pace import CEILING

BATCH = 32  # pages examined together
_BATCH_BYTES = 2_000_000
_PATIENCE = 0.25  # seconds that answers wait for their batch to fill
_MAX_AHEAD = 4_096  # pages that may pass a slow one
_MAX_HELD = 64_000_000  # bytes of theirs
_MAX_BATCHES = 12


class Visitor(Protocol):
    def room(self) -> int:
        """How many more requests it wants now."""

    def add(self, requests: list[Request]) -> None: ...

    def collect(self) -> list[Observation]:
        """Works for a moment, and gives the next visits if they are ready."""

    def ask(self, request: Request) -> Response:
        """One answer, out of turn."""

    def probe(self, request: Request) -> Response:
        """One answer, as the examiner would be shown it."""

    def close(self) -> None: ...


def choose_visitor(
    client: Client, examiner: Examiner, arrival: Arrival, settings: Settings
) -> Visitor:
    if not (settings.render or settings.cluster):
        return LocalVisitor(client, examiner, arrival.response, settings.concurrency or CEILING)
    from sitemill.crawl.expedition import BatchVisitor, Expedition

    return BatchVisitor(client, Expedition(settings, client.access, arrival.robots.raw, examiner))


class _Slot:
    """The place of one answer in the order."""

    __slots__ = ("asked_twice", "response", "visitor")

    def __init__(self, visitor: "LocalVisitor") -> None:
        self.visitor = visitor
        self.response: Response | None = None
        self.asked_twice = False

    def fill(self, response: Response) -> None:
        visitor = self.visitor
        if not self.asked_twice and (again := second_request(response)):
            self.asked_twice = True
            visitor.client.start(again, self.fill)
        else:
            self.response = response
            visitor.open -= 1
            visitor.held += len(response.body)


class LocalVisitor:
    """Fetches in this process without a pause, and examines on every core."""

    def __init__(self, client: Client, examiner: Examiner, at_hand: Response, lanes: int) -> None:
        self.client = client
        self.open = self.held = 0
        self._at_hand = at_hand  # the start page, which need not be fetched again
        self._wanted = 2 * lanes + BATCH
        self._workers = Workers(partial(examiner, speller=Speller()))
        self._slots: deque[_Slot] = deque()
        self._batch: list[Response] = []
        self._batch_bytes = 0
        self._due = 0.0
        self._examined: deque[Future[list[Observation]]] = deque()

    def room(self) -> int:
        if self.open > self._wanted - BATCH or len(self._slots) > _MAX_AHEAD:
            return 0
        return 0 if self.held > _MAX_HELD else self._wanted - self.open

    def add(self, requests: list[Request]) -> None:
        self.open += len(requests)
        for request in requests:
            self._slots.append(slot := _Slot(self))
            if request.url == self._at_hand.url:
                slot.fill(self._at_hand)
            else:
                self.client.start(request, slot.fill)

    def collect(self) -> list[Observation]:
        examined = self._examined
        if self.open:
            self.client.pump(0.002 if examined else 0.05)
        self._gather()
        if examined and (examined[0].done() or not self.open or len(examined) > _MAX_BATCHES):
            return examined.popleft().result()
        return []

    def _gather(self) -> None:
        slots, batch = self._slots, self._batch
        while slots and (response := slots[0].response):
            slots.popleft()
            batch.append(response)
            self._batch_bytes += len(response.body)
            if len(batch) == BATCH or self._batch_bytes > _BATCH_BYTES:
                self._send_off()
                batch = self._batch
        running_dry = self.open < self._wanted - BATCH and len(batch) >= self.open
        if batch and (running_dry or time.monotonic() > self._due):
            self._send_off()

    def _send_off(self) -> None:
        self._examined.append(self._workers.submit(self._batch))
        self.held -= self._batch_bytes
        self._batch, self._batch_bytes = [], 0
        self._due = time.monotonic() + _PATIENCE

    def ask(self, request: Request) -> Response:
        return self.client.fetch(request)

    probe = ask

    def close(self) -> None:
        self.client.abandon()
        self._workers.__exit__()
