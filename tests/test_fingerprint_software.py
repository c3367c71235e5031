"""Pages in the shape that common software gives them: noise moves nothing, and each edit counts."""

import re

import pytest

from sitemill.model.settings import Settings
from sitemill.page.analysis import Analyzer

# {n} changes by itself. Each [[before|after]] is a real edit.
PAGES = {
    "phpBB index": """<div id="page-body" role="main"><p class="right responsive-center time">
        Aktuelle Zeit: 2. Mai 2026, 10:{n}</p><ul class="topiclist forums"><li><dl><dt>
        <a href="./viewforum.php?f=2&amp;sid={n}">[[Bohnen|Erbsen]]</a></dt>
        <dd class="posts">[[7|8]] <dfn>Beiträge</dfn></dd><dd class="views">{n} <dfn>Zugriffe</dfn>
        </dd></dl></li></ul><div class="stat-block online-list"><p>Gast {n}</p></div></div>""",
    "phpBB thread": """<div id="page-body"><div class="post"><dl class="postprofile"><dd>{n}</dd>
        </dl><div class="postbody"><div class="content">[[Im Mai|Im Juni]] säen.
        <div class="inline-attachment"><dl class="file"><dd>beet.jpg (12 KiB) {n} mal betrachtet
        </dd></dl></div></div><div class="signature">{n}</div></div></div>
        [[|<div class="postbody"><div class="content">Danke</div></div>]]</div>""",
    "XenForo list": """<div class="p-body-main"><div class="structItem">
        <div class="structItem-title"><a href="/threads/beans.4/">[[Бобы|Горох]]</a></div>
        <div class="structItem-cell structItem-cell--meta"><dl><dt>Katselut</dt><dd>{n}</dd></dl>
        </div><div class="structItem-cell structItem-cell--latest">
        <time datetime="2026-05-0[[1|2]]T10:00:00+0000">{n} min sitten</time></div></div>
        <div class="p-body-sidebar">Ann{n}</div></div>""",
    "XenForo advert": """<div class="p-body-main"><article class="message">
        <div class="message-fields"><dl><dt>Price</dt><dd>[[40|35]] EUR</dd></dl></div>
        <article class="message-body"><div class="bbWrapper">A [[spade|fork]]</div></article>
        </article><div class="structItem"><a href="/threads/{n}/">Similar</a></div></div>""",
    "XenForo 1": """<div id="content"><li class="message"><dl><dd>{n}</dd></dl>
        <div class="messageContent"><blockquote class="messageText">[[Sow|Dig]]</blockquote></div>
        <div class="likesSummary">Ann and {n} others</div></li></div>""",
    "vBulletin 3 list": """<table><tr><td class="alt1" id="td_threadtitle_9">
        <a href="showthread.php?s={n:032}&amp;t=9">[[Beans|Peas]]</a></td>
        <td class="alt2">Today <span class="time">10:{n} AM</span> by [[ann|bob]]</td>
        <td class="alt1">[[3|4]]</td><td class="alt2">1,0{n}</td></tr></table>
        <div>All times are GMT. The time now is <span class="time">10:{n} AM</span>.</div>""",
    "vBulletin 4 list": """<div id="threadlist"><a class="title" href="/t/9">[[Beans|Peas]]</a>
        <ul class="threadstats td alt"><li>Näytöt: {n}</li></ul></div>
        <div id="wgo"><a href="/member/{n}">Ann</a></div>""",
    "Discourse list": """<div id="main-outlet"><table class="topic-list"><tr><td class="main-link">
        <a href="/t/beans/4">[[Beans|Peas]]</a></td><td class="replies"><span class="posts">[[3|4]]
        </span></td><td class="views"><span class="views">{n}</span></td></tr></table></div>""",
    "WooCommerce": """<script type="application/ld+json">{{"@graph": [{{"@type": "Product",
        "offers": [{{"priceValidUntil": "20{n}-12-31",
        "priceSpecification": [{{"price": "[[6|7]].00"}}]}}]}}]}}</script>
        <main><div class="product"><h1>Beans</h1><p class="price"><bdi>[[4,50|4,20]]&nbsp;
        <span>€</span></bdi></p><p class="stock in-stock">[[{n} vorrätig|Nicht vorrätig]]</p>
        <form class="cart"><label for="quantity_{n}">Menge</label><button>Kaufen</button></form>
        <div class="woocommerce-Tabs-panel entry-content"><p>[[Grüne|Gelbe]] Bohnen</p></div>
        <section class="up-sells upsells products"><a href="/p/{n}">{n},00 €</a></section>
        <div class="wp-block-woocommerce-related-products"><a href="/p/{n}">Peas</a></div></div>""",
    "Shopify": """<script type="application/ld+json">{{"@type": "ProductGroup", "hasVariant":
        [{{"offers": {{"price": "9.00"}}}}, {{"offers": {{"price": "[[15|16]].00"}}}}]}}</script>
        <main id="MainContent"><section id="shopify-section-template--{n}__main"><h1>Beans</h1>
        <img src="//shop.example/cdn/shop/files/[[a|b]].jpg?v={n}&amp;width=990">
        <span class="price-item">$[[9|8]].00</span><p class="product__inventory" role="status">
        Low stock: {n} left</p><select><option>Large - $[[15|14]].00</option></select>
        <button>Add to cart - $[[9|7]]</button></section>
        <product-recommendations class="related-products">{n}</product-recommendations></main>""",
    "shop with a box": """<main><h1>Beans</h1><p>Only {n} left in stock</p><h2><button>
        Do they [[climb|creep]]?</button></h2><aside><b itemprop="price">[[4|5]]</b></aside>
        <aside><a href="/p/{n}">Bestseller ${n}</a></aside></main>""",
    "Ghost": """<main class="gh-main"><article class="gh-article"><header><h1>[[Beans|Peas]]</h1>
        </header><section class="gh-content"><p>Water [[every day|everyday]].</p></section>
        <div class="gh-comments"><script data-key="{n}"></script></div></article>
        <div class="gh-read-next"><a href="/{n}/">Next</a></div></main>""",
    "Blogger": """<main id="main"><div class="widget Blog"><h3 class="post-title">Beans</h3>
        <div class="post-body entry-content">Sow in [[May|June]].<br></div><div class="post-footer">
        <a href="/2026/05/beans.html#comments">{n} kommenttia</a></div>
        <section class="comments" id="comments"><p>Reader {n}</p></section></div>
        <div class="blog-pager"><a href="/{n}.html">Newer</a></div>
        <div class="widget PopularPosts"><a href="/{n}.html">Peas</a></div></main>""",
    "blog listing": """<main><h2><a href="/beans">[[Beans|Peas]]</a></h2><p>Sow them.</p>
        <span>Posted
                                                                                  {n} days ago
        </span><a href="/beans#respond">Kommentoi ({n})</a> <i>{n} Comments</i></main>""",
    "Docusaurus": """<main><div class="theme-doc-version-banner alert">The latest is 3.{n}.</div>
        <article><nav class="theme-doc-breadcrumbs">{n}</nav><div class="theme-doc-markdown">
        <header><h1>Beans</h1></header><pre><code><span>if dry:</span>
[[  |]]<span>water()</span></code></pre><img src="/assets/images/bed-0a{n}f3c9d2e.png"></div>
        <footer><span class="theme-last-updated">{n}</span></footer></article></main>""",
    "DocBook": """<div class="navheader">{n}</div><div class="chapter"><div class="titlepage">
        <h2>Beans</h2></div><div class="toc"><dl class="toc"><dt><a href="a.html">[[Sow|Dig]]</a>
        </dt></dl></div><p>Text</p></div><div class="toc"><a href="/{n}.html">Site</a></div>""",
    "Sphinx": """<div role="main"><section><h1>Beans</h1><aside class="sidebar">
        <p class="sidebar-title">Hello</p><pre>[[sow|dig]]()</pre></aside><p>Text</p></section>
        </div><div class="sphinxsidebar">{n}</div>""",
}
EDIT = re.compile(r"\[\[(.*?)\|(.*?)\]\](?!\])")


def fingerprint(html, **settings):
    analyzer = Analyzer(Settings(**settings))
    return analyzer.analyze(html.encode(), "https://example.com/", "utf-8")[0].fingerprint


def version(page, n=11, edit_at=None):
    return EDIT.sub(lambda found: found[1 + (found.start() == edit_at)], page).format(n=n)


@pytest.mark.parametrize("name", PAGES)
def test_noise_moves_nothing_and_each_edit_counts(name):
    page = PAGES[name]
    first = fingerprint(version(page))
    assert fingerprint(version(page, n=27)) == first
    edits = {found[0]: version(page, edit_at=found.start()) for found in EDIT.finditer(page)}
    assert edits
    assert [edit for edit, html in edits.items() if fingerprint(html) == first] == []


@pytest.mark.parametrize(
    "labels",
    [
        "just now; a minute ago; 3 hours ago; 1 year, 2 months ago; Yesterday at 9:15 PM",
        "vor einer Stunde; vor 3 Tagen; Heute, 10:15; Gestern um 10:15",
        "il y a une heure; il y a 3&nbsp;jours; il y a 2 ans; Aujourd'hui à 10h15",
        "hace un momento; hace 3 días; hace 2 meses; Ayer a las 10:15",
        "há 3 dias; há uma hora; 2 anos atrás",
        "3 ore fa; 2 giorni fa; una settimana fa",
        "3 uur geleden; 2 dagen geleden",
        "3 godziny temu; 2 dni temu; 5 miesięcy temu",
        "3 saat önce; 2 gün önce; 1 ay önce",
        "3 часа назад; 2 дня назад; 5 лет назад; Вчера в 10:15",
        "3時間前; 2日前; 5分钟前; 3시간 전",
        "1 view; 12 views; 1.2k views; Views: <b>1,204</b>",
        "No comments; 1 comment; 2 comments",
        "Aufrufe: 999; 1.204 Aufrufe; 12 mal gelesen",
        "999 vues; 1&nbsp;204 vues; Vu 12 fois",
        "21 просмотр; 22 просмотра; Просмотров: 1 240",
        "阅读\N{FULLWIDTH COLON}12; 浏览 13; 14 次阅读; 조회수 15",
    ],
)
def test_counters_and_relative_times_in_many_languages(labels):
    pages = (f"<h1>Beans</h1><span>{label}</span><p>Text</p>" for label in labels.split("; "))
    assert len(set(map(fingerprint, pages))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Il y a {n} chambres",
        "Hace {n} raciones",
        "Open today from {n}:00",
        "Today {n}:00-18:00",
        "Heute ab {n}:00 Uhr",
        "Stir {n} times",
        "Chicken stock {n} ml",
        "Row {n} left",
        '{long} <a href="/a">It</a> began {n} years ago <a href="/b">here</a>.',
    ],
)
def test_what_only_resembles_a_counter_counts(text):
    before, after = (f"<p>{text.format(n=n, long='Words. ' * 40)}</p>" for n in (11, 12))
    assert fingerprint(before) != fingerprint(after)


def test_a_new_highlighter_is_no_edit():
    assert fingerprint("<pre>sow(<b>1</b>)</pre>") == fingerprint("<pre><i>sow</i>(1)</pre>")


def test_comments_below_a_post_count_only_when_named_as_content():
    post = """<main><div class="entry-content"><p>Sow.</p></div><div id="comments">
        <ol class="comment-list"><li><div class="comment-content">{}</div></ol></div></main>"""
    before, after = post.format("Thanks"), post.format("Thanks a lot")
    assert fingerprint(before) == fingerprint(after)
    content = ".entry-content, .comment-content"
    assert fingerprint(before, content=content) != fingerprint(after, content=content)
