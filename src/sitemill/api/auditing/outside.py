"""Tries the links to other sites."""

import re
from collections.abc import Iterable
from itertools import chain, zip_longest

from sitemill.checks.audit.site import Site
from sitemill.crawl.addresses import against
from sitemill.crawl.site import Site as Addresses
from sitemill.crawl.site import path_of
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.reason import Reason
from sitemill.net.client import Client
from sitemill.net.messages import Request

_GONE = (404, 410)
_LASTING = re.compile("not found in DNS; check its|was refused|not trusted|never end")
_ENOUGH = 1_024  # bytes of each answer


def outside_faults(site: Site, context: Context) -> dict[str, str]:
    """What is wrong with each broken link. One that turns crawlers away may well be sound."""
    own = Addresses(site.root, site.base).own
    linked = dict.fromkeys(url for page in site.indexable for url in page.detail.outside)
    wanted = [url for url in linked if not (own([url]) or _is_action(url))]
    requests = (Request(url, max_bytes=_ENOUGH, retries=1) for url in _in_turns(wanted))
    faults, unsure = {}, 0
    with Client(context.settings, home=site.root) as client:
        for done, response in enumerate(client.fetch_all(requests), 1):
            context.notes.progress("trying outside links", done, len(wanted))
            if response.status in _GONE or _LASTING.search(response.failure or ""):
                faults[response.request.url] = response.problem.partition(";")[0]
            elif not 200 <= response.status < 300:
                unsure += 1
    if unsure:
        context.notes.warn(
            f"{unsure:,} of {len(wanted):,} outside links gave no clear answer, and are not "
            "reported: many servers turn crawlers away."
        )
    return faults


def _is_action(url: str) -> bool:
    objection = against(path_of(url))
    return objection is not None and objection[0] is Reason.ACTION


def _in_turns(links: list[str]) -> Iterable[str]:
    """Host by host in turn, so that no server is asked for much at once."""
    by_host: dict[str, list[str]] = {}
    for url in links:
        by_host.setdefault(urls.origin(url), []).append(url)
    return filter(None, chain.from_iterable(zip_longest(*by_host.values())))
