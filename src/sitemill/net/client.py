"""The one HTTP client: concurrent, polite, bounded in time and size."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import count, islice
from typing import Self

import can_ada
import pycurl
from msgspec import Struct
from msgspec.structs import replace

from sitemill.model.settings import Settings
from sitemill.model.urls import normalize, origin, redact
from sitemill.net.access import Access, login
from sitemill.net.messages import REDIRECTS, Request, Response
from sitemill.net.pace import CEILING, Pace, retry_after
from sitemill.net.transfer import Transfer, check_settings

MAX_REDIRECTS = 10
BACKOFF = 0.25  # seconds before the first retry; each further one waits three times as long
_PASSING = frozenset({408, 429, 500, 502, 503, 504})
_LASTING = frozenset({pycurl.E_PEER_FAILED_VERIFICATION, pycurl.E_SSL_CACERT_BADFILE})
_ALL_HOSTS = 32  # requests at once


class _Job(Struct):
    request: Request
    deliver: Callable[[Response], object]
    url: str
    first: str  # the origin that was asked for
    sent: Request  # as redirects have left it
    tries: int = 0
    hops: int = 0
    began: float = 0.0
    partial: bytes = b""  # the most that any try has brought


class _Host(Struct):
    site: str
    pace: Pace
    queue: deque[_Job]
    pin: str | None = None  # None until its addresses have been checked


class Client:
    """Credentials go only to the origin of `home`. If that is public, nothing private is asked."""

    def __init__(self, settings: Settings, *, home: str | None = None) -> None:
        check_settings(settings)
        self._settings = settings
        self.access = Access(settings, home)
        self._multi = pycurl.CurlMulti()
        self._capacity = max(_ALL_HOSTS, settings.concurrency or 0)
        self._multi.setopt(pycurl.M_MAXCONNECTS, 2 * self._capacity)
        self._hosts: dict[str, _Host] = {}
        self._waiting: dict[str, _Host] = {}
        self._resting: list[tuple[float, int, _Job]] = []
        self._serial = count()
        self._active: dict[pycurl.Curl, tuple[Transfer, _Job, _Host]] = {}
        self._spare: list[Transfer] = []
        self._reroute: Callable[[str], str | None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.abandon()
        for transfer in self._spare:
            transfer.curl.close()
        self._multi.close()

    def fetch(self, request: Request | str) -> Response:
        """One answer. It goes ahead of any requests that are queued."""
        done: list[Response] = []
        self.start(request, done.append, urgent=True)
        while not done:
            self.pump()
        return done[0]

    def fetch_all(self, requests: Iterable[Request | str]) -> Iterator[Response]:
        """The answers as they come. Requests are drawn only a little ahead."""
        source, open_count = iter(requests), 0
        done: deque[Response] = deque()
        ahead = 2 * (self._settings.concurrency or CEILING)
        while True:
            for request in islice(source, ahead - open_count):
                self.start(request, done.append)
                open_count += 1
            if not open_count:
                return
            while not done:
                self.pump()
            open_count -= 1
            yield done.popleft()

    def pace(self, url: str) -> Pace:
        """The pace of a normalized URL's host."""
        return self._host(origin(url)).pace

    def adopt(self, access: Access, url: str, pace: Pace) -> None:
        """Takes over another client's rules, and a share of its pace for one host."""
        self.access, self._host(origin(url)).pace = access, pace

    @contextmanager
    def rerouted(self, reroute: Callable[[str], str | None]) -> Iterator[None]:
        """Meanwhile, each URL is fetched where `reroute` says, or not at all."""
        self._reroute = reroute
        try:
            yield
        finally:
            self._reroute = None

    def start(
        self, request: Request | str, deliver: Callable[[Response], object], *, urgent: bool = False
    ) -> None:
        """Queues a request. Some later `pump` hands its answer to `deliver`."""
        request = Request(request) if isinstance(request, str) else request
        if (url := normalize(request.url)) is None:
            failure = "not an http or https address"
            deliver(Response(request, redact(request.url), failure=failure))
            return
        sent = request
        if "@" in request.url:
            sent = replace(request, headers=login(request.url) | request.headers)
        self._enqueue(_Job(request, deliver, url, origin(url), sent), urgent)

    def pump(self, patience: float = 0.2) -> None:
        """Moves all transfers on, waiting up to `patience` seconds if none has ended."""
        wake_at = self._launch()
        if self._reap():
            return
        wait = max(0.0, min(patience, wake_at - time.monotonic()))
        if not self._active:
            time.sleep(wait if self._waiting or self._resting else 0)
            return
        if (due := self._multi.timeout()) >= 0:
            wait = min(wait, due / 1000)
        if self._multi.select(wait) <= 0 and wait:
            time.sleep(0.001)  # with no socket to watch, select returns at once
        self._reap()

    def abandon(self) -> None:
        """Drops every request that is queued or under way."""
        for curl, (_, _, host) in self._active.items():
            self._multi.remove_handle(curl)
            curl.close()
            host.pace.active -= 1
        for host in self._waiting.values():
            host.queue.clear()
        self._active, self._waiting, self._resting = {}, {}, []

    def _host(self, site: str) -> _Host:
        if site not in self._hosts:
            self._hosts[site] = _Host(site, Pace(self._settings.concurrency), deque())
        return self._hosts[site]

    def _enqueue(self, job: _Job, urgent: bool) -> None:
        if self._reroute:
            if (url := self._reroute(job.url)) is None:
                job.deliver(Response(job.request, job.url, failure="it is off limits"))
                return
            job.url = url
        host = self._host(origin(job.url))
        if host.pin is None or job.hops:
            self.access.begin(job.first)
            if failure := self.access.refusal(host.site, job.first):
                job.deliver(Response(job.request, job.url, failure=failure))
                return
            host.pin = _pin(host.site, self.access.addresses(host.site))
        self._waiting[host.site] = host
        (host.queue.appendleft if urgent else host.queue.append)(job)

    def _launch(self) -> float:
        """Starts all that the hosts' paces allow, and tells when more may be started."""
        now = time.monotonic()
        while self._resting and self._resting[0][0] <= now:
            self._enqueue(heappop(self._resting)[2], urgent=True)
        wake_at = self._resting[0][0] if self._resting else now + 60
        for host in list(self._waiting.values()):
            pace, queue = host.pace, host.queue
            while queue and now < pace.closed_until:
                job = queue.popleft()
                failure = f"the server asks to be left alone for {pace.closed_until - now:.0f} s"
                job.deliver(Response(job.request, job.url, failure=f"{failure}; try again then"))
            room = min(pace.limit - pace.active, self._capacity - len(self._active), len(queue))
            for _ in range(room):
                if now < pace.opens_at:
                    wake_at = min(wake_at, pace.opens_at)
                    break
                self._send(queue.popleft(), host, now)
            if not queue:
                del self._waiting[host.site]
        return wake_at

    def _send(self, job: _Job, host: _Host, now: float) -> None:
        transfer = self._spare.pop() if self._spare else Transfer(self._settings)
        headers = job.sent.headers
        if secrets := self.access.secrets(host.site):
            headers = secrets | {name.lower(): value for name, value in headers.items()}
        transfer.prepare(job.sent, job.url, headers, host.pin or "")
        job.began = now
        host.pace.begin(now)
        self._active[transfer.curl] = transfer, job, host
        self._multi.add_handle(transfer.curl)

    def _reap(self) -> bool:
        self._multi.perform()
        _, ended, failed = self._multi.info_read()
        for curl in ended:
            self._finish(curl, 0, "")
        for curl, error, said in failed:
            self._finish(curl, error, said)
        return bool(ended or failed)

    def _finish(self, curl: pycurl.Curl, error: int, said: str) -> None:
        transfer, job, host = self._active.pop(curl)
        response = transfer.finish(job.request, job.url, error, said)
        self._multi.remove_handle(curl)
        self._spare.append(transfer)
        host.pace.active -= 1
        if response.status in _PASSING or (response.failure and error not in _LASTING):
            self._retry(job, host, response, error)
            return
        host.pace.answered(time.monotonic() - job.began)
        if response.status in REDIRECTS and job.request.follow and "location" in response.headers:
            self._follow(job, response)
        else:
            job.deliver(response)

    def _retry(self, job: _Job, host: _Host, response: Response, error: int) -> None:
        now, wait = time.monotonic(), BACKOFF * 3**job.tries
        asked = retry_after(response.headers.get("retry-after", ""))
        if response.status == 429 or (response.status == 503 and asked is not None):
            host.pace.throttled(job.began, now, wait if asked is None else asked)
        elif response.status == 503:  # which is also how nginx limits a rate
            host.pace.throttled(job.began, now, BACKOFF, is_sure=False)
        elif response.status > 500:
            host.pace.answered(self._settings.timeout / 8)  # overload counts as slowness
        elif error == pycurl.E_COULDNT_CONNECT:
            self.access.forget(host.site)
            if not self.access.refusal(host.site, job.first):
                host.pin = _pin(host.site, self.access.addresses(host.site))
        job.partial = response.partial = max(job.partial, response.partial, key=len)
        # A timeout has cost much time already, so it is tried only once more.
        spent = job.tries and error == pycurl.E_OPERATION_TIMEDOUT
        if spent or job.tries >= job.request.retries or now < host.pace.closed_until:
            job.deliver(response)
        else:
            job.tries += 1
            heappush(self._resting, (now + wait, next(self._serial), job))

    def _follow(self, job: _Job, response: Response) -> None:
        target = response.location
        if target is None or job.hops == MAX_REDIRECTS:
            failure = "its redirects never end" if target else "it redirects to no http(s) address"
            job.deliver(Response(job.request, job.url, failure=failure))
            return
        if response.status < 307 and job.sent.method not in ("GET", "HEAD"):
            job.sent = replace(job.sent, method="GET", body=None)
        if origin(target) not in (origin(job.url), origin(job.url).replace("http:", "https:", 1)):
            if job.sent.body:  # it may hold a key
                job.deliver(response)
                return
            job.sent = replace(job.sent, headers={})
        job.url, job.hops = target, job.hops + 1
        self._enqueue(job, urgent=True)


def _pin(site: str, addresses: list[str]) -> str:
    parsed = can_ada.parse(site)
    if not addresses or parsed.hostname.strip("[]") in addresses:
        return ""
    port = parsed.port or (443 if site.startswith("https") else 80)
    listed = ",".join(f"[{address}]" if ":" in address else address for address in addresses)
    return f"{parsed.hostname}:{port}:{listed}"
