"""Where a page's first date comes from, and where it moves to."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import sitemill
from tests.support.folders import BASE, build, dates, day, write
from tests.support.needs import shared
from tests.support.site import Reply, page

OLD, NEW = "2025-01-05T10:00:00+01:00", "2025-06-07T08:00:00+00:00"


def declaring(date, title="A"):
    return page(title, head=f'<meta property="article:modified_time" content="{date}">')


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def entry(date):
    return f'<article class="hentry"><time class="published" datetime="{date}">x</time></article>'


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (json_ld({"@graph": [{"datePublished": OLD, "dateModified": NEW}]}), NEW),
        (
            json_ld([{"@type": "Article", "datePublished": OLD, "comment": {"dateModified": NEW}}]),
            OLD,
        ),
        (json_ld({"dateModified": "2025-06-07"}), "2025-06-07"),
        (json_ld({"dateModified": ["?"], "datePublished": "0001-01-01T00:00:00Z"}), None),
        (f'<meta property="article:published_time" content="{OLD}">', OLD),
        (f'<meta itemprop="dateModified" content="{NEW}">', NEW),
        (
            f'<abbr class="published" title="{OLD}">x</abbr><abbr class="updated" title="{NEW}">',
            NEW,
        ),
        (f'{entry(OLD)}<div id="comments">{entry(NEW)}</div>', OLD),
        (entry(OLD) + entry(NEW), None),
        (entry("2031-01-01"), None),
        (entry("01/02/2025"), None),
        (
            "".join(
                f'<div class="postbody"><p class="author"><time datetime="{date}"></time></p>'
                '<div class="content">Post</div></div>'
                for date in (OLD, NEW)
            ),
            NEW,
        ),
    ],
)
def test_the_first_date_is_the_pages_own(markup, expected):
    build({"a.html": page("A", body=markup)})
    assert dates() == {"/a.html": expected}


def test_hnews_pages_give_their_date():
    build(
        {name: shared(f"data/hnews/{name}").read_bytes() for name in ("all.html", "minimum.html")}
    )
    assert set(dates().values()) == {"2012-06-25T17:08:26+00:00"}


def test_a_files_time_counts_unless_it_is_that_of_a_build():
    write({f"{n}.html": page(f"Built {n}") for n in range(3)}, mtime=day(2))
    write({"edited.html": page("Edited")}, mtime=day(1))
    write({"fresh.html": page("Fresh")}, mtime=day(3) - timedelta(seconds=20))
    build(on=3)
    assert {path: date for path, date in dates().items() if date} == {
        "/edited.html": day(1).isoformat()
    }
    assert sitemill.why(f"{BASE}/edited.html").dated_by == "the file's modification time"


def test_a_template_that_declares_the_builds_time_is_not_believed():
    for number in (1, 2):
        built = day(number) - timedelta(hours=1)
        write({f"{n}.html": declaring(built.isoformat(), n) for n in "abc"}, mtime=built)
        build(on=number)
        assert set(dates().values()) == {None}


def test_last_modified_counts_unless_it_is_the_requests_time(serve):
    def stamped(title, moment):
        return Reply(page(title), headers={"Last-Modified": format_datetime(moment, usegmt=True)})

    site = serve({"/": page("Home", "/old", "/live"), "/old": stamped("Old", day(1))})
    site.routes["/live"] = lambda request: stamped("Live", datetime.now(UTC))
    sitemill.build(site.url, output="out")
    assert dates(site.url) == {"/": None, "/live": None, "/old": day(1).isoformat()}


@pytest.mark.parametrize(
    ("title", "declared", "expected"),
    [
        ("A", NEW, OLD),
        ("Edited", NEW, NEW),
        ("Edited", OLD, day(2).isoformat()),
        ("Edited", "2024-01-01", day(2).isoformat()),
        ("Edited", "2031-01-01", day(2).isoformat()),
    ],
)
def test_only_an_edit_moves_the_date_and_to_the_declared_one_if_that_is_newer(
    title, declared, expected
):
    build({"a.html": declaring(OLD)})
    build({"a.html": declaring(declared, title)}, on=2)
    assert dates() == {"/a.html": expected}


def test_a_pdf_is_dated_by_its_bytes():
    build({"a.pdf": b"%PDF 1", "b.pdf": b"%PDF 2"})
    build({"a.pdf": b"%PDF 1", "b.pdf": b"%PDF 3"}, on=2)
    assert dates() == {"/a.pdf": None, "/b.pdf": day(2).isoformat()}


def test_a_date_outlasts_a_spell_of_noindex():
    build({"a.html": page("Old"), "b.html": page("B")})
    build({"a.html": page("New")}, on=2)
    build({"a.html": page("New", head='<meta name="robots" content="noindex">')}, on=3)
    build({"a.html": page("New")}, on=4)
    assert dates()["/a.html"] == day(2).isoformat()


def test_with_the_state_lost_the_published_dates_are_taken_over():
    build({"a.html": declaring(OLD), "b.html": declaring(OLD, "B")})
    build({"a.html": declaring(OLD, "Edited")}, on=2)
    shutil.rmtree(os.environ["SITEMILL_STATE_DIR"])
    build({"b.html": declaring(NEW, "B, edited")}, on=3)
    assert dates() == {"/a.html": day(2).isoformat(), "/b.html": NEW}


def test_a_date_given_while_the_clock_ran_ahead_is_corrected():
    build({"a.html": page("Old")})
    build({"a.html": page("New")}, now=day(2).replace(year=2037))
    build(on=3)
    assert dates() == {"/a.html": day(3).isoformat()}


@pytest.mark.parametrize("wrong", [day(8), day(2), day(2).replace(year=2016)])
def test_a_clock_that_falls_back_moves_no_date_back(wrong):
    build({"a.html": page("Ants"), "b.html": page("Bees")})
    build({"a.html": page("More ants"), "b.html": page("More bees")}, on=9)
    for title in "Wasps", "Hornets":
        before = dates()["/b.html"]
        assert "clock says" in build({"b.html": page(title)}, now=wrong).warnings[0]
        assert dates()["/a.html"] == day(9).isoformat()
        assert before < dates()["/b.html"] < day(10).isoformat()


def test_force_says_that_the_clock_is_right_now():
    build({"a.html": page("Old")})
    build({"a.html": page("New")}, on=20)
    build(on=3, force=True)
    assert dates() == {"/a.html": day(3).isoformat()}
    assert not build(on=4).warnings


def test_an_edit_waits_for_a_clock_that_is_set():
    build({"a.html": page("Old")})
    with pytest.raises(sitemill.SitemillError, match="clock says 1970"):
        build({"a.html": page("New")}, now=day(2).replace(year=1970))
    build(on=3)
    assert dates() == {"/a.html": day(3).isoformat()}
