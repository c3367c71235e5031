"""`coverage` through Google's API, and its output."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import sitemill
from tests.support import exports
from tests.support.blog import Blog, configure
from tests.support.exports import CRAWLED
from tests.support.google import Google, fault

SITE = "http://www.shop.localhost/"
DUPLICATE = "Duplicate, Google chose different canonical than user"
TODAY = datetime(2025, 3, 3, 12, tzinfo=UTC)


@pytest.fixture
def google(serve, monkeypatch):
    mock = Google(serve)
    mock.sites = {
        "sc-domain:shop.localhost": "siteRestrictedUser",
        "sc-domain:hop.localhost": "siteOwner",
    }
    monkeypatch.setenv("SITEMILL_GOOGLE_CREDENTIALS", mock.service_account())
    configure(mock.settings)
    return mock


def listed(count, **options):
    locs = [f"{SITE}{'blog' if n % 5 else 'shop'}/{n}" for n in range(count)]
    sitemill.build(locs, **options)
    return locs


def on_day(day, *files, **options):
    now = TODAY + timedelta(days=day)
    return sitemill.coverage(*files, config="sitemill.toml", now=now, **options)


@pytest.mark.parametrize("through", ["api", "exports"])
def test_the_seven_of_475_pages_are_named(google, cli, through):
    locs = listed(475)
    missing = dict.fromkeys(locs[100:105], CRAWLED) | dict.fromkeys(locs[300:302], DUPLICATE)
    indexed = [loc for loc in locs if loc not in missing]
    google.not_indexed, google.shown, google.page_size = missing, indexed[:440], 200
    files = [
        exports.write_zip("indexed.zip", exports.tables(indexed)),
        exports.write_zip("crawled.zip", exports.tables(locs[100:105], CRAWLED)),
        exports.write_zip("duplicate.zip", exports.tables(locs[300:302], DUPLICATE)),
        "--offline",
    ]
    result = cli("coverage", *files * (through == "exports"))
    assert result.exit_code == 0
    assert "475 pages. In Google: 468 indexed, 7 not indexed, 0 not known." in result.stdout
    assert {word for word in result.stdout.split() if word in locs} == missing.keys()
    assert len(google.inspected) == (35 if through == "api" else 0)

    stored = json.loads(cli("coverage", "--offline", "--json").stdout)
    against = [page for page in stored["pages"] if page["status"] == "not-indexed"]
    assert {page["url"]: page["reason"] for page in against} == missing
    sections = {s["section"]: (s["listed"], s["not_indexed"]) for s in stored["sections"]}
    assert sections == {"blog": (380, 5), "shop": (95, 2)}


def test_no_evidence_is_never_not_indexed(google, cli):
    locs = listed(3)
    assert "0 indexed, 0 not indexed, 3 not known" in cli("coverage", "--offline").stdout
    google.not_indexed = {locs[0]: ""}
    assert "2 indexed, 0 not indexed, 1 not known" in cli("coverage").stdout


@pytest.mark.parametrize("whose", ["ours", "Google's"])
def test_a_spent_quota_goes_on_the_next_day(google, whose):
    locs = listed(42)
    google.not_indexed = dict.fromkeys(locs, CRAWLED)
    if whose == "ours":
        configure(google.settings + "inspections = 39")
    else:
        google.quota = 39
    first = on_day(0)
    assert first.total.unknown == 3
    assert "inspected: 3" in first.failures[0] and "tomorrow" in first.failures[0]
    if whose == "ours":
        assert on_day(0.2).failures and len(google.inspected) == 39

    google.quota = 100
    second = on_day(1)
    assert not second.failures and set(google.inspected) == set(locs)
    assert [(t.day, t.unknown) for t in second.history] == [("2025-03-03", 3), ("2025-03-04", 0)]


def test_verdicts_are_renewed_when_they_grow_old(google):
    locs = listed(4)
    google.not_indexed = {locs[0]: CRAWLED}
    on_day(0)
    google.inspected, google.not_indexed = [], {locs[1]: CRAWLED}
    on_day(0.1)
    assert not google.inspected
    assert on_day(1).total.indexed == 4 and google.inspected == locs[:1]
    assert [page.url for page in on_day(14.5).pages] == [locs[1]]


def test_the_likeliest_problems_are_inspected_first(google):
    locs = listed(6)
    line = (
        '192.0.2.1 - - [01/Mar/2025:10:00:00 +0000] "GET /{} HTTP/1.1" {} 1 "-" "Googlebot/2.1"\n'
    )
    statuses = {locs[0]: 500} | dict.fromkeys(locs[2:], 200)
    Path("a.log").write_text(
        "".join(line.format(u.removeprefix(SITE), s) for u, s in statuses.items())
    )
    configure(google.settings + "inspections = 1")
    on_day(0, "a.log")
    on_day(1)
    assert google.inspected == locs[:2]


@pytest.mark.parametrize(("status", "words"), [(500, "again later"), (401, "Make a new key")])
def test_a_failure_in_mid_inspection_keeps_what_was_learned(google, cli, status, words):
    locs = listed(22)
    google.trouble = lambda r: (
        len(google.inspected) >= 20 and "inspect" in r.path and fault(status, "No")
    )
    result = cli("coverage")
    assert result.exit_code == 3 and words in result.stderr
    assert "20 indexed, 0 not indexed, 2 not known" in result.stdout
    google.trouble = lambda request: None
    assert cli("coverage").exit_code == 0 and sorted(google.inspected) == sorted(locs)


def test_a_token_that_lapses_is_renewed(google):
    listed(5)
    google.trouble = lambda request: google.tokens.clear() if len(google.requests) == 5 else None
    assert on_day(0).total.indexed == 5


def test_our_own_findings_stand_beside_googles_reason(serve, google, cli):
    blog = Blog(serve)
    blog.write("thin/", body="<p>Coming soon.</p>")
    Path("public/a/index.html").write_bytes(Path("public/index.html").read_bytes())
    blog.build()
    google.sites = {blog.url: "siteOwner"}
    google.not_indexed = {f"{blog.url}thin/": CRAWLED, f"{blog.url}a/": DUPLICATE}
    lines = [line.strip() for line in cli("coverage").stdout.splitlines()]
    assert lines[2:] == [
        f"Not indexed: {CRAWLED}",
        f"{blog.url}thin/  (crawled 2024-05-06)",
        "It has only 2 words of its own.",
        "",
        f"Not indexed: {DUPLICATE}",
        f"{blog.url}a/  (crawled 2024-05-06)",
        f"Google prefers {blog.url}",
        f"It has the same content as {blog.url}.",
    ]


def test_a_pdf_is_not_faulted_for_what_only_pages_have(serve, google):
    blog = Blog(serve)
    Path("public/guide.pdf").write_bytes(b"%PDF-1.4")
    blog.build()
    google.sites, google.not_indexed = {blog.url: "siteOwner"}, {f"{blog.url}guide.pdf": CRAWLED}
    assert [page.findings for page in on_day(0).pages] == [[]]


def test_sections_come_from_rules_or_the_first_folder():
    paths = "", "about/", "blog/", "blog/a?next=/x", "blog/sale", "contact"
    rules = [{"match": "*sale", "section": "offers"}]
    sitemill.build([SITE + path for path in paths], rules=rules)
    result = sitemill.coverage(show="all")
    assert {s.section: s.listed for s in result.sections} == {"blog": 2, "offers": 1, "(other)": 3}
    assert [page.section for page in result.pages][1:5] == ["(other)", "blog", "blog", "offers"]


def test_csv_has_every_page_and_runs_no_formula(google, cli):
    locs = listed(3)
    google.not_indexed = {locs[1]: "=1+1"}
    rows = list(csv.DictReader(io.StringIO(cli("coverage", "--format", "csv").stdout)))
    assert {row["url"]: row["reason"] for row in rows if row["status"] != "indexed"} == {
        locs[1]: "'=1+1"
    }
    assert len(rows) == 3


def test_history_is_bounded():
    listed(2)
    configure()
    for day in 0, 400, 800:
        history = on_day(day).history
    assert [totals.day[:4] for totals in history] == ["2026", "2027"]
