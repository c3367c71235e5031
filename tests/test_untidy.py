"""Sitemaps as people really save them, and other projects' samples."""

import gzip
import json

import pytest

import sitemill
from sitemill.formats.sitemap.reader import parse
from tests.support.needs import shared
from tests.support.sitemaps import forbid_requests

HOME = "http://127.0.0.1:8120"

# The third URL's path, and the rule and line that `check` reports.
TEN = {
    "good.xml": ("/p3", None, None),
    "bom.xml": ("/p3", None, None),
    "amp-ok.xml": ("/p?a=1&b=2", None, None),
    "copy-param.xml": ("/p?a=1&copy=2&region=3", None, None),
    "cdata.xml": ("/p?a=1&b=2", None, None),
    "padded.xml": ("/p3", None, None),
    "mixeddate.xml": ("/p3", None, None),
    "gz.xml.gz": ("/p3", None, None),
    "gz2.xml.gz": ("/p3", "packed-twice", None),
    "gz-named-xml.xml": ("/p3", "packing", None),
    "plain-named.xml.gz": ("/p3", "packing", None),
    "blank.xml": ("/p3", "outside-xml", 1),
    "bom-blank.xml": ("/p3", "outside-xml", 1),
    "phpwarn.xml": ("/p3", "outside-xml", 1),
    "trailing.xml": ("/p3", "outside-xml", 14),
    "utf16-declared.xml": ("/p3", "encoding", 1),
    "utf16-notepad.xml": ("/p3", "encoding", 1),
    "cp1252.xml": ("/café", "encoding", 5),
    "latin1-declared.xml": ("/café", "encoding", 5),
    "ns084.xml": ("/p3", "namespace", 2),
    "nshttps.xml": ("/p3", "namespace", 2),
    "nons.xml": ("/p3", "namespace", 2),
    "img-undeclared.xml": ("/p3", "namespace", 5),
    "smart.xml": ("/p3", "curly-quotes", 1),
    "amp.xml": ("/p?a=1&b=2", "bare-ampersand", 5),
    "nbsp.xml": ("/p3", "html-entity", 5),
    "baddate.xml": ("/p3", "bad-date", 5),
    "eudate.xml": ("/p3", "bad-date", 5),
    "prio-comma.xml": ("/p3", "bad-priority", 5),
}
OTHERS = {  # how many URLs, the exit code of `read`, and the rules that `check` reports
    "relative.xml": (10, 0, {"relative-url"}),
    "noloc.xml": (9, 0, {"missing-loc"}),
    "trunc.xml": (5, 3, {"cut-short"}),
    "html.xml": (0, 3, {"not-a-sitemap"}),
    "empty.xml": (0, 3, {"not-a-sitemap"}),
    "idx-self.xml": (10, 0, {"index-loop"}),
    "idx-twice.xml": (10, 0, {"index-loop", "nested-index"}),
    "idx-a.xml": (10, 0, {"index-loop", "nested-index"}),
    "idx-404.xml": (10, 3, {"child-failed"}),
    "idx-badchild.xml": (10, 3, {"not-a-sitemap"}),
}


@pytest.fixture
def offline(monkeypatch):
    forbid_requests(monkeypatch)


def test_every_untidy_file_has_its_expectation():
    assert {path.name for path in shared("untidy").glob("*.xml*")} == {*TEN, *OTHERS}


@pytest.mark.parametrize("name", TEN)
def test_an_untidy_file_gives_its_ten_urls_and_its_one_fault(name, cli, offline):
    third, rule, line = TEN[name]
    path = shared(f"untidy/{name}")
    read = cli("read", path)
    paths = [third if number == 3 else f"/p{number}" for number in range(1, 11)]
    assert (read.exit_code, read.stdout.split()) == (0, [HOME + path for path in paths])
    report = sitemill.check(path, skip=["local-address", "url-not-encoded"])
    assert [(f.rule, f.line) for f in report.findings] == ([(rule, line)] if rule else [])


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize("name", OTHERS)
def test_a_damaged_file_or_index_gives_what_can_be_had(name, served, cli, serve, monkeypatch):
    count, exit_code, rules = OTHERS[name]
    target = shared(f"untidy/{name}")
    if served:
        site = serve()
        for path in shared("untidy").glob("*.xml"):
            site.routes[f"/{path.name}"] = path.read_bytes().replace(
                HOME.encode(), site.url.encode()
            )
        target = f"{site.url}/{name}"
    else:
        forbid_requests(monkeypatch)
    read = cli("read", target)
    assert (len(read.stdout.split()), read.exit_code) == (count, exit_code)
    assert read.stderr
    if served:
        assert all(line.startswith(f"{site.url}/p") for line in read.stdout.split())
        assert len(site.paths) == len(set(site.paths))
    assert {f.rule for f in sitemill.check(target, skip="local-address").findings} == rules
    assert cli("check", target).exit_code == 1


@pytest.mark.parametrize(
    ("name", "field", "value", "said"),
    [
        ("baddate.xml", "lastmod", None, "line 5: The lastmod '0000-00-00 00:00:00'"),
        ("eudate.xml", "lastmod", None, "day-first or month-first"),
        ("prio-comma.xml", "priority", 0.8, ""),
        ("mixeddate.xml", "lastmod", "2025-03-01T10:00:00+02:00", ""),
    ],
)
def test_a_value_is_read_or_dropped_with_a_warning(name, field, value, said):
    warnings = []
    entries = list(sitemill.read_sitemap(shared(f"untidy/{name}"), on_warning=warnings.append))
    assert getattr(entries[2], field) == value
    assert [said in warning for warning in warnings] == ([True] if said else [])


def test_the_counts_of_crawler_commons_hold():
    folder = shared("data/crawler-commons")
    expected = json.loads((folder / "expected.json").read_text("utf-8"))["sitemaps"]
    for name, facts in expected.items():
        document = parse((folder / name).read_bytes(), facts["served_at"] or name)
        found = document.children if document.kind == "index" else document.batch.loc
        assert document.kind == facts["type"], name
        assert facts["url_count"] in (None, len(found)), name
        assert found == facts.get("urls", found), name
        assert set(facts.get("includes", ())) <= set(found), name
    assert len(expected) == 19


@pytest.mark.parametrize(
    ("name", "count", "exit_code"),
    [
        ("advertools/regular_sitemap.xml", 5, 0),
        ("advertools/regular_sitemap.xml.gz", 5, 0),
        ("advertools/zipped_sitemap.xml.gz", 5, 0),
        ("advertools/image_sitemap.xml", 2, 0),
        ("advertools/news_sitemap.xml", 6, 0),
        ("advertools/video_sitemap.xml", 6, 0),
        ("advertools/error_sitemap.xml", 0, 3),
        ("advertools/sitemap_index.xml", 0, 3),
        ("trafilatura/sitemap.xml", 84, 0),
        ("trafilatura/sitemap.xml.gz", 84, 0),
        ("trafilatura/sitemap-hreflang.xml", 3, 3),
        ("trafilatura/sitemap2.xml", 0, 3),
        ("feeds-blogger/feedburner.atom", 25, 0),
        ("feeds-wordpress/TechCrunch.xml", 20, 0),
    ],
)
def test_other_projects_samples_read_without_a_request(name, count, exit_code, cli, offline):
    result = cli("read", shared(f"data/{name}"))
    assert (len(result.stdout.split()), result.exit_code) == (count, exit_code)
    assert sitemill.check(shared(f"data/{name}")).urls == count


@pytest.mark.parametrize(
    ("name", "count"), [("advertools/sitemap_index.xml", 4), ("trafilatura/sitemap2.xml", 2)]
)
def test_sample_indexes_name_their_children(name, count):
    assert len(parse(gzip.compress(shared(f"data/{name}").read_bytes()), "x.gz").children) == count


def test_real_robots_files_are_linted_without_a_request(offline):
    paths = sorted(shared("data/real-robots").glob("*.txt"))
    report = sitemill.check(*paths)
    assert len(paths) == 20
    assert report.findings
    assert all(finding.rule.startswith("robots-") for finding in report.findings)
