"""How hard one host may be asked."""

from datetime import UTC, datetime

START, CEILING = 2, 8  # requests at once, unless the user fixes the number
MAX_PAUSE = 60.0  # seconds; a host that wants a longer rest gets no more requests
SLACK = 0.1  # seconds of added latency that mean nothing


class Pace:
    """Asks more while answers stay quick, and less when they slow down or are refused."""

    def __init__(self, fixed: int | None) -> None:
        self.active = 0
        self.delay = 0.0  # the site's Crawl-delay
        self.opens_at = 0.0
        self.closed_until = 0.0
        self._adapts = fixed is None
        self._ceiling = fixed or CEILING
        self._limit = float(fixed or START)
        self._gap = 0.0  # between requests, learnt from being throttled
        self._has_answered = False  # since it last throttled us
        self._latency = self._usual = 0.0
        self._began = self._throttled_at = 0.0

    @property
    def limit(self) -> int:
        return 1 if self.delay else int(self._limit)

    def slow_to(self, delay: float) -> None:
        """Obeys a Crawl-delay, counted from the last request."""
        self.delay = delay
        self.opens_at = max(self.opens_at, self._began + delay)

    def begin(self, now: float) -> None:
        self.active += 1
        self._began = now
        self.opens_at = now + max(self.delay, self._gap)

    def answered(self, seconds: float) -> None:
        self._has_answered = True
        self._gap = self._gap * 0.95 if self._gap > 0.001 else 0.0
        if self._adapts and self._is_strained(seconds):
            self._limit = max(1.0, self._limit - 1 / self._limit)
        elif self._limit < self._ceiling:
            self._limit = min(self._ceiling, self._limit + 1 / self._limit)

    def _is_strained(self, seconds: float) -> bool:
        self._latency += (seconds - self._latency) / 8 if self._latency else seconds
        # The usual latency creeps up, since a site may simply have slower parts.
        self._usual = min(self._latency, self._usual * 1.01 + 1e-4 if self._usual else seconds)
        return self._latency > 2 * self._usual + SLACK

    def throttled(self, began: float, now: float, pause: float, *, is_sure: bool = True) -> None:
        """Rests for `pause` seconds. Requests that were under way together count once.

        Unless `is_sure`, the server may simply be down, which asking more slowly would not mend.
        """
        if pause > MAX_PAUSE:
            self.closed_until = now + pause
            return
        self.opens_at = max(self.opens_at, now + pause)
        if began >= self._throttled_at:
            self._throttled_at = now
            self._limit = max(1.0, self._limit / 2)
            if is_sure or self._has_answered:
                self._gap = min(2.0, max(0.02, self._gap * 2))
            self._has_answered = False

    def share(self, lanes: int) -> "Pace":
        """A part of this pace, for a batch that is fetched elsewhere."""
        part = Pace(lanes)
        part._adapts, part.delay, part._gap = self._adapts, self.delay, self._gap
        part._usual = self._usual
        return part

    def shift(self, seconds: float) -> None:
        """Moves its times from one machine's clock to another's."""
        self.opens_at += seconds
        self.closed_until += seconds

    def merge(self, part: "Pace", requests: int) -> None:
        """Learns from how a share has fared."""
        self.opens_at = max(self.opens_at, part.opens_at)
        self.closed_until = max(self.closed_until, part.closed_until)
        self._gap = part._gap
        if part._throttled_at:
            self._limit = max(1.0, self._limit / 2)
        else:
            for _ in range(requests):
                self.answered(part._latency)


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for (RFC 9110, 10.2.3)."""
    from email.utils import parsedate_to_datetime

    try:
        if value.isdigit():
            return float(value)
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError, OverflowError):
        return None
