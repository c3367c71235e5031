"""The audit as a whole: its sources, its output, its state and its link graph."""

import csv
import io
import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import sitemill
from sitemill.api.audit import html_report, page_audit
from sitemill.checks.audit import copies
from sitemill.checks.audit.graph import connect
from sitemill.checks.audit.site import Site
from sitemill.inventory import audit as stored
from sitemill.inventory.state import open_state
from sitemill.model.detail import Detail, unpack_detail
from sitemill.model.settings import Settings
from sitemill.page.analysis import Analyzer
from sitemill.page.terms import read_words
from tests.support.audited import NOW, SUBJECTS, article, found, prose, sitemap, sound_site, urlset
from tests.support.site import Reply, redirect

BASE = "https://example.com"
BROKEN = {"/roses": article("Roses", '<a href="/gone">Old post</a>')}
BARE_IMAGE = {"/beans": article("Beans", '<img src="/a.png">')}


def write_folder(files=()):
    pages = {f"{path[1:] or 'index'}.html": article(subject) for path, subject in SUBJECTS.items()}
    for name, text in (pages | dict(files)).items():
        Path("public", name).parent.mkdir(parents=True, exist_ok=True)
        Path("public", name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("changes", "options", "code"),
    [
        ({}, ["--fail-on", "info"], 0),
        (BROKEN, [], 1),
        (BROKEN, ["--skip", "broken-link"], 0),
        (BARE_IMAGE, [], 0),
        (BARE_IMAGE, ["--fail-on", "warning"], 1),
        (
            {"/": article("Gardening", head='<meta name="robots" content="none">')},
            ["--max-depth", "0"],
            3,
        ),
    ],
)
def test_exit_code(cli, serve, changes, options, code):
    assert cli("audit", serve(sound_site(changes)).url, *options).exit_code == code


def test_text_json_and_csv_name_the_page_the_evidence_and_the_fix(cli, serve):
    url = serve(sound_site(BROKEN)).url
    [finding] = json.loads(cli("audit", url, "--json").stdout)["findings"]
    assert (finding["rule"], finding["severity"], finding["line"]) == ("broken-link", "error", None)
    [row] = csv.DictReader(io.StringIO(cli("audit", url, "--format", "csv").stdout))
    text = cli("audit", url)
    for field in "url", "message", "fix":
        assert row[field] == finding[field]
        assert finding[field] in text.stdout
    assert f"Audited 4 pages of {url}/: 1 error." in text.stderr
    assert list(Path().iterdir()) == []


def test_rules_are_switched_off_by_path(cli, serve):
    url = serve(sound_site(BROKEN | BARE_IMAGE)).url
    Path("sitemill.toml").write_text(
        f'sources = ["{url}"]\n[audit.skip_paths]\n"/ros*" = ["*"]\n"/beans" = ["broken-link"]\n'
    )
    findings = json.loads(cli("audit", "--json").stdout)["findings"]
    assert [finding["rule"] for finding in findings] == ["missing-alt"]


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["public", "--skip", "broken-links"], "Did you mean broken-link?"),
        (["public/sitemap.xml"], "sitemill check"),
        (["public", "--html", "nowhere/report.html"], "no folder nowhere"),
        (["--page", f"{BASE}/roses"], "Run `sitemill audit`"),
        ([], "Name a site or a folder"),
    ],
)
def test_wrong_usage_names_the_remedy(cli, args, remedy):
    write_folder({"sitemap.xml": urlset(BASE, SUBJECTS)})
    result = cli("audit", *args)
    assert result.exit_code == 2
    assert remedy in result.stderr


def test_a_fault_in_the_template_is_one_finding(serve):
    paths = [f"/{n}" for n in range(12)]
    pages = {
        p: article(f"Plant{p[1:]}", nav=[*paths, "/gone"], description="") for p in ["/", *paths]
    }
    gone = [f"/old{n}" for n in range(20)]
    url = serve(pages | {"/sitemap.xml": sitemap(*pages, *gone)}).url
    assert len(sitemill.audit(url, grouped=False).findings) == 13 + 20 + 13
    assert len(found(sitemill.audit(url), "wrongly-in-sitemap")) == 20
    report = sitemill.audit(url, skip="wrongly-in-sitemap")
    assert [(f.rule, f.count) for f in report.findings] == [
        ("broken-link", 13),
        ("missing-description", 13),
    ]
    assert report.sound == 0


def test_a_partial_crawl_calls_no_page_an_orphan(serve):
    report = sitemill.audit(serve(sound_site()).url, max_pages=2)
    assert not report.whole
    assert "only part of the site" in html_report(report)
    assert "orphan-page" not in [result.rule for result in report.rules]


def test_an_audit_says_nothing_of_entries_where_a_build_does(serve):
    url = serve(sound_site({"/beans": Reply(status=501)})).url
    (audited,), (built,) = sitemill.audit(url).failures, sitemill.build(url).failures
    assert built == f"{audited} Pages that were listed keep their entries and dates."


def test_each_broken_link_of_a_page_is_shown_with_its_own_text(serve):
    links = '<a href="/old">Moved</a><a href="/gone"></a><a href="/gone">Lost</a><a href="/x"></a>'
    site = serve(sound_site({"/roses": article("Roses", links), "/old": redirect("/gone")}))
    messages = [message for _, message in found(sitemill.audit(site.url), "broken-link")]
    assert [message.partition(",")[0] for message in messages] == [
        'The link "Lost" leads to /gone',
        'The link "Moved" leads to /old',
        "A link leads to /x",
    ]


def test_a_sitemap_that_cannot_be_read_whole_is_not_compared(serve):
    index = (
        '<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        "<sitemap><loc>{0}/a.xml</loc></sitemap><sitemap><loc>{0}/b.xml</loc></sitemap>"
        "</sitemapindex>"
    )
    site = serve(sound_site({"/a.xml": sitemap("/")}))
    site.routes["/sitemap.xml"] = Reply(index.format(site.url), type="application/xml")
    report = sitemill.audit(site.url)
    assert report.findings == []
    assert "not compared with the sitemap" in report.warnings[-1]


def test_a_staging_site_is_audited_under_its_public_address(serve):
    listing = Reply(urlset(BASE, SUBJECTS), type="application/xml")
    site = serve(sound_site(BROKEN | {"/sitemap.xml": listing}))
    [finding] = sitemill.audit(site.url, base_url=BASE).findings
    assert finding.url == f"{BASE}/roses"
    assert finding.message.startswith('The link "Old post" leads to /gone')


def test_links_in_a_folder_are_taken_as_hosts_serve_them():
    hrefs = "/docs /docs/index.html /beans.html?x=1 /a%20b.txt /gone.html /gone.zip".split()
    links = "".join(f'<a href="{href}">To {href}</a>' for href in hrefs)
    write_folder(
        {
            "roses.html": article("Roses", links),
            "docs/index.html": article("Manual"),
            "a b.txt": "Text",
            "sitemap.xml": urlset(BASE, [*SUBJECTS, "/docs/", "/old"]),
        }
    )
    report = sitemill.audit("public", base_url=BASE)
    assert sorted((f.rule, f.message) for f in report.findings) == [
        ("broken-link", 'The link "To /gone.html" leads to /gone.html, which does not exist.'),
        ("broken-link", 'The link "To /gone.zip" leads to /gone.zip, which does not exist.'),
        ("wrongly-in-sitemap", "The sitemap lists it, but it is not found."),
    ]


def test_with_no_source_the_last_build_is_audited_afresh_by_its_settings():
    write_folder({"private.html": article("Private", title="")})
    built = sitemill.build("public", base_url=BASE, exclude="/private*")
    write_folder({"roses.html": article("Roses", title="")})
    report = sitemill.audit()
    assert [(f.rule, f.url) for f in report.findings] == [("missing-title", f"{BASE}/roses.html")]
    assert report.state == built.state


def test_after_a_build_from_a_list_its_site_is_crawled(serve):
    site = serve(sound_site(BROKEN))
    sitemill.build([f"{site.url}/roses"])
    assert len(found(sitemill.audit(), "broken-link")) == 1


def test_an_audit_leaves_the_dates_and_the_history_to_the_next_build(serve):
    def kept(path):
        with closing(sqlite3.connect(path)) as db:
            return [row for row in db.iterdump() if "audit" not in row[:40]]

    site = serve(sound_site())
    state = sitemill.build(site.url).state
    before = kept(state)
    site.routes["/roses"] = article("Roses", "<p>An edit.</p>")
    assert sitemill.audit(site.url).state == state
    assert kept(state) == before
    assert sitemill.build(site.url).changed == 1


def test_no_build_takes_the_state_of_an_audit_for_its_own(serve):
    audited = sitemill.audit(serve(sound_site()).url)
    assert sitemill.build([f"{BASE}/a"]).state != audited.state


def test_the_stored_audit_answers_by_rule_and_by_page(serve):
    links = (
        '<a href="/old">Climbing\n roses</a> <a href="/roses"><img src="/r.png" alt="A rose"></a>'
    )
    changes = {
        "/beans": article("Beans", links, nav=["/"], description=""),
        "/tools": article("Spades", description=""),
        "/old": redirect("/roses"),
    }
    site = serve(sound_site(BROKEN | changes))
    sitemill.audit(site.url, skip="broken-link")
    report = sitemill.audit(site.url)
    with open_state(Path(report.state)) as state:
        assert stored.last_audit(state).rules == report.rules
        by_rule = [
            f for result in report.rules for f in stored.findings_of_rule(state, result.rule)
        ]
        assert by_rule == report.findings
        _, second = stored.findings_of_rule(state, "missing-description")
        assert stored.findings_of_rule(state, "missing-description", 1, 5) == [second]
        beans = stored.findings_of_page(state, f"{site.url}/beans")
        assert {finding.rule for finding in beans} == {"missing-description", "redirected-link"}
        roses = f"{site.url}/roses"
        [link] = stored.links_in(state, roses, offset=1, limit=1)
        assert (link.url, link.anchors) == (f"{site.url}/beans", ["Climbing roses", "A rose"])
        assert stored.anchor_texts(state, roses)[0] == ("Roses", 2)
    page = page_audit(roses).page
    assert (page.depth, page.links_in, page.terms.split()[0]) == (1, 3, "roses")
    assert page.terms_in == "title URL headings opening"


def test_one_page_is_shown_with_its_links_in(cli, serve):
    url = serve(sound_site(BROKEN)).url
    cli("audit", url)
    assert f'{url}/roses  "Old post"' in cli("audit", "--page", "/gone").stdout


def test_text_from_pages_stays_text_in_the_report_and_the_table(cli, serve):
    title = "=1+1 &lt;script&gt;alert(1)&lt;/script&gt; &lt;img src=x&gt; " + "roses " * 9
    url = serve(sound_site({"/roses": article("Roses", title=title)})).url
    cli("audit", url, "--html", "report.html", "--pages", "pages.csv")
    report = html.parse("report.html").getroot()
    assert "<script>alert(1)</script>" in report.get_element_by_id("long-title").text_content()
    assert report.xpath("//script | //link | //*[@src]") == []
    with open("pages.csv", encoding="utf-8") as table:
        titles = {row["url"]: row["title"] for row in csv.DictReader(table)}
    assert titles[f"{url}/roses"].startswith("'=1+1")


@given(st.lists(st.sets(st.integers(0, 7), max_size=4), min_size=8, max_size=8))
def test_ranks_are_close_to_the_textbook_pagerank(links):
    site = Site(f"{BASE}/", f"{BASE}/", NOW, complete=True)
    for number, targets in enumerate(links):
        site.add(f"{BASE}/{number}").links = tuple(targets - {number})
    connect(site)
    ranks = [1.0] * 8
    for _ in range(100):
        shares = [(p.links, ranks[p.id] / len(p.links)) for p in site.pages if p.links]
        ranks = [0.15 + 0.85 * sum(share for to, share in shares if n in to) for n in range(8)]
    expected = [rank * 8 / sum(ranks) for rank in ranks]
    assert [page.rank for page in site.pages] == pytest.approx(expected, rel=0.1)


def test_near_copies_are_found_without_comparing_all_pairs(monkeypatch):
    site, rng = Site(f"{BASE}/", f"{BASE}/", NOW, complete=True), random.Random(1)
    texts = [prose("plant", rng.randint(100, 900), seed).split() for seed in range(1, 301)]
    for words in texts[:100]:
        texts.append([word if rng.random() > 0.01 else "edited" for word in words])
    for number, words in enumerate(texts):
        page = site.add(f"{BASE}/{number}")
        page.detail = Detail(page.loc)
        read_words(page.detail, " ".join(words), "")
    compared, likeness = [], copies.likeness
    monkeypatch.setattr(copies, "likeness", lambda *pair: compared.append(1) or likeness(*pair))
    pairs = [(page.id, other.id) for page, other, _ in copies.near_copies(site.pages)]
    assert all(copy == original + 300 for copy, original in pairs)
    assert len(pairs) >= 95
    assert len(compared) < len(texts)


PIECES = [
    *"<a> </a> <h1> <h3> <img> <svg> <main> <table> <frameset> \0 &#xD800; İ 語 here".split(),
    "<a href=x>",
    '<a href="http://[" onclick="open(\'//\')">',
    '<a href="https://example.org/?utm_source=a">',
    '<script type="application/ld+json">[{"@type": ["Article", 1], "author": null}]</script>',
    '<p class="hentry hnews" data-href="\0">',
    '<link rel="canonical" href="http://"><link hreflang="" href="//">',
    " rose" * 700,
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_gathering_the_detail_changes_no_fact_of_any_page(pieces):
    body, url = "".join(pieces).encode(), f"{BASE}/a"
    plain = Analyzer(Settings()).analyze(body, url, "utf-8")
    facts, *links = Analyzer(Settings(), detail=True).analyze(body, url, "utf-8")
    assert unpack_detail(facts.detail).url == url
    assert (facts.fingerprint, facts.words, *links) == (
        plain[0].fingerprint,
        plain[0].words,
        *plain[1:],
    )
