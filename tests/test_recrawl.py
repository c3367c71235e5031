"""Repeat crawls, bad servers and interruptions."""

import itertools
import random
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

import sitemill
from tests.support.published import locs, values
from tests.support.site import Reply, page, redirect


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number))


def web(size):
    """Pages with their own words and dates, each reachable in several ways."""
    rng, routes = random.Random(size), {}
    for n in range(size):
        linked = [k for k in (2 * n + 1, 2 * n + 2, rng.randrange(size)) if 0 < k < size]
        date = f'<meta property="article:modified_time" content="2020-01-{n % 28 + 1:02}">'
        routes[f"/p{n}" if n else "/"] = page(word(n), *(f"/p{k}" for k in linked), head=date)
    return routes


def behind(routes, front):
    """Routes in which `front` may answer in a page's place."""
    return {"*": lambda r: front(r) or routes.get(r.path, Reply(status=404))}


def graph(state):
    with closing(sqlite3.connect(state)) as db:
        return db.execute("SELECT loc, found_on, depth, reason FROM page ORDER BY loc").fetchall()


def test_an_unchanged_site_is_asked_conditionally_and_its_links_are_replayed(serve):
    routes, sent = web(20), []
    routes["/"] += '<a href="/barred" rel="nofollow">x</a>'

    def conditional(request):
        if request.path not in routes:
            return None
        tag = f'"{hash(routes[request.path])}"'
        if request.headers["If-None-Match"] == tag:
            return Reply(status=304)
        sent.append(request.path)
        return Reply(routes[request.path], headers={"ETag": tag})

    site = serve(behind(routes, conditional))
    sitemill.build(site.url, state="s.db")
    before, sent[:] = graph("s.db"), []
    assert sitemill.build(site.url, state="s.db").outcome == "unchanged"
    assert sent == ["/"] and graph("s.db") == before
    routes |= {"/p19": page("Edited", "/new"), "/new": page("New")}
    report = sitemill.build(site.url, state="s.db")
    assert (report.added, report.changed, report.removed) == (1, 1, 0)


def test_a_page_is_read_anew_if_one_of_its_links_was_forgotten(serve):
    def unchanged(request):
        if request.headers["If-None-Match"]:
            return Reply(status=304)
        return Reply(page("Ants", "/b"), headers={"ETag": '"1"'})

    hidden = page("Bees", head='<meta name="robots" content="noindex">')
    site = serve({"/": page("Home", "/a"), "/a": unchanged, "/b": hidden})
    sitemill.build(site.url)
    site.routes["/a"] = redirect("/a")
    sitemill.build(site.url)
    site.routes |= {"/a": unchanged, "/b": page("Bees")}
    sitemill.build(site.url)
    assert locs(without=site.url) == ["/", "/a", "/b"]


def test_a_link_that_was_too_deep_is_followed_from_a_nearer_page(serve):
    far = {"/": page("Home", "/old", "/b"), "/b": page("B", "/c"), "/c": page("C", "/goal")}
    near = {"/old": redirect("/older"), "/older": redirect("/a"), "/a": page("A", "/goal")}
    site = serve(far | near | {"/goal": page("Goal")})
    sitemill.build(site.url, max_depth=2)
    assert "/goal" in locs(without=site.url)


def test_a_noindex_header_comes_and_goes_under_the_same_etag(serve):
    headers = {"ETag": '"1"'}
    site = serve({"/": page("Home", "/a")})
    site.routes["/a"] = lambda request: (
        Reply("", 304, headers) if request.headers["If-None-Match"] else Reply("Ants", 200, headers)
    )
    for robots, listed in ("all", 2), ("noindex", 1), ("all", 2):
        headers["X-Robots-Tag"] = robots
        assert sitemill.build(site.url).listed == listed


def test_a_404_is_believed_only_the_second_time(serve):
    site = serve(web(10))
    sitemill.build(site.url)
    blip = iter([Reply(status=404), site.routes["/p8"]])
    site.routes["/p8"] = lambda request: next(blip)
    del site.routes["/p9"]
    site.requests.clear()
    assert sitemill.build(site.url).removed == 1
    assert site.paths.count("/p9") == 2 and "/p8" in locs(without=site.url)


@pytest.mark.parametrize(
    "trouble", [Reply(status=500), Reply(status=403, headers={"cf-mitigated": "challenge"})]
)
def test_pages_behind_an_unknown_one_are_still_asked(serve, trouble):
    site = serve({"/": page("Home", "/hub"), "/hub": page("Hub", "/a", "/b")})
    site.routes |= {"/a": page("Ants"), "/b": page("Bees")}
    sitemill.build(site.url)
    site.routes |= {"/hub": trouble, "/b": Reply(status=410)}
    assert not sitemill.build(site.url).complete
    assert locs(without=site.url) == ["/", "/a", "/hub"]


SILENCES = {
    "HTTP 500": {"/p39": Reply(status=500)},
    "never end": {"/p39": redirect("/p39", 302)},
    "cookie": {"/p39": redirect("/p39?PHPSESSID=1", 302)},
    "its redirects": {"/p39": redirect("/p38"), "/p38": redirect("/p39")},
}


@pytest.mark.parametrize("cause", SILENCES)
def test_a_page_with_no_answer_keeps_its_entry_or_else_is_reported(serve, cli, cause):
    site = serve(web(60) | SILENCES[cause])
    first = cli("build", site.url)
    may_be_a_page = cause == "HTTP 500"  # a loop is none, to any crawler
    assert first.exit_code == 3 * may_be_a_page and cause in first.stderr
    assert ("The sitemap lacks" in first.stderr) == may_be_a_page
    assert "/p39" not in locs(without=site.url)
    assert cli("build", site.url, "--exclude", "/p38", "--exclude", "/p39").exit_code == 0

    site.routes |= web(60)
    assert cli("build", site.url).exit_code == 0
    site.routes |= SILENCES[cause]
    later = cli("build", site.url)
    assert later.exit_code == 0 and cause in later.stderr and len(locs()) == 60


def test_throttling_pauses_every_request_and_loses_no_page(serve):
    count, refused_at, asked_at = itertools.count(1), [], []

    def throttle(request):
        asked_at.append(now := time.monotonic())
        if next(count) >= 10 and (not refused_at or now < refused_at[0] + 1):
            refused_at.append(now)
            return Reply(status=429, headers={"Retry-After": "1"})
        return None

    report = sitemill.build(serve(behind(web(40), throttle)).url, concurrency=4)
    assert report.complete and report.listed == 40
    assert len(refused_at) <= 4  # only those that were already under way


def test_an_endless_answer_does_not_hang_the_crawl(serve):
    def drip():
        while True:
            yield b"x"
            time.sleep(0.1)

    site = serve(web(30))
    site.routes["/p28"] = lambda request: Reply(drip())
    site.routes["/p29"] = lambda request: Reply(itertools.repeat(b" " * 100_000), type="video/mp4")
    report = sitemill.build(site.url, timeout=1)
    assert report.listed == 28 and any("timed out" in warning for warning in report.warnings)


def hang_up(request):
    raise ConnectionError


@pytest.mark.parametrize(
    "outage",
    [
        hang_up,
        lambda request: Reply(status=503),
        lambda request: Reply(status=403),
        lambda request: page("Back soon"),
        lambda request: time.sleep(3) or "late",
    ],
    ids=["dead", "503", "banned", "maintenance", "silent"],
)
def test_an_outage_loses_no_url_and_moves_no_date(serve, cli, outage):
    site = serve(routes := web(81))
    sitemill.build(site.url)
    before, count = values("lastmod"), itertools.count(1)
    site.routes = behind(routes, lambda request: next(count) > 12 and outage(request))
    assert cli("build", site.url, "--timeout", 0.5).exit_code == 3
    assert values("lastmod") == before


def test_depths_and_linking_pages_do_not_depend_on_timing(serve):
    site = serve(behind(web(100), lambda request: time.sleep(random.random() / 200)))
    sitemill.build(site.url, state="one.db", output="one", concurrency=1)
    sitemill.build(site.url, state="many.db", output="many", concurrency=16)
    assert graph("one.db") == graph("many.db")


def test_workers_give_the_same_result(serve, monkeypatch):
    site = serve(web(1_000))
    monkeypatch.setattr("sitemill.model.workers._cores", lambda: 1)
    sitemill.build(site.url, state="one.db", output="one")
    monkeypatch.setattr("sitemill.model.workers._cores", lambda: 3)
    monkeypatch.setattr("sitemill.model.workers.LARGE", 0)
    monkeypatch.setattr("sitemill.model.link_keys._REMEMBERED", 100)
    sitemill.build(site.url, state="three.db", output="three")
    assert graph("one.db") == graph("three.db")


def test_a_queue_too_large_for_memory_gives_the_same_result(serve, monkeypatch):
    site = serve(web(100))
    sitemill.build(site.url, state="one.db", output="one")
    monkeypatch.setattr("sitemill.inventory.frontier._IN_MEMORY", 10)
    sitemill.build(site.url, state="two.db", output="two")
    assert graph("one.db") == graph("two.db")


@pytest.mark.parametrize(("killed_at", "torn"), [(150, False), (380, False), (380, True)])
def test_a_killed_crawl_resumes_to_the_same_result(serve, killed_at, torn):
    count, reached, killed = itertools.count(1), threading.Event(), threading.Event()

    def stall(request):
        if next(count) >= killed_at and not killed.is_set():
            reached.set()
            killed.wait(60)

    site = serve(behind(web(400), stall))
    command = [sys.executable, "-m", "sitemill", "build", site.url, "--state", "killed.db"]
    with subprocess.Popen(command) as process:
        reached.wait(60)
        time.sleep(0.5)
        process.kill()
    killed.set()
    site.requests.clear()
    (journal,) = Path().glob("killed.db-visits-*")
    if torn:  # as a power cut may leave it
        journal.write_bytes(journal.read_bytes()[:-20] + bytes(100))
    sitemill.build(site.url, state="killed.db")
    assert len(site.requests) < 400 - killed_at + 100 + 32 * torn
    assert not journal.exists()
    sitemill.build(site.url, state="whole.db", output="whole")
    assert graph("killed.db") == graph("whole.db")
    assert Path("sitemap.xml").read_bytes() == Path("whole/sitemap.xml").read_bytes()


@pytest.mark.parametrize("status", [429, 503])
def test_a_rate_limit_that_names_no_pause_is_learnt(serve, status):
    allowed_at, lock = [0.0], threading.Lock()

    def limit(request):
        with lock:
            if request.path.startswith("/p") and time.monotonic() < allowed_at[0]:
                return Reply(status=status)
            allowed_at[0] = time.monotonic() + 0.03
            return None

    site = serve(behind(web(40), limit))
    report = sitemill.build(site.url)
    assert report.complete and report.listed == 40 and len(site.requests) < 80
