"""Images, videos, news and alternates gathered from pages."""

import json
from datetime import UTC, datetime

import sitemill
from sitemill import Alternate, News, Video
from tests.support import published
from tests.support.folders import BASE, build, day
from tests.support.needs import shared
from tests.support.site import page


def gathered(body, head="", **options):
    build({"a.html": page("Beans", head=head, body=body)}, **options)
    published.assert_valid("out")
    return next(iter(sitemill.read_sitemap("out/sitemap.xml")))


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def test_nothing_is_gathered_unasked_and_asking_later_reads_the_page_again():
    assert not gathered('<img src="/a.jpg">').images
    build(on=2, images=True)
    assert "/a.jpg" in published.elements("out")[0][-1][0].text


def test_images_are_those_of_the_content_as_a_visitor_sees_them():
    entry = gathered(
        """<img src="/p?w=1&amp;h=2"> <img src="data:," data-src="/real.jpg">
        <noscript><img src="/real.jpg"></noscript> <img srcset="s,1.jpg 320w, l,2.jpg 1200w">
        <img src="data:,"> <img src="/pixel.gif" width="1"> <img src="/smile.png" class="emoji">
        <nav><img src="/logo.png"></nav> <img class="avatar" src="/ann.png">""",
        images=True,
    )
    assert [image.loc for image in entry.images] == [
        f"{BASE}/p?w=1&h=2",
        f"{BASE}/real.jpg",
        f"{BASE}/l,2.jpg",
    ]


def test_videos_come_from_structured_data_players_and_embeds():
    title, embed = "Salt & <pepper> ]]>", "https://www.youtube.com/embed/"
    described = {
        "@type": "VideoObject",
        "name": title,
        "description": "Seasoning \ud83c",
        "thumbnailUrl": ["/salt.jpg"],
        "embedUrl": f"{embed}aaaaaaaaaaa",
        "duration": "PT1M30S",
        "uploadDate": "2025-01-02",
    }
    entry = gathered(
        f"""<iframe src="{embed}aaaaaaaaaaa?rel=0"></iframe> <iframe src="/map"></iframe>
        <iframe data-src="{embed}bbbbbbbbbbb" title="Sowing"></iframe>
        <video poster="p.jpg"><source src="v.mp4"></video>
        <video src="back.mp4" poster="p.jpg" autoplay muted loop></video>
        <div itemscope itemtype="https://schema.org/VideoObject"><b itemprop="name">Dig</b>
        <link itemprop="contentUrl" href="d.mp4">
        <link itemprop="thumbnailUrl" href="d.jpg"></div>""",
        json_ld({"@type": "Recipe", "video": described}),
        videos=True,
    )
    still = "https://i.ytimg.com/vi/bbbbbbbbbbb/hqdefault.jpg"
    assert list(entry.videos) == [
        Video(f"{BASE}/d.jpg", "Dig", "Dig", f"{BASE}/d.mp4"),
        Video(
            f"{BASE}/salt.jpg",
            title,
            "Seasoning",
            player_loc=f"{embed}aaaaaaaaaaa",
            duration=90,
            publication_date="2025-01-02",
        ),
        Video(still, "Sowing", "Sowing", player_loc=f"{embed}bbbbbbbbbbb"),
        Video(f"{BASE}/p.jpg", "Beans", "Beans", f"{BASE}/v.mp4"),
    ]


def test_a_video_without_a_thumbnail_is_reported():
    report = build({"a.html": page("A", body='<video src="v.mp4"></video>')}, videos=True)
    assert any("a video is left out" in warning for warning in report.warnings)


def stories():
    return [entry.news for entry in sitemill.read_sitemap("out/sitemap.xml") if entry.news]


def test_a_news_article_gives_a_news_entry():
    date = day(1).isoformat()
    article = {"@type": ["ReportageNewsArticle"], "headline": "Frost", "datePublished": date}
    graph = [article | {"publisher": {"@id": "#us"}}, {"@id": "#us", "name": "The Garden Post"}]
    html = page("A", head=json_ld({"@graph": graph})).replace("<html>", '<html lang="en-GB">')
    post = page("B", head=json_ld(article | {"@type": "BlogPosting"}))
    build({"a.html": html, "b.html": post}, news=True)
    assert stories() == [News("The Garden Post", "en", date, "Frost")]


def test_hnews_pages_give_news_entries():
    files = {
        name: shared(f"data/hnews/{name}").read_bytes() for name in ("all.html", "minimum.html")
    }
    build(files, news=True, now=datetime(2012, 6, 26, tzinfo=UTC))
    story = News("microformats.org", "eng", "2012-06-25T17:08:26+00:00", "microformats.org at 7")
    assert stories() == [story, story]


def test_alternates_come_from_link_elements():
    head = """<link rel="alternate" hreflang="en" href="/a.html">
        <link rel="alternate" hreflang="de" href="de/b.html">
        <link rel="alternate" hreflang="de" type="application/rss+xml" href="/feed">"""
    build({"a.html": page("A", head=head), "de/b.html": page("B")}, hreflang=True)
    both = {Alternate("en", f"{BASE}/a.html"), Alternate("de", f"{BASE}/de/b.html")}
    assert [set(entry.alternates) for entry in sitemill.read_sitemap("out/sitemap.xml")] == [
        both
    ] * 2
