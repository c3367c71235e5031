"""`sitemill robots test` and `sitemill robots write`."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from tests.support.site import Reply

RULES = "User-agent: *\nDisallow: /shop/ # closed\nAllow: /shop/new\nUser-agent: Eve\nDisallow: /\n"
SETTINGS = """
base_url = "https://example.com"
[[robots_groups]]
agents = ["Eve", "Mallory"]
disallow = ["/"]
[[robots_groups]]
allow = ["/cart/help"]
disallow = ["/cart/", "/café #1"]
crawl_delay = 2
"""


def test_urls_are_tried_against_their_own_site(serve, cli):
    site = serve({"/robots.txt": RULES})
    result = cli("robots", "test", f"{site.url}/shop/a", f"{site.url}/shop/new", f"{site.url}/")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        f"blocked  {site.url}/shop/a  (line 2: Disallow: /shop/)",
        f"allowed  {site.url}/shop/new  (line 3: Allow: /shop/new)",
        f"allowed  {site.url}/  (no rule applies)",
    ]
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize("naming", [[], ["robots.txt"], ["--robots", "robots.txt"]])
def test_paths_are_tried_against_a_file(cli, naming):
    Path("robots.txt").write_text(RULES)
    result = cli("robots", "test", *naming, "-", "--agent", "eve", "--json", input="/a\n\n/b\n")
    verdicts = json.loads(result.stdout)["verdicts"]
    assert [(v["url"], v["allowed"], v["line"]) for v in verdicts] == [
        ("/a", False, 5),
        ("/b", False, 5),
    ]


def test_an_unexpected_verdict_exits_1(cli):
    Path("robots.txt").write_text(RULES)
    assert cli("robots", "test", "/shop/a", "--expect", "blocked").exit_code == 0
    assert cli("robots", "test", "/", "/shop/a", "--expect", "allowed").exit_code == 1


def test_a_skipped_line_and_a_name_with_digits_are_explained(cli):
    Path("robots.txt").write_text("User-agent: MJ12bot\nDesallow: /")
    result = cli("robots", "test", "/a", "--agent", "MJ12bot")
    assert "--agent MJ." in result.stderr
    assert "line 2" in result.stderr


def test_credentials_reach_only_the_first_site_and_are_not_printed(serve, cli):
    first, second = serve({"/robots.txt": RULES}), serve()
    result = cli("robots", "test", first.url.replace("//", "//jo:hunter2@"), second.url)
    assert first.requests[0].headers["Authorization"]
    assert not second.requests[0].headers["Authorization"]
    assert "hunter2" not in result.output


def test_no_verdict_is_given_without_the_file(serve, cli):
    down = serve({"/robots.txt": Reply(status=503, headers={"Retry-After": "0"})})
    for target, code in (down.url, 3), ("/a", 2), ("two words", 2):
        result = cli("robots", "test", target)
        assert (result.exit_code, result.stdout) == (code, "")


def test_the_file_is_written_from_the_settings(cli):
    Path("sitemill.toml").write_text(SETTINGS, "utf-8")
    assert cli("robots", "write", "-o", "public").exit_code == 0
    assert Path("public/robots.txt").read_text() == (
        "User-agent: Eve\nUser-agent: Mallory\nDisallow: /\n\n"
        "User-agent: *\nAllow: /cart/help\nDisallow: /cart/\nDisallow: /caf%C3%A9%20%231\n"
        "Crawl-delay: 2\n\nSitemap: https://example.com/sitemap.xml\n"
    )
    assert "up to date" in cli("robots", "write", "-o", "public").stderr


def test_the_sitemap_line_comes_from_the_last_build(cli):
    assert cli("build", "-", input="https://example.com/a\n").exit_code == 0
    assert cli("robots", "write").exit_code == 0
    assert Path("robots.txt").read_text().endswith("Sitemap: https://example.com/sitemap.xml\n")


def test_the_owners_file_is_replaced_only_when_asked(cli):
    Path("sitemill.toml").write_text(SETTINGS, "utf-8")
    Path("robots.txt").write_text(RULES)
    refused = cli("robots", "write")
    assert (refused.exit_code, "--force" in refused.stderr) == (3, True)
    assert "Mallory" in cli("robots", "write", "--dry-run", "--force").stdout
    assert Path("robots.txt").read_text() == RULES
    assert cli("robots", "write", "--force").exit_code == 0
    assert "Mallory" in Path("robots.txt").read_text()


@pytest.mark.parametrize(
    "group",
    [{"agents": ["a\nDisallow: /"]}, {"agents": []}, {"disallow": ["admin"]}, {"crawl_delay": -1}],
)
def test_a_group_that_would_mislead_is_refused(group):
    with pytest.raises(sitemill.SettingsError, match="robots_groups"):
        sitemill.write_robots(robots_groups=[group])
    assert not Path("robots.txt").exists()


@given(st.text(min_size=1, max_size=12).map("/x{}".format))
def test_a_written_rule_reads_back_and_blocks_its_path(path):
    groups = [{"agents": ["Eve"]}, {"disallow": [path]}]
    robots = sitemill.Robots.parse(sitemill.write_robots(robots_groups=groups, dry_run=True).text)
    assert robots.problems == []
    assert not robots.allows(path.replace("#", "%23").removesuffix("$"))
    assert not robots.restricts("Eve")
