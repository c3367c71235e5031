"""Fetches the pages that a sitemap lists, and judges them as a crawl would."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sitemill.crawl.addresses import against
from sitemill.crawl.examiner import Examiner, page_request
from sitemill.crawl.screen import agent_of
from sitemill.crawl.site import Site, path_of
from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.dates import instant
from sitemill.model.observation import Observation
from sitemill.model.reason import Reason
from sitemill.net.client import Client
from sitemill.page.analysis import Analyzer


class Verdict(NamedTuple):
    row: int
    rule: str
    problem: str
    is_open: bool = False  # another try might tell more


def judge_pages(
    locs: list[str], client: Client, robots_of: Callable[[str], Robots | None], context: Context
) -> Iterator[Verdict | None]:
    """One result for each distinct URL, in no order. None means that all is well."""
    agent, analyzer = agent_of(context.settings), Analyzer(context.settings)
    rows: dict[str, int] = {}
    for row, url in enumerate(map(urls.normalize, locs)):
        if url is None:
            continue
        robots, objection = robots_of(urls.origin(url)), against(path_of(url), vouched=True)
        if robots is None:
            yield Verdict(
                row, "listed-not-fetched", "was not fetched, for want of robots.txt", True
            )
        elif not robots.allows(url, agent):
            yield Verdict(row, "listed-not-fetched", "was not fetched, as robots.txt forbids it")
        elif objection and objection[0] is Reason.ACTION:
            yield Verdict(row, "listed-not-fetched", "was not fetched, as it looks like an action")
        else:
            client.pace(url).slow_to(robots.crawl_delay(agent) or 0.0)
            rows.setdefault(url, row)
    for response in client.fetch_all(map(page_request, rows)):
        url = response.request.url
        home = f"{urls.origin(url)}/"
        seen = Examiner(Site(home, home), analyzer, context.now).examine(response)
        if response.status == 429 or (seen.reason is Reason.UNKNOWN and "challenge" in seen.detail):
            yield Verdict(rows[url], "listed-not-fetched", f"gave {seen.detail}", True)
        else:
            yield _verdict(rows[url], seen, context)


def _verdict(row: int, seen: Observation, context: Context) -> Verdict | None:
    facts = seen.facts
    if seen.reason is Reason.REDIRECT:
        return Verdict(row, "listed-redirect", f"redirects ({seen.status}) to {seen.detail}")
    if seen.status != 200:
        return Verdict(row, "listed-broken", f"fails: {seen.detail}")
    if facts is None:
        return None
    if facts.noindex or (facts.expires and instant(facts.expires) <= context.now):
        return Verdict(row, "listed-noindex", "is marked noindex")
    if facts.refresh:
        return Verdict(row, "listed-redirect", f"redirects by meta refresh to {facts.refresh}")
    if facts.canonical not in (None, seen.loc):
        return Verdict(row, "listed-not-canonical", f"names {facts.canonical} as its canonical")
    return None
