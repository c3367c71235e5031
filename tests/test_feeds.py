"""Feeds as a source: untidy ones, and every way of paging."""

import gzip
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemill.formats.feeds.reader import parse_feed, recognizes
from sitemill.model.context import Context
from sitemill.model.errors import IncompleteError, SourceError
from sitemill.model.settings import Settings
from sitemill.sources import feed
from tests.support import published
from tests.support.needs import shared
from tests.support.site import Reply

WORDPRESS = "<generator>https://wordpress.org/?v=6.1</generator>"


def rss(*links, head=""):
    items = "".join(f"<item><title>T</title><link>{link}</link></item>\n" for link in links)
    return f'<?xml version="1.0"?>\n<rss version="2.0"><channel>{head}\n{items}</channel></rss>'


def atom(*links, head=""):
    entries = "".join(
        f'<entry><link rel="edit" href="/edit"/><link href="{link}"/>'
        "<published>2020-01-01</published><updated>2024-03-05T10:00:00Z</updated></entry>"
        for link in links
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{head}{entries}</feed>'


def read(target, context=None):
    batches = feed.read(str(target), context or Context(Settings()))
    return [loc for batch in batches for loc in batch.loc]


def paths(site, path, context=None):
    return [loc.removeprefix(site.url) for loc in read(site.url + path, context)]


def test_a_bad_title_loses_no_link():
    page = parse_feed(
        "<b>Warning</b>: no such file<br />\n<rss><channel>\n"
        "<item><title>Salt&nbsp;& 1 < 2 <br></title><link>https://a.example/?a=1&amp;b=2</link></item>\n"
        "<item><description><![CDATA[</item><link>no</link>]]></description>\n"
        "<link> https://a.example/?x=1&copy=2 </link></item>\n"
        "<!-- <item><link>https://a.example/hidden</link></item> -->\n"
        "<item><link><![CDATA[https://a.example/?c&amp;d]]></link></item></channel></rss>"
    )
    queries = [loc.partition("?")[2] for loc in page.batch.loc]
    assert queries == ["a=1&b=2", "x=1&copy=2", "c&amp;d"]
    assert page.batch.line == [3, 4, 7]
    assert page.batch.title[0] == "Salt\xa0& 1 < 2"


@given(st.text(), st.text("ab&<>=;#\"'", max_size=12))
def test_any_escaped_title_and_query_read_back(title, query):
    link = f"https://a.example/?{query}"
    item = f"<item><title>{escape(title)}</title><link>{escape(link)}</link></item>"
    batch = parse_feed(f"<rss><channel>{item}</channel></rss>").batch
    assert (batch.loc, batch.title) == ([link], [title.strip() or None])


def test_rss_1_and_xml_base_are_read():
    rdf = "<rdf:RDF><channel/><item><link>https://a.example/1</link><dc:date>2024</dc:date></item>"
    assert parse_feed(rdf + "</rdf:RDF>").batch.lastmod == ["2024"]
    based = atom("post").replace("<feed", '<feed xml:base="/blog/"')
    assert parse_feed(based, "https://a.example/feed").batch.loc == ["https://a.example/blog/post"]


def test_feeds_are_told_from_other_files():
    assert all(map(recognizes, [rss().encode(), atom().encode("utf-16")]))
    others = b"<html><feed>", b"<!-- <rss> --><urlset>", b"https://a.example/feed", b"<feedback>"
    assert not any(map(recognizes, others))


@pytest.mark.parametrize("rel", ["next", "prev-archive"])
def test_links_to_older_pages_are_followed_once(serve, rel):
    site = serve(
        {
            "/a": atom("/1", "/2", head=f'<link rel="{rel}" href="b"/>'),
            "/b": rss("/2", "/3", head=f'<atom:link rel="{rel}" href="/a"/>'),
        }
    )
    assert paths(site, "/a") == ["/1", "/2", "/3"]
    assert site.paths == ["/a", "/b"]


@pytest.mark.parametrize("end", [Reply(status=404), rss(head=WORDPRESS), rss("/2", head=WORDPRESS)])
def test_wordpress_is_paged_to_its_end(serve, end):
    first = "/?feed=rss2"
    site = serve({first: rss("/1", head=WORDPRESS), f"{first}&paged=2": rss("/2"), "*": end})
    assert paths(site, first) == ["/1", "/2"]
    assert len(site.paths) == 3


def test_a_cache_that_ignores_paging_is_reported(serve):
    context = Context(Settings())
    assert paths(serve({"*": rss("/1", head=WORDPRESS)}), "/feed/", context) == ["/1"]
    assert "ignores ?paged=" in context.notes.warnings[0]


def test_blogger_is_paged_by_what_arrives(serve):
    elsewhere = serve()
    posts = [f"/{number}.html" for number in range(70)]

    def answer(request):
        query = dict(parse_qsl(urlsplit(request.path).query))
        ordered = posts[::-1] if query.get("orderby") == "updated" else posts
        start = int(query.get("start-index", 1)) - 1
        head = (
            "<generator>Blogger</generator><openSearch:totalResults>70</openSearch:totalResults>"
            f'<link rel="next" href="{elsewhere.url}/next"/>'
        )
        return atom(*ordered[start : start + 23], head=head)

    site = serve({"*": answer})
    assert sorted(paths(site, "/feeds/posts/default")) == sorted(posts)
    assert site.paths[-1].endswith("max-results=150&redirect=false&orderby=updated&start-index=70")
    assert elsewhere.paths == []


def test_only_the_sites_own_links_are_kept_less_their_tracking(serve):
    site = serve({"/a": rss("/1?utm_source=rss&amp;p=7", "https://other.example/2", "/1?p=7")})
    context = Context(Settings())
    assert paths(site, "/a", context) == ["/1?p=7"]
    assert "other.example" in context.notes.warnings[0]


@pytest.mark.parametrize(
    "second", [Reply(status=403), "<html>Maintenance</html>", rss("/2", "/3")[:-30], "elsewhere"]
)
def test_a_feed_that_breaks_off_gives_what_came_and_says_so(serve, second):
    other = serve()
    link = f"{other.url}/b" if second == "elsewhere" else "/b"
    site = serve({"/a": atom("/1", head=f'<link rel="next" href="{link}"/>'), "/b": second})
    batches = feed.read(f"{site.url}/a", Context(Settings()))
    assert next(batches).loc == [f"{site.url}/1"]
    with pytest.raises(IncompleteError):
        list(batches)
    assert other.paths == []


def test_what_is_no_feed_is_an_error(serve):
    with pytest.raises(SourceError, match="not an RSS or Atom feed"):
        paths(serve({"/a": "<html>Hello</html>"}), "/a")


def test_a_file_causes_no_request(serve):
    site, context = serve(), Context(Settings())
    text = rss(f"{site.url}/1", head=f'{WORDPRESS}<atom:link rel="next" href="{site.url}/b"/>')
    Path("feed.gz").write_bytes(gzip.compress(text.encode("utf-16")))
    assert read("feed.gz", context) == [f"{site.url}/1"]
    assert site.paths == []
    assert "one page" in context.notes.warnings[0]


def test_a_build_dates_posts_skips_locked_ones_and_keeps_those_that_drop_out(serve, cli):
    form = '<![CDATA[<form action="/wp-login.php?action=postpass" method="post">]]>'
    locked = f"<entry><link href='/locked'/><content>{form}</content></entry>"
    site = serve({"/atom": atom("/first", head=locked)})
    assert cli("build", f"{site.url}/atom").exit_code == 0
    site.routes["/atom"] = atom("/second")
    assert cli("build", f"{site.url}/atom").exit_code == 0
    date = "2024-03-05T10:00:00Z"
    assert published.values("lastmod", without=site.url) == {"/first": date, "/second": date}


@pytest.mark.parametrize(
    ("name", "count", "host", "total"),
    [
        ("feeds-blogger/feedburner.atom", 25, "googleadsdeveloper.blogspot.com", 230),
        ("feeds-blogger/many-links.rss", 25, "testing.googleblog.com", 340),
        ("feeds-wordpress/TechCrunch.xml", 20, "techcrunch.com", None),
        ("feeds-wordpress/TenderLovemaking.xml", 10, "tenderlovemaking.com", None),
        ("feeds-wordpress/rss_2.0_example_4.xml", 1, "www.earthquakenewstoday.com", None),
        ("feeds-wordpress/rss_2.0_example_5.xml", 1, "arstechnica.com", None),
    ],
)
def test_real_feeds(name, count, host, total):
    path = shared(f"data/{name}")
    assert [urlsplit(loc).hostname for loc in read(path)] == [host] * count
    page = parse_feed(path.read_text("utf-8"))
    assert (page.total, bool(page.next)) == (total, bool(total))


def test_a_damaged_character_costs_only_its_own_link(serve, cli):
    site = serve({"/posts": rss("/café", "/a~").encode().replace(b"~", b"\xc3")})
    result = cli("build", f"{site.url}/posts")
    assert published.locs(without=site.url) == ["/caf%C3%A9"]
    assert result.exit_code == 3 and "damaged" in result.stderr


def test_an_older_page_that_ends_before_its_first_entry_is_not_the_last(serve):
    site = serve({"/feed/": rss("/a", head=WORDPRESS), "/feed/?paged=2": "<rss><channel><item>"})
    with pytest.raises(IncompleteError, match="cut short"):
        paths(site, "/feed/")
