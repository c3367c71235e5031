"""`write_sitemap`: spelling, values, splitting and atomic publishing."""

import asyncio
import os
import random
from datetime import UTC, date, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill import Alternate, Entry, Image, News, Video, write_sitemap
from sitemill.model import urls
from sitemill.model.as_written import are_normal_urls
from sitemill.publish import ordering
from tests.support.published import NS, assert_valid, elements, files, locs, parse, values
from tests.support.site import Reply

SITE = "https://example.com"


def write(entries, output=".", **options):
    return write_sitemap(entries, output, **{"base_url": SITE, **options})


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_percent_encoding_is_applied_exactly_once():
    write(["/café", "/caf%C3%A9", "/caf%c3%a9", "/a b", "/50%", "/a%2Fb", "/q?a[]=1#top"])
    expected = ["/50%25", "/a%20b", "/a%2Fb", "/caf%C3%A9", "/q?a%5B%5D=1"]
    assert locs(without=SITE) == expected
    assert write(locs()).outcome == "unchanged"


@given(st.lists(st.text("a/.%2eEf?&=#é '\\[@:_-0C3", max_size=12), min_size=1, max_size=40))
def test_what_is_listed_is_the_normal_form_of_what_was_given(paths):
    given_urls = [f"{SITE}/{path}".strip() for path in paths]
    write(given_urls)
    assert locs() == sorted({urls.normalize(url) for url in given_urls})
    assert [urls.normalize(loc) for loc in locs()] == locs()


@given(st.lists(st.text("a/.%20C3A9?&=", max_size=8), min_size=1, max_size=2))
def test_a_column_that_passes_as_written_needs_no_tidying(paths):
    column = [f"{SITE}/{path}" for path in paths]
    assert not are_normal_urls(column) or column == list(map(urls.normalize, column))


@pytest.mark.parametrize(
    "odd", ["2023-02-29T10:00:00+01:00", "2024-01-01T24:00:00+01:00", "2024-01-01T10:00:00+15:00"]
)
def test_a_date_of_the_right_shape_must_still_pass_the_schema(odd):
    write([Entry("/a", "2024-02-29T10:00:00+01:00"), Entry("/b", odd)])
    assert values("lastmod")[f"{SITE}/b"] != odd
    assert_valid()


def test_credentials_in_a_url_are_never_published():
    write(["https://ann:hunter2@example.com/a"])
    assert locs() == [f"{SITE}/a"]


def test_extension_text_survives_escaping():
    title = "Salt & <pepper> ]]>\n'and' \"oil\""
    video = Video("/t.jpg", title, "How to", content_loc="/v.mp4")
    write([Entry("/a?x=1&y=2", images=["/p?w=1&h=2"], videos=[video])])
    (url,) = elements()
    assert url.findtext(f"{NS}loc") == f"{SITE}/a?x=1&y=2"
    assert url.findtext("{*}image/{*}loc") == f"{SITE}/p?w=1&h=2"
    assert url.findtext("{*}video/{*}title") == title


def test_characters_that_xml_forbids_are_removed_with_a_warning():
    titles = {"/pear": "Pear 🍐", "/tab": "a\x0bb", "/half": "c\ud83cd"}
    report = write(Entry(loc, images=[Image("/i.png", title=t)]) for loc, t in titles.items())
    assert [url.findtext("{*}image/{*}title") for url in elements()] == ["cd", "Pear 🍐", "ab"]
    assert "🍐".encode() in Path("sitemap.xml").read_bytes()
    assert sorted(warning.split(": ")[0] for warning in report.warnings) == [
        f"{SITE}/half",
        f"{SITE}/tab",
    ]


def test_every_extension_field_passes_the_schemas():
    video = Video(
        "/t.jpg",
        "T" * 150,
        "About",
        content_loc="/v.mp4",
        player_loc="/player",
        duration=60,
        expiration_date=date(2030, 1, 1),
        rating=4.5,
        view_count=0,
        publication_date=datetime(2024, 1, 1, 8),
        tags=("a", "b"),
        category="Food",
        family_friendly=False,
        restriction="allow US CA",
        requires_subscription=True,
        uploader="Kitchen",
        uploader_info="/kitchen",
        platform="deny tv",
        live=False,
    )
    news = News("Daily", "en-US", datetime.now(UTC), "Headline", None, "Blog", "a, b", "NYSE:A")
    image = Image("/i.png", "Caption", "Here", "Title", "/licence")
    alternates = [Alternate("en", "/a"), Alternate("x-default", "/")]
    report = write([Entry("/a", None, "daily", 1, [image], [video], news, alternates)])
    assert not report.warnings
    assert [len(elements()[0].find(tag)) for tag in ("{*}video", "{*}news")] == [19, 6]
    assert b'xmlns:xhtml="http://www.w3.org/1999/xhtml"' in Path("sitemap.xml").read_bytes()
    assert_valid()


def test_extras_may_come_in_the_shapes_that_dicts_take():
    video = {"thumbnail_loc": "/t.jpg", "title": "T", "description": "D", "content_loc": "/v.mp4"}
    entry = Entry("/en/a", ["x"], images="/i.jpg", videos=[video], alternates={"de": "/de/a"})
    assert "not a date" in write([entry], base_url=f"{SITE}/shop").warnings[0]
    (url,) = elements()
    assert url.findtext("{*}image/{*}loc") == f"{SITE}/i.jpg"
    assert url.findtext("{*}video/{*}title") == "T"
    assert url.find("{*}link").get("href") == f"{SITE}/shop/de/a"


def test_a_video_that_google_would_reject_is_left_out():
    report = write([Entry("/a", videos=[Video("/t.jpg", "Title", "About", player_loc="/a")])])
    assert elements()[0].find("{*}video") is None
    assert "content_loc" in report.warnings[0]


def test_a_date_stays_a_date_and_a_time_gets_seconds_and_a_zone():
    given_dates = {
        "/date": date(2024, 3, 5),
        "/naive": datetime(2024, 3, 5, 10, 15, 0, 999),
        "/none": None,
        "/minutes": "2024-03-05T10:15+01:00",
        "/zoned": datetime(2024, 3, 5, tzinfo=timezone(timedelta(hours=-5))),
    }
    write(Entry(loc, lastmod) for loc, lastmod in given_dates.items())
    assert values("lastmod", without=SITE) == {
        "/date": "2024-03-05",
        "/naive": "2024-03-05T10:15:00+00:00",
        "/none": None,
        "/minutes": "2024-03-05T10:15:00+01:00",
        "/zoned": "2024-03-05T00:00:00-05:00",
    }
    assert_valid()


def test_bad_values_are_dropped_and_nothing_is_invented():
    report = write([Entry("/a", "soon", "often", 7), Entry("/b", None, " Daily", 0), "mailto:a@b"])
    assert [len(url) for url in elements()] == [1, 3]
    assert values("priority", without=SITE) == {"/a": None, "/b": "0.0"}
    assert len(report.warnings) == 4


def test_the_root_is_listed_once_and_slashes_are_left_alone():
    write([SITE, f"{SITE}/", "/x", "/x/", "/a.pdf"])
    assert locs(without=SITE) == ["/", "/a.pdf", "/x", "/x/"]


def test_the_base_path_is_kept_in_pages_and_in_the_index():
    report = write(["/intro", "next", f"{SITE}/blog"], base_url=f"{SITE}/docs", max_urls=1)
    assert locs() == [f"{SITE}/docs/intro", f"{SITE}/docs/next"]
    assert parse("sitemap.xml")[0][0].text == f"{SITE}/docs/sitemap-1.xml"
    assert [(group.reason, group.count) for group in report.left_out] == [("out-of-scope", 1)]


def test_paths_need_a_base_url():
    with pytest.raises(sitemill.SettingsError, match="--base-url"):
        write_sitemap(["/a"])


def test_files_are_split_at_fifty_thousand_urls():
    write(f"{SITE}/{n}" for n in range(50_001))
    assert [len(parse(path)) for path in files()] == [2, 50_000, 1]


def test_files_are_split_at_the_protocols_size():
    write(f"{SITE}/{n}/{'x' * 1_900}" for n in range(28_000))
    first, second = (path.stat().st_size for path in files()[1:])
    assert 52_420_000 < first <= 52_428_800
    assert second < 3_000_000
    assert len(set(locs())) == 28_000


@given(st.integers(4_000, 20_000), st.integers(1, 30), st.booleans())
def test_no_file_passes_a_limit(max_bytes, max_urls, gzip):
    alternates = [Alternate(f"a{c}", f"/é/{c}") for c in "abefkmnrsv"]
    entries = [Entry(f"/{n}", alternates=alternates[: n % 11]) for n in range(60)]
    write(entries, max_bytes=max_bytes, max_urls=max_urls, gzip=gzip)
    assert len(set(locs())) == len(locs()) == 60
    assert sorted(Path().iterdir()) == sorted(files())
    for path in files()[1:]:
        assert 0 < len(parse(path)) <= max_urls
        assert gzip or path.stat().st_size <= max_bytes


def test_a_file_holds_a_thousand_news_entries():
    news = News("Daily", "en", datetime.now(UTC), "Headline")
    write(Entry(f"/{n}", news=news) for n in range(1_001))
    assert [len(parse(path)) for path in files()[1:]] == [1_000, 1]


def test_only_our_own_unused_files_are_removed():
    write(map(str, range(5)), max_urls=2)
    Path("sitemap-extra.xml").write_text("<urlset/>")
    Path("sitemap-9.xml").write_bytes(Path("sitemap-1.xml").read_bytes())
    write(["/a", "/b"], max_urls=2)
    assert sorted(contents(".")) == ["sitemap-9.xml", "sitemap-extra.xml", "sitemap.xml"]


def test_a_source_that_raises_leaves_the_old_set():
    def rows():
        yield from ("/new-1", "/new-2")
        raise OSError("the database went away")

    write(map(str, range(5)), max_urls=2)
    before = contents(".")
    with pytest.raises(OSError, match="went away"):
        write(rows(), max_urls=1)
    with pytest.raises(sitemill.NotPublishedError):
        write([])
    assert contents(".") == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")
def test_the_web_server_can_read_the_files_whatever_the_umask():
    umask = os.umask(0o077)
    try:
        write(["/a"])
    finally:
        os.umask(umask)
    assert Path("sitemap.xml").stat().st_mode & 0o777 == 0o644


def test_an_outside_index_gives_its_children(serve):
    site = serve()
    named = ["/shop-1.xml", "/shop-2.xml", "/sitemap.xml", "/shop.xml"]
    children = "".join(f"<sitemap><loc>{site.url}{path}</loc></sitemap>" for path in named)
    site.routes["/shop.xml"] = Reply(f"<sitemapindex>{children}</sitemapindex>", type="text/xml")
    site.routes["*"] = Reply(f"<urlset><url><loc>{site.url}/p</loc></url></urlset>")
    write(["/a"], base_url=site.url, extra_sitemaps=[f"{site.url}/shop.xml"])
    assert [path.name for path in files()[1:]] == ["sitemap-1.xml", "shop-1.xml", "shop-2.xml"]


def test_the_index_names_no_empty_file():
    write(["/a", "/b", "/c", "/x/1", "/x/2"], max_urls=1, exclude=["/x/*"])
    assert [len(parse(path)) for path in files()] == [3, 1, 1, 1]
    assert_valid()


def test_the_index_has_each_files_newest_date():
    dates = "2024-01-01T23:00:00-05:00", "2024-01-02T01:00:00+00:00", None
    write([Entry(f"/{n}", lastmod) for n, lastmod in enumerate(dates)], max_urls=2)
    assert [child.findtext(f"{NS}lastmod") for child in parse("sitemap.xml")] == [dates[0], None]


def test_order_and_repeats_change_no_byte(monkeypatch):
    entries = [Entry(f"/p/{n % 900}", date(2024, 1, 1 + n // 900)) for n in range(12_000)]
    entries += [Entry("/p/7", priority=0.5)]
    write(entries, "a", gzip=True, max_urls=400)
    random.Random(1).shuffle(entries)
    monkeypatch.setattr(ordering, "RUN_BYTES", 1)  # as a large input would: through files
    monkeypatch.setattr(ordering, "_BLOCK_BYTES", 1_000)
    write(entries, "b", gzip=True, max_urls=400)
    assert contents("a") == contents("b")
    assert len(locs("b")) == 900
    assert values("lastmod", "b")[f"{SITE}/p/7"] == "2024-01-14"


def test_the_library_works_inside_an_event_loop(serve):
    async def notebook():
        write(["/a"], "a")
        return sitemill.build(serve({"/": "<title>Home</title><p>Hello there.</p>"}).url)

    assert asyncio.run(notebook()).listed == len(locs("a")) == 1


@pytest.mark.parametrize("publish", [sitemill.write_sitemap, sitemill.build])
def test_a_videos_flags_and_tags_may_be_given_as_text(publish):
    flags = {"family_friendly": "Yes", "live": 0, "requires_subscription": "maybe"}
    video = Video("/t.jpg", "Title", "About it", "/v.mp4", tags="roses", **flags)
    report = publish([Entry(f"{SITE}/a", videos=[video])], output=".")
    [[read]] = (entry.videos for entry in sitemill.read_sitemap("sitemap.xml"))
    assert (read.family_friendly, read.live, read.requires_subscription) == (True, False, None)
    assert read.tags == ("roses",)
    assert "neither yes nor no" in report.warnings[0]
