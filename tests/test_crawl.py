"""What a crawl finds and lists."""

import socket
import time
from base64 import b64encode
from pathlib import Path

import pytest

import sitemill
from tests.support.published import locs, values
from tests.support.site import Reply, page, redirect

PUBLIC = "https://www.example.com"


def crawl(site, path="/", **options):
    sitemill.build(site.url + path, **options)
    return locs(without=site.url)


def text(body):
    return Reply(body, type="text/plain")


def urlset(*urls):
    entries = "".join(f"<url><loc>{url}</loc><lastmod>2021-03-04</lastmod></url>" for url in urls)
    body = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    return Reply(body, type="text/xml")


def index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return Reply(f"<sitemapindex>{entries}</sitemapindex>", type="text/xml")


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def test_trailing_slashes_follow_the_server(serve):
    site = serve({"/team": redirect("/team/"), "/a.pdf": Reply(b"%PDF-1", type="application/pdf")})
    site.routes["/"] = page("Home", site.url, "/team", "/x", "/x/", "/a.pdf")
    site.routes |= {"/team/": page("Team"), "/x": page("Cats"), "/x/": page("Dogs")}
    assert crawl(site, "") == ["/", "/a.pdf", "/team/", "/x", "/x/"]
    assert site.paths.count("/") == 1


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/robots.txt": text("User-agent: *\nDisallow: /")}, "line 2: Disallow: /"),
        ({"/robots.txt": Reply(status=503)}, "robots.txt answered 503"),
        ({"/": Reply(status=403)}, "403"),
        ({"/": Reply(status=401)}, "--auth"),
        ({"/": '<div id="app"></div><script src="/a.js"></script>'}, "--render"),
        ({"/": redirect("http://elsewhere.invalid/")}, "another site"),
        ({"/": redirect("/")}, "never end"),
    ],
)
def test_a_site_that_cannot_be_crawled_keeps_its_sitemap(serve, cli, routes, cause):
    site = serve({"/": page("Home")})
    crawl(site)
    before = Path("sitemap.xml").read_bytes()
    site.routes |= routes
    result = cli("build", site.url)
    assert result.exit_code == 3 and cause in result.stderr
    assert Path("sitemap.xml").read_bytes() == before


def test_a_refused_connection_is_named(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = cli("build", f"http://127.0.0.1:{unused.getsockname()[1]}/")
    assert result.exit_code == 3 and "refused" in result.stderr
    assert not Path("sitemap.xml").exists()


def test_the_origin_that_the_start_redirects_to_is_adopted(serve):
    new = serve({"/": page("Home", "/old"), "/old": redirect("/new"), "/new": page("New")})
    report = sitemill.build(serve({"/": redirect(new.url)}).url)
    assert locs(without=new.url) == ["/", "/new"]
    assert any(f"{new.url} was crawled" in warning for warning in report.warnings)


def test_a_start_that_redirects_to_a_language_does_not_narrow_the_crawl(serve):
    site = serve({"/": redirect("/en/"), "/en/": page("Hello", "/de/"), "/de/": page("Hallo")})
    assert crawl(site) == ["/de/", "/en/"]


@pytest.mark.parametrize("start", ["/docs", "/docs/", "/docs/a.html"])
def test_a_start_with_a_path_scopes_the_crawl(serve, start):
    site = serve({"/docs": redirect("/docs/"), "/docs/": page("Docs", "a.html", "/", "/docs2/")})
    site.routes["/docs/a.html"] = page("Apples", "./")
    assert crawl(site, start) == ["/docs/", "/docs/a.html"]
    assert not {"/", "/docs2/"} & set(site.paths)


def test_base_href_and_special_links(serve):
    other = serve()
    links = "cart", other.url.removeprefix("http:") + "/x", "mailto:a@example.com", "javascript:f()"
    site = serve({"/": page("Home", "/a/b.html"), "/shop/cart": page("Hats")})
    site.routes["/a/b.html"] = page("Bees", *links, head='<base href="/shop/">')
    assert crawl(site) == ["/", "/a/b.html", "/shop/cart"]
    assert not other.requests


def test_canonicals_are_fetched_and_listed_in_place_of_their_variants(serve):
    hat = page("Hat", head=canonical("/hat"))
    site = serve({"/": page("Home", "/hat?c=red", "/hat?c=blue", "/cap", "/odd")})
    site.routes |= {"/hat?c=red": hat, "/hat?c=blue": hat, "/hat": hat}
    site.routes["/cap"] = Reply(page("Cap"), headers={"Link": '</hat>; rel="canonical"'})
    site.routes["/odd"] = page("Odd", head=canonical("file:///odd.html"))
    assert crawl(site) == ["/", "/hat", "/odd"]


def test_noindex_pages_are_followed_but_not_listed(serve):
    site = serve({"/": page("Home", "/tags", "/a.pdf", "/closed"), "/post": page("Post")})
    site.routes["/tags"] = page("Tags", "/post", head='<meta name="robots" content="noindex">')
    site.routes["/a.pdf"] = Reply(b"%PDF", 200, {"X-Robots-Tag": "noindex"}, "application/pdf")
    site.routes["/closed"] = Reply(page("Closed", "/behind"), 200, {"X-Robots-Tag": "none"})
    assert crawl(site) == ["/", "/post"]
    assert "/behind" not in site.paths


def test_a_broken_link_is_reported_with_its_page(serve):
    site = serve({"/": page("Home", "/a"), "/a": page("Apples", "/gone")})
    (link,) = sitemill.build(site.url).broken_links
    assert (link.loc, link.found_on) == (f"{site.url}/gone", f"{site.url}/a")
    assert locs(without=site.url) == ["/", "/a"]


def test_other_scripts_encodings_and_binaries(serve):
    site = serve({"/": page("Home", "/日本", "/old", "/get", "/a.jpg", "/wiki/File:A.jpg")})
    site.routes |= {"/%E6%97%A5%E6%9C%AC": page("日本"), "/caf%C3%A9": page("Coffee")}
    site.routes["/old"] = Reply(
        page("Old", "/café").encode("cp1252"), type="text/html; charset=windows-1252"
    )
    site.routes["/get"] = Reply(b'PK\3\4<a href="/inside">', type="application/zip")
    site.routes["/wiki/File:A.jpg"] = page("A picture")
    assert crawl(site) == ["/", "/%E6%97%A5%E6%9C%AC", "/caf%C3%A9", "/old", "/wiki/File:A.jpg"]
    assert not {"/inside", "/a.jpg"} & set(site.paths)


def test_twins_are_merged_and_real_pages_stay(serve):
    home = page("Home", "/index.html", "/topic", "/topic?post=7", "/topic?page=2")
    site = serve({"/": home, "/index.html": home, "/topic?page=2": page("More words")})
    site.routes |= {"/topic": page("Topic"), "/topic?post=7": page("Topic")}
    assert crawl(site) == ["/", "/topic", "/topic?page=2"]


def test_nothing_is_guessed_from_substrings(serve):
    site = serve({"/": page("Home", "/a").replace("<html>", '<html class="campaign">')})
    site.routes["/a"] = page("Tips", head='<meta name="description" content="Use noindex">')
    assert crawl(site) == ["/", "/a"]


def test_fetching_obeys_our_rules_and_listing_obeys_googlebots_too(serve):
    rules = "User-agent: sitemill\nDisallow: /ours\n\nUser-agent: Googlebot\nDisallow: /theirs"
    site = serve({"/robots.txt": redirect("/rules"), "/rules": text(rules), "/b": page("Behind")})
    site.routes |= {"/": page("Home", "/ours", "/theirs"), "/theirs": page("Theirs", "/b")}
    assert crawl(site) == ["/", "/b"]
    assert "/ours" not in site.paths
    assert all("sitemill" in request.headers["User-Agent"] for request in site.requests)


def test_a_forbidden_robots_txt_allows_with_a_warning(serve):
    report = sitemill.build(serve({"/robots.txt": Reply(status=403), "/": page("Home")}).url)
    assert report.listed == 1 and any("403" in warning for warning in report.warnings)


def test_crawl_delay_spaces_the_requests(serve):
    times = []

    def timed(request):
        times.append(time.monotonic())
        return page(request.path, "/a", "/b", "/c")

    site = serve(dict.fromkeys(["/", "/a", "/b", "/c"], timed))
    site.routes["/robots.txt"] = text("User-agent: *\nCrawl-delay: 0.1")
    began = time.monotonic()
    assert len(crawl(site, concurrency=8)) == 4
    assert times[-1] - began >= 0.4


def test_existing_sitemaps_lead_to_orphans_which_are_still_checked(serve):
    site = serve({"/": page("Home"), "/orphan": page("Orphan", "/next"), "/next": page("Next")})
    site.routes["/robots.txt"] = text(f"Sitemap: {site.url}/maps.xml")
    site.routes["/maps.xml"] = urlset(f"{site.url}/orphan", f"{site.url}/gone")
    assert crawl(site) == ["/", "/next", "/orphan"]
    assert values("lastmod", without=site.url)["/orphan"] == "2021-03-04"


@pytest.mark.parametrize(("status", "is_named"), [(500, True), (404, False)])
def test_an_existing_sitemap_that_gives_no_answer_is_named(serve, status, is_named):
    site = serve({"/": page("Home"), "/a.xml": Reply(status=status)})
    site.routes["/sitemap.xml"] = index(f"{site.url}/a.xml")
    assert any("/a.xml" in warning for warning in sitemill.build(site.url).warnings) == is_named


def test_a_staging_site_is_written_under_its_public_address(serve, monkeypatch):
    looked_up = []
    monkeypatch.setattr(
        "sitemill.net.access.lookup", lambda name: looked_up.append(name) or ["127.0.0.1"]
    )
    site = serve({"/b": page("Bees", head=canonical(f"{PUBLIC}/b")), "/o": page("Orphan")})
    site.routes |= {
        "/": page("Home", f"{site.url}/a", f"{PUBLIC}/b", "http://example.com/old"),
        "/a": page("Ants", head=canonical(f"{site.url}/a")),
        "/old": redirect(f"{PUBLIC}/new"),
        "/new": page("New"),
        "/robots.txt": text(f"User-agent: Googlebot\nDisallow: /\nSitemap: {PUBLIC}/i.xml"),
        "/i.xml": index(f"{PUBLIC}/1.xml"),
        "/1.xml": urlset(f"{PUBLIC}/o"),
    }
    sitemill.build(site.url, base_url=PUBLIC)
    assert locs(without=PUBLIC) == ["/", "/a", "/b", "/new", "/o"]
    assert set(looked_up) == {"127.0.0.1"}


def test_canonicals_on_another_host_suggest_a_base_url(serve, cli):
    site = serve({"/": page("Home", "/a", head=canonical(f"{PUBLIC}/"))})
    site.routes["/a"] = page("Ants", head=canonical(f"{PUBLIC}/a"))
    result = cli("build", site.url)
    assert result.exit_code == 3 and "--base-url" in result.stderr


def test_a_login_reaches_every_page_and_no_output(serve, cli, tmp_path):
    expected = "Basic " + b64encode(b"ann:s3cret").decode()

    def guarded(request):
        allowed = request.headers["Authorization"] == expected
        return routes.get(request.path, Reply(status=404)) if allowed else Reply(status=401)

    site = serve({"*": guarded})
    routes = {"/": page("Home"), "/a": page("Ants"), "/b": page("Bees")}
    routes["/sitemap.xml"] = index(f"{site.url}/a.xml", f"{site.url}/b.xml")
    routes |= {f"/{name}.xml": urlset(f"{site.url}/{name}") for name in "ab"}
    result = cli("build", site.url.replace("://", "://ann:s3cret@"), "--state", "state.db")
    assert locs(without=site.url) == ["/", "/a", "/b"]
    assert "s3cret" not in result.output
    assert not any(b"s3cret" in path.read_bytes() for path in tmp_path.iterdir() if path.is_file())


@pytest.fixture
def blog(serve):
    site = serve({"/": page("Home", "/tag/x", "/list"), "/tag/x": page("Tag")})
    site.routes |= {"/list": page("List", "/blog/a", "/blog/b")}
    site.routes |= {"/blog/a": page("Ants"), "/blog/b": page("Bees")}
    return site


def test_included_pages_are_reached_through_others(blog):
    assert crawl(blog, include=["/blog/*"]) == ["/blog/a", "/blog/b"]


def test_excluded_pages_are_not_fetched(blog):
    assert crawl(blog, exclude=["/tag/"]) == ["/", "/blog/a", "/blog/b", "/list"]
    assert "/tag/x" not in blog.paths


def test_max_depth(blog):
    assert crawl(blog, max_depth=1) == ["/", "/list", "/tag/x"]
    assert "/blog/a" not in blog.paths


def test_max_pages_stops_the_crawl_and_withdraws_nothing(blog):
    report = sitemill.build(blog.url, max_pages=2)
    assert report.listed == 2 and any("--max-pages" in warning for warning in report.warnings)
    assert "lacks 1 URL" in report.failures[0]
    assert len(crawl(blog)) == 5
    report = sitemill.build(blog.url, max_pages=2)
    assert report.listed == 5 and report.complete


def test_a_base_url_that_redirects_is_refused(serve, cli):
    new = serve({"/": page("Home")})
    old = serve({"/": redirect(new.url)})
    result = cli("build", old.url, "--base-url", old.url)
    assert result.exit_code == 3 and f"redirects to {new.url}/" in result.stderr
