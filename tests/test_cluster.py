"""Crawling on a real Dask scheduler, with worker processes on loopback."""

import itertools
import os
import signal
import time
from pathlib import Path

import pytest

import sitemill
from tests.support.needs import program
from tests.support.published import locs
from tests.support.site import Reply
from tests.test_recrawl import behind, graph, web
from tests.test_render import app, data


@pytest.fixture(scope="module")
def cluster():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local, Client(local) as c:
        yield c


@pytest.mark.parametrize("kill", [False, True])
def test_the_result_is_that_of_a_local_run_within_the_same_concurrency(serve, cluster, kill):
    victim = min(cluster.run(os.getpid).values())
    count, open_now, peaks = itertools.count(), [], []

    def watch(request):
        open_now.append(request)
        peaks.append(len(open_now))
        time.sleep(0.003)
        if next(count) == 250 and kill:
            os.kill(victim, signal.SIGTERM)
        open_now.pop()

    site = serve(behind(web(500), watch))
    address = cluster.scheduler.address
    sitemill.build(site.url, cluster=address, concurrency=4, state="far.db", output="far")
    # The server may still be answering the requests of the worker that was killed.
    assert 1 < max(peaks) <= 4 + 2 * kill
    assert (victim not in cluster.run(os.getpid).values()) == kill
    sitemill.build(site.url, state="near.db", output="near")
    assert Path("far/sitemap.xml").read_bytes() == Path("near/sitemap.xml").read_bytes()
    assert graph("far.db") == graph("near.db")


def test_a_long_retry_after_stops_the_whole_cluster(serve, cluster):
    count, refusal = itertools.count(), Reply(status=429, headers={"Retry-After": "3600"})
    site = serve(behind(web(500), lambda request: next(count) >= 100 and refusal))
    report = sitemill.build(site.url, cluster=cluster.scheduler.address, concurrency=4)
    assert not report.complete and len(site.requests) <= 104


def test_the_workers_render(serve, cluster):
    program("chromium")
    site = app(serve)
    site.routes |= {"/data/": data("Home", "/ants", "/gone"), "/data/ants": data("Ants")}
    sitemill.build(site.url, render=True, cluster=cluster.scheduler.address)
    assert locs(without=site.url) == ["/", "/ants"]
