"""What a build does to alternates and news entries before it publishes them."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill import Alternate, Entry, News
from tests.support.published import NS, assert_valid, elements, files, parse
from tests.support.site import page

SITE = "https://example.com"
NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)


def alternates(without=SITE):
    return {
        url.findtext(f"{NS}loc").removeprefix(without): {
            (link.get("hreflang"), link.get("href").removeprefix(without))
            for link in url.iterfind("{*}link")
        }
        for url in elements()
    }


def translated(loc, *links):
    return Entry(loc, alternates=[Alternate(*link) for link in links])


def test_both_versions_carry_the_same_set_and_no_missing_page(serve):
    links = {"en": "/shop", "de": "/de/laden", "fr": "/fr/boutique"}
    head = "".join(f'<link rel="alternate" hreflang="{k}" href="{v}">' for k, v in links.items())
    site = serve(
        {
            "/": page("Home", "/shop", "/design", "/de/laden"),
            "/shop": page("Shop", head=head),
            "/de/laden": page("Laden"),
            "/design": page("Design"),
        }
    )
    sitemill.build(site.url, hreflang=True)
    both = {("en", "/shop"), ("de", "/de/laden")}
    assert alternates(site.url) == {"/": set(), "/design": set(), "/shop": both, "/de/laden": both}
    assert_valid()


def test_an_excluded_page_is_not_named_as_an_alternate():
    links = ("en", "/a"), ("de", "/beta/a"), ("fr", "/beta/b"), ("it", "https://it.example/a")
    entries = [translated("/a", *links), translated("/beta/a", *links)]
    sitemill.build(entries, base_url=SITE, exclude="/beta/*")
    assert alternates() == {"/a": {links[0], links[3]}}


def test_a_shared_default_does_not_join_unrelated_pages():
    sets = [[("en", f"/en/{n}"), ("de", f"/de/{n}")] for n in range(2)]
    entries = [translated(loc, *links, ("x-default", "/")) for links in sets for _, loc in links]
    sitemill.build([*entries, "/"], base_url=SITE)
    assert alternates() == {"/": set()} | {loc: set(links) for links in sets for _, loc in links}


@given(st.lists(st.sets(st.integers(0, 5)), min_size=6, max_size=6))
def test_every_published_link_is_returned(named):
    entries = [
        translated(f"/{n}", *((f"a{'abefkm'[m]}", f"/{m}") for m in links))
        for n, links in enumerate(named)
    ]
    sitemill.build(entries, base_url=SITE)
    published = alternates()
    for n, links in enumerate(named):
        assert {f"/{m}" for m in links - {n}} <= {href for _, href in published[f"/{n}"]}
        assert all(published[href] == published[f"/{n}"] for _, href in published[f"/{n}"])


def test_write_sitemap_lists_an_old_article_as_a_plain_page():
    ages = {"/fresh": timedelta(hours=47), "/old": timedelta(hours=49)}
    now = datetime.now(UTC)
    entries = [Entry(k, news=News("Daily", "en", now - age, "Headline")) for k, age in ages.items()]
    sitemill.write_sitemap(entries, base_url=SITE)
    assert [url.find("{*}news") is not None for url in elements()] == [True, False]


def test_news_holds_two_days_and_a_thousand_a_file():
    def article(loc, hours):
        return Entry(loc, news=News("Daily", "en", NOW - timedelta(hours=hours), "Headline"))

    def news_counts():
        return [len(parse(path).findall("{*}url/{*}news")) for path in files()[1:]]

    entries = [*(article(f"/{n}", 1) for n in range(1_001)), article("/old", 49)]
    sitemill.build(entries, base_url=SITE, now=NOW)
    assert (news_counts(), len(elements())) == ([1_000, 1], 1_002)
    sitemill.build(entries, base_url=SITE, now=NOW + timedelta(days=2))
    assert (sum(news_counts()), len(elements())) == (0, 1_002)
    assert_valid()
