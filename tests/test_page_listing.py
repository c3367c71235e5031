"""What a page says of itself decides whether it is listed."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill.model import urls
from sitemill.model.settings import Settings
from sitemill.page.analysis import Analyzer
from sitemill.page.directives import header_directives
from tests.support.folders import build, listed, reason
from tests.support.site import Reply, page, redirect

NOINDEX = '<meta name="robots" content="noindex">'


def naming(href, title="Hat"):
    return page(title, head=f'<link rel="canonical" href="{href}">')


@pytest.fixture
def crawl(serve):
    """Crawls a site whose home page links to each route. Gives the other paths and the warnings."""

    def run(routes):
        site = serve({"/": page("Home", *routes)} | routes)
        report = sitemill.build(site.url, output="out")
        return listed(site.url)[1:], "\n".join(report.warnings)

    return run


def test_links_are_resolved_against_the_base_and_special_ones_skipped(serve):
    links = "hats", "mailto:a@example.com", "javascript:go()", "#top"
    site = serve({"/": page("Home", "/a/b.html"), "/shop/hats": page("Hats")})
    other = serve({"*": page("Other")})
    site.routes["/a/b.html"] = page(
        "B", *links, other.url[5:] + "/x", head='<base href="../shop/">'
    )
    sitemill.build(site.url, output="out")
    assert listed(site.url) == ["/", "/a/b.html", "/shop/hats"]
    assert not [path for path in site.paths if path.startswith("/a/") and path != "/a/b.html"]
    assert other.paths == []


@given(st.lists(st.text("ab/.?#:% \\é", max_size=8), max_size=6), st.sampled_from(["", "d/e?q=/"]))
def test_remembered_links_resolve_as_fresh_ones(hrefs, path):
    url = f"https://example.com/{path}"
    links = Analyzer(Settings()).analyze(page("T", *hrefs).encode(), url, "utf-8")[1]
    fresh = [urls.resolve(url, href) for href in hrefs if href.partition("#")[0].strip()]
    assert links == list(dict.fromkeys(filter(None, fresh)))


def test_a_link_is_nofollow_only_if_it_always_is():
    html = '<a href=/a rel="NoFollow ugc"></a><a href=/b rel=nofollow></a><a href=/b></a>'
    html += "<a href=/c data-method=delete></a><template><a href=/d></a></template>"
    _, links, barred = Analyzer(Settings()).analyze(html.encode(), "http://x.test/", "no-such")
    assert (links, barred) == (["http://x.test/b"], ["http://x.test/a", "http://x.test/c"])


def test_noindex_is_read_from_the_parse_not_guessed_from_substrings():
    heads = {
        "shouted": "<META content='NoIndex' name=robots>",
        "google": '<meta name="robots" content="all"><meta name="googlebot" content="none">',
        "commented": f"<!-- {NOINDEX} -->",
        "described": '<meta name="description" content="How noindex works">',
        "other-agent": '<meta name="otherbot" content="noindex">',
        "preview": '<meta name="robots" content="max-image-preview: none">',
        "reloads": '<meta http-equiv="refresh" content="5">',
        "garbled": '<meta http-equiv="refresh" content="0; url=http://[">',
        "scriptless": '<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>',
    }
    files = {f"{name}.html": page(name, head=head) for name, head in heads.items()}
    files["campaign.html"] = page("Vote").replace("<html>", '<html class="campaign">')
    files["in-body.html"] = page("Late", body=NOINDEX)
    build(files)
    assert {f"/{name}" for name in files} - set(listed()) == {
        "/shouted.html",
        "/google.html",
        "/in-body.html",
    }


def test_noindex_pages_are_followed_and_the_header_counts(serve):
    pdf = Reply(b"%PDF-1.4", headers={"X-Robots-Tag": "noindex"}, type="application/pdf")
    site = serve({"/": page("Home", "/tags", "/a.pdf"), "/a.pdf": pdf, "/post": page("Post")})
    site.routes["/tags"] = page("Tags", "/post", head=NOINDEX)
    sitemill.build(site.url, output="out")
    assert listed(site.url) == ["/", "/post"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("NONE", (True, True)),
        ("otherbot: noindex, nofollow", (False, False)),
        ("otherbot: noindex\nnofollow", (False, True)),
        ("max-snippet: 5, googlebot: noindex", (True, False)),
        ("unavailable_after: Friday, 25-Jun-10 15:00:00 PST, nofollow", (True, True)),
        ("unavailable_after: 2031-01-01T10:00:00Z", (False, False)),
        ("unavailable_after: soon", (False, False)),
    ],
)
def test_the_header_is_read_as_googlebot_reads_it(value, expected):
    assert header_directives(value, datetime(2026, 1, 1, tzinfo=UTC)) == expected


def test_an_untouched_page_goes_when_its_time_is_up():
    offer = page("Offer", head='<meta name="robots" content="unavailable_after: 2026-03-02">')
    build({"a.html": page("A"), "offer.html": offer})
    assert listed() == ["/a.html", "/offer.html"]
    build(on=3)
    assert listed() == ["/a.html"]


def test_a_password_form_in_place_of_content_is_not_listed():
    form = '<form><label>Password <input type="password"></label></form>'
    login = form.replace("<label>", "<input name=user><label>")
    build(
        {
            "locked.html": page("Members", body=f"<h1>Protected</h1>{form}"),
            "boxed.html": page("Short", body=f"<p>Short.</p><aside>{form}</aside>"),
            "login.html": page("Sign in", body=f"<p>Do tell us who you are.</p>{login}"),
            "topbar.html": page("Hours", body=f"<div>{login}</div><p>We open at nine.</p>"),
            "long.html": page("Long", body=f"<p>{'word ' * 80}</p>{form}"),
        }
    )
    assert listed() == ["/boxed.html", "/long.html", "/topbar.html"]
    assert reason("/locked.html") == "protected"


def test_variants_give_way_to_their_canonical(serve):
    site = serve({"/": page("Home", "/hat?c=red", "/hat?c=blue"), "/hat": naming("/hat")})
    site.routes |= {f"/hat?c={colour}": naming("/hat", colour) for colour in ("red", "blue")}
    sitemill.build(site.url, output="out")
    assert listed(site.url) == ["/", "/hat"]


def test_a_canonical_that_cannot_be_used_is_ignored(serve):
    routes = {
        "/file": naming("file:///doc/a.html"),
        "/empty": naming(""),
        "/dead": naming("/gone"),
        "/back/": naming("/back"),
        "/one": naming("/other", "One"),
    }
    site = serve({"/": page("Home", *routes), "/back": redirect("/back/")} | routes)
    site.routes["/other"] = naming("/one", "Other")
    report = sitemill.build(site.url, output="out")
    assert listed(site.url) == sorted(["/", *routes])
    assert any("/gone as its canonical" in warning for warning in report.warnings)


def test_a_link_header_names_a_canonical_too(crawl):
    copy = Reply(page("Copy"), headers={"Link": '</hat>; rel="canonical"'})
    assert crawl({"/copy": copy, "/hat": page("Hat")})[0] == ["/hat"]


def test_every_page_naming_the_home_page_is_remarked_on(crawl):
    paths, warnings = crawl({f"/{name}": naming("/", name) for name in "abc"})
    assert paths == []
    assert "mistake in the template" in warnings


def test_canonicals_on_another_host_suggest_the_base_url(serve, cli):
    site = serve({"/": naming("https://www.example.com/")})
    result = cli("build", site.url)
    assert result.exit_code == 3
    assert "--base-url https://www.example.com" in result.stderr


def test_of_twins_the_plain_address_is_listed(crawl):
    topic = ["/t.php?id=5&post=9", "/t.php?id=5", "/t.php?id=5&post=8"]
    routes = dict.fromkeys(topic, page("Topic")) | {"/t.php?id=5&page=2": page("Later posts")}
    routes |= dict.fromkeys(["/d/index.html", "/d/", "/d", "/elsewhere"], page("Same"))
    assert crawl(routes)[0] == ["/d/", "/elsewhere", "/t.php?id=5", "/t.php?id=5&page=2"]


def test_among_equal_twins_the_published_one_stays(serve):
    site = serve({"/": page("Home", "/t?post=9"), "/t?post=9": page("T"), "/t?post=1": page("T")})
    sitemill.build(site.url, output="out")
    site.routes["/"] = page("Home", "/t?post=1", "/t?post=9")
    sitemill.build(site.url, output="out")
    assert listed(site.url) == ["/", "/t?post=9"]


def test_a_twin_is_listed_once_the_plain_page_differs(serve):
    site = serve({"/": page("Home", "/t", "/t?p=2"), "/t": page("T"), "/t?p=2": page("T")})
    sitemill.build(site.url, output="out")
    site.routes["/t"] = page("Newer")
    sitemill.build(site.url, output="out")
    assert listed(site.url) == ["/", "/t", "/t?p=2"]
