"""Many pages turning into one is an outage, not an edit."""

from itertools import count
from pathlib import Path

import pytest

import sitemill
from tests.support.folders import dates, day, listed
from tests.support.site import Reply, page, redirect

PATHS = [f"/{name}" for name in "ash beech cedar elm fir larch oak pine rowan yew".split()]
MAINTENANCE = page("Back soon")
_requests = count()

ANSWERS = {
    "one page": MAINTENANCE,
    "one noindex page": page("Back soon", head='<meta name="robots" content="noindex">'),
    "a numbered page": lambda request: page("Back soon", body=f"Incident {next(_requests)}"),
    "a page that echoes": lambda request: page("Back soon", body=f"No {request.path} today"),
    "a password form": page("Log in", body='<input type="password">'),
    "a detour": lambda request: redirect(f"/closed?from={request.path}", 302),
    "a move": redirect("/closed"),
    "a refresh": '<meta http-equiv="refresh" content="0; url=/closed">',
}


@pytest.fixture
def site(serve):
    site = serve({"/": page("Home", *PATHS)} | {path: page(path) for path in PATHS})
    sitemill.build(site.url, output="out", now=day(1))
    return site


@pytest.mark.parametrize("spared", [0, 3])
@pytest.mark.parametrize("answer", ANSWERS)
def test_an_outage_loses_no_url_and_moves_no_date(site, cli, answer, spared):
    healthy, before = site.routes, Path("out/sitemap.xml").read_bytes()

    def during(request):
        if request.path.startswith("/closed"):
            return MAINTENANCE
        reply = ANSWERS[answer]
        return reply(request) if callable(reply) else reply

    site.routes = dict(list(healthy.items())[:spared]) | {"*": during, "/robots.txt": ""}
    result = cli("build", site.url, "-o", "out")
    assert result.exit_code == 3
    assert Path("out/sitemap.xml").read_bytes() == before

    site.routes = healthy
    assert cli("build", site.url, "-o", "out").exit_code == 0
    assert Path("out/sitemap.xml").read_bytes() == before


def test_the_rest_of_the_site_is_still_kept_true_and_force_accepts_the_change(site):
    site.routes |= dict.fromkeys(PATHS[:3], MAINTENANCE) | {"/yew": page("Edited")}
    report = sitemill.build(site.url, output="out", now=day(2))
    assert "3 pages that used to differ" in report.failures[0]
    assert [path for path, date in dates(site.url).items() if date] == ["/yew"]

    assert sitemill.build(site.url, output="out", now=day(3), force=True).complete
    assert dates(site.url)["/ash"] == day(3).isoformat()
    assert sitemill.build(site.url, output="out", now=day(4)).complete


def test_pages_that_still_differ_in_their_titles_are_no_outage(site):
    site.routes |= {path: page(f"Lot {number}") for number, path in enumerate(PATHS)}
    assert sitemill.build(site.url, output="out", now=day(2)).changed == len(PATHS)


def test_merging_a_few_pages_is_no_outage(site):
    site.routes |= dict.fromkeys(PATHS[:4], redirect("/yew"))
    assert sitemill.build(site.url, output="out").complete
    assert listed(site.url) == ["/", *PATHS[4:]]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "<br />\n<b>Fatal error</b>:  Allowed memory size exhausted",
        "<title>Database Error</title><h1>Error establishing a database connection</h1>",
        '<title>Welcome to nginx!</title><a href="https://nginx.example/">Manual</a>',
    ],
)
@pytest.mark.parametrize("path", ["/", "/ash"])
def test_one_page_that_breaks_down_with_200_keeps_its_entry_and_date(site, path, answer):
    healthy, before = site.routes, dates(site.url)
    for on, routes in (2, healthy | {path: answer}), (3, healthy):
        site.routes = routes
        sitemill.build(site.url, output="out", now=day(on))
        assert dates(site.url) == before


def test_a_page_about_maintenance_is_a_page(site):
    site.routes["/ash"] = page("Maintenance", "/")
    assert sitemill.build(site.url, output="out", now=day(2)).changed == 1


@pytest.mark.parametrize("status", [403, 404])
def test_orphans_come_back_after_a_loss_was_held_back(site, status):
    healthy = site.routes = site.routes | {"/": page("Home")}
    site.routes = healthy | dict.fromkeys(PATHS, Reply(status=status))
    with pytest.raises(sitemill.NotPublishedError):
        sitemill.build(site.url, output="out")
    site.routes = healthy
    assert sitemill.build(site.url, output="out").outcome == "unchanged"


def test_orphans_outlive_a_lost_state(site):
    site.routes["/"] = page("Home", *PATHS[2:])
    del site.routes[PATHS[0]]
    sitemill.build(site.url, output="out", state="new.db")
    assert list(dates(site.url)) == ["/", *PATHS[1:]]
