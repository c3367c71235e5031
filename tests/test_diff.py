import gzip
import json
import subprocess
import sys
from datetime import date

import sitemill
from tests.support.sitemaps import SITE, link, saved, url, urlset


def dated(path, date):
    return url(path, f"<lastmod>{date}</lastmod>")


def test_two_sitemaps_differ_in_what_was_added_changed_and_removed(cli):
    saved(urlset("/gone", dated("/edit", "2025-01-01"), "/same", "/lang"), "old.xml")
    new = "/new", dated("/edit", "2025-02-02"), "/same", url("/lang", link("de", "/lang"))
    saved(urlset(*new), "new.xml")
    result = cli("diff", "old.xml", "new.xml")
    assert result.stdout.replace(SITE, "").splitlines() == [
        "~ /edit  lastmod 2025-01-01 -> 2025-02-02",
        "- /gone",
        "~ /lang  alternates",
        "+ /new",
    ]
    assert (result.stderr, result.exit_code) == ("1 added, 2 changed, 1 removed.\n", 1)
    first = json.loads(cli("diff", "old.xml", "new.xml", "--json").stdout)["differences"][0]
    assert first["fields"] == {"lastmod": ["2025-01-01", "2025-02-02"]}


def test_order_packing_and_spelling_make_no_difference(cli):
    saved(urlset("/café", dated("/a", "2025-01-01T12:00:00+02:00")), "old.xml")
    new = urlset(dated("/a", "2025-01-01T10:00:00Z"), "/caf%C3%A9")
    result = cli("diff", "old.xml", saved(gzip.compress(new.encode()), "new.xml.gz"))
    assert (result.stdout, result.exit_code) == ("", 0)


def test_a_file_that_is_cut_short_does_not_pass_for_removals(cli):
    whole = urlset("/a", "/b")
    result = cli("diff", saved(whole, "old.xml"), saved(whole[:-30], "new.xml"))
    assert (result.stdout, result.exit_code) == ("", 3)
    assert "Nothing was compared" in result.stderr


def test_without_arguments_the_last_build_is_shown(cli):
    assert cli("diff").exit_code == 2
    stay = [f"/{number}" for number in range(10)]
    sitemill.build(saved(urlset("/old", *stay), "in.xml"), output="out")
    sitemill.build(saved(urlset("/new", *stay), "in.xml"), output="out")
    result = cli("diff")
    assert (result.stdout, result.exit_code) == (f"+ {SITE}/new\n- {SITE}/old\n", 1)
    sitemill.build("in.xml", output="out")
    assert cli("diff").exit_code == 0


def test_one_argument_is_a_usage_error(cli):
    assert cli("diff", saved(urlset("/a"))).exit_code == 2


def test_a_closed_pipe_does_not_hide_differences():
    files = saved(urlset("/a"), "old.xml"), saved(urlset("/b"), "new.xml")
    command = [sys.executable, "-m", "sitemill", "diff", *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 1


def test_a_folders_recent_sitemap_makes_no_difference():
    entry = sitemill.Entry(f"{SITE}/a", lastmod=date.today(), priority=0.8, images=["/a.jpg"])
    sitemill.build([entry], output="out", recent=7)
    assert sitemill.diff("out/sitemap.xml", "out").differences == []


def test_the_order_of_a_urls_two_entries_makes_no_difference():
    entries = dated("/a", "2025-02-02"), dated("/a", "2025-01-01"), url("/a", link("de", "/de"))
    old, new = saved(urlset(*entries), "old.xml"), saved(urlset(*entries[::-1]), "new.xml")
    assert sitemill.diff(old, new).differences == []
