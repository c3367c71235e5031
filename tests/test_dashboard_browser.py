"""The dashboard as its owner uses it, in a real Chromium."""

import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import sitemill
from tests.support.dashboard import started
from tests.support.exports import CRAWLED, tables, write_zip
from tests.support.needs import program
from tests.support.site import Reply, page

start = pytest.fixture(started)
MARKUP = "<img src=x onerror=alert(1)>"
ESCAPED = MARKUP.replace("<", "&lt;")
TABS = "Overview", "URLs", "Tree", "Audit", "Coverage", "Publish", "Settings"


@pytest.fixture
def tab(start):
    """A tab on an empty dashboard. Anything on its console fails the test."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        tab, board, complaints = browser.new_page(), start(), []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error))
        tab.on("request", lambda r: r.url.startswith(board.link) or complaints.append(r.url))
        tab.goto(board.link)
        yield tab
        browser.close()
    assert not complaints


@pytest.fixture
def site(serve):
    odd = page(ESCAPED, body=f'<h1>{ESCAPED}</h1><a href="/bees/">{ESCAPED}</a>')
    return serve(
        {
            "/": page("Home", "/ants/", "/bees/", "/gone", "/odd/" + "long-" * 40),
            "/ants/": page("Ants", "/"),
            "/bees/": page("Bees", "/"),
            "/odd/" + "long-" * 40: odd,
            "/robots.txt": Reply("User-agent: *\nDisallow: /admin\n", type="text/plain"),
        }
    )


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).click()
    tab.locator("[data-job]").wait_for(state="detached")
    tab.wait_for_load_state()


def follow(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("link", name=name, exact=True).first.click()


def shows(tab, text):
    expect(tab.locator("main")).to_contain_text(text, timeout=30_000)


def test_from_an_empty_dashboard_to_an_edited_sitemap(tab, site):
    tab.keyboard.type(f"{site.url}\n")
    shows(tab, "URLs in the sitemap")
    follow(tab, "URLs")
    tab.get_by_role("searchbox").fill("bees")
    press(tab, "Search")
    expect(tab.locator("tbody tr")).to_have_count(1)
    follow(tab, "/bees/")
    shows(tab, "Listed in sitemap.xml")
    tab.get_by_label("Priority").fill("0.9")
    tab.get_by_label("Changefreq").select_option("daily")
    press(tab, "Save")
    follow(tab, "Tree")
    tab.locator(".tree").get_by_text("ants/", exact=True).click()
    tab.get_by_label("Leave out of the sitemap").check()
    press(tab, "Save")
    shows(tab, "2 edits saved")
    press(tab, "Rebuild")
    shows(tab, "1 removed")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    zipfile.ZipFile(download.value.path()).extractall("got")
    entries = {e.loc.removeprefix(site.url): e for e in sitemill.read_sitemap("got/sitemap.xml")}
    assert "/ants/" not in entries and len(entries) == 3
    assert (entries["/bees/"].priority, entries["/bees/"].changefreq) == (0.9, "daily")


def test_audit_and_coverage_on_a_phone_with_crawled_text_as_text(tab, site):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.get_by_label("Site address").fill(site.url)
    press(tab, "Crawl the site")
    follow(tab, "Audit")
    press(tab, "Run the audit")
    follow(tab, "Broken links")
    shows(tab, "/gone")

    follow(tab, "Coverage")
    Path("access.log").write_text(
        '66.249.66.1 - - [01/Mar/2025:10:00:00 +0000] "GET /ants/ HTTP/1.1" 200 9 "-" '
        '"Mozilla/5.0 (compatible; Googlebot/2.1)"\n'
    )
    export = write_zip("export.zip", tables([f"{site.url}/bees/"], CRAWLED))
    tab.get_by_label("Exports and access logs").set_input_files([export, "access.log"])
    press(tab, "Update coverage")
    shows(tab, "Googlebot1 of 4")
    follow(tab, "/bees/")
    shows(tab, CRAWLED)
    shows(tab, MARKUP)  # the text of a link to it

    for name in TABS:
        follow(tab, name)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, name
        expect(tab.locator("main img")).to_have_count(0)
    follow(tab, "URLs")
    shows(tab, MARKUP)  # a title


def test_the_checker_and_the_tester(tab, site):
    entry = f"<url><loc>{site.url}/</loc><priority>{ESCAPED}</priority></url>"
    site.routes["/map.xml"] = Reply(f"<urlset>{entry}</urlset>", type="application/xml")
    follow(tab, "Sitemap checker")
    tab.get_by_label("Sitemap address").fill(f"{site.url}/map.xml")
    press(tab, "Check")
    shows(tab, "bad-priority")
    shows(tab, MARKUP)

    follow(tab, "Robots tester")
    tab.get_by_label("Addresses").fill(f"{site.url}/admin/x\n{site.url}/ants/")
    press(tab, "Test")
    expect(tab.locator(".pill")).to_have_text(["Blocked", "Allowed"])
    shows(tab, "Line 2: Disallow: /admin")
    tab.get_by_text("Try a draft").click()
    tab.get_by_label("Draft of robots.txt").fill("User-agent: *\nDisallow: /ants")
    press(tab, "Test")
    expect(tab.locator(".pill")).to_have_text(["Allowed", "Blocked"])
