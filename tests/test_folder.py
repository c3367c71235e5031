"""A folder of built pages as a source."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill.model import urls
from sitemill.sources import folder
from sitemill.sources.folder_files import address_of
from tests.support import published
from tests.support.folders import BASE, build, dates, day, listed, on_disk, reason, write
from tests.support.site import page

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file names and links")


def pages(*names):
    return {name: page(name.replace("/", " ")) for name in names}


def canonical(title, href):
    return page(title, head=f'<link rel="canonical" href="{href}">')


def test_only_whole_index_names_are_cut(cli):
    write(pages("index.html", "docs/index.html", "priceindex.html", "old/index.shtml"))
    write({"style.css": "p {}", "a b/café #1.html": page("Odd"), "paper.PDF": b"%PDF-1.4"})
    assert cli("build", "site", "--base-url", f"{BASE}/sub").exit_code == 0
    assert published.locs("site", without=f"{BASE}/sub") == [
        "/",
        "/a%20b/caf%C3%A9%20%231.html",
        "/docs/",
        "/old/",
        "/paper.PDF",
        "/priceindex.html",
    ]


def test_one_index_file_stands_for_its_folder():
    build(pages("index.html", "index.htm", "a/home.php", "b.php"), index_files=["home.php"])
    assert listed() == ["/", "/a/", "/index.htm"]


@posix
def test_backslashes_become_slashes():
    build({r"blog\one\index.html": page("One"), r"drafts\x.html": page("Draft")})
    assert listed() == ["/blog/one/"]


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\\/"), min_size=1))
def test_any_file_name_gives_a_normal_url(name):
    loc = f"{BASE}/{address_of(on_disk(f'x{name}.html'))}"
    assert urls.normalize(loc) == loc


def test_what_is_no_page_is_left_out_with_its_reason():
    expected = {
        "404.html": "error-page",
        "de/404.html": "error-page",
        "200.html": "utility",
        "node_modules/x/demo.html": "hidden",
        "vendor/x/demo.html": "hidden",
        ".hidden/a.html": "hidden",
        "drafts/x.html": "draft",
        "google0123456789abcdef.html": "utility",
        "private/a.html": "robots",
        "tmp/a.html": "excluded",
    }
    write(pages("index.html", "2024/index.html", *expected))
    write({"moved.html": '<meta http-equiv=Refresh content="0; URL=/">', "empty.html": ""})
    build({"robots.txt": "User-agent: *\nDisallow: /private/"}, exclude=["/tmp/*"])
    expected |= {"moved.html": "redirect", "empty.html": "not-a-page"}
    assert listed() == ["/", "/2024/"]
    assert {name: reason(f"/{name}") for name in expected} == expected


def test_a_page_numbered_404_and_a_section_named_vendor_are_pages():
    build(pages("post/17.html", "post/404.html", "vendor/index.html", "vendor/acme.html"))
    assert len(listed()) == 4


def test_our_own_html_sitemap_is_no_page():
    Path("plain.jinja").write_text("<title>Map</title>{{ site }}")
    for _ in range(2):
        build(pages("index.html"), output="site", html=True, html_template="plain.jinja")
    assert Path("site/sitemap.html").exists()
    assert published.locs("site") == [f"{BASE}/"]


def test_a_file_is_listed_under_the_spelling_that_its_canonical_prefers():
    files = {
        "index.html": canonical("Home", "/index.html"),
        "about.html": canonical("About", "/about"),
        "team/index.html": canonical("Team", "/team"),
        "news.html": canonical("Old news", "/news/"),
        "news/index.html": page("News"),
    }
    build(files)
    assert listed() == ["/about", "/index.html", "/news/", "/team"]
    assert build(on=2).outcome == "unchanged"


@posix
def test_links_lead_neither_out_nor_into_private_places_nor_in_a_ring():
    write(pages("secret.html"), "elsewhere")
    write(pages("index.html", "v2/a.html", "drafts/x.html"))
    links = {
        "out": "../elsewhere",
        "out.html": "../elsewhere/secret.html",
        "peek": "drafts",
        "v2/up": "..",
        "v2/self": ".",
        "ring.html": "ring.html",
        "latest": "v2",
    }
    for name, target in links.items():
        Path("site", name).symlink_to(target)
    os.mkfifo("site/pipe.html")
    report = build()
    assert listed() == ["/", "/latest/a.html", "/v2/a.html"]
    assert any("outside the folder" in warning for warning in report.warnings)


def test_untouched_files_are_not_opened_again(monkeypatch):
    build(pages("a.html", "b.html"))
    opened, read = [], folder.read_file
    monkeypatch.setattr(folder, "read_file", lambda *what: opened.append(what[0]) or read(*what))
    build({"b.html": page("Edited")}, on=2)
    assert [Path(place).name for place in opened] == ["b.html"]


def test_a_file_written_anew_with_the_same_bytes_is_not_parsed_again(monkeypatch):
    build(pages("a.html", "b.html"))
    parsed, analyze = [], folder.Analyzer.analyze
    monkeypatch.setattr(
        folder.Analyzer, "analyze", lambda *what: parsed.append(what[2]) or analyze(*what)
    )
    build(pages("a.html") | {"b.html": page("Edited")}, on=2)
    assert parsed == ["https://example.com/b.html"]
    assert dates() == {"/a.html": None, "/b.html": day(2).isoformat()}


def test_an_edit_is_seen_although_size_and_time_are_as_before():
    for number, word in enumerate(["cat", "dog"], 2):
        write({"a.html": page(word)}, mtime=day(1))
        build(on=number)
    assert dates() == {"/a.html": day(3).isoformat()}


def test_a_deleted_file_goes_and_an_unreadable_one_stays(monkeypatch):
    build(pages("a.html", "b.html", "c.html"))
    Path("site/c.html").unlink()

    def refuse(place, size=None):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(folder, "read_file", refuse)
    report = build({"b.html": page("Edited")}, on=2)
    assert listed() == ["/a.html", "/b.html"]
    assert "cannot be read" in report.failures[0]


@pytest.mark.parametrize(
    "files",
    [
        {"a/index.html": canonical("A", "https://example.org/blog/a/")},
        {"sitemap.xml": "<urlset><url><loc>https://example.org/blog/a/</loc></url></urlset>"},
        {"robots.txt": "Sitemap: https://example.org/sitemap.xml"},
        {"CNAME": "example.org\r\n"},
    ],
)
def test_the_folder_may_tell_its_own_address(files):
    write(pages("a/index.html") | files)
    first, second = (sitemill.build("site", output="out") for _ in range(2))
    at_root = "robots.txt" in files or "CNAME" in files
    assert published.locs("out") == [f"https://example.org/{'' if at_root else 'blog/'}a/"]
    assert ["Took the address" in "".join(r.warnings) for r in (first, second)] == [True, False]


def test_one_borrowed_article_does_not_give_the_address(cli):
    write(pages("a.html", "b.html") | {"c.html": canonical("C", "https://example.org/c.html")})
    result = cli("build", "site")
    assert result.exit_code == 2
    assert "--base-url" in result.stderr


def test_a_folder_without_pages_says_what_to_name(cli):
    write({"index.md": "# Home"})
    result = cli("build", "site", "--base-url", BASE)
    assert result.exit_code == 3
    assert "no HTML or PDF file" in result.stderr


def test_a_file_of_too_many_links_is_cut_short_with_a_warning(monkeypatch):
    monkeypatch.setattr(folder, "MAX_LINKS", 1)
    files = pages("a.html", "b.html") | {"index.html": page("Home", "a.html", "b.html")}
    report = build(files, auto_priority=True)
    assert report.listed == 3
    assert "Only that many were read" in report.warnings[0]
