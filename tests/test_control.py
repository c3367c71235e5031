"""The owner's control: settings, rules, values set by hand, and `why`."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import sitemill
from sitemill import Entry
from tests.support.folders import on_disk
from tests.support.published import files, locs, values
from tests.support.site import page

SITE = "https://example.com"
NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)


def configure(text, urls):
    Path("urls.txt").write_text("\n".join(urls))
    Path("sitemill.toml").write_text(f'base_url = "{SITE}"\nsources = ["urls.txt"]\n{text}')


def test_for_each_field_the_first_matching_rule_wins(cli):
    rules = """
        [[rules]]
        match = "/tag/best"
        include = true
        [[rules]]
        regex = "/tag/"
        exclude = true
        [[rules]]
        match = "/blog/"
        section = "blog"
        priority = 0.4
        lastmod = 2024-02-02
        [[rules]]
        match = "*"
        priority = 0.0
        changefreq = "daily"
    """
    configure(rules, ["/", "/tag/best", "/tag/other", "/blog/a"])
    assert cli("build").exit_code == 0
    assert values("priority", without=SITE) == {"/": "0.0", "/tag/best": "0.0", "/blog/a": "0.4"}
    assert set(values("changefreq").values()) == {"daily"}
    assert values("lastmod", without=SITE)["/blog/a"] == "2024-02-02"
    assert [path.name for path in files()] == ["sitemap.xml", "sitemap-1.xml", "sitemap-blog-1.xml"]
    assert "the rule for /tag/" in cli("why", "/tag/other").stdout


def test_urls_set_by_hand_survive_every_rebuild(cli):
    by_hand = """
        [[urls]]
        loc = "/extra"
        [[urls]]
        loc = "/a"
        priority = 0.9
    """
    for stated in "0.1", "0.2":
        configure(by_hand, [f"/a priority={stated} lastmod=2024-01-01"])
        cli("build")
        assert values("priority", without=SITE) == {"/a": "0.9", "/extra": None}
        assert values("lastmod", without=SITE)["/a"] == "2024-01-01"


def test_the_commands_exclusions_add_to_those_of_the_file(cli):
    configure('exclude = "/private/*"', ["/a", "/b", "/private/c"])
    cli("build", "--exclude", "/b")
    assert locs(without=SITE) == ["/a"]


def test_paths_count_from_the_settings_file(cli):
    Path("project").mkdir()
    Path("project/urls.txt").write_text(f"{SITE}/a")
    Path("project/pyproject.toml").write_text(
        '[tool.sitemill]\nsources = "urls.txt"\noutput = "out"'
    )
    assert cli("build", "--config", "project/pyproject.toml").exit_code == 0
    assert locs("project/out") == [f"{SITE}/a"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("gzipp = true", "Did you mean `gzip`?"),
        ('gzip = "yes"', "expected true or false, got text"),
        ("indexnow = true", "a line [indexnow]"),
        ('[indexnow]\nkey = "abcdefgh"', "SITEMILL_INDEXNOW_KEY"),
        ("[tool.sitemill]\ngzip = true", "Take out that heading"),
        ('every = "6h"', "--every"),
        ('auth = "ann"', "USER:PASSWORD"),
        ('[[rules]]\nmatch = "*"\npriorty = 1', "Did you mean `priority`?"),
        ('[[rules]]\nmatch = "*"\ngzip = true', "Move it above"),
        ('[[rules]]\nmatch = "*"\nchangefreq = "often"', "Use one of: always"),
        ('[[rules]]\nregex = "("\nexclude = true', "not valid"),
        ("[[rules]]\npriority = 1", "either `match`"),
        ('[[rules]]\nmatch = "*"\nsection = "../up"', "section"),
        ('[[rules]]\nmatch = "*"\nlastmod = "soon"', "not a date"),
        ("max_urls = 50001", "max_urls"),
        ("gzip = yes", "line 3"),
    ],
)
def test_a_wrong_setting_is_named(cli, text, said):
    configure(text, ["/a"])
    result = cli("build")
    assert (result.exit_code, Path("sitemap.xml").exists()) == (2, False)
    assert said in result.stderr


def test_init_writes_settings_that_build_and_keeps_existing_ones(cli):
    Path("urls.txt").write_text("/a")
    assert cli("init", "urls.txt", "--base-url", "example.com", "-o", "out").exit_code == 0
    assert cli("init").exit_code == 2
    cli("build")
    assert locs("out") == [f"{SITE}/a"]


def test_priority_follows_depth_and_links_on_request(serve):
    site = serve(
        {
            "/": page("Home", "/hub", "/side"),
            "/hub": page("Hub", "/deep"),
            "/side": page("Side", "/hub"),
            "/deep": page("Deep", "/hub"),
        }
    )
    sitemill.build(site.url)
    assert set(values("priority").values()) == {None}
    sitemill.build(site.url, auto_priority=True)
    priority = values("priority", without=site.url)
    assert "1.0" == priority["/"] > priority["/hub"] > priority["/side"] > priority["/deep"]


def test_changefreq_follows_the_observed_history_on_request():
    for day in range(23):
        stamp = NOW + timedelta(day)
        entries = [Entry("/news", stamp), Entry("/digest", NOW + timedelta(day // 7 * 7)), "/about"]
        sitemill.build(entries, base_url=SITE, now=stamp, auto_changefreq=True)
    assert values("changefreq", without=SITE) == {
        "/news": "daily",
        "/digest": "weekly",
        "/about": None,
    }


def test_why_tells_the_source_the_date_and_the_history(cli):
    for lastmod in "2024-01-01", "2024-02-02":
        configure("", ["/first", f"/team/ lastmod={lastmod}"])
        cli("build")
    told = cli("why", f"{SITE}/team/").stdout
    for said in "Listed in sitemap.xml", "2024-02-02", "stated by", "urls.txt, line 2", "changed":
        assert said in told
    answer = json.loads(cli("why", "/team", "--json").stdout)
    assert (answer["listed"], answer["similar"]) == (False, [f"{SITE}/team/"])


def test_why_finds_the_build_of_the_urls_site(cli):
    assert "Run `sitemill build` first" in cli("why", "/a").stderr
    sitemill.build([f"{SITE}/a"], output="one")
    sitemill.build(["https://other.example/b"], output="two")
    assert "Listed" in cli("why", f"{SITE}/a").stdout
    assert "Listed" in cli("why", "https://other.example/b").stdout


def test_a_console_that_is_not_utf8_gets_no_traceback():
    Path("urls.txt").write_text(f"{SITE}/a lastmod=Phở\x1b[2J", encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-m", "sitemill", "build", "urls.txt", "-o", on_disk("Phở")],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
    )
    assert result.returncode == 0
    assert "Ph\\u" in result.stdout
    assert "Ph\\u1edf" in result.stderr
    assert "\x1b" not in result.stderr
