"""sitemap.html, the site's pages for people."""

import json
import os
from pathlib import Path

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemill.publish import site_index
from tests.support import published
from tests.support.site import page

SITE = "https://example.com"


@pytest.fixture
def build(cli):
    """Builds from {path: title}, and gives the result."""

    def run(titles, *options):
        rows = (json.dumps({"loc": SITE + path, "title": title}) for path, title in titles.items())
        Path("pages.jsonl").write_text("\n".join(rows))
        return cli("build", "pages.jsonl", "--html", *options)

    return run


def html(name="sitemap.html"):
    return lxml.html.fromstring(Path(name).read_bytes())


def outline(name="sitemap.html"):
    """Each heading and item, indented by its depth."""
    return [
        "  " * int(item.xpath("count(ancestor::li | ancestor::ul[../h2])"))
        + (item.text or item[0].text).strip()
        for item in html(name).xpath("//main//h2 | //main//li")
    ]


def test_titles_stand_in_the_hierarchy_without_the_sites_name(build):
    build(
        {
            "/": "Acme",
            "/about.html": "About us | Acme",
            "/shop/index.html": "Our shop | Acme",
            "/shop-hours": "Opening hours | Acme",
            "/shop/pots/10": "Pots - large | Acme",
            "/shop/pots/9": "Pots | small",
            "/shop/spade": "Spade | Acme",
        }
    )
    assert outline() == [
        "Home",
        "About us",
        "Opening hours",
        "Our shop",
        "  Pots",
        "    Pots | small",
        "    Pots - large",
        "  Spade",
    ]
    assert html().findtext(".//title") == "Site map | Acme"


def test_pages_without_titles_get_readable_names_and_lone_folders_are_skipped(build):
    build(dict.fromkeys(["/blog/2024/05/06/caf%C3%A9-au_lait.php", "/blog/2025/a", "/blog/2025/b"]))
    assert outline() == ["Blog", "  Café au lait", "  2025", "    A", "    B"]


def test_a_title_stays_text(build):
    title = '<script>alert("x")</script> & {{ 7 * 7 }} 🍐'
    build({"/a?b=1&c=2": title})
    [link] = html().xpath("//main//a")
    assert (link.text, link.get("href")) == (title, f"{SITE}/a?b=1&c=2")
    assert not html().xpath("//script | //link | //*[@src]")


def test_a_long_index_is_paged_and_shrinks_again(build, monkeypatch):
    monkeypatch.setattr(site_index, "PAGES_PER_FILE", 2)
    build(dict.fromkeys(f"/docs/{name}" for name in "abcde"))
    files = ["sitemap.html", "sitemap-2.html", "sitemap-3.html"]
    assert html().xpath("//*[@id='parts']//a/@href") == files
    assert [html(file).xpath("//a[@rel]/@href") for file in files] == [
        ["sitemap-2.html"],
        ["sitemap.html", "sitemap-3.html"],
        ["sitemap-2.html"],
    ]
    assert outline("sitemap-2.html") == ["Docs", "  C", "  D"]
    build(dict.fromkeys(f"/docs/{name}" for name in "ab"))
    assert [name for name in os.listdir() if name.endswith(".html")] == ["sitemap.html"]


def test_a_scanned_folder_does_not_list_its_own_index_or_change_again(cli):
    Path("site").mkdir()
    Path("site/index.html").write_text(page("Welcome"))
    command = "build", "site", "--base-url", SITE, "--html", "--text", "--feed", "--json"
    cli(*command)
    assert json.loads(cli(*command).stdout)["written"] == []
    assert published.locs("site") == [f"{SITE}/"]
    assert outline("site/sitemap.html") == ["Welcome"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_owners_template_replaces_ours_and_is_escaped(build, encoding):
    template = "Plán: {% for node in nodes %}{{ node.title }} at {{ node.url }}{% endfor %}"
    Path("own.html").write_text(template, encoding=encoding)
    Path("sitemill.toml").write_text('html_template = "own.html"')
    build({"/a": "<b>"})
    assert Path("sitemap.html").read_bytes().decode() == f"Plán: &lt;b&gt; at {SITE}/a"


def test_a_template_can_extend_ours(build):
    Path("own.html").write_text(
        '{% extends "site_index.jinja" %}{% block footer %}<footer>Ours</footer>{% endblock %}'
    )
    Path("sitemill.toml").write_text('html_template = "own.html"')
    build({"/a": "First"})
    assert (outline(), html().findtext(".//footer")) == (["First"], "Ours")


@pytest.mark.parametrize(
    ("template", "cause"),
    [(None, "own.html"), ("\n{% for %}", "line 2"), ("{{ pages }}", "'pages' is undefined")],
)
def test_a_bad_template_is_explained_and_nothing_is_published(build, template, cause):
    if template:
        Path("own.html").write_text(template)
    Path("sitemill.toml").write_text('html_template = "own.html"')
    result = build({"/a": None})
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not list(Path().glob("*sitemap*"))


steps = st.lists(st.sampled_from(["a", "a/", "/", "-", "1", "index.html", ".html", "?", "%00"]))


@given(st.dictionaries(steps.map(lambda s: f"{SITE}/{''.join(s)}"), st.none() | st.text()))
def test_every_page_is_linked_once_under_some_name(pages):
    [(_, content)] = site_index.site_index(sorted(pages.items()), f"{SITE}/", None)
    links = lxml.html.fromstring(content).xpath("//main//a")
    assert sorted(link.get("href") for link in links) == sorted(pages)
    assert all(link.text.strip() for link in links)
