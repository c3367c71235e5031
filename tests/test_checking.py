"""The rules of `check`, and how it shows what it finds."""

import json
import os
from datetime import UTC, datetime

import pytest

import sitemill
from sitemill.checks.registry import reference
from tests.support.needs import PROJECT
from tests.support.site import Reply, page, redirect
from tests.support.sitemaps import NS, SITE, index, link, saved, url, urlset

NOW = datetime(2025, 6, 1, 12, tzinfo=UTC)


def found(target, **options):
    findings = sitemill.check(target, now=NOW, **options).findings
    return [(finding.rule, finding.line) for finding in findings]


def tags(prefix, **values):
    return "".join(f"<{prefix}{name}>{v}</{prefix}{name}>" for name, v in values.items() if v)


def fields(**values):
    return url("/x", tags("", **values))


def video(**changes):
    usual = {"thumbnail_loc": f"{SITE}/t.jpg", "title": "T", "description": "D"}
    usual["content_loc"] = f"{SITE}/v.mp4"
    return url("/x", tags("video:", video=tags("video:", **usual | changes)))


def news(path="/x", language="en", date="2025-05-31"):
    publication = tags("news:", name="N", language=language)
    inside = tags("news:", publication=publication, publication_date=date, title="T")
    return url(path, tags("news:", news=inside))


IMAGE = tags("image:", image=tags("image:", loc=f"{SITE}/i.png"))
FAULTY = [
    ("invalid-url", url("/a b")),
    ("invalid-url", url("/50%")),
    ("invalid-url", url("ftp://example.com/a")),
    ("url-length", url("/" + "a" * 2_028)),
    ("url-not-encoded", url("/café")),
    ("url-fragment", url("/x#top")),
    ("url-credentials", url("https://ann:hunter2@example.com/x")),
    ("escaped-twice", url("/x?a=1&amp;amp;b=2")),
    ("duplicate-url", url("/a")),
    ("scheme-mismatch", url("http://example.com/x")),
    ("www-mismatch", url("https://www.example.com/x")),
    ("other-host", url("https://example.com:8443/x")),
    ("other-host", url("https://example.com.example.org/x")),
    ("bad-character", url("/x\x0b")),
    ("bad-date", fields(lastmod="2023-02-29")),
    ("bad-date", fields(lastmod="2024-05-06 07:08:09")),
    ("bad-date", fields(lastmod="2024-05-06T07:08:09+0200")),
    ("bad-date", url("/x", "<lastmod></lastmod>")),
    *(
        ("partial-date", fields(lastmod=date))
        for date in "2024 2024-05 2024-05-06T07:08Z 2024-05-06T07:08:09 2024-05-06Z".split()
    ),
    ("lastmod-future", fields(lastmod="2025-06-03")),
    ("lastmod-future", fields(lastmod="2025-06-01T13:00:00Z")),
    ("bad-changefreq", fields(changefreq="Daily")),
    ("bad-priority", fields(priority="1.1")),
    ("element-order", fields(priority="1", lastmod="2024-01-01")),
    ("unexpected-content", fields(lastmode="2024-01-01")),
    ("malformed-xml", url("/x", "<lastmod>2024-01-01</lastMod>")),
    ("unknown-extension", url("/x", '<m:mobile xmlns:m="urn:mobile"/>')),
    ("missing-field", url("/x", "<image:image/>")),
    ("missing-field", video(description=None)),
    ("missing-field", video(content_loc=None)),
    ("extension-value", video(content_loc=f"{SITE}/x")),
    ("extension-value", video(duration="0")),
    ("extension-value", news(language="en-US")),
    ("extension-schema", video(rating="4", duration="60")),
    ("extension-schema", video(title="T" * 101)),
    ("deprecated-field", video(category="Food")),
    ("too-many-items", url("/x", IMAGE * 1_001)),
    ("stale-news", news(date="2025-05-30T11:00:00Z")),
    *(
        ("hreflang-code", url("/x", link(code, "/x")))
        for code in ("en-UK", "es-419", "us", "en_GB")
    ),
    ("hreflang-repeated", url("/x", link("en", "/x") + link("EN", "/a"))),
    ("hreflang-return", url("/x", link("en", "/x") + link("de", "/a"))),
    ("hreflang-unlisted", url("/x", link("en", "/x") + link("de", "/y"))),
]
FINE = [
    url("/" + "a" * 2_027),
    url("/caf%C3%A9;v=1/@ann?q=a+b&amp;r=(1)"),
    fields(lastmod="2024-02-29T23:59:59.5+14:00", changefreq="never", priority="1"),
    fields(lastmod=" 2025-06-02 ", priority=" .5 "),
    video(duration="28800", rating="4.5", live="NO"),
    news(language="zh-tw"),
    url("/x", IMAGE * 1_000),
    url("/x", link("zh-Hant-TW", "/x") + link("x-default", "/x")),
]


@pytest.mark.parametrize(("rule", "entry"), FAULTY, ids=[rule for rule, _ in FAULTY])
def test_one_fault_gives_one_finding_on_its_line(rule, entry):
    assert found(saved(urlset("/a", "/b", entry, "/c"))) == [(rule, 5)]


@pytest.mark.parametrize("entry", FINE, ids=lambda entry: "")
def test_what_is_allowed_gives_no_finding(entry):
    assert found(saved(urlset("/a", entry))) == []


def test_a_generators_signature_and_an_ascii_declaration_are_no_errors():
    signed = urlset("/a").replace("<urlset", '<urlset generatedBy="WIX"')
    assert found(saved(signed)) == [("unknown-extension", 2)]
    assert found(saved(urlset("/a").replace("UTF-8", "us-ascii"))) == []


def test_the_line_is_that_of_the_field():
    entry = url("/x", "\n<lastmod>2024-01-01</lastmod>\n<priority>high</priority>\n")
    assert found(saved(urlset("<!-- one\ntwo -->", entry))) == [("bad-priority", 7)]


def test_limits_of_a_file(monkeypatch):
    assert found(saved(urlset())) == [("empty-sitemap", None)]
    full = [f"/{number}" for number in range(50_000)]
    assert found(saved(urlset(*full))) == []
    assert found(saved(urlset(*full, "/a"))) == [("too-many-urls", None)]
    assert found(saved(urlset(*map(news, full[:1_001])))) == [("too-many-items", 1_003)]
    monkeypatch.setattr("sitemill.checks.sitemaps.MAX_BYTES", 100)
    assert found(saved(urlset("/a"))) == [("too-large", None)]


@pytest.mark.parametrize(
    ("rule", "date"),
    [("lastmod-all-now", "2025-06-01T11:59:{:02}Z"), ("lastmod-all-equal", "2024-01-01")],
)
def test_dates_that_cannot_be_believed(rule, date):
    entries = [url(f"/{n}", tags("", lastmod=date.format(n))) for n in range(12)]
    assert found(saved(urlset(*entries))) == [(rule, None)]
    assert found(saved(urlset(*entries, fields(lastmod="2023-01-01")))) == []


@pytest.mark.parametrize("right", [NS, "http://www.w3.org/1999/xhtml"])
def test_a_namespace_changed_to_please_the_browser_is_explained(right):
    text = urlset(url("/a", link("en", "/a"))).replace(right, right.replace("http:", "https:"))
    (finding,) = sitemill.check(saved(text)).findings
    assert finding.rule == "namespace"
    assert f"not {right}. A browser shows" in finding.message
    assert next(sitemill.read_sitemap("sitemap.xml", on_warning=str)).alternates


def test_return_links_and_repeats_are_followed_across_files():
    both = link("en", "/en") + link("de", "/de")
    saved(urlset(url("/en", both), "/a"), "1.xml")
    saved(urlset(url("/de", both), "/a", url("/fr", link("en", "/en"))), "2.xml")
    assert found(saved(index(f"{SITE}/1.xml", f"{SITE}/2.xml"))) == [
        ("in-two-sitemaps", 4),
        ("hreflang-self", 5),
        ("hreflang-return", 5),
    ]


def test_a_development_address_is_a_warning_that_strict_fails_on(cli):
    saved(urlset("http://localhost:8000/a", "http://localhost:8000/b"))
    assert found("sitemap.xml") == [("local-address", 3)]
    assert cli("check", "sitemap.xml").exit_code == 0
    assert cli("check", "sitemap.xml", "--strict").exit_code == 1
    assert cli("check", "sitemap.xml", "--strict", "--skip", "local-address").exit_code == 0
    assert "Did you mean local-address?" in cli("check", "sitemap.xml", "--skip", "local").stderr


def test_a_local_file_is_held_to_its_base_url_and_the_robots_txt_beside_it():
    saved(urlset("/docs/a", "/shop/b"))
    assert found("sitemap.xml", base_url=f"{SITE}/docs") == [("out-of-scope", 4)]
    assert found("sitemap.xml", base_url="https://example.org") == [("cross-site", 3)]
    assert found("sitemap.xml", base_url="https://www.example.com")[0] == ("www-mismatch", 3)
    saved("User-agent: *\nDisallow: /shop/", "robots.txt")
    (finding,) = sitemill.check("sitemap.xml").findings
    assert (finding.rule, finding.line) == ("blocked-by-robots", 4)
    assert "line 2 of robots.txt (Disallow: /shop/)" in finding.message


def test_a_served_sitemap_is_held_to_its_folder_unless_robots_txt_names_it(serve):
    site = serve({"/robots.txt": "User-agent: Googlebot\nDisallow: /maps/b"})
    site.routes["/maps/s.xml"] = urlset(f"{site.url}/a", f"{site.url}/maps/b")
    target = f"{site.url}/maps/s.xml"
    assert found(target, skip="local-address") == [("out-of-scope", 3), ("blocked-by-robots", 4)]
    assert sorted(site.paths) == ["/maps/s.xml", "/robots.txt"]
    site.routes["/robots.txt"] = f"Sitemap: {target}"
    assert found(target, skip="local-address") == found(site.url, skip="local-address") == []


def test_cross_site_submission_is_confirmed_only_by_asking_live(serve):
    site, store = serve({"/a": page("A")}), serve()
    store.routes["/s.xml"] = urlset(f"{site.url}/a")
    site.routes["/robots.txt"] = f"Sitemap: {store.url}/s.xml"
    assert found(f"{store.url}/s.xml", skip="local-address") == [("cross-site", 3)]
    assert site.paths == []
    assert found(f"{store.url}/s.xml", skip="local-address", live=True) == []
    assert found(site.url, skip="local-address") == []


def test_live_reports_pages_that_fail_redirect_or_are_not_to_be_indexed(serve):
    pages = {
        "/fine": (page("Fine", head='<link rel="canonical" href="/fine">'), None),
        "/gone": (Reply(status=404), "listed-broken"),
        "/moved": (redirect("/fine"), "listed-redirect"),
        "/hidden": (page("H", head='<meta name="robots" content="noindex">'), "listed-noindex"),
        "/a.pdf": (Reply("", 200, {"X-Robots-Tag": "none"}, "application/pdf"), "listed-noindex"),
        "/copy": (page("C", head='<link rel="canonical" href="/fine">'), "listed-not-canonical"),
        "/closed": (page("Closed"), "listed-not-fetched"),
        "/fine?action=delete": (page("Deleted"), "listed-not-fetched"),
    }
    site = serve({path: reply for path, (reply, _) in pages.items()})
    site.routes["/robots.txt"] = "User-agent: sitemill\nDisallow: /closed"
    saved(urlset(*(site.url + path for path in pages)))
    assert found("sitemap.xml", skip="local-address") == site.paths == []
    expected = [(rule, line) for line, (_, rule) in enumerate(pages.values(), 3) if rule]
    assert found("sitemap.xml", skip="local-address", live=True) == expected
    assert sorted(site.paths) == sorted(["/robots.txt", *list(pages)[:-2]])


def test_what_cannot_be_fetched_is_incomplete_and_not_merely_invalid(serve, cli):
    site = serve({"/robots.txt": Reply(status=500)})
    assert cli("check", f"{site.url}/s.xml").exit_code == 3
    result = cli("check", saved(urlset(f"{site.url}/a")), "--live")
    assert result.exit_code == 3
    assert "robots-unreadable" in result.stdout


def test_a_robots_txt_is_linted_and_its_sitemaps_are_left_alone(serve):
    text = "User-agent: *\nDisallow: /\nDissallow: /x\nSitemap: /s.xml\nNoindex: /y"
    site = serve({"/robots.txt": text})
    assert (
        found(f"{site.url}/robots.txt")
        == found(saved(text, "robots.txt"))
        == [
            ("robots-typo", 3),
            ("robots-relative-sitemap", 4),
            ("robots-ignored", 5),
            ("robots-blocks-site", 2),
        ]
    )
    assert site.paths == ["/robots.txt"]
    assert found(saved("User-agent: *\nDisallow:", "robots.txt")) == [("robots-no-sitemap", None)]


def test_repeats_are_grouped_under_one_fix(cli):
    saved(urlset(*(url(f"/{n}", "<priority>high</priority>") for n in range(25))))
    result = cli("check", "sitemap.xml")
    lines = result.stdout.splitlines()
    assert lines[:2] == [
        "error: bad-priority (25 times)",
        "  sitemap.xml:3: The priority 'high' is not a number from 0.0 to 1.0.",
    ]
    assert lines[11] == "  ... and 15 more"
    assert result.stdout.count("Fix:") == result.exit_code == 1
    assert result.stderr == "Not valid: 25 errors. Checked 25 URLs in 1 sitemap.\n"
    assert cli("check", "sitemap.xml", "--all").stdout.count("'high'") == 25


def test_findings_as_json_and_as_github_annotations(cli):
    saved(urlset("/a", "/50%\n::x", "https://ann:hunter2@example.com/b"), "a,b.xml")
    output = cli("check", "a,b.xml", "--json").stdout
    first = json.loads(output)["findings"][0]
    assert first.keys() >= {"rule", "severity", "url", "line", "message", "fix"}
    assert (first["url"], first["severity"], first["line"]) == ("a,b.xml", "error", 4)
    assert "hunter2" not in output
    annotation, _ = cli("check", "a,b.xml", "--format", "github").stdout.splitlines()
    assert annotation.startswith(f"::error file=a%2Cb.xml,line=4,title=invalid-url::'{SITE}/50%25")


def test_the_rule_reference_is_current():
    path = PROJECT / "docs" / "rules.md"
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(reference(), "utf-8", newline="\n")
    assert path.read_text("utf-8") == reference()
