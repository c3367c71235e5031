"""Configurations of Google's sitemap_gen.py, run as they are."""

import gzip
import shutil
from pathlib import Path

import pytest

from tests.support import published
from tests.support.needs import shared
from tests.support.site import page
from tests.test_access_logs import GOOGLEBOT, line

BASE = "http://www.example.com"


def configure(body, base=BASE, store_into="out/sitemap.xml"):
    site = f'<site base_url="{base}/" store_into="{store_into}" verbose="1">'
    Path("config.xml").write_text(f'<?xml version="1.0"?>\n{site}\n{body}\n</site>')


def test_googles_example(cli):
    folder = shared("data/sitemap_gen")
    shutil.copy(folder / "example_urllist.txt", ".")
    text = (folder / "example_config.xml").read_text("utf-8")
    Path("config.xml").write_text(text.replace('"/tmp/sitemap.xml.gz"', '"out/sitemap.xml.gz"'))
    assert cli("build", "--config=config.xml", "--testing").exit_code == 0
    assert published.values("priority", "out", BASE) == {
        "/foo/bar1": None,
        "/foo/bar2": None,
        "/stats?q=age": "0.3",
        "/stats?q=name": None,
    }
    entry, old_name = (published.parse(f"out/sitemap.xml{gz}") for gz in ("", ".gz"))
    assert list(old_name.itertext()) == list(entry.itertext())


def test_every_kind_of_input_merges(serve, cli):
    site = serve({"/": page("Home"), "/logged": page("Logged")})
    Path("www").mkdir()
    Path("www/home.htm").write_text(page("Manual"))
    Path("www/a.html").write_text(page("A"))
    Path("list-1.txt").write_text(f"# pages\n{site.url}/listed changefreq=weekly priority=0.3\n")
    Path("access.log.1.gz").write_bytes(gzip.compress(line("/logged", GOOGLEBOT).encode()))
    Path("old.xml").write_text(f"<urlset><url><loc>{site.url}/mapped</loc></url></urlset>")
    configure(
        f"""<url href="{site.url}/typed" changefreq="Yearly" lastmod="2004-11-14"/>
        <urllist path="list-*.txt" encoding="UTF-8"/>
        <directory path="www" url="{site.url}/manual" default_file="home.htm"/>
        <accesslog path="access.log*" encoding="UTF-8"/>
        <sitemap path="old.xml"/>""",
        site.url,
    )
    assert cli("build", "--config", "config.xml").exit_code == 0
    assert published.values("changefreq", "out", site.url) == {
        "/listed": "weekly",
        "/logged": None,
        "/manual/": None,
        "/manual/a.html": None,
        "/mapped": None,
        "/typed": "yearly",
    }


def test_the_first_matching_filter_decides_for_every_input(cli):
    paths = "/a~ /keep/a~ /.git/x /v1 /v10 /A.TMP /a.tmp".split()
    Path("list.txt").write_text("".join(f"{BASE}{path}\n" for path in paths))
    configure(
        f"""<filter action="pass" pattern="{BASE}/keep/*"/>
        <urllist path="list.txt"/> <url href="{BASE}/typed~"/>
        <filter pattern="*~"/> <filter pattern="*/v?"/> <filter pattern="*.tmp"/>
        <filter pattern="/v10"/> <filter action="drop" type="regexp" pattern="/\\.[^/]*"/>
        <filter action="pass" pattern="*"/>"""
    )
    assert cli("build", "--config", "config.xml").exit_code == 0
    assert published.locs("out", BASE) == ["/A.TMP", "/keep/a~", "/v10"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<urlist path="a"/>', "Did you mean `urllist`?"),
        ('<filter patern="a"/>', "Did you mean `pattern`?"),
        ('<directory path="."/>', "needs the attribute `url`"),
        ('<directory path="." url="http://other.example/"/>', "below base_url"),
        ('<urllist path="none.txt"/>', "no file matches none.txt"),
        ('<filter pattern="a" action="keep"/>', "drop or pass"),
        ('<filter pattern="(" type="regexp"/>', "not a valid regexp"),
        ('<url href="/?a=1&b=2"/>', "write & as &amp;"),
    ],
)
def test_a_mistake_is_named_with_its_line(cli, body, message):
    configure(body)
    result = cli("build", "--config", "config.xml")
    assert result.exit_code == 2
    assert "config.xml, line 3" in result.stderr
    assert message in result.stderr
