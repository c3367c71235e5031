"""Files past a limit, and sitemaps that lead where they must not."""

import gzip
import socket
from itertools import chain, repeat
from pathlib import Path

import pytest

from sitemill.net import access
from tests.support.site import Reply, redirect
from tests.support.sitemaps import SITE, index, saved, url, urlset

FIRST = f"{SITE}/a\n"
FEED = f"<rss><channel><item><link>{SITE}/a</link></item>"
PAST_A_LIMIT = {
    "bare ampersands": ("repair.MAX_FAULTS", urlset("/a", "/b?" + "&" * 200)),
    "broken entries": ("reader.MAX_FAULTS", urlset("/a", *["<url>x"] * 200)),
    "lines that are no URLs": ("reader.MAX_FAULTS", FIRST + "x\n" * 20_000 + FIRST),
    "comments": ("repair.MAX_SECTIONS", urlset("/a", "<!---->" * 200, "/b")),
    "a feed's tags": ("reader.MAX_FEED_TAGS", FEED + "<a>" * 200),
    "gzip streams": (
        "packing.MAX_MEMBERS",
        gzip.compress(FIRST.encode()) + gzip.compress(b"") * 200,
    ),
}


@pytest.mark.parametrize(("limit", "content"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_reading_stops_at_a_limit_and_gives_what_came_before(limit, content, cli, monkeypatch):
    monkeypatch.setattr(f"sitemill.formats.sitemap.{limit}", 100)
    result = cli("read", saved(content))
    assert (result.stdout, result.exit_code) == (FIRST, 3)
    assert "The file has over 100 " in result.stderr
    assert "cut short" not in result.stderr


@pytest.mark.parametrize("filler", ["<a>", "<a/>", " "])
def test_a_huge_entry_is_not_parsed(filler, cli):
    result = cli("read", saved(urlset("/a", url("/b", filler * (5_000_000 // len(filler))))))
    assert (result.stdout, result.exit_code) == (FIRST, 3)
    assert "over 4 MB in one entry" in result.stderr


@pytest.mark.parametrize("entry", ["<url id='1'>{}</url>", "<URL>{}</URL>"])
def test_many_odd_entries_are_not_taken_for_one_huge_one(entry, cli, monkeypatch):
    monkeypatch.setattr("sitemill.formats.sitemap.xml._WINDOW", 300)
    monkeypatch.setattr("sitemill.formats.sitemap.xml.MAX_ENTRY", 1_000)
    locs = [f"{SITE}/{number}" for number in range(200)]
    result = cli("read", saved(urlset(*(entry.format(f"<loc>{loc}</loc>") for loc in locs))))
    assert (result.stdout.split(), result.exit_code) == (locs, 0)


def test_endless_children_cost_only_themselves(serve, cli, monkeypatch):
    monkeypatch.setattr("sitemill.sources.sitemap_tree.MAX_DOWNLOAD", 2**20)
    monkeypatch.setattr("sitemill.sources.sitemap_tree._HELD_AT_MOST", 2**20)
    start = urlset("/a").removesuffix("</urlset>\n").encode()
    site = serve({"/endless": lambda request: Reply(chain([start], repeat(b" " * 65_536)))})
    site.routes["/large"] = urlset("/b", "<!--" + " " * 700_000 + "-->", "/c")
    site.routes["/s.xml"] = index(f"{site.url}/endless", f"{site.url}/large")
    result = cli("read", f"{site.url}/s.xml")
    assert result.stdout.split() == [f"{SITE}/{name}" for name in "abc"]
    assert (result.stderr.count("over 1 MB to download"), result.exit_code) == (1, 3)


@pytest.mark.parametrize("way", ["index", "redirect", "robots.txt", "listed page", "file"])
def test_a_public_site_leads_to_nothing_private(way, serve, cli, monkeypatch):
    is_private = access._is_private
    names = {"shop.example": ["127.0.0.1"], "inside.example": ["127.0.0.2"]}
    monkeypatch.setattr(access, "lookup", lambda name: names.get(name, []))
    monkeypatch.setattr(access, "_is_private", lambda a: a != "127.0.0.1" and is_private(a))
    with socket.create_server(("127.0.0.2", 0)) as inside:
        inside.setblocking(False)
        hidden = f"http://inside.example:{inside.getsockname()[1]}/s.xml"
        local = saved(urlset("/private"), "local.xml")
        path, reply = {
            "index": ("/sitemap.xml", index(hidden)),
            "redirect": ("/sitemap.xml", redirect(hidden)),
            "robots.txt": ("/robots.txt", f"Sitemap: {hidden}"),
            "listed page": ("/sitemap.xml", urlset(hidden)),
            "file": ("/sitemap.xml", redirect(Path(local).resolve().as_uri())),
        }[way]
        result = cli("check", "--live", f"http://shop.example:{serve({path: reply}).server_port}")
        assert result.exit_code
        assert ("no http(s) address" if way == "file" else "private address") in result.stdout
        assert "/private" not in result.stdout
        with pytest.raises(BlockingIOError):
            inside.accept()
