"""The robots.txt matcher, its linting, and the fetching of the file."""

import base64
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemill import Robots
from sitemill.formats.robots.edit import add_sitemap
from sitemill.model.errors import SourceError
from sitemill.model.notes import Notes
from sitemill.model.settings import Settings
from sitemill.net.client import Client
from sitemill.sources.robots import fetch_robots
from tests.support.needs import shared
from tests.support.site import Reply, redirect

SITEMAP = "https://example.com/sitemap.xml"


def rules(*lines):
    return Robots.parse("\n".join(["User-agent: *", *lines]))


def fetched(site):
    notes = Notes()
    with Client(Settings(), home=site.url) as client:
        return fetch_robots(client, f"{site.url}/some/page?x=1", notes), notes.warnings


def test_the_longest_rule_wins_and_wildcards_work():
    robots = rules("Disallow: /shop/", "Allow: /shop/new", "Disallow: /*.csv$", "Disallow: /?")
    paths = "/shop/new / /a.csv /?q=1 /shop/old /a.csv?x".split()
    lines = [(v.allowed, v.line) for v in map(robots.verdict, paths)]
    assert lines == [(True, 3), (True, None), (False, 4), (False, 5), (False, 2), (True, None)]


def test_groups_match_whole_names_and_merge():
    robots = Robots.parse(
        "User-agent: map\nDisallow: /map\n"
        "User-agent: MapBot\nDisallow: /one\n"
        f"User-agent: mapbot/2.0\nSitemap: {SITEMAP}\nUser-agent: other\nDisallow: /two\n"
    )

    def blocked(agent):
        return [path for path in ("/map", "/one", "/two") if not robots.allows(path, agent)]

    assert blocked("MAPBOT") == blocked("Mozilla/5.0 (compatible; MapBot/1.0)") == ["/one", "/two"]
    assert blocked("map") == ["/map"]
    assert blocked("other") == ["/two"]
    assert blocked("mapper") == []
    assert robots.restricts("map")
    assert not robots.restricts("mapper")


def test_googles_special_crawlers_fall_back_to_googlebot():
    robots = Robots.parse("User-agent: Googlebot\nDisallow: /a\nUser-agent: *\nDisallow: /b")
    assert [robots.allows(path, "Googlebot-Image") for path in ("/a", "/b")] == [False, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_bom_hides_no_group(encoding, newline):
    robots = Robots.parse(f"User-agent: *{newline}Disallow: /x".encode(encoding))
    assert robots.verdict("https://example.com/x").line == 2


@pytest.mark.parametrize(
    ("rule", "url"),
    [
        ("/café", "/caf%c3%a9"),
        ("/caf%C3%A9", "/café"),
        ("/%7Ejo", "/~jo"),
        ("/a b", "/a%20b"),
        ("/*filter[", "/?filter%5Bsize%5D=1"),
        ("/file-%2A.html", "/file-*.html"),
        ("/foo-%24", "/foo-$"),
        ("/?q", "https://example.com?q"),
    ],
)
def test_spellings_of_one_address_match(rule, url):
    assert not rules(f"Disallow: {rule}").allows(url)


def test_many_stars_are_answered_without_backtracking():
    robots = rules("Disallow: /" + "*a" * 200 + "*b$")
    assert robots.allows("/" + "a" * 2_000)
    assert not robots.allows("/" + "a" * 2_000 + "b")


patterns = st.builds("/{}{}".format, st.text("ab/*", max_size=5), st.sampled_from(["", "$"]))


@given(st.lists(st.tuples(patterns, st.booleans()), max_size=6), st.text("ab/", max_size=6))
def test_verdicts_agree_with_trying_every_rule(listed, path):
    robots = rules(*(f"{'Allow' if allow else 'Disallow'}: {p}" for p, allow in listed))
    matching = [
        (len(p), allow) for p, allow in listed if re.match(p.replace("*", ".*"), f"/{path}")
    ]
    assert robots.allows(f"/{path}") == max(matching, default=(0, True))[1]


@pytest.mark.parametrize(
    ("text", "kind", "line"),
    [
        (b"User-agent: *\nDisalow: /a", "typo", 2),
        (b"User-agent: *\nDesallow: /a", "typo", 2),
        (b"User-agent: *\n\nDisallow /a", "missing-colon", 3),
        (b"User-agent: *\nDisallow /a /b", "missing-colon", 2),
        (b"User-agent: *\nNoindex: /a", "unknown-field", 2),
        (b"Disallow: /a\nUser-agent: *", "no-group", 1),
        (b"User-agent: *\nDisallow: admin/", "bad-path", 2),
        (b"User-agent: *\nCrawl-delay: soon", "bad-delay", 2),
        (b"# map\nSitemap: /sitemap.xml", "relative-sitemap", 2),
        (b"User-agent: *\nDisallow: /caf\xe9", "encoding", 2),
        ("User-agent: *".encode("utf-16"), "encoding", None),
        (b"<!DOCTYPE html>\n<p>Not here", "html", None),
        pytest.param((b"#" * 999 + b"\n") * 600, "too-large", 513, id="large"),
    ],
)
def test_faults_are_named_with_their_line(text, kind, line):
    assert [(p.kind, p.line) for p in Robots.parse(text).problems] == [(kind, line)]


def test_the_fetch_follows_a_redirect_and_makes_sitemaps_absolute(serve):
    text = "User-agent: *\nDisallow: /x\n\nsitemap: /Maps/A.xml\n"
    site = serve({"/robots.txt": redirect("/moved.txt"), "/moved.txt": text})
    robots, warnings = fetched(site)
    assert not robots.allows("/x")
    assert robots.sitemaps == [f"{site.url}/Maps/A.xml"]
    assert "line 4" in warnings[0]
    assert "sitemill" in site.requests[0].headers["User-Agent"].lower()


@pytest.mark.parametrize(("status", "warns"), [(404, False), (401, True), (403, True)])
def test_a_client_error_allows_everything(serve, status, warns):
    robots, warnings = fetched(serve({"/robots.txt": Reply("User-agent: *\nDisallow: /", status)}))
    assert robots.allows("/x")
    assert bool(warnings) == warns


def test_a_server_error_stops_with_the_reason(serve):
    with pytest.raises(SourceError, match="answered 503"):
        fetched(serve({"/robots.txt": Reply(status=503, headers={"Retry-After": "0"})}))


def test_too_many_requests_is_retried(serve):
    answers = [Reply(status=429, headers={"Retry-After": "0"}), "User-agent: *\nDisallow: /x"]
    robots, _ = fetched(serve({"/robots.txt": lambda request: answers.pop(0)}))
    assert not robots.allows("/x")


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (b"", f"Sitemap: {SITEMAP}\n"),
        (b"# caf\xe9\r\nUser-agent: *\r\nDisallow: /a", f"\r\nSitemap: {SITEMAP}\r\n"),
        (f"# Sitemap: {SITEMAP}\n".encode(), f"Sitemap: {SITEMAP}\n"),
        (b"SITEMAP:https://EXAMPLE.com/sitemap.xml # ours", ""),
    ],
)
def test_the_sitemap_line_is_added_once_and_all_else_kept(before, added):
    after = add_sitemap(before, SITEMAP)
    assert after == before + added.encode() == add_sitemap(after, SITEMAP)


@pytest.mark.parametrize("before", ["User-agent: *".encode("utf-16"), b"#\n" * 256_000], ids=len)
def test_the_sitemap_line_goes_where_it_can_be_read(before):
    after = add_sitemap(before, SITEMAP)
    assert before in after
    assert Robots.parse(after).sitemaps == [SITEMAP]


def test_utf16_with_a_stray_byte_takes_the_sitemap_line_once():
    after = add_sitemap("User-agent: *".encode("utf-16") + b"\n", SITEMAP)
    assert Robots.parse(after).sitemaps == [SITEMAP]
    assert add_sitemap(after, SITEMAP) == after


@given(st.binary(max_size=60))
def test_any_file_takes_the_sitemap_line(raw):
    after = add_sitemap(b"#" + raw, SITEMAP)
    assert after.startswith(b"#" + raw)
    assert SITEMAP in Robots.parse(after).sitemaps


def test_googles_cases_pass_except_where_they_depart_from_the_rfc():
    cases = json.loads(shared("data/robotstxt-spec-test/cases.json").read_bytes())
    failed = []
    for case in cases:
        text = case.get("robots_txt")
        robots = Robots.parse(base64.b64decode(case["robots_txt_base64"]) if text is None else text)
        if robots.allows(case["url"], case["user_agent"]) != (case["expected"] == "allowed"):
            failed.append(case)
    assert (len(cases), len(failed)) == (400, 7)
    assert all(case.get("departs_from_rfc9309") for case in failed)


def test_crawler_commons_expectations_hold_except_for_its_own_leniency():
    folder = shared("data/crawler-commons")
    checks, differing = 0, []
    for name, expected in json.loads((folder / "expected.json").read_bytes())["robots"].items():
        robots = Robots.parse((folder / name).read_bytes())
        for check in expected.get("checks", ()):
            checks += 1
            if robots.allows(check["url"], check["user_agent"]) != check["allowed"]:
                differing.append(check["user_agent"])
        for agent, delay in expected.get("crawl_delay_s", {}).items():
            assert robots.crawl_delay(agent) == delay
        bare_urls = sum("put `Sitemap:`" in problem.fix for problem in robots.problems)
        if "sitemap_count" in expected:
            assert len(robots.sitemaps) + bare_urls == expected["sitemap_count"]
    assert (checks, len(differing)) == (84, 8)
    assert all(agent[-1].isdigit() for agent in differing)


def test_real_files_are_read():
    files = {p.stem: Robots.parse(p.read_bytes()) for p in shared("data/real-robots").glob("*.txt")}
    assert len(files) == 20
    assert sum(line.field == "sitemap" for r in files.values() for line in r.lines) == 38
    assert all(robots.allows("/robots.txt") for robots in files.values())
    assert not files["www.google.com"].allows("/search?q=x")
    assert files["www.google.com"].allows("/search/about")
