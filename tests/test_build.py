"""`build`: merging sources, repeat runs, and the guards on what is published."""

import json
import shutil
import sqlite3
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill import Entry, IncompleteError, NotPublishedError
from sitemill.model.errors import SourceError
from tests.support.published import NS, assert_valid, files, locs, parse, snapshot, values
from tests.support.site import Reply, page

SITE = "https://example.com"
NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)


def build(*sources, **options):
    return sitemill.build(*sources, **{"base_url": SITE, "now": NOW, **options})


def paths(numbers):
    return [f"/{number}" for number in numbers]


def index_dates():
    return [child.findtext(f"{NS}lastmod") for child in parse("sitemap.xml")]


def test_the_summary_says_what_happened(cli, serve):
    site = serve(
        {
            "/": page("Home", "/post", "/tags", "/gone"),
            "/post": page("Post"),
            "/tags": page("Tags", head='<meta name="robots" content="noindex">'),
        }
    )
    result = cli("build", site.url)
    assert result.exit_code == 0
    for said in "Listed 2 URLs", "1 marked noindex", "Wrote sitemap.xml", "Next:", "robots.txt":
        assert said in result.stdout
    assert f"{site.url}/gone  (linked from {site.url}/)" in result.stdout
    assert result.stderr.count("search engines cannot reach") == 1
    assert cli("build", site.url, "--quiet").stdout == ""


def test_our_own_sitemap_is_not_blamed_for_a_broken_link(serve):
    site = serve({"/": page("Home", "/post"), "/post": page("Post")})
    sitemill.build(site.url)
    live = Reply(Path("sitemap.xml").read_bytes(), type="text/xml")
    site.routes = {"/": page("Home"), "/sitemap.xml": live}
    report = sitemill.build(site.url)
    assert (report.removed, report.broken_links) == (1, [])


def test_json_is_the_only_output_also_on_failure(cli):
    result = cli("build", "-", "--json", input=f"{SITE}/a\n{SITE}/b\nhttps://other.example/\n")
    report = json.loads(result.stdout)
    assert (report["outcome"], report["listed"]) == ("published", 2)
    assert report["left_out"][0]["reason"] == "out-of-scope"
    result = cli("build", "-", "--json", input="")
    assert (result.exit_code, json.loads(result.stdout)["outcome"]) == (3, "failed")
    assert len(locs()) == 2


def test_sources_merge_into_one_entry_that_keeps_the_stated_date(serve):
    dated = '<meta property="article:modified_time" content="2025-05-05">'
    noindex = '<meta name="robots" content="noindex">'
    site = serve(
        {
            "/": page("Home", "/p/1", "/p/2", "/p/3"),
            "/p/1": page("One", head=dated),
            "/p/2": page("Two", head=dated),
            "/p/3": page("Three", head=noindex),
        }
    )
    stated = [Entry("/p/1", "2024-01-01"), Entry("/p/2", priority=0.9), "/p/3", "/p/4"]
    sitemill.build(stated, site.url, max_urls=2)
    assert locs(without=site.url) == ["/", "/p/1", "/p/2", "/p/4"]
    dates = values("lastmod", without=site.url)
    assert (dates["/p/1"], dates["/p/2"]) == ("2024-01-01", "2025-05-05")
    assert values("priority", without=site.url)["/p/2"] == "0.9"
    assert_valid()


def test_order_of_input_changes_no_byte():
    build(paths(range(9)), output="a", gzip=True, max_urls=4)
    build(paths(reversed(range(9))), output="b", gzip=True, max_urls=4)
    assert snapshot("a", times=False) == snapshot("b", times=False)


@pytest.mark.parametrize("max_urls", [4, 100])
def test_an_unchanged_site_changes_no_byte_and_no_mtime(max_urls):
    options = {"max_urls": max_urls, "html": True, "text": True, "robots": True}
    build(paths(range(9)), **options)
    before = snapshot()
    assert build(paths(range(9)), now=NOW + timedelta(1), **options).outcome == "unchanged"
    assert snapshot() == before


def test_a_hundred_new_urls_among_200_000_rewrite_one_file_and_the_index():
    build(f"{SITE}/{n}" for n in range(200_000))
    before = snapshot()
    report = build([f"{SITE}/{n}" for n in [*range(200_000), *(n * 1_999.5 for n in range(100))]])
    changed = sorted(name for name, file in snapshot().items() if file != before.get(name))
    assert changed == report.written == ["sitemap-5.xml", "sitemap.xml"]


def test_the_index_dates_each_file_by_its_last_change():
    entries = [Entry(f"/{n}", f"2024-01-0{n + 1}") for n in range(6)]
    build(entries, max_urls=2)
    assert index_dates() == ["2024-01-02", "2024-01-04", "2024-01-06"]
    report = build(entries[:2] + entries[3:], max_urls=2)
    assert report.written == ["sitemap-2.xml", "sitemap.xml"]
    assert index_dates() == ["2024-01-02", NOW.isoformat(), "2024-01-06"]


@given(
    st.lists(
        st.tuples(
            st.dictionaries(st.integers(0, 24), st.integers(0, 3), min_size=1),
            st.sampled_from([{}, {}, {"gzip": True}, {"max_urls": 3}, {"exclude": "/1*"}]),
            st.sampled_from([None, "1$", "2"]),
        ),
        max_size=4,
    )
)
def test_after_any_history_the_files_hold_just_what_the_source_says(builds):
    for pages, options, section in builds:
        pages = {99: 0, **pages}
        entries = [
            Entry(f"/{n}", f"202{v}-01-01", images=[f"/{'i' * 150 * v}"]) for n, v in pages.items()
        ]
        rules = [{"regex": section, "section": "part"}] if section else []
        options = {"max_urls": 5, "max_bytes": 2_500, **options}
        build(entries, force=True, rules=rules, **options)
        kept = {n: v for n, v in pages.items() if "exclude" not in options or str(n)[0] != "1"}
        assert values("lastmod") == {f"{SITE}/{n}": f"202{v}-01-01" for n, v in kept.items()}
        assert len(locs()) == len(kept)
        assert sorted(Path().iterdir()) == sorted(files())
        for path in files()[1:]:
            assert 0 < len(parse(path)) <= options["max_urls"]
            assert path.stat().st_size <= 2_500


def test_the_index_does_not_follow_a_clock_that_falls_back():
    for count, year in (3, 2026), (4, 2020):
        build(paths(range(count)), max_urls=2, now=datetime(year, 1, 1, tzinfo=UTC))
    assert parse("sitemap.xml")[1].findtext(f"{NS}lastmod") == "2026-01-01T00:00:01+00:00"


def test_a_smaller_rebuild_removes_our_files_and_no_others():
    build(paths(range(5)), max_urls=2)
    Path("sitemap-extra.xml").write_text("<urlset/>")
    build(paths([0, 4]), max_urls=2)
    assert sorted(snapshot()) == ["sitemap-extra.xml", "sitemap.xml"]


def test_files_that_were_wiped_or_edited_come_back_the_same():
    build(paths(range(9)), output="out", max_urls=2)
    before = snapshot("out", times=False)
    Path("out/sitemap-2.xml").unlink()
    Path("out/sitemap-3.xml").write_text("oops")
    build(paths(range(9)), output="out", max_urls=2)
    assert snapshot("out", times=False) == before


def test_a_lost_state_takes_over_the_published_sitemap():
    entries = [Entry(f"/{n}", "2024-01-01", priority=0.5) for n in range(3, 9)]
    build(entries, max_urls=4)
    report = build([*entries, "/1"], max_urls=4)
    before = snapshot()
    shutil.rmtree(Path(report.state).parent)
    with pytest.raises(NotPublishedError):
        build(["/1"], max_urls=4)
    report = build([*entries, "/1"], max_urls=4, now=NOW + timedelta(9))
    assert (report.outcome, report.added) == ("unchanged", 0)
    assert snapshot() == before


@pytest.mark.parametrize(
    ("before", "after", "held"), [(20, 15, True), (25, 20, False), (8, 4, False)]
)
def test_a_large_loss_is_held_back_until_forced(cli, before, after, held):
    Path("urls.txt").write_text("\n".join(f"{SITE}/{n}" for n in range(before)))
    cli("build", "urls.txt")
    Path("urls.txt").write_text("\n".join(f"{SITE}/{n}" for n in range(after)))
    for _ in range(2 if held else 1):
        result = cli("build", "urls.txt")
        assert (result.exit_code, len(locs())) == ((3, before) if held else (0, after))
        assert (
            ("--force" in result.stderr) == ("5 no longer in any source" in result.stdout) == held
        )
    assert cli("build", "urls.txt", "--force").exit_code == 0
    assert len(locs()) == after


def test_an_empty_sitemap_is_never_published():
    build(["/a"])
    with pytest.raises(NotPublishedError, match="empty"):
        build(["/a"], exclude="*", force=True)
    assert locs() == [f"{SITE}/a"]


def test_another_tools_sitemap_is_guarded_and_then_copied():
    theirs = "".join(f"<url><loc>{SITE}/en/{n}</loc></url>" for n in range(10))
    Path("sitemap.xml").write_text(f"<urlset>{theirs}</urlset>")
    with pytest.raises(NotPublishedError, match="lose 9 of its 10"):
        build(["/1"])
    (warning,) = build(paths(range(10))).warnings
    assert theirs in Path(warning.partition("kept as ")[2].removesuffix(".")).read_text()


@pytest.mark.parametrize(("error", "added"), [(SourceError, []), (IncompleteError, ["/new"])])
def test_a_source_that_fails_halfway_withdraws_nothing(error, added):
    def rows():
        yield from ["/new"] * 5_000
        raise error("the connection was lost")

    build(["/a", "/b"], ["/c", "/d"])
    report = build(rows(), ["/c"])
    assert report.failures == ["the connection was lost"]
    assert locs(without=SITE) == ["/a", "/b", "/c", *added]


def test_a_source_that_is_no_longer_named_takes_its_urls_along():
    Path("a.txt").write_text(f"{SITE}/a\n{SITE}/both")
    Path("b.txt").write_text(f"{SITE}/b\n{SITE}/both")
    assert build("*.txt").listed == 3
    build("a.txt")
    assert locs(without=SITE) == ["/a", "/both"]


def test_a_dry_run_changes_nothing(cli):
    assert build(["/a"], dry_run=True).written == ["sitemap.xml"]
    assert not snapshot()
    build(["/a"])
    before = snapshot()
    assert build(["/a", "/b"], dry_run=True).added == 1
    assert snapshot() == before
    assert build(["/a", "/b"]).added == 1


def test_two_runs_on_one_state_exclude_each_other():
    def rows():
        with pytest.raises(sitemill.SitemillError, match="Another sitemill run"):
            build(["/second"])
        yield "/first"

    build(rows())
    assert locs(without=SITE) == ["/first"]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.write_bytes(b"junk" * 500), "Move it away"),
        (lambda path: sqlite3.connect(path).execute("PRAGMA user_version = 99"), "Upgrade"),
    ],
)
def test_a_state_that_cannot_be_used_is_named(cli, spoil, said):
    build(["/a"], state="state.db")
    spoil(Path("state.db"))
    result = cli("build", "-", "--state", "state.db", input=f"{SITE}/b")
    assert (result.exit_code, locs(without=SITE)) == (3, ["/a"])
    assert said in result.stderr


def test_the_state_holds_no_secret_and_lies_outside_the_output(serve):
    site = serve({"/": page("Home")})
    start = site.url.replace("//", "//ann:hunter2@")
    report = sitemill.build(start, headers={"X-Token": "hunter2"})
    assert list(snapshot()) == ["sitemap.xml"]
    assert all(b"hunter2" not in path.read_bytes() for path in Path(report.state).parent.iterdir())


def test_robots_txt_gains_our_line_once_and_filters_every_source():
    original = b"# mine\r\nUser-agent: *\r\nDisallow: /cart\r\n"
    Path("robots.txt").write_bytes(original)
    assert "does not name the sitemap" in build(["/a", "/cart"]).next_steps[0]
    for _ in range(2):
        assert not build(["/a", "/cart"], robots=True).next_steps
    assert Path("robots.txt").read_bytes() == original + f"Sitemap: {SITE}/sitemap.xml\r\n".encode()
    assert locs(without=SITE) == ["/a"]


def test_a_recent_sitemap_holds_only_what_changed_lately():
    entries = [Entry("/old", "2026-01-01"), Entry("/new", "2026-05-30"), "/undated"]
    build(entries, recent=7)
    assert [url[0].text for url in parse("sitemap-recent.xml")] == [f"{SITE}/new"]
    assert build(entries, recent=7, now=NOW + timedelta(30)).deleted == ["sitemap-recent.xml"]


def test_sites_on_two_hosts_get_a_sitemap_each(serve):
    one, two = serve({"/": page("One")}), serve({"/": Reply(status=403)})
    report = sitemill.build(
        one.url, two.url.replace("127.0.0.1", "localhost"), ["https://c.example/"]
    )
    assert [host.outcome for host in report.hosts] == ["published", "published", "failed"]
    assert locs(f"127.0.0.1_{one.server_port}") == [f"{one.url}/"]
    assert locs("c.example") == ["https://c.example/"]
    assert not report.complete


def test_every_keeps_time_through_a_failure_a_suspend_and_a_clock_set_back(cli, monkeypatch):
    hour, started = 3_600, []
    clock = SimpleNamespace(now=0, strftime=time.strftime, localtime=time.localtime)
    jumps = {13 * hour: 10 * hour, 24 * hour: -100 * hour}
    lists = [f"{SITE}/a", "", f"{SITE}/a", f"{SITE}/a", f"{SITE}/a\n{SITE}/b"]
    real_build = sitemill.build

    def slow_build(*sources, **options):
        started.append(clock.now // hour)
        Path("urls.txt").write_text(lists.pop(0))
        clock.now += hour // 2
        return real_build(*sources, **options)

    def sleep(seconds):
        if not lists:
            raise KeyboardInterrupt
        clock.now += seconds + jumps.pop(clock.now, 0)

    clock.time, clock.sleep = lambda: clock.now, sleep
    monkeypatch.setattr("sitemill.cli.build.time", clock)
    monkeypatch.setattr("sitemill.build", slow_build)
    assert cli("build", "urls.txt", "--every", "6h").exit_code == 130
    assert started == [0, 6, 12, 23, -76]
    assert locs(without=SITE) == ["/a", "/b"]


def test_a_page_of_too_many_links_is_cut_short_with_a_warning(serve, monkeypatch):
    monkeypatch.setattr("sitemill.crawl.examiner.MAX_LINKS", 2)
    site = serve({"/": page("Home", "/a", "/b", "/c"), **{f"/{n}": page(n) for n in "abc"}})
    report = sitemill.build(site.url)
    assert locs(without=site.url) == ["/", "/a", "/b"]
    assert "Only that much of it was read" in report.warnings[0]
