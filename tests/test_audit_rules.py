"""Each rule of the audit: a site that breaks it, and one that comes close and does not."""

# ruff: noqa: E501

import json

import pytest

import sitemill
from sitemill.checks.registry import all_rules
from tests.support.audited import NOW, SUBJECTS, article, dated, found, prose, sitemap, sound_site
from tests.support.needs import shared
from tests.support.site import Reply, redirect

NOINDEX = '<meta name="robots" content="noindex">'
ARTICLE = '<meta property="article:published_time" content="2025-05-01">'
SHELL = '<title>Roses</title><div id="root"></div><script src="/app.js"></script>'


def roses(more="", routes=(), **parts):
    return {"/roses": article("Roses", more, **parts), **dict(routes)}


def link(href, text="Another page"):
    return f'<a href="{href}">{text}</a>'


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def versions(**paths):
    return "".join(f'<link rel="alternate" hreflang="{k}" href="{v}">' for k, v in paths.items())


def translated(ours, theirs):
    return roses(head=ours, routes={"/beans": article("Beans", head=theirs)})


def json_ld(**thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def second_roses(text, **parts):
    """/beans with the heading of /roses."""
    return {"/beans": article("Beans", text=text, h1="<h1>Roses</h1>", **parts)}


def chain(length):
    """Pages /1, /2, ... of which each links to the next. /1 is two clicks from home."""
    pages = {
        f"/{n}": article(f"Step{n}", link(f"/{n + 1}") * (n < length), text=prose("x", 300, n))
        for n in range(1, length + 1)
    }
    return roses(link("/1"), pages)


def one_of_many(*more):
    """/roses shares its rank among many links, of which one leads to a long page."""
    files = "".join(link(f"/{n}.zip") for n in range(30))
    return roses(
        link("/long") + files, {"/long": article("Long", text=prose("long", 400)), **dict(more)}
    )


def published(*days):
    pages = {f"/{n}": article(f"Day{n}", head=dated(day)) for n, day in enumerate(days)}
    return roses("".join(map(link, pages)), pages)


def prominent(day):
    leaves = {f"/{n}": article(f"Leaf{n}", nav=["/roses"]) for n in range(6)}
    return roses("".join(map(link, leaves)), leaves, head=dated(day))


HATOM = (
    '<div class="hentry"><b class="entry-title">Roses</b><i class="updated">2025-05-01</i>{}</div>'
)
BOTH = versions(en="/roses", de="/beans")
LATE = (
    prose("Roses", 60)
    + " "
    + " ".join(f"{prose('x', 10, n + 1)} mildew aphids lice rust mites" for n in range(20))
)

# The rule, the page at fault, part of the evidence, the fault, and a sound site that is like it.
CASES = [
    ("thin-content", "/roses", "4 words", roses(text="Coming very soon"), roses('<img src="/a.png" alt="A rose">', text="Look")),
    ("thin-content", "/roses", "4 words", roses(text="短い文章"), roses(text="薔薇の育て方について説明します。" * 9)),
    ("duplicate-content", "/roses", "/beans", second_roses(prose("Roses")), second_roses(prose("Roses"), head=canonical("/roses"))),
    ("duplicate-content", "/roses", "/beans", second_roses(prose("Roses")), second_roses(prose("Roses"), head=BOTH) | roses(head=BOTH)),
    ("near-duplicate", "/roses", "/beans", second_roses(prose("Roses") + " and one more thing"), second_roses(prose("Roses", 60) + prose("Beans", 90))),
    ("duplicate-address", "/roses?ref2=a", "same page as /roses", roses(link("/roses?ref2=a"), {"/roses?ref2=a": article("Roses", link("/roses?ref2=a"))}), roses(link("/roses?p=2"), {"/roses?p=2": article("Thorns")})),
    ("missing-alt", "/roses", "/a.png", roses('<img src="/a.png">'), roses('<img src="/a.png" alt=""><img src="/pixel.gif" width="1">')),
    ("script-link", "/roses", "/hidden", roses("""<b onclick="location.href='/hidden'">Go</b>"""), roses("""<b onclick="location.href='/beans'">Go</b><a href="javascript:print()">Print</a>""")),
    ("script-content", "/roses", "scripts", {"/roses": SHELL}, roses('<script src="/app.js"></script>')),
    ("soft-404", "/roses", "Page not found", roses(title="Page not found", text="Sorry"), roses(title="Why a page is not found")),
    ("soft-404", "/gone", "Nothing here", roses(link("/gone"), {"*": article("Nothing here", text="Sorry")}), roses(link("/gone"))),
    ("unrelated-title", "/roses", "about: roses", roses(title="Cheap flights | Field Notes"), roses(title="Pruning a rose | Field Notes")),
    ("keyword-stuffing", "/roses", '"roses" occurs', roses("<p>" + "buy roses " * 30), roses("<table>" + "<tr><td>red roses" * 30 + "</table>")),
    ("keyword-stuffing", "/roses", "in the title", roses(title="Roses, red roses, buy roses, cheap roses"), roses(title="Roses: how to grow roses in a small yard")),
    ("missing-title", "/roses", "empty", roses(title=" "), roses(title="", head=NOINDEX)),
    ("duplicate-title", "/roses", "/beans", roses(title="Beans | Field Notes"), roses(link("/roses?page=2"), {"/roses?page=2": article("Roses", text=prose("more"))})),
    ("vague-title", "/roses", "Untitled", roses(title="Untitled Document"), roses(title="Home | Field Notes")),
    ("long-title", "/roses", "71 characters", roses(title="Roses " + "x" * 65), roses(title="Roses " + "x" * 60 + " | Field Notes")),
    ("missing-description", "/roses", "no meta", roses(description=""), roses(link("/tag/red"), {"/tag/red": article("Red", description="")})),
    ("duplicate-description", "/roses", "/beans", roses(description="What we have learned about Beans over the years."), roses(description="What we have learned about Beans and more.")),
    ("vague-description", "/roses", '"Roses"', roses(description="Roses"), roses(description="How to grow roses at home.")),
    ("long-description", "/roses", "cut", roses(description="rose " * 40), roses(description="rose " * 30)),
    ("missing-heading", "/roses", "<h2>", roses(h1="<h2>Roses</h2>"), roses(h1="<header><h1>Roses</h1></header>")),
    ("heading-order", "/roses", "<h4> follows an <h2>", roses("<h2>A</h2><h4>B</h4>"), roses("<h2>A</h2><h3>B</h3><h2>C</h2><aside><h6>D</h6></aside>")),
    ("heading-order", "/roses", "2 <h1>", roses("<h1>More</h1>"), roses("<h2>More</h2>")),
    ("buried-topic", "/roses", "mildew", roses(title="Thoughts", text=LATE), roses(title="Mildew", text=LATE)),
    ("broken-link", "/roses", '"Old post" leads to /gone, which does not exist (HTTP 404)', roses(link("/gone", "Old post")), roses(link("/private"), {"/private": Reply(status=403)})),
    ("broken-link", "/roses", "redirects to /gone", roses(link("/a"), {"/a": redirect("/gone")}), roses(link("/a"), {"/a": redirect("/beans")})),
    ("broken-link", "/roses", "circle", roses(link("/a"), {"/a": redirect("/b"), "/b": redirect("/a")}), roses(link("/a"), {"/a": redirect("/roses")})),
    ("failing-page", "/beans", "501", {"/beans": Reply(status=501)}, {"/beans": Reply(status=404)}),
    ("redirect-chain", "/roses", "2 times: /b > /beans", roses(link("/a"), {"/a": redirect("/b"), "/b": redirect("/beans")}), roses(link("/a"), {"/a": redirect("/beans")})),
    ("redirected-link", "/roses", "moved to /beans", roses(link("/a"), {"/a": redirect("/beans")}), roses(link("/a"), {"/a": redirect("/beans", 302)})),
    ("orphan-page", "/lost", "No page", {"/lost": article("Lost"), "/sitemap.xml": sitemap("/lost")}, roses(link("/a"), {"/a": redirect("/lost"), "/lost": article("Lost"), "/sitemap.xml": sitemap("/lost")})),
    ("deep-page", "/4", "5 clicks", chain(4), chain(3)),
    ("weakly-linked", "/long", "Only /roses", one_of_many(), one_of_many(("/beans", article("Beans", link("/long"))))),
    ("vague-anchor", "/roses", '"Click here"', roses(link("/a", "Click here")), roses(link("/a", "Thorns") + link("/a", "Read more »"))),
    ("dead-end", "/roses", "no other page", roses(nav=["/roses"]), roses(nav=["/"])),
    ("no-citations", "/roses", "cites nothing", roses(head=ARTICLE, text=prose("Roses", 1_200)), roses(link("https://example.org/study"), head=ARTICLE, text=prose("Roses", 1_200))),
    ("stalled-publishing", "/", "every 7 days", published(*(f"2024-01-{d:02}" for d in range(1, 30, 7))), published(*(f"{year}-01-01" for year in range(2020, 2026)))),
    ("stale-page", "/roses", "2021-03-04", prominent("2021-03-04"), prominent("2024-03-04")),
    ("incomplete-article", "/roses", "NewsArticle markup has no author or publisher", roses(head=json_ld(**{"@type": "NewsArticle"}, headline="Roses", datePublished="2025-05-01")), roses(head=json_ld(**{"@type": "BlogPosting"}, headline="Roses", datePublished="2025-05-01", author="A"))),
    ("incomplete-article", "/roses", "hAtom markup has no author", roses(HATOM.format("")), roses(HATOM.format('<b class="author">A</b>'))),
    ("incomplete-article", "/roses", "no author or datePublished", roses('<div itemscope itemtype="https://schema.org/Article"><b itemprop="headline">Roses</b></div>'), roses('<div itemscope itemtype="https://schema.org/Article"><b itemprop="articleBody">Roses</b></div>')),
    ("invalid-structured-data", "/roses", "line 1", roses(head='<script type="application/ld+json">{"a": 1,}</script>'), roses(head=json_ld(a=1))),
    ("canonical-conflict", "/roses", "2 canonicals", roses(head=canonical("/roses") + canonical("/beans")), roses(head=canonical("/roses") + canonical("roses"))),
    ("canonical-conflict", "/roses", "/gone is not found", roses(head=canonical("/gone")), roses(head=canonical("https://example.org/roses"))),
    ("canonical-conflict", "/roses", "home page", roses(head=canonical("/")), {"/roses": article("Gardening", head=canonical("/"))}),
    ("hreflang-conflict", "/roses", "does not link back", translated(BOTH, ""), translated(BOTH, BOTH)),
    ("hreflang-conflict", "/roses", '"en-UK"', roses(head=versions(**{"en-UK": "/roses"})), roses(head=versions(**{"en-GB": "/roses", "x-default": "/"}))),
    ("hreflang-conflict", "/roses", "page itself", translated(versions(de="/beans"), BOTH), translated(BOTH, BOTH)),
    ("no-sitemap", "/", "No sitemap", {"/sitemap.xml": None}, {"/sitemap.xml": None, "/wp-sitemap.xml": sitemap(*SUBJECTS)}),
    ("missing-from-sitemap", "/tools", "not list", {"/sitemap.xml": sitemap("/", "/roses", "/beans")}, roses(link("/a"), {"/a": article("Draft", head=NOINDEX)})),
    ("wrongly-in-sitemap", "/roses", "marked noindex", roses(head=NOINDEX), roses(head=NOINDEX, routes={"/sitemap.xml": sitemap("/")})),
]  # fmt: skip
TESTED_APART = {"moving-date", "broken-outside-link"}


@pytest.fixture
def audit(serve):
    return lambda changes=(): sitemill.audit(serve(sound_site(changes)).url, now=NOW)


def test_a_sound_site_has_no_finding(audit):
    report = audit()
    assert (report.findings, report.indexable, report.sound) == ([], 4, 4)
    assert report.passed and report.complete


def test_every_rule_has_a_case():
    assert {case[0] for case in CASES} | TESTED_APART == {rule.name for rule in all_rules("audit")}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_a_fault_is_reported_with_its_page_and_evidence(audit, case):
    rule, path, evidence, faulty, _ = case
    [(where, message)] = found(audit(faulty), rule)
    assert where == path
    assert evidence in message


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_what_only_looks_like_a_fault_passes(audit, case):
    rule, *_, sound = case
    report = audit(sound)
    assert found(report, rule) == []
    assert rule in [result.rule for result in report.rules]


def test_the_official_hnews_example_passes_until_its_source_is_taken_out(audit):
    story = shared("data/hnews/minimum.html").read_text("utf-8")
    assert found(audit(roses(story)), "incomplete-article") == []
    assert found(audit(roses(story.replace("source-org", ""))), "incomplete-article") == [
        ("/roses", "Its hNews markup has no source-org.")
    ]


@pytest.mark.parametrize("first_look", [sitemill.audit, sitemill.build])
def test_a_date_may_move_only_with_the_content(serve, first_look):
    def pages(day, edit):
        beans = article("Beans", edit, head=dated(day))
        return roses(head=dated(day), routes={"/beans": beans})

    site = serve(sound_site(pages("2025-01-01", "")))
    first_look(site.url)
    site.routes |= pages("2025-02-01", "<p>A new paragraph.</p>")
    assert found(sitemill.audit(site.url), "moving-date") == [
        ("/roses", "Its date went from 2025-01-01 to 2025-02-01, with the same content.")
    ]


def test_outside_links_are_tried_only_on_request_and_without_the_login(serve):
    other = serve({"/fine": "Here", "/wary": Reply(status=403)})
    paths = "/fine", "/wary", "/gone", "/logout"
    site = serve(sound_site(roses("".join(link(other.url + path) for path in paths))))
    assert "broken-outside-link" not in [r.rule for r in sitemill.audit(site.url).rules]
    assert other.paths == []

    report = sitemill.audit(site.url, external=True, auth="user:secret")
    assert found(report, "broken-outside-link") == [
        ("/roses", f"The link to {other.url}/gone fails: HTTP 404 Not Found.")
    ]
    assert sorted(other.paths) == ["/fine", "/gone", "/wary"]
    assert not any("Authorization" in request.headers for request in other.requests)
    assert "1 of 3 outside links gave no clear answer" in report.warnings[0]
