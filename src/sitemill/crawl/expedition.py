"""Whole batches, fetched, rendered and examined in one call: here, or on a Dask cluster."""

import time
from collections import deque
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from sitemill.crawl.examiner import Examiner, second_request
from sitemill.formats.robots.matcher import Robots
from sitemill.model.errors import SettingsError, SourceError, needs_extra
from sitemill.model.link_keys import Speller
from sitemill.model.observation import Observation
from sitemill.model.settings import Settings
from sitemill.model.urls import redact
from sitemill.net.access import Access
from sitemill.net.client import Client
from sitemill.net.messages import Request, Response
from sitemill.net.pace import Pace

if TYPE_CHECKING:
    from sitemill.crawl.renderer import Renderer

_BATCH, _RENDERED_BATCH = 64, 32


class Expedition(Struct):
    """All that a worker needs. It keeps nothing from one batch to the next."""

    settings: Settings
    access: Access
    robots: bytes
    examiner: Examiner

    def renderer(self) -> "Renderer | None":
        if not self.settings.render:
            return None
        from sitemill.crawl.renderer import Renderer

        return Renderer(self.settings)

    def __call__(
        self, requests: list[Request], share: Pace, renderer: "Renderer | None"
    ) -> tuple[list[Observation], Pace]:
        """Stays within its `share` of the host's pace, and hands back what became of it."""
        responses = self.fetch(requests, share, renderer)
        share.shift(-time.monotonic())
        return self.examiner(responses, Speller()), share

    def fetch(
        self, requests: list[Request], share: Pace, renderer: "Renderer | None"
    ) -> list[Response]:
        with Client(self.settings) as client:
            client.adopt(self.access, self.examiner.site.root, share)
            answers = {response.request.url: response for response in client.fetch_all(requests)}
            for response in client.fetch_all(filter(None, map(second_request, answers.values()))):
                answers[response.request.url] = response
            responses = [answers[request.url] for request in requests]
            if renderer is None:
                return responses
            return renderer.render(responses, client, Robots.parse(self.robots))


class BatchVisitor:
    """Shares the host's pace out among the batches that are under way."""

    def __init__(self, client: Client, expedition: Expedition) -> None:
        self._client, self._expedition = client, expedition
        self._settings = expedition.settings
        self._pace = client.pace(expedition.examiner.site.root)
        self._renderer = expedition.renderer()
        self._cluster = _connect(self._settings.cluster) if self._settings.cluster else None
        self._threads = sum(self._cluster.nthreads().values()) if self._cluster else 1
        self._running: dict[Any, int] = {}  # futures, and the lanes that each holds
        self._order: deque[Any] = deque()
        self._done: dict[Any, list[Observation]] = {}

    def room(self) -> int:
        busy = sum(self._running.values()) >= self._pace.limit or len(self._order) > 256
        if busy or time.monotonic() < max(self._pace.opens_at, self._pace.closed_until):
            return 0
        return _RENDERED_BATCH if self._settings.render else _BATCH

    def add(self, requests: list[Request]) -> None:
        free = self._pace.limit - sum(self._running.values())
        share = self._pace.share(min(free, -(-self._pace.limit // self._threads)))
        if self._cluster:
            key = self._cluster.submit(_run, self._expedition, requests, share, pure=False)
            self._running[key] = share.limit
        else:
            self._finish(key := object(), *self._expedition(requests, share, self._renderer))
        self._order.append(key)

    def collect(self) -> list[Observation]:
        for future in [future for future in self._running if future.done()]:
            del self._running[future]
            try:
                self._finish(future, *future.result())
            except SettingsError:
                raise
            except Exception as error:
                raise SourceError(
                    f"The cluster failed: {error!r}. Check that its workers have this version of "
                    "sitemill, and run again to go on from here."
                ) from error
        if self._order and self._order[0] in self._done:
            return self._done.pop(self._order.popleft())
        time.sleep(0.002)
        return []

    def _finish(self, key: Any, visits: list[Observation], share: Pace) -> None:
        share.shift(time.monotonic())
        self._pace.merge(share, len(visits))
        self._done[key] = visits

    def ask(self, request: Request) -> Response:
        """Lets the running batches end first, so as not to exceed the pace."""
        deadline = time.monotonic() + self._settings.timeout
        while time.monotonic() < deadline and not all(f.done() for f in self._running):
            time.sleep(0.01)
        return self._client.fetch(request)

    def probe(self, request: Request) -> Response:
        response = self._client.fetch(request)
        if not (response.ok and self._settings.render):
            return response
        again = replace(request, url=response.url)
        share = self._pace.share(self._pace.limit)
        return self._expedition.fetch([again], share, self._renderer)[0]

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        if self._cluster:
            self._cluster.close()


def _run(
    expedition: Expedition, requests: list[Request], share: Pace
) -> tuple[list[Observation], Pace]:
    renderer = expedition.renderer()
    with closing(renderer) if renderer else nullcontext():
        return expedition(requests, share, renderer)


def _connect(address: str) -> Any:
    with needs_extra("cluster"):
        import distributed
    try:
        cluster: Any = distributed.Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SourceError(
            f"Cannot reach a Dask scheduler at {redact(address)}. Start one, or check --cluster."
        ) from error
    try:
        cluster.wait_for_workers(1, timeout=30)
    except TimeoutError:
        cluster.close()
        raise SourceError(f"The cluster has no workers. Run: dask worker {address}") from None
    return cluster
