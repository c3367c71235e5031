"""Builds, edits, schedules and submissions from the dashboard, beside those of the command."""

import html
import os
import re
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import sitemill
from sitemill.api.dashboard.sites import set_schedule
from sitemill.api.dashboard.workshop import Workshop
from sitemill.inventory.state import open_state
from tests.support.blog import Blog, configure
from tests.support.dashboard import started, until
from tests.support.engines import Bing, IndexNow
from tests.support.exports import tables, write_zip
from tests.support.site import Reply, page

start = pytest.fixture(started)
SITE = "https://example.com"


def write_list(*paths):
    Path("urls.txt").write_text("".join(f"{SITE}/{path}\n" for path in paths))


def listed(output="out"):
    entries = sitemill.read_sitemap(Path(output, "sitemap.xml"))
    return {entry.loc.removeprefix(SITE): entry.priority for entry in entries}


def run_shown_command(board):
    markup = re.search(
        r'class="command"><code>(.*?)</code>', board.get(board.site + "settings").body.decode()
    )
    command = html.unescape(re.sub(r"<[^>]*>", "", markup[1]))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(command, shell=True, check=True, cwd="/", env=os.environ | {"PATH": path})


def test_a_rebuild_keeps_the_exclusions_and_rules_of_the_command(start, cli):
    write_list("a", "private/a")
    configure('[[rules]]\nmatch = "/b"\npriority = 0.3')
    cli("build", "urls.txt", "-o", "out", "--exclude", "/private/*")
    board = start()
    write_list("a", "b", "private/a", "private/b")
    board.do(board.site + "build")
    assert listed() == {"/a": None, "/b": 0.3}

    assert "1 edit saved" in board.do(board.site + "page", url="/a", priority="0,8").text
    run_shown_command(board)
    assert listed() == {"/a": 0.8, "/b": 0.3}
    assert "edit saved" not in board.get(board.site).text

    assert "not a priority" in board.do(board.site + "page", url="/a", priority="high").text
    board.do(board.site + "page", url="/a")
    board.do(board.site + "build")
    assert listed() == {"/a": None, "/b": 0.3}


def test_a_rebuild_expands_a_glob_again(start, cli):
    write_list("a")
    cli("build", "*.txt", "-o", "out")
    board = start()
    Path("urls.txt").rename("old.txt")
    Path("more.txt").write_text(f"{SITE}/b\n")
    board.do(board.site + "build")
    assert list(listed()) == ["/a", "/b"]
    Path("old.txt").unlink()
    run_shown_command(board)
    assert list(listed()) == ["/b"]


def test_a_rebuild_keeps_a_folder_at_its_mount(start):
    for name in "www", "docs":
        Path(name).mkdir()
        Path(name, "index.html").write_text(page(name))
    sitemill.build("www", "docs", base_url=SITE, output="out", mounts={"docs": f"{SITE}/help/"})
    board = start()
    assert "No change" in board.do(board.site + "build").text
    assert list(listed()) == ["/", "/help/"]


def test_the_command_honours_edits_to_a_site_added_in_the_dashboard(start, serve):
    links = "/a", "/b", "/tag/c"
    site = serve({"/": page("Home", *links), **{link: page(link) for link in links}})
    board = start()
    board.do(address=site.url, exclude="/tag/*", public=SITE)
    board.do(board.site + "page", url="/a", exclude="on")
    run_shown_command(board)
    (output,) = Path(os.environ["SITEMILL_STATE_DIR"], "sitemaps").iterdir()
    assert list(listed(output)) == ["/", "/b"]

    board.do(board.site + "scope", public=SITE, exclude="/b")
    board.do(board.site + "build")
    assert sorted(listed(output)) == ["/", "/tag/c"]

    assert "Your sites" not in board.do(board.site + "remove").text
    assert [p.name for p in Path(os.environ["SITEMILL_STATE_DIR"]).rglob("*")] == ["sitemaps"]


def test_an_edit_and_a_schedule_outlast_a_write_lock_and_the_dashboard(start):
    write_list("a", "b")
    report = sitemill.build("urls.txt", output="out")
    board = start()
    with open_state(Path(report.state)) as state, state.transaction():
        assert "1 edit saved" in board.do(board.site + "page", url="/a", exclude="on").text
        assert "next" in board.do(board.site + "settings", hours=24).text
        board.stop()
    sitemill.build("urls.txt", output="out")
    assert list(listed()) == ["/b"]
    assert Workshop().sites()[0].schedule.hours == 24


def test_a_damaged_file_of_edits_is_named(cli):
    write_list("a")
    desk = Path(sitemill.build("urls.txt", output="out").state + "-desk")
    desk.write_text("This is no database. " * 100)
    result = cli("build", "urls.txt", "-o", "out")
    assert result.exit_code == 3 and f"Cannot use {desk}" in result.stderr


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ([f"{SITE}/a"], {}, "Python code"),
        ("urls.txt", {"auth": "ann:hunter2"}, "SITEMILL_AUTH"),
        ("urls.txt", {"headers": {"Cookie": "hunter2"}}, "extra headers"),
        ("urls.txt", {"per_host": True}, "other hosts"),
    ],
)
def test_a_build_that_cannot_be_repeated_is_not_tried(start, source, options, cause):
    write_list("a")
    sitemill.build(source, output="out", **options)
    write_list("a", "b")
    board = start()
    settings = board.get(board.site + "settings").text
    assert cause in settings and "hunter2" not in settings
    assert cause in board.do(board.site + "build").text
    assert list(listed(next(Path("out").rglob("sitemap.xml")).parent)) == ["/a"]


def test_a_settings_file_that_has_changed_is_not_ignored(start):
    write_list("a")
    sitemill.build("urls.txt", output="out", now=datetime.now(UTC) - timedelta(hours=1))
    configure('exclude = ["/secret"]')
    write_list("a", "secret")
    board = start()
    assert "has changed since the last build" in board.do(board.site + "build").text
    assert list(listed()) == ["/a"]


def test_a_settings_file_named_with_config_is_followed(start, cli):
    write_list("a")
    Path("shop.toml").write_text('[[rules]]\nmatch = "*"\npriority = 0.3')
    cli("build", "urls.txt", "-o", "out", "--config", "shop.toml")
    board = start()
    board.do(board.site + "build")
    write_list("a", "b")
    run_shown_command(board)
    assert listed() == {"/a": 0.3, "/b": 0.3}
    Path("shop.toml").unlink()
    assert "shop.toml has changed" in board.do(board.site + "build").text


def test_a_held_build_can_be_reviewed_and_published(start):
    write_list(*range(20))
    sitemill.build("urls.txt", output="out")
    write_list(0)
    board = start()
    review = board.do(board.site + "build").text
    assert "held for your review" in review and "No longer in any source: 19" in review
    assert len(listed()) == 20
    assert "held for your review" not in board.do(board.site + "build", force=1).text
    assert list(listed()) == ["/0"]


def test_a_crawl_can_be_watched_cancelled_and_taken_up(start, serve):
    release = threading.Event()
    site = serve({"/": page("Home", "/slow"), "/slow": lambda _: release.wait(60) and page("Slow")})
    board = start()
    place = board.send(address=site.url).headers["Location"]
    job = "jobs/" + place.split("/")[-2]
    until(lambda: b'"latest":"200  /"' in board.get(job).body)
    assert "still running" in board.send(board.site + "build").text
    board.send(job)
    assert "Build cancelled" in board.settled(place).text
    assert board.get(board.site + "sitemap.zip").status == 404
    release.set()
    assert "Listed 2 " in board.do(board.site + "build").text


def test_a_site_that_is_down_says_why(start, serve):
    site = serve({"*": Reply("Keep out", 403)})
    said = start().do(address=site.url).text
    assert "The last build failed" in said and "403" in said


def test_a_schedule_builds_when_it_is_due():
    write_list("a")
    sitemill.build("urls.txt", output="out")
    workshop, now = Workshop(), datetime.now(UTC)
    (site,) = workshop.sites()
    set_schedule(site, 6, submit=False, now=now)
    write_list("a", "b")
    workshop.tick(now + timedelta(hours=5))
    assert not workshop.jobs
    workshop.tick(now + timedelta(hours=7))
    job = workshop.jobs[site.id]
    job.wait()
    assert list(listed()) == ["/a", "/b"]
    workshop.tick(now + timedelta(hours=8))
    assert workshop.jobs[site.id] is job


def test_the_submit_buttons_tell_the_engines(start, serve, monkeypatch):
    blog, indexnow, bing = Blog(serve), IndexNow(serve), Bing(serve)
    bing.sites[blog.url] = True
    monkeypatch.setenv("SITEMILL_BING_KEY", Bing.KEY)
    configure(indexnow.settings, bing.settings)
    blog.build()
    board = start()
    publish = board.site + "publish"
    assert "Planned" in board.do(publish, engine="indexnow", preview=1).text
    assert "Nothing was sent" in board.do(publish, engine="indexnow").text
    assert not indexnow.requests
    blog.deploy()
    said = board.do(publish, engine="indexnow", everything="on").text
    assert "Sent IndexNow" in said and indexnow.batches[0]["key"] not in said
    assert indexnow.urls == [blog.url, f"{blog.url}a/", f"{blog.url}b/"]
    assert Bing.KEY not in board.do(publish, engine="bing").text
    assert bing.feeds == [f"{blog.url}sitemap.xml"]


def test_an_audit_gives_its_report_as_a_file(start, serve):
    site, board = serve({"/": page("Home", "/gone")}), start()
    board.do(address=site.url.removeprefix("http://"))
    assert board.get(board.site + "audit.html").status == 404
    assert "Download the report" in board.do(board.site + "audit").text
    assert "/gone" in board.get(board.site + "audit.html").text


def test_a_page_without_evidence_does_not_count_against_its_section(start):
    write_list("blog/a", "blog/b", "blog/c")
    sitemill.build("urls.txt", output="out")
    sitemill.coverage()
    board = start()
    assert "Indexed – No word from Google" in board.get(board.site + "coverage").text
    sitemill.coverage(write_zip("indexed.zip", tables([f"{SITE}/blog/a"])))
    assert "blog (2 not known) 1 of 1" in board.get(board.site + "coverage").text
    assert "0 not indexed, 2 not known" in board.get(board.site).text


def test_the_robots_tester_takes_paths_beside_an_address(start, serve):
    site, board = serve({"/robots.txt": "User-agent: *\nDisallow: /cart"}), start()
    assert f"Blocked {site.url}/cart" in board.do("robots", urls=f"{site.url}/\n/cart").text
    assert "one whole address" in board.do("robots", urls="/cart").text


def test_an_audit_looks_at_the_built_site_whatever_the_settings_file_names(start, serve, cli):
    named, built = serve({"/": page("Named")}), serve({"/": page("Built")})
    configure(f'sources = ["{named.url}"]\nauth = "ann:pw"')
    cli("build", built.url)
    board = start()
    assert "1 page audited" in board.do(board.site + "audit").text
    assert not named.requests
    assert not any("Authorization" in request.headers for request in built.requests)
