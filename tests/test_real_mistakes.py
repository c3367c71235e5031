"""What plugins, templates and people get wrong: the real cause is named."""

import pytest

import sitemill
from tests.support.site import Reply, page, redirect
from tests.support.sitemaps import SITE, saved, url, urlset

PHP_MESSAGES = [
    "<br />\n<b>Warning</b>:  Undefined key in <b>/www/seo.php</b> on line <b>3</b><br />\n",
    "\nWarning: Undefined key in /www/seo.php on line 3\n",
]


def rules(content, name="sitemap.xml"):
    return [finding.rule for finding in sitemill.check(saved(content, name)).findings]


@pytest.mark.parametrize("message", PHP_MESSAGES)
@pytest.mark.parametrize("after", ["<url>", "<loc>", "<lastmod>", "</url>"])
def test_a_php_message_within_the_xml_spoils_no_entry(message, after, cli):
    tidy = urlset(url("/a", "<lastmod>2024-05-06</lastmod>"))
    expected = cli("read", saved(tidy), "--format", "jsonl").stdout
    assert rules(tidy.replace(after, after + message)) == ["script-message"]
    result = cli("read", "sitemap.xml", "--format", "jsonl")
    assert result.stdout == expected
    assert "Undefined key in /www/seo.php on line 3" in result.stderr


def test_a_title_may_quote_a_php_message():
    title = "Mending this:\nWarning: Undefined key in /www/seo.php on line 3\nin five minutes"
    entry = sitemill.Entry(f"{SITE}/a", images=(sitemill.Image(f"{SITE}/i.png", title=title),))
    image = f"<image:loc>{SITE}/i.png</image:loc><image:title>{title}</image:title>"
    content = urlset(url("/a", f"<image:image>{image}</image:image>"))
    assert list(sitemill.read_sitemap(saved(content))) == [entry]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\xa4" + urlset("/\xa4").encode("latin-1"), "zip archive"),
        (urlset("/a").replace("<", "&lt;"), "escaped as if it were text"),
        ('<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', "AccessDenied"),
        ('<?xml version="1.0"?>\n' + url("/a"), "no <urlset>"),
        (urlset("/a") + urlset("/b"), "ends here, but more entries follow"),
        (urlset("/é", "/ü").encode().replace(b"\xbc", b""), "cut in half"),
        (urlset(f"{SITE}{SITE}/a"), "address twice"),
        (urlset("/post-sitemap.xml"), "looks like a sitemap, not a page"),
        (urlset(url("/a", "<lastmod>1970-01-01T01:00:00+01:00</lastmod>")), "no date at all"),
    ],
)
def test_the_cause_is_named(content, cause, cli):
    assert cause in cli("check", saved(content)).stdout


def test_a_video_field_that_is_not_carried_over_is_named(cli):
    video = "<video:video><video:price currency='EUR'>2</video:price></video:video>"
    assert "Dropped <video:price>" in cli("read", saved(urlset(url("/a", video)))).stderr


@pytest.mark.parametrize(
    ("reply", "target", "cause"),
    [
        (Reply(urlset("/a"), 404), "", "the sitemap is there, but comes with HTTP 404"),
        (Reply("Just a moment", 403), "", "a firewall"),
        (Reply("", 401), "/sitemap.xml", "--auth"),
        (redirect("/"), "/sitemap.xml", "sitemap.xml: It redirects to"),
    ],
)
def test_what_a_server_does_wrong_is_named(reply, target, cause, serve, cli):
    site = serve({"/": page("Home"), "/sitemap.xml": reply})
    result = cli("read", site.url + target)
    assert (result.stdout, result.exit_code) == ("", 3)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("User-agent: *\nDisallow: /my files/", []),
        ("User-agent: *\nDisallow: /a/ /b/", ["robots-ignored"]),
        ("User-agent: Googlebot, Bingbot\nDisallow: /a/", ["robots-ignored"]),
        ("User-agent: * Disallow: /a/", ["robots-ignored"]),
        ("User-agent: *\\nDisallow: /a/", ["robots-ignored"]),
        (f"Sitemap: {SITE}/a.xml, {SITE}/b.xml", ["robots-ignored"]),
        ("Sitemap: http://localhost:3000/sitemap.xml", ["local-address"]),
    ],
)
def test_robots_lines_that_do_not_do_what_they_seem_to(lines, expected):
    assert rules(f"{lines}\nSitemap: {SITE}/sitemap.xml\n", "robots.txt") == expected


def test_a_block_meant_for_another_agent_is_explained():
    text = "User-agent: *\nCrawl-delay: 10\n\nUser-agent: BadBot\nDisallow: /\n"
    (finding,) = sitemill.check(saved(text, "robots.txt")).findings
    assert "not only for BadBot" in finding.message
    assert "empty `Disallow:`" in finding.fix


def test_a_draft_is_known_by_its_name():
    assert rules("# nothing yet\n", "robots-draft.txt") == ["robots-no-sitemap"]


def test_a_bucket_is_no_target(cli):
    result = cli("check", "s3://bucket/sitemap.xml")
    assert (result.exit_code, "public address" in result.stderr) == (2, True)
