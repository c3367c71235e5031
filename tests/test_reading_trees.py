"""Reading indexes, folders and whole sites."""

import gzip
import threading
from pathlib import Path

import pytest

from sitemill import IncompleteError, read_sitemap
from tests.support import published
from tests.support.site import Reply, page, redirect
from tests.support.sitemaps import SITE, forbid_requests, index, saved, urlset


def paths(result):
    return [line.removeprefix(SITE) for line in result.stdout.split()]


def test_children_are_fetched_together_and_given_in_order(serve, cli):
    second_asked = threading.Event()
    site = serve(
        {
            "/1": lambda request: urlset("/a" if second_asked.wait(5) else "/alone"),
            "/2": lambda request: second_asked.set() or urlset("/b"),
        }
    )
    site.routes["/s.xml"] = index(f"{site.url}/1", f"{site.url}/2", f"{site.url}/1")
    assert paths(cli("read", f"{site.url}/s.xml", "--concurrency", 2)) == ["/a", "/b"]
    assert len(site.paths) == 3


def test_entries_stream_before_later_children_are_fetched(serve):
    site = serve({"*": urlset("/a")})
    site.routes["/s.xml"] = index(*(f"{site.url}/{number}" for number in range(30)))
    entries = read_sitemap(f"{site.url}/s.xml")
    next(entries)
    assert len(site.paths) < 10
    assert len(list(entries)) == 29


def test_loops_through_redirects_and_robots_are_reported(serve, cli):
    site = serve({"/back": redirect("/s.xml"), "/pages": urlset("/a")})
    site.routes["/robots.txt"] = f"Sitemap: {site.url}/robots.txt\nSitemap: {site.url}/s.xml"
    site.routes["/s.xml"] = index(f"{site.url}/back", f"{site.url}/pages")
    result = cli("read", site.url)
    assert (paths(result), result.exit_code) == (["/a"], 0)
    assert result.stderr.count("a loop") == 2


def test_the_content_decides_the_format_and_a_query_makes_another_file(serve, cli):
    site = serve({f"/s.xml?part={n}": Reply(f"{SITE}/{n}\n", type="text/plain") for n in (1, 2)})
    site.routes["/all"] = index(f"{site.url}/s.xml?part=1", f"{site.url}/s.xml?part=2")
    site.routes["/s.xml"] = page("Not found")
    assert paths(cli("read", f"{site.url}/all")) == ["/1", "/2"]
    result = cli("read", f"{site.url}/s.xml")
    assert result.exit_code == 3
    assert "a web page, not a sitemap" in result.stderr


def test_a_child_that_times_out_costs_only_its_own_urls(serve):
    done = threading.Event()
    site = serve(
        {"/1": urlset("/a"), "/2": lambda request: done.wait(5) and "", "/3": urlset("/c")}
    )
    site.routes["/s.xml"] = index(*(f"{site.url}/{number}" for number in (1, 2, 3)))
    found = []
    with pytest.raises(IncompleteError, match=r"line 4: \S+/2 cannot be fetched"):
        found.extend(entry.loc for entry in read_sitemap(f"{site.url}/s.xml", timeout=0.5))
    done.set()
    assert found == [f"{SITE}/a", f"{SITE}/c"]


def broken_off(content, at):
    """Promises all of the content, and hangs up after `at` bytes."""
    return lambda request: Reply(iter([content[:at]]), headers={"Content-Length": len(content)})


@pytest.mark.parametrize("target", ["/sitemap.xml", "/index.xml", "/"])
@pytest.mark.parametrize("kind", ["xml", "text"])
def test_a_download_that_breaks_off_gives_its_whole_urls(serve, cli, kind, target):
    content = urlset("/a", "/b", "/cat") if kind == "xml" else f"{SITE}/a\n{SITE}/b\n{SITE}/cat\n"
    site = serve({"/sitemap.xml": broken_off(content.encode(), content.index("/cat") + 2)})
    site.routes["/index.xml"] = index(f"{site.url}/sitemap.xml")
    result = cli("read", site.url + target)
    assert (paths(result), result.exit_code) == (["/a", "/b"], 3)
    assert "halfway" in result.stderr


def test_the_longest_try_counts_and_the_file_is_not_blamed(serve, cli):
    packed = gzip.compress(urlset(*(f"/{number}" for number in range(5_000))).encode())
    tries = [broken_off(packed, len(packed) // 2)]
    site = serve({"/s.xml.gz": lambda r: tries.pop()(r) if tries else Reply(status=502)})
    found = paths(cli("read", f"{site.url}/s.xml.gz"))
    assert len(found) > 2_000 and found == [f"/{number}" for number in range(len(found))]
    site.routes["/s.xml.gz"] = broken_off(packed, len(packed) // 2)
    result = cli("check", f"{site.url}/s.xml.gz")
    assert result.exit_code == 3 and "cut-short" not in result.stdout


def test_a_download_that_stalls_gives_what_came_and_withdraws_nothing(serve, cli):
    done, content = threading.Event(), urlset("/a", "/b").encode()

    def stalling():
        yield content.replace(b"/a<", b"/new<").partition(b"/b<")[0]
        done.wait(5)

    site = serve({"/s.xml": content})
    cli("build", f"{site.url}/s.xml")
    site.routes["/s.xml"] = lambda request: Reply(stalling())
    result = cli("build", f"{site.url}/s.xml", "--timeout", 0.2)
    done.set()
    assert result.exit_code == 3 and "timed out" in result.stderr
    assert published.locs(without=SITE) == ["/a", "/b", "/new"]


def test_a_feed_that_breaks_off_gives_its_whole_entries(serve, cli):
    feed = b"<rss><channel><item><link>/a</link></item><item><link>/b</link></item></channel></rss>"
    site = serve({"/posts": broken_off(feed, feed.index(b"/b"))})
    assert cli("build", f"{site.url}/posts").exit_code == 3
    assert published.locs(without=site.url) == ["/a"]


def test_no_part_of_a_page_or_a_robots_txt_is_used(serve, cli):
    html = page("Ants", "/behind").encode()
    site = serve({"/": page("Home", "/a"), "/a": broken_off(html, -10), "/behind": page("Bees")})
    assert cli("build", site.url).exit_code == 3
    assert published.locs(without=site.url) == ["/"] and "/behind" not in site.paths
    site.routes["/robots.txt"] = broken_off(b"Sitemap: /maps.xml.gz", -3)
    assert cli("read", f"{site.url}/robots.txt").exit_code == 3
    assert "/maps.xml" not in site.paths


@pytest.mark.parametrize("way", ["robots.txt", "usual name", "feed link"])
def test_a_sites_sitemap_is_discovered(way, serve, cli):
    head = '<link rel="alternate" type="application/rss+xml" href="/posts">'
    site = serve({"*": page("Home", head=head)})
    site.routes["/posts"] = f"<rss><channel><item><link>{SITE}/feed</link></item></channel></rss>"
    if way != "feed link":
        site.routes["/wp-sitemap.xml"] = urlset("/usual")
    if way == "robots.txt":
        site.routes |= {"/robots.txt": "sitemap: /Maps/A.xml", "/Maps/A.xml": urlset("/robots")}
    result = cli("read", site.url)
    assert (paths(result), result.exit_code) == (["/" + way.replace(".", " ").split()[0]], 0)


def test_a_site_in_a_folder_is_searched_there(serve, cli):
    site = serve({"/blog": page("Blog"), "/blog/sitemap.xml": urlset("/blog/a")})
    assert paths(cli("read", f"{site.url}/blog")) == ["/blog/a"]


def test_a_site_without_a_sitemap_is_an_error(serve, cli):
    result = cli("read", serve({"/": page("Home")}).url)
    assert result.exit_code == 3
    assert "No sitemap was found" in result.stderr


def test_credentials_reach_the_named_origin_only_and_are_never_shown(serve, cli):
    other = serve({"/2": urlset("/b")})
    site = serve({"/1": urlset("/a")})
    site.routes["/s.xml"] = index(f"{site.url}/1", f"{other.url}/2", f"{site.url}/gone")
    result = cli("read", site.url.replace("//", "//ann:hunter2@") + "/s.xml")
    assert paths(result) == ["/a", "/b"]
    assert all("Authorization" in request.headers for request in site.requests)
    assert "Authorization" not in other.requests[0].headers
    assert "404" in result.stderr
    assert "hunter2" not in result.stderr


def test_a_remote_index_cannot_name_a_local_file(serve, cli):
    local = Path(saved(urlset("/private"), "local.xml")).resolve()
    site = serve({"/s.xml": index(local.as_uri(), local, "local.xml")})
    result = cli("read", f"{site.url}/s.xml")
    assert (result.stdout, result.exit_code) == ("", 3)


def test_nesting_and_the_number_of_files_are_bounded(serve, cli, monkeypatch):
    site = serve({"*": lambda request: index(f"{site.url}{request.path}x")})
    assert "nested over 10 deep" in cli("read", f"{site.url}/s.xml").stderr
    assert len(site.paths) == 11
    monkeypatch.setattr("sitemill.sources.sitemap_tree.MAX_FILES", 3)
    assert "the limit is 3 files" in cli("read", f"{site.url}/s.xml").stderr


def test_a_local_index_reads_what_lies_beside_it_and_nothing_else(cli, monkeypatch):
    forbid_requests(monkeypatch)
    saved(urlset("/a"), "site/part 1.xml")
    saved(urlset("/b"), "site/blog/sitemap.xml")
    saved(urlset("/private"), "outside.xml")
    names = "part%201.xml", "blog/sitemap.xml", "shop/sitemap.xml", "..%2Foutside.xml"
    result = cli("read", saved(index(*(f"{SITE}/x/{n}" for n in names)), "site/sitemap.xml"))
    assert (paths(result), result.exit_code) == (["/a", "/b"], 3)
    assert "shop/sitemap.xml is not in this file's folder" in result.stderr


def test_a_folder_gives_each_of_its_sitemaps_once(cli):
    saved(index(f"{SITE}/sitemap-1.xml"), "site/sitemap.xml")
    saved(urlset("/a"), "site/sitemap-1.xml")
    saved(urlset("/a"), "site/sitemap.xml.gz")
    saved(urlset("/b"), "site/news-sitemap.xml")
    saved("<browserconfig/>", "site/browserconfig.xml")
    result = cli("read", "site")
    assert (paths(result), result.stderr) == (["/a", "/b"], "")
