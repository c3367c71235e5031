"""The URL table and the tree: searching, sorting and paging agree with the plain answer."""

import random
from pathlib import Path

import pytest
from msgspec.structs import replace

import sitemill
from sitemill.api.dashboard import pages
from sitemill.api.dashboard.workshop import Workshop
from sitemill.inventory import catalog
from sitemill.model.dashboard import Search
from tests.support.dashboard import started

start = pytest.fixture(started)
SITE = "https://example.com"


def built(entries, **options):
    sitemill.build(entries, output="out", **options)
    (site,) = Workshop().sites()
    assert pages.is_catalogued(site)
    return site


def stretches(site, search):
    while True:
        found, _ = pages.find_urls(site, search)
        yield found
        if found.next is None:
            return
        search = replace(search, after=found.next)


def paths(*found):
    return [row.loc.removeprefix(SITE) for stretch in found for row in stretch.rows]


@pytest.fixture
def rows(monkeypatch):
    monkeypatch.setattr(catalog, "BLOCK", 16)
    monkeypatch.setattr(pages, "ROWS", 7)
    chance = random.Random(1)
    return {
        f"/{chance.choice(['ant', 'bee', 'old'])}/{chance.choice(['Red', 'tan'])}-{n}": {
            "lastmod": f"2024-0{chance.randint(1, 9)}-01",
            "priority": chance.choice([0.1, 0.5, 1.0]),
        }
        for n in range(150)
    }


@pytest.mark.parametrize("seconds", [60, -1], ids=["in time", "always late"])
def test_paging_gives_each_match_once_in_order(rows, monkeypatch, seconds):
    monkeypatch.setattr(pages, "SEARCH_SECONDS", seconds)
    site = built([sitemill.Entry(SITE + p, **v) for p, v in rows.items()], exclude="/old/*")
    for search, holds in [
        (Search(), lambda p: True),
        (Search("RED bee"), lambda p: "Red" in p and "bee" in p),
        (Search("-14"), lambda p: "-14" in p),
        (Search(f"{SITE}/ant/"), lambda p: "/ant/" in p),
        (Search("tan", status="excluded"), lambda p: "/old/tan" in p),
        (Search(status="left-out"), lambda p: "/old/" in p),
        (Search(status="noindex"), lambda p: False),
        (Search(folder="/bee/", order="lastmod"), lambda p: "/bee/" in p),
        (Search(status="listed", order="priority"), lambda p: "/old/" not in p),
    ]:
        wanted = sorted(filter(holds, rows), key=lambda p: (rows[p].get(search.order, 0), p))
        assert paths(*stretches(site, search)) == wanted
        assert paths(*stretches(site, replace(search, descending=True))) == wanted[::-1]


@pytest.mark.parametrize("descending", [False, True])
def test_previous_leads_back(rows, monkeypatch, descending):
    monkeypatch.setattr(pages, "SEARCH_SECONDS", 60)
    site, search = built([SITE + path for path in rows]), Search("red", descending=descending)
    first, *later = forward = list(stretches(site, search))
    back = [pages.find_urls(site, replace(search, before=f.previous))[0] for f in later]
    assert first.previous is None and back == forward[:-1]


def test_addresses_are_found_as_people_type_them():
    site = built([f"{SITE}/Straße/café", f"{SITE}/a%0Ab%02", f"{SITE}/100%25_sure", f"{SITE}/z"])
    for words, expected in [
        ("STRASSE Café", ["/Stra%C3%9Fe/caf%C3%A9"]),
        ("caf%C3%A9", ["/Stra%C3%9Fe/caf%C3%A9"]),
        ("%_", ["/100%25_sure"]),
        ("z", ["/z"]),
    ]:
        assert paths(*stretches(site, Search(words))) == expected


def test_the_tree_counts_what_each_folder_lists():
    chance = random.Random(2)
    names = {
        "/" + "/".join(chance.choices(["a", "a-b", "c", ""], k=chance.randint(1, 4))) + ending
        for ending in ["", "/", "/?p=/x", ".html"] * 60
    }
    site = built([SITE + name for name in names], exclude="/c/a*")
    locs = [entry.loc.removeprefix(SITE) for entry in sitemill.read_sitemap("out/sitemap.xml")]

    def count_folders(folder):
        branch = pages.tree(site, folder)
        assert branch.urls == sum(loc.startswith(folder) for loc in locs)
        return 1 + sum(count_folders(child.path) for child in branch.children if child.urls > 1)

    assert count_folders("/") > 10
    assert pages.tree(site, "/nowhere/") is None


def test_a_large_site_is_sorted_in_the_background(start):
    count = pages.SMALL + 1
    report = sitemill.build((f"{SITE}/p/{n}" for n in range(count)), output="out")
    board = start()
    urls = f"{board.root}{board.site}urls?q=/p/{count}"
    assert "Sorting the URLs" in board.ask("GET", urls).text
    assert "No URL matches" in board.settled(urls).text
    sitemill.build((f"{SITE}/p/{n}" for n in range(count + 1)), output="out")
    assert "may lack its changes" in board.ask("GET", urls).text
    assert f"/p/{count} Listed" in board.settled(urls).text
    assert len(list(Path(report.state).parent.glob("*catalog*"))) == 1
    odd = {"after": "-1", "before": "9" * 30, "sort": "'", "status": "?", "folder": "\0"}
    for tab in "urls", "tree", "coverage", "audit":
        assert board.get(board.site + tab, **odd).status == 200
