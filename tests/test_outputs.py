"""The files that go beside a sitemap, and sitemaps for other hosts."""

import re
from datetime import UTC, datetime
from pathlib import Path

import feedparser
import pytest
from lxml import etree

import sitemill
from sitemill import Entry
from tests.support import published
from tests.support.needs import PROJECT

SITE = "https://example.com"
NOW = datetime(2025, 3, 10, 12, tzinfo=UTC)


def test_the_example_site_lists_its_five_public_pages(cli):
    assert cli("build", PROJECT / "examples/site", "--base-url", SITE, "-o", ".").exit_code == 0
    dates = published.values("lastmod", without=SITE)
    assert sorted(dates) == ["/", "/about/", "/guides/", "/guides/basil/", "/guides/mint/"]
    assert all(date.startswith("2025-") for date in dates.values())


def test_a_text_sitemap_has_plain_urls_splits_and_goes_when_not_asked_for(cli):
    Path("urls.txt").write_text(f"{SITE}/a?x=1&y=2\n{SITE}/b\n{SITE}/café\n", encoding="utf-8")
    cli("build", "urls.txt", "--text", "--max-urls", 2)
    assert Path("sitemap.txt").read_bytes() == f"{SITE}/a?x=1&y=2\n{SITE}/b\n".encode()
    assert Path("sitemap-2.txt").read_bytes() == f"{SITE}/caf%C3%A9\n".encode()
    cli("build", "urls.txt")
    assert not list(Path().glob("sitemap*.txt"))


def test_the_feed_is_atom_with_the_newest_change_first(cli):
    Path("urls.csv").write_text(
        "loc,lastmod,title\n"
        f"{SITE}/day,2025-01-02,Salt & <pepper>\x0b 🍐\n"
        f"{SITE}/east?a&b,2025-01-02T01:00:00+09:00,\n"
        f"{SITE}/west,2025-01-01T23:00:00-05:00,West\n"
        f"{SITE}/undated,,Undated\n",
        encoding="utf-8",
    )
    Path("sitemill.toml").write_text('[websub]\nhub = "https://hub.example/"')
    assert cli("build", "urls.csv", "--feed").exit_code == 0
    feed = feedparser.parse(Path("sitemap.atom").read_bytes())
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [(entry.link, entry.title, entry.updated) for entry in feed.entries] == [
        (f"{SITE}/west", "West", "2025-01-01T23:00:00-05:00"),
        (f"{SITE}/day", "Salt & <pepper> 🍐", "2025-01-02T00:00:00+00:00"),
        (f"{SITE}/east?a&b", f"{SITE}/east?a&b", "2025-01-02T01:00:00+09:00"),
    ]
    assert feed.feed.updated == feed.entries[0].updated
    assert (feed.feed.id, feed.feed.author) == (f"{SITE}/sitemap.atom", "example.com")
    assert {link.rel: link.href for link in feed.feed.links} == {
        "alternate": f"{SITE}/",
        "self": f"{SITE}/sitemap.atom",
        "hub": "https://hub.example/",
    }


def test_the_feed_of_a_site_without_dates_is_empty_and_steady():
    sitemill.build([f"{SITE}/a"], feed=True)
    feed = feedparser.parse(Path("sitemap.atom").read_bytes())
    assert (feed.bozo, feed.entries) == (False, [])
    assert sitemill.build([f"{SITE}/a"], feed=True).written == []


def test_the_recent_sitemap_follows_the_clock_and_is_never_empty():
    entries = [Entry(f"{SITE}/new", "2025-03-08"), Entry(f"{SITE}/old", "2025-02-01")]
    sitemill.build(entries, recent=7, now=NOW)
    recent = etree.parse("sitemap-recent.xml")
    published.schema().assertValid(recent)
    assert [loc.text for loc in recent.iter(f"{published.NS}loc")] == [f"{SITE}/new"]
    assert published.locs(without=SITE) == ["/new", "/old"]
    sitemill.build(entries, recent=7, now=NOW.replace(month=4))
    assert not Path("sitemap-recent.xml").exists()


def test_a_sitemap_on_another_host_lists_the_sites_pages(cli):
    Path("urls.txt").write_text(f"{SITE}/a\n")
    result = cli("build", "urls.txt", "--gzip", "--sitemap-url", "https://files.example.net/maps")
    assert published.locs() == [f"{SITE}/a"]
    assert "https://files.example.net/maps/sitemap-1.xml.gz" in Path("sitemap.xml").read_text()
    assert "Sitemap: https://files.example.net/maps/sitemap.xml" in result.output


def test_each_host_gets_a_set_of_its_own(cli):
    Path("urls.txt").write_text(f"{SITE}/a\nhttps://shop.example.com/b\n{SITE}/c\n")
    assert cli("build", "urls.txt", "--per-host", "--gzip", "--text", "-o", "out").exit_code == 0
    assert published.locs("out/example.com", without=SITE) == ["/a", "/c"]
    shop = Path("out/shop.example.com")
    assert published.locs(shop) == (shop / "sitemap.txt").read_text().split()
    assert published.locs(shop) == ["https://shop.example.com/b"]
    assert "https://shop.example.com/sitemap-1.xml.gz" in (shop / "sitemap.xml").read_text()


def examples(language):
    text = (PROJECT / "docs/outputs.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def test_the_manuals_example_of_extensions_is_valid_and_reciprocal():
    [code] = examples("python")
    exec(code, {})
    published.assert_valid("public")
    german, english = sorted(published.elements("public"), key=len)
    assert english.findtext("{*}image/{*}loc") == f"{SITE}/door.jpg"
    assert english.findtext("{*}video/{*}title") == "Salt & pepper"
    for version in german, english:
        assert {link.get("hreflang") for link in version.iterfind("{*}link")} == {"en", "de"}


@pytest.mark.parametrize("template", examples("jinja"))
def test_the_manuals_templates_link_to_nested_pages(template):
    Path("own.jinja").write_text(template)
    sitemill.build([f"{SITE}/docs/start"], html=True, html_template="own.jinja")
    assert f'<a href="{SITE}/docs/start">Start</a>' in Path("sitemap.html").read_text()
