"""Which differences between two versions of a page move its date."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill.model.settings import Settings
from sitemill.page.analysis import Analyzer
from tests.support.folders import build, dates, day
from tests.support.site import page

# In each layout {text} is the content, and {n} a number that changes by itself.
LAYOUTS = {
    "blog": """<body class="single has-sidebar"><header><p>Issue {n}</p></header>
        <main><article class="post tag-ads category-social"><header><h1>Beans</h1>
        <span class="post-views">{n}</span></header><div class="entry-content"><p>{text}</p>
        <div class="sharedaddy"><a href="/share?n={n}">Share {n}</a></div></div></article>
        <nav class="post-navigation"><a href="/post-{n}">Next</a></nav>
        <div class="related-posts"><a href="/post-{n}">Post {n}</a></div>
        <div id="comments"><h2>{n} comments</h2><img src="//{n}.avatars.example/a"></div></main>
        <aside>Recent: post {n}</aside>""",
    "blog without main": """<div id="header">Issue {n}</div><div id="content"></div>
        <div class="page sidebar-left"><img src="/count?r={n}" width="1">
        <div class="post"><h1>Beans</h1><p>Posted {n} hours ago by Ann</p><p>{text}</p>
        <p>Viewed {n} times</p></div><div id="sidebar"><h3>Recent</h3>Post {n}</div></div>
        <div class="footer">Built {n}</div>""",
    "tables": """<table><tr><td class="nav"><a href="/new-{n}">New</a></td><td><h1>Beans</h1>
        {text}<br><small>May 5, 2025 Views: <b>{n}</b></small><br>{n} users online<br>
        <i>Page generated in 0.0{n} seconds</i><p>Last updated on Mar {n}, 2026</p></td></table>""",
    "one big form": """<form><input type="hidden" name="__VIEWSTATE" value="{n}"><h1>Beans</h1>
        <p>{text}</p></form>""",
    "wiki": """<div id="content"><div id="siteNotice">Drive {n}</div><h1>Beans</h1>
        <div id="mw-content-text"><div class="mw-parser-output"><p>{text}</p><!-- {n} ms -->
        <a class="new" href="/?title=Peas&amp;redlink={n}" title="Peas (missing)">Peas</a></div>
        <div class="printfooter"><a href="/?oldid={n}">From</a></div></div></div>
        <script>request = {n}</script>""",
    "phpBB": """<div id="page-body"><p>It is currently 10:{n}</p><div class="post">
        <dl class="postprofile"><dd>Posts: {n}</dd></dl><div class="postbody"><h3>Re: Beans</h3>
        <div class="content">{text} <a href="./viewtopic.php?t=4&amp;sid={n}">See</a></div>
        <div class="signature">Motto {n}</div></div></div><p>Browsing: member{n}</p></div>""",
    "vBulletin 3": """<table class="tborder"><tr><td class="alt2">Posts: {n}</td><td class="alt1">
        <div id="post_message_9">{text} <a href="showthread.php?s={n:032}&amp;t=2">See</a></div>
        <div>______<br>Motto {n}</div></td></tr></table><div>The time now is 10:{n}.</div>""",
    "vBulletin 4": """<ol id="posts"><li><div class="userinfo">Rep {n}</div><div class="postbody">
        <div class="content"><div id="post_message_9"><blockquote>{text}</blockquote></div></div>
        <blockquote class="signature">Motto {n}</blockquote></div></li></ol>Thanked by {n}""",
    "XenForo": """<div class="p-body-main"><article class="message"><dl><dd>{n}</dd></dl>
        <article class="message-body"><div class="bbWrapper">{text}</div></article>
        <aside class="message-signature"><div class="bbWrapper">Motto {n}</div></aside>
        <div class="reactionsBar">Ann and {n} others</div></article></div>""",
    "Discourse": """<div id="main-outlet"><div class="topic-body crawler-post">
        <div class="post" itemprop="text">{text}</div><span class="post-likes">{n} Likes</span>
        </div><div id="related-topics"><td>{n}</td></div></div>""",
    "shop": """<main><h1>Beans</h1><img src="//cdn{n}.example.com/beans.3fa{n}c9e.jpg?v={n}">
        <form class="cart"><span class="price">$4.50 {text}</span><input name="nonce" value="{n}">
        <button>Add ({n})</button></form><a href="?add-to-cart=3&amp;_wpnonce={n}">Buy</a>
        <p>{n} people are viewing this</p><section class="related products">Peas {n}</section>
        <form><label>What is {n} + 1?</label><input></form></main>""",
    "documentation": """<title>Beans — Garden 1.{n} documentation</title>
        <script src="/app.{n}a.js"></script><main><div class="md-sidebar">Page {n}</div><article>
        <h1>Beans</h1><section id="navigation"><h2>Navigation</h2>
        <aside class="admonition note">{text}</aside></section>
        <time datetime="2026-01-01">vor {n} Tagen</time>
        <aside class="md-source-file">March {n}</aside></article></main>""",
}


def version(layout, text="Sow in May.", n=11):
    return layout.format(text=text, n=n)


def test_dates_move_with_the_content_and_with_nothing_else():
    def site(**change):
        return {f"{name}.html": version(LAYOUTS[name], **change) for name in LAYOUTS}

    build(site())
    assert build(site(n=27), on=2).outcome == "unchanged", dates()
    build(site(text="Sow in June.", n=28), on=3)
    assert dates() == dict.fromkeys(dates(), day(3).isoformat())
    assert len(dates()) == len(LAYOUTS)


def fingerprint(html):
    return Analyzer(Settings()).analyze(html.encode(), "https://example.com/")[0].fingerprint


@pytest.mark.parametrize(
    "edited",
    [
        "<p>Only ${n}.99</p>",
        "<p>The fair opens on March {n}, 2026.</p>",
        '<time datetime="2026-03-{n}">Opening day</time>',
        "<p>The orchard, which our grandparents planted {n} years ago, still gives "
        "more apples than we can press.</p>",
        '<a href="/guide-{n}">The guide</a>',
        '<a href="/viewtopic.php?t={n}">The topic</a>',
        '<a href="https://video.example/watch?v={n}">The film</a>',
        '<img src="/photo-2026{n}01.jpg">',
        '<img src="data:," data-src="/{n}.jpg">',
        '<iframe src="https://player.example/{n}"></iframe>',
        '<ul class="menu"><li>Soup {n}</li></ul>',
        '<div class="comments"><p>Answer {n}</p></div>',
        '<pre><span class="comment"># step {n}</span></pre>',
        '<h4>sow<span class="signature">(depth={n})</span></h4>',
        '<b>$4.{n}</b> <a href="/beans">View</a> <b>$9</b> <a href="/peas">Likes</a>',
        '<b>${n}</b> <a href="/beans">Views of Rome</a>',
        '<p class="secondary">Sow {n}</p>',
        '<div class="latest-posts"><a href="/{n}">The post</a></div>',
        '<dt class="sig">sow(depth={n})</dt>',
        "<form><b>{n} kr</b><button>Köp</button></form>",
        '<aside class="product-info">${n}</aside>',
        '<button class="zoom"><img src="/{n}.jpg"></button>',
        '<div id="cookies">We keep them for {n} days.</div>',
        "<p>Sow.</p><div><p>Sow {n}.</p><h2>Related posts</h2></div>",
        "<p>Sow.</p><div><h2>Related posts</h2><h2>Sowing</h2>{n}</div>",
        "<blockquote>Quoted<footer>Reader {n}</footer></blockquote>",
    ],
)
def test_a_small_edit_counts(edited):
    before, after = (page("Beans", body=f"<h1>Beans</h1>{edited.format(n=n)}") for n in (11, 12))
    assert fingerprint(before) != fingerprint(after)


@pytest.mark.parametrize(
    "noise",
    [
        '<div class="mt-8"><h2>Customers also bought</h2><a href="/{n}">Peas</a></div>',
        '<div class="RelatedPosts_wrapper__x1Y2z"><a href="/{n}">Peas</a></div>',
        '<div class="most-read"><a href="/{n}">Peas</a></div>',
        '<div class="delivery-estimate">Get it by May {n}</div>',
        '<span><i class="fa fa-eye"></i> {n}</span>',
        "<p>In stock ({n} available)</p>",
        "<p>Noch {n} Stück auf Lager</p>",
        "<p>{n} sold in the last 24 hours</p>",
        "<p>&copy;20{n} Ann</p>",
        "<p>Copyright (c) 1998-20{n} Ann</p>",
        '<img src="/static/version17000000{n}/beans.jpg">',
        '<img src="/_next/image?url=%2Fbeans.jpg&amp;dpl=dpl_A{n}">',
    ],
)
def test_what_changes_by_itself_does_not_count(noise):
    body = f"<h1>Beans</h1><p>Bred in 2011.</p>{noise}"
    before, after = (page("Beans", body=body.format(n=n)) for n in (11, 12))
    assert fingerprint(before) == fingerprint(after)


def test_selling_out_counts():
    offer = '<script type="application/ld+json">{"offers": {"availability": "%s"}}</script>'
    assert fingerprint(offer % "InStock") != fingerprint(offer % "OutOfStock")
    form = "<h1>Beans</h1><form><button>%s</button></form>"
    assert fingerprint(form % "Add to cart") != fingerprint(form % "Sold out")


def test_the_title_counts():
    assert fingerprint(page("Beans", body="Text")) != fingerprint(page("Peas", body="Text"))


@given(st.lists(st.text("bcdefgh", min_size=1), min_size=1), st.text(" \n\t"), st.data())
def test_any_word_counts_and_no_spacing_or_markup_does(words, gap, data):
    plain = fingerprint(page("T", body=f"<p>{' '.join(words)}</p>"))
    assert plain == fingerprint(page("T", body=f" {gap}".join(f"<i>{w}</i>" for w in words)))
    words[data.draw(st.integers(0, len(words) - 1))] += "s"
    assert plain != fingerprint(page("T", body=f"<p>{' '.join(words)}</p>"))


def test_selectors_serve_other_markup_and_setting_them_moves_no_date():
    layout = '<div class="a">{text}<b class="b">{n}</b></div><div>Tip {n}</div>'
    selectors = {"content": ".a", "ignore": [".b"]}
    build({"a.html": version(layout)})
    assert build(on=2, **selectors).outcome == "unchanged"
    assert build({"a.html": version(layout, n=12)}, on=3, **selectors).outcome == "unchanged"
    build({"a.html": version(layout, text="New")}, on=4, **selectors)
    assert dates() == {"/a.html": day(4).isoformat()}


def test_gathering_more_hides_no_edit():
    build({"a.html": page("Old")})
    build({"a.html": page("New")}, on=2, images=True)
    assert dates() == {"/a.html": day(2).isoformat()}


def test_a_bad_selector_is_named():
    with pytest.raises(sitemill.SettingsError, match=r"'div\[' is not a CSS selector"):
        build({"a.html": page("A")}, ignore=["div["])
