"""Sources that meet each other, over a sequence of builds."""

import shutil
from pathlib import Path

import pytest

import sitemill
from tests.support.published import NS, locs, values
from tests.support.site import Reply, page

SITE = "https://example.com"


def write_list(name, *paths):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text("".join(f"{SITE}{path}\n" for path in paths))


def urlset(*addresses):
    urls = "".join(f"<url><loc>{address}</loc></url>" for address in addresses)
    return f'<urlset xmlns="{NS[1:-1]}">{urls}</urlset>'


def feed(*links):
    items = "".join(f"<item><link>{link}</link></item>" for link in links)
    return f'<rss version="2.0"><channel>{items}</channel></rss>'


@pytest.mark.parametrize("served", [False, True])
def test_what_only_a_list_names_stays_the_lists_whether_or_not_the_sitemap_is_served(serve, served):
    site = serve({"/": page("Home"), "/offer": page("Offer"), "/old": page("Old")})

    def build(*paths):
        Path("list.txt").write_text("\n".join(paths))
        report = sitemill.build(site.url, "list.txt", output="out")
        if served:
            site.routes["/sitemap.xml"] = Reply(Path("out/sitemap.xml").read_bytes())
        return report.outcome, locs("out", without=site.url)

    assert build("/offer", "/old", "/soon") == ("published", ["/", "/offer", "/old", "/soon"])
    assert build("/offer", "/old", "/soon")[0] == "unchanged"
    stale = dict(site.routes)
    assert build("/offer") == ("published", ["/", "/offer"])
    site.routes |= stale  # the upload is late
    assert build("/offer")[0] == "unchanged"
    assert not {"/offer", "/old", "/soon"} & set(site.paths)


def test_a_page_that_the_list_drops_stays_if_the_sites_other_sitemap_names_it(serve):
    site = serve({"/": page("Home"), "/offer": page("Offer")})
    site.routes["/robots.txt"] = Reply(f"Sitemap: {site.url}/cms.xml", type="text/plain")
    site.routes["/cms.xml"] = Reply(urlset(f"{site.url}/offer"))
    for named in ["/offer"], ["/"], ["/"]:
        sitemill.build(site.url, named)
        assert locs(without=site.url) == ["/", "/offer"]


@pytest.mark.parametrize("form", [urlset, lambda *addresses: "\n".join(addresses)])
def test_no_source_publishes_a_session(form):
    paths = "/a?PHPSESSID=0123abcd", "/b;jsessionid=AB12", "/c?id=2&utm_source=mail"
    text = form(*(SITE + path for path in paths))
    Path("old").write_text(text.replace("&", "&amp;") if form is urlset else text)
    sitemill.build("old", urls=[{"loc": "/d?gclid=1", "priority": 0.3}])
    assert values("priority", without=SITE) == {
        "/a": None,
        "/b": None,
        "/c?id=2": None,
        "/d": "0.3",
    }


def test_a_repaired_sitemap_loses_the_session_of_the_crawler_that_made_it():
    Path("old.xml").write_text(urlset(*(f"{SITE}/{name}.php?sid={'a1' * 16}" for name in "ab")))
    sitemill.build("old.xml")
    assert locs(without=SITE) == ["/a.php", "/b.php"]


@pytest.mark.parametrize("form", [feed, urlset])
@pytest.mark.parametrize(("there", "here"), [("", ""), ("", "/blog"), ("/blog", "/blog")])
def test_a_staging_sites_feed_or_sitemap_is_listed_under_the_base_url(serve, form, there, here):
    site = serve()
    site.routes["/all.xml"] = Reply(form(f"{site.url}{there}/a", f"{SITE}{here}/b"))
    sitemill.build(f"{site.url}/all.xml", base_url=SITE + here)
    assert locs() == [f"{SITE}{here}/a", f"{SITE}{here}/b"]


def test_the_feed_of_a_second_host_is_not_taken_for_staging(serve):
    shop, blog = serve({"/": page("Home")}), serve()
    blog.routes["/all.xml"] = Reply(feed(f"{blog.url}/post"))
    report = sitemill.build(shop.url, f"{blog.url}/all.xml", base_url=shop.url)
    assert [group.reason for group in report.left_out] == ["out-of-scope"]


def test_a_table_at_an_address_is_not_read_as_a_text_sitemap(serve):
    site = serve({"/export": Reply(f"{SITE}/a,2025-01-01\n", type="text/csv")})
    with pytest.raises(sitemill.SettingsError, match="Download it"):
        sitemill.build(f"{site.url}/export")


def test_an_export_stays_until_its_successor_can_be_read():
    write_list("pages.txt", "/")
    write_list("exports/monday.txt", "/a")
    sitemill.build("pages.txt", "exports/*")
    Path("exports/monday.txt").unlink()
    write_list("exports/tuesday.txt")
    assert not sitemill.build("pages.txt", "exports/*").complete
    assert locs(without=SITE) == ["/", "/a"]
    write_list("exports/tuesday.txt", "/b")
    sitemill.build("pages.txt", "exports/*")
    assert locs(without=SITE) == ["/", "/b"]


def test_a_glob_of_lists_passes_over_folders():
    write_list("exports/a.txt", "/a")
    write_list("exports/more/b.txt", "/b")
    sitemill.build("exports/**")
    assert locs(without=SITE) == ["/a", "/b"]


def test_a_glob_does_not_take_the_sitemap_that_it_made():
    for paths in ["/a", "/b"], ["/a"]:
        Path("old.xml").write_text(urlset(*(SITE + path for path in paths)))
        sitemill.build("*.xml")
        assert locs(without=SITE) == paths


def test_a_lost_state_leaves_no_stale_part_of_a_text_sitemap():
    options = {"output": "out", "state": "state/s", "text": True, "max_urls": 1}
    sitemill.build([f"{SITE}/a", f"{SITE}/b"], **options)
    shutil.rmtree("state")
    sitemill.build([f"{SITE}/a"], **options)
    assert [path.name for path in Path("out").glob("*.txt")] == ["sitemap.txt"]
