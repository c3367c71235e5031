"""Endless URLs, action links and soft 404s, and the real pages that resemble them."""

import calendar
import itertools
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill.model.tracking import without_tracking
from tests.support.addresses import ACTIONS, PAGES
from tests.support.published import locs
from tests.support.site import Reply, page, redirect

TOKEN = "0123456789abcdef0123456789abcdef"


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number))


def number_in(path):
    return int((re.findall(r"\d+", path) or [0])[-1])


def crawl(site, **options):
    sitemill.build(site.url, **options)
    return locs(without=site.url)


def site_of(serve, paths, *other_links):
    routes = {path: page(f"Topic {word(n)}") for n, path in enumerate(paths)}
    return serve({"/": page("Home", *paths, *other_links), **routes})


def test_real_queries_stay_in_order_and_tracking_goes(serve):
    noisy = "/?p=7&utm_source=x", "/?b=1&fbclid=2&a=2", f"/c;jsessionid={TOKEN}", "/c?PHPSESSID=1"
    site = site_of(serve, ["/?p=7", "/?b=1&a=2", "/c"], *noisy)
    assert crawl(site) == ["/", "/?b=1&a=2", "/?p=7", "/c"]
    assert len(site.paths) == len(set(site.paths)) and not set(noisy) & set(site.paths)


def test_a_session_on_every_link_goes(serve):
    site = serve({"/": page("Home", f"/a?sid={TOKEN}", f"/b?t=1&sid={TOKEN}")})
    site.routes |= {"/a": page("Ants"), "/b?t=1": page("Bees")}
    assert crawl(site) == ["/", "/a", "/b?t=1"]


def test_a_long_id_that_a_page_passes_on_is_no_session(serve):
    show, cast, news = (f"/{name}?sid={TOKEN}" for name in ("show", "cast", "news"))
    site = site_of(serve, [show, "/a", "/b"])
    site.routes[show] = page("Show", "/", "/a", "/b", cast, news)
    site.routes |= {cast: page("Cast"), news: page("News")}
    assert crawl(site) == sorted(["/", "/a", "/b", show, cast, news])


@given(st.lists(st.sampled_from(["a=1", "b", "", "utm_x=1", "gclid=2", "sid=3"]), max_size=5))
def test_stripping_twice_changes_nothing(parts):
    once = without_tracking("https://example.com/?" + "&".join(["z=0", *parts]))
    assert without_tracking(once) == once and "utm_" not in once and "z=0" in once


def test_action_links_are_never_fetched(serve):
    actions = """/w?title=A&action=edit /post?replytocom=3 /logout /account/sign-out/
        /posts/7/delete /?add-to-cart=9 /cart/add?id=2 /newreply.php?t=1
        /ucp.php?mode=logout /delete/7
        /index.php?action=post;board=1.0 /w?title=A&action=watch /account/delete /posts/2024/vote
        /delete.php /vote?id=3 /posting.php?mode=reply&t=1 /my-post/edit /api/items/7/delete
        /add-to-cart/mug/ /unsubscribe/abcdef
        /index.php?hash=a&mark=forums /viewonline.php /wp-login.php""".split()
    site = site_of(serve, ["/a"], *actions)
    site.routes["/a"] = page("Ants", body='<a rel="nofollow" href="/lock">lock</a>')
    assert crawl(site) == ["/", "/a"]
    assert not {*actions, "/lock"} & set(site.paths)


def test_pages_that_only_resemble_actions_or_sessions_are_listed(serve):
    real = f"""/how-to-edit-photos /editorial/ /docs/api/delete /sql-delete.html /tag/edit/ /?s=2
        /2024/05/reply/ /story?sid=17 /story?sid={TOKEN} /story?sid={TOKEN[::-1]} /?q=node/5
        /?action=view&id=3 /wiki/Node.js /1/1/1/1/ /research/ /register /docs/login/
        /vote /en/edit/ /blog/delete/ /blog/login/ /collections/edit /?action=post&id=3
        /w?action=watch&v=3 /p?mode=history /p?diff=easy /p?ref=abc /p?source=nile""".split()
    assert crawl(site_of(serve, real)) == sorted(["/", *real])


def test_the_actions_of_common_software_are_told_from_pages_with_the_same_words(serve):
    site = site_of(serve, PAGES, *ACTIONS)
    assert crawl(site) == sorted(["/", *PAGES])
    assert not set(ACTIONS) & set(site.paths)


def test_the_sites_sitemap_vouches_for_a_doubtful_page_but_not_for_an_action(serve):
    doubtful, actions = "/pdf/remove", ["/user/logout", "/cart/clear", "/profile/edit"]
    site = site_of(serve, [doubtful, *actions])
    assert crawl(site) == ["/"]
    site.routes["/sitemap.xml"] = "\n".join(site.url + path for path in [doubtful, *actions])
    assert crawl(site) == ["/", doubtful]
    assert not set(actions) & set(site.paths)


def test_a_page_linked_with_nofollow_and_also_plainly_is_listed(serve):
    site = serve({"/": page("Home", "/a", body='<a rel="nofollow" href="/b">b</a>')})
    site.routes |= {"/a": page("Ants", "/b"), "/b": page("Bees")}
    assert crawl(site) == ["/", "/a", "/b"]


@pytest.mark.parametrize("session", ["{}", "{:032x}"])
@pytest.mark.parametrize("title", ["Same", "Page {}"])
def test_endless_urls_are_cut_and_named(serve, session, title):
    visitors = itertools.count(1)

    def endless(request):
        if not re.fullmatch(r"(/x)*/(\?.*)?", request.path):
            return Reply(status=404)
        month = number_in(request.path) if "month" in request.path else 0
        visitor = next(visitors)
        links = f"./?sid={session.format(visitor)}", "x/", f"?month={month + 1}"
        return page(title.format(visitor), *links)

    site = serve({"*": endless})
    report = sitemill.build(site.url)
    assert any("?month=*" in warning for warning in report.warnings)
    assert len(site.requests) < 1_000
    if title == "Same":
        assert locs(without=site.url) == ["/"]


@pytest.mark.parametrize("wordy", [True, False])
def test_a_long_list_survives_even_if_only_its_numbers_differ(serve, wordy):
    def listing(request):
        n = number_in(request.path)
        name = word(n) if wordy else n
        if request.path.startswith("/item/"):
            return page(f"Item {name}")
        if not request.path.startswith("/list"):
            return Reply(status=404)
        return page(f"List {name}", f"/item/{n}", f"?page={min(n + 1, 500)}")

    assert len(crawl(serve({"/": page("Home", "/list?page=1"), "*": listing}))) == 1_001


def numbered(serve, address, last):
    def route(request):
        n = number_in(request.path)
        if request.path != address.format(n):
            return Reply(status=404)
        return page(f"Part {n}", address.format(min(n + 1, last)))

    return serve({"/": page("Home", address.format(1)), "*": route})


@pytest.mark.parametrize(("address", "last"), [("/list?page={}", 500), ("/chapter/{}/", 60)])
def test_numbered_pages_that_lead_only_to_the_next_are_followed_to_their_end(serve, address, last):
    assert len(crawl(numbered(serve, address, last))) == last + 1


def test_numbered_pages_without_end_are_cut_and_their_tail_is_not_listed(serve, monkeypatch):
    monkeypatch.setattr("sitemill.crawl.traps._RUN", 100)
    site = numbered(serve, "/list?page={}", 10**9)
    report = sitemill.build(site.url)
    assert any("/list?page=*" in warning for warning in report.warnings)
    assert report.listed < 30 and len(site.requests) < 150


def test_a_cut_spares_the_pages_in_the_sites_own_sitemap(serve):
    site = numbered(serve, "/draws?day={}", 40)
    draws = "\n".join(f"{site.url}/draws?day={n}" for n in range(1, 41))
    site.routes["/sitemap.xml"] = Reply(draws, type="text/plain")
    assert len(crawl(site)) == 41


def test_sorted_and_filtered_views_are_followed_but_not_listed(serve):
    controls = {"color": "red blue", "size": "s m", "sort": "price name", "view": "grid list"}

    def shop(request):
        path, _, query = request.path.partition("?")
        if path != "/shop":
            return Reply(status=404)
        now = dict(parse_qsl(query))
        choices = [{key: value} for key in controls for value in controls[key].split()]
        links = [f"?{urlencode(now | choice)}" for choice in [*choices, {"page": "2"}]]
        rare = ["/rare"] if now == {"color": "red", "page": "2"} else []
        return page("Shop", *links, *rare, body=f"<p>Hats {query}</p>")

    site = serve({"/": page("Home", "/shop"), "/rare": page("Rare hat"), "*": shop})
    report = sitemill.build(site.url)
    assert locs(without=site.url) == ["/", "/rare", "/shop", "/shop?page=2"]
    assert sum("Stopped following" in warning for warning in report.warnings) == 1
    assert crawl(site) == ["/", "/rare", "/shop", "/shop?page=2"]


def test_a_product_is_listed_once_whatever_its_currency_or_variant(serve):
    views = ["/mug?currency=EUR", "/mug?variant=2"]
    site = site_of(serve, ["/mug"])
    site.routes |= {
        path: page("Mug", *views, body=f"<p>Price {n}</p>")
        for n, path in enumerate(["/mug", *views])
    }
    assert crawl(site) == ["/", "/mug"]


def test_print_views_go_and_pages_that_resemble_views_stay(serve):
    real = ["/cars/print/", "/cars?brand=ford", "/cars?page=2&sort=date", "/cars?sort=top"]
    site = site_of(serve, ["/cars", "/a"])
    site.routes |= {path: page(f"Cars {word(n)}") for n, path in enumerate(real)}
    site.routes["/cars?sort=top"] = page("Top", head='<link rel="canonical" href="?sort=top">')
    site.routes |= {"/cars": page("Cars", *real), "/a": page("Ants", "?print=1", "/a/print/")}
    site.routes |= dict.fromkeys(["/a?print=1", "/a/print/"], page("Print: Ants"))
    assert crawl(site) == sorted(["/", "/a", "/cars", *real])


@pytest.mark.parametrize("days", [0, 5])
def test_an_endless_calendar_is_cut_beside_a_long_archive(serve, days):
    def route(request):
        if request.path.startswith("/archive/"):
            n = number_in(request.path)
            return page(f"Story {word(n)}", f"/archive/{min(n + 1, 100)}")
        if not request.path.startswith("/cal/"):
            return Reply(status=404)
        year, month, *day = map(int, request.path.split("/")[2:])
        around = (divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1))
        links = [f"/cal/{y}/{m + 1}" for y, m in around]
        links += [f"/cal/{year}/{month}/{d + 1}" for d in range(days)]
        return page(f"No events in {calendar.month_name[month]} {year} {day}", *links)

    site = serve({"/": page("Home", "/archive/1", "/cal/2025/6"), "*": route})
    report = sitemill.build(site.url)
    listed = locs(without=site.url)
    assert sum(loc.startswith("/archive/") for loc in listed) == 100
    assert sum(loc.startswith("/cal/") for loc in listed) <= 1 + days
    assert sum(path.count("/") == 3 for path in site.paths) < 70
    assert any("/cal/*/*" in warning for warning in report.warnings)
    assert crawl(site) == listed


@pytest.mark.parametrize(
    "missing",
    [
        lambda request: page("Sorry, not found"),
        lambda request: page("Search", body=f"<p>No results for {request.path}</p>"),
        lambda request: page("Oops", body=f"<p>Page not found. Request {id(request)}</p>"),
        lambda request: page("Search", body="No results for" + re.sub(r"\W", " ", request.path)),
        lambda request: redirect("/404.html", 302),
    ],
)
def test_a_not_found_page_that_answers_200_is_not_listed(serve, missing):
    site = site_of(serve, ["/real"], "/gone", "/old/post")
    site.routes |= {"*": missing, "/404.html": page("Oops", body="<p>Page not found</p>")}
    assert crawl(site) == ["/", "/real"]


def test_a_title_gives_away_a_not_found_page_where_the_probe_gets_a_404(serve):
    titles = {"/p/1": "Product not found | Shop", "/p/2": "404 Not Found", "/room/404": "404"}
    titles |= {"/docs/not-found": "Not Found", "/poem": "Lost and not found"}
    site = serve({"/": page("Home", *titles)} | {at: page(title) for at, title in titles.items()})
    assert crawl(site) == ["/", "/docs/not-found", "/poem", "/room/404"]


def test_a_challenge_for_bots_is_neither_a_page_nor_an_edit(serve, cli):
    site = site_of(serve, ["/a"])
    crawl(site)
    before = Path("sitemap.xml").read_bytes()
    for path in "/a", "/":
        site.routes[path] = page("Just a moment...", body="Enable JavaScript to continue")
        result = cli("build", site.url)
        assert result.exit_code == 3 and "challenge" in result.stderr
        assert Path("sitemap.xml").read_bytes() == before


def test_a_catch_all_that_serves_the_home_page_keeps_it_listed(serve):
    site = site_of(serve, ["/real"], "/gone", "more/")
    site.routes["*"] = site.routes["/"]
    assert crawl(site) == ["/", "/real"]


def test_a_site_that_makes_a_page_of_any_address_loses_none(serve):
    site = serve({"*": lambda request: page(f"Weather in {request.path}", "/oslo", "/rome")})
    assert crawl(site) == ["/", "/oslo", "/rome"]


def test_an_apps_shell_is_not_taken_for_a_not_found_page(serve):
    site = site_of(serve, [], "/app/a")
    site.routes["*"] = '<div id="app"></div><script src="/a.js"></script>'
    report = sitemill.build(site.url)
    assert locs(without=site.url) == ["/", "/app/a"]
    assert any("--render" in warning for warning in report.warnings)
