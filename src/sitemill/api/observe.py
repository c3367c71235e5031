"""Crawls a site into the inventory."""

from collections.abc import Iterable
from contextlib import closing
from itertools import chain, islice

from xxhash import xxh3_64_hexdigest

from sitemill.crawl.arrival import Arrival, arrive
from sitemill.crawl.driver import Driver
from sitemill.crawl.examiner import MAX_PAGE, Examiner
from sitemill.crawl.leads import sitemap_leads
from sitemill.crawl.pulse import Pulse
from sitemill.crawl.screen import Screen
from sitemill.crawl.soft404 import MADE_UP, not_found_page
from sitemill.crawl.visitors import choose_visitor
from sitemill.crawl.walk import Walk
from sitemill.inventory.frontier import Frontier
from sitemill.inventory.journal import Journal
from sitemill.inventory.pages import Pages
from sitemill.inventory.queries import own_sitemaps
from sitemill.inventory.sources import known_kinds
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.entry import BATCH_SIZE
from sitemill.model.notes import counted
from sitemill.model.observation import Details
from sitemill.model.urls import normalize
from sitemill.net.client import Client
from sitemill.net.messages import Request
from sitemill.page.analysis import Analyzer


def crawl_site(
    state: State,
    source_id: int,
    start: str,
    context: Context,
    *,
    leads: Iterable[str] | None = None,
    past: Iterable[str] = (),
    details: Details | None = None,
) -> str:
    """Crawls from `start`, going on where a killed crawl stopped. Returns the public base URL.

    With `leads` it fetches only those and the pages it knows, and follows no links.
    `past` are the pages that it listed before the state was lost. An audit gives `details` to fill.
    """
    settings, follows, detail = context.settings, leads is None, details is not None
    analyzer, pages = Analyzer(settings, detail=detail), Pages(state, source_id)
    with Client(settings, home=start) as client, closing(Frontier()) as frontier:
        arrival = arrive(client, start, context, analyzer, needs_start=follows)
        site = arrival.site
        crawl = _identity(arrival, context, analyzer)
        journal = Journal(state, source_id, crawl, context.now.timestamp())
        screen = Screen(site, arrival.robots, settings)
        walk = Walk(
            site, screen, frontier, journal, pages, analyzer.extractor, settings.max_depth, follows
        )
        examiner = Examiner(site, analyzer, context.now)
        with closing(choose_visitor(client, examiner, arrival, settings)) as visitor:
            with client.rerouted(screen.if_allowed):
                answer = visitor.probe(Request(site.root + MADE_UP, retries=0, max_bytes=MAX_PAGE))
            examiner.not_found = not_found_page(answer, arrival.start, analyzer)
            longest_wait = settings.timeout + client.pace(site.root).delay
            pulse = Pulse(visitor, arrival.response.url, longest_wait)
            driver = Driver(walk, visitor, pulse, context, details)
            if leads is not None:
                _add(walk, filter(None, map(normalize, leads)), vouched=False)
            else:
                walk.begin_at(arrival.start)
            # Links come first, so that a page's depth is its distance from the start.
            if driver.run() and follows and settings.max_depth is None:
                is_shared = len(known_kinds(state)) > 1 and pages.listed()  # a first crawl asks all
                ours = own_sitemaps(state) if is_shared else set()
                for sitemap, dates in sitemap_leads(arrival, context, client):
                    walk.add_leads(pages.less_echoes(dates) if sitemap in ours else dates, sitemap)
                    frontier.hint((loc, date) for loc, date in dates.items() if date)
            if driver.run() and settings.max_depth is None:
                _add(walk, chain(pages.locs(), past), vouched=True)
            complete = driver.run()
        if not detail:  # to an audit, a loop or a failing page is a finding
            driver.doubt_loops(pages)
        driver.report(site.base)
        with state.transaction():
            rules = b"" if screen.is_curtained else arrival.robots.raw
            state.set("robots", rules.decode("utf-8", "replace"))
            pages.settle(driver.observations, context, complete=complete and follows)
            journal.end()
        journal.sweep()
    if pages.unread and not (detail or context.notes.failures):
        context.notes.fail(
            f"The sitemap lacks {counted(pages.unread, 'URL')} that no build has yet read. "
            "Mend the cause and run again, or --exclude what is not to be listed."
        )
    return site.base


def _add(walk: Walk, locs: Iterable[str], *, vouched: bool) -> None:
    remaining = iter(locs)
    while batch := list(islice(remaining, BATCH_SIZE)):
        walk.add_leads(batch, "", vouched=vouched)


def _identity(arrival: Arrival, context: Context, analyzer: Analyzer) -> str:
    """Differs when the visits of an earlier crawl would not be this one's."""
    settings = context.settings
    patterns = settings.include, settings.exclude, settings.rules
    limits = settings.max_depth, settings.max_pages, settings.user_agent
    return xxh3_64_hexdigest(
        repr((arrival.site, arrival.robots.raw, analyzer.extractor, patterns, limits)).encode()
    )
