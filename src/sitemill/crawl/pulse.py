"""Tells a server that has died from one with some bad pages."""

import time

from sitemill.crawl.examiner import page_request
from sitemill.crawl.visitors import Visitor
from sitemill.model.observation import Observation
from sitemill.model.reason import Reason
from sitemill.net.messages import Response

_STREAK = 5  # bad answers in a row
_GRACE = 2.0  # seconds


class Pulse:
    """After a run of failures, or a long silence, the start page is asked again."""

    def __init__(self, visitor: Visitor, start: str, longest_wait: float) -> None:
        self._visitor, self._start = visitor, start
        self._silence = longest_wait + _GRACE
        self._streak = 0
        self._in_doubt = False
        self.reset()

    def reset(self) -> None:
        self._heard_at = time.monotonic()

    def failure(self, visits: list[Observation], *, last: bool) -> str | None:
        """What is wrong with the server, if it is down. `last` says that no more visits follow."""
        for visit in visits:
            bad = visit.reason in (Reason.UNKNOWN, Reason.REFUSED)
            self._streak = self._streak + 1 if bad else 0
            self._in_doubt |= bad
        if visits and not self._streak:
            self.reset()
        silent = time.monotonic() > self._heard_at + self._silence
        if not (silent or self._streak >= _STREAK or (last and self._in_doubt)):
            return None
        response = self._ask(retries=0)
        if not _is_alive(response) and (not silent or response.status == 429):
            response = self._ask(retries=2)
        self._streak, self._in_doubt = 0, False
        self.reset()
        return None if _is_alive(response) else response.problem

    def _ask(self, retries: int) -> Response:
        request = page_request(self._start)
        request.retries = retries
        return self._visitor.ask(request)


def _is_alive(response: Response) -> bool:
    return 200 <= response.status < 400 or response.status == 404
