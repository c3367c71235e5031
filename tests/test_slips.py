"""Slips that anyone makes: each gives what was meant or a clear message, and never a leak."""

import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

import sitemill
from sitemill import Entry
from tests.support import folders
from tests.support.published import NS, locs, parse
from tests.support.site import Reply, page
from tests.support.sitemaps import forbid_requests, urlset

SITE = "https://example.com"
PAGES = ["/", "/admin", "/admin/", "/admin/users", "/admin?tab=2", "/administration"]


@pytest.mark.parametrize("base", [SITE, f"{SITE}/docs"])
@pytest.mark.parametrize(
    "setting",
    [
        *({"exclude": glob} for glob in ("/admin", "/admin/", "admin", "./admin/", "*/admin")),
        {"rules": [{"match": "/admin", "exclude": True}]},
        {"rules": [{"regex": r"^/admin\b", "exclude": True}]},
    ],
)
def test_an_exclusion_takes_all_below_it_however_it_is_typed(base, setting):
    sitemill.build(PAGES, base_url=base, **setting)
    assert locs(without=base) == ["/", "/administration"]


@pytest.mark.parametrize(
    "setting",
    [
        {"exclude": "example.com/über/*"},
        {"exclude": "http://example.com/%c3%bcber/"},
        {"exclude": "*.pdf"},
        {"rules": [{"regex": "/über/", "exclude": True}]},
    ],
)
def test_an_exclusion_need_not_be_spelt_like_the_url(setting):
    sitemill.build(["/", "/über/a.pdf?v=2"], base_url=SITE, **setting)
    assert locs(without=SITE) == ["/"]


def test_excluding_the_home_page_excludes_nothing_else():
    sitemill.build(["/", "/?p=1", "/a"], base_url=SITE, exclude=["/", f"{SITE}/"])
    assert locs(without=SITE) == ["/?p=1", "/a"]


def test_an_exclusion_that_matches_nothing_is_pointed_out():
    steps = sitemill.build(PAGES, base_url=SITE, exclude=["/admin", "/privte"]).next_steps
    assert [step for step in steps if "left out" in step] == [
        "No URL was left out by exclude /privte. Is it spelt right?"
    ]


@pytest.mark.parametrize(
    "setting",
    [
        {"exclude": "^/private"},
        {"include": ""},
        {"rules": [{"regex": "(", "priority": 1}]},
        {"rules": [{"match": "*", "lastmod": "soon"}]},
        {"urls": [{"loc": "/a", "lastmod": "soon"}]},
        {"content": "#["},
        {"html": True, "html_template": "missing.jinja"},
        {"output": ""},
        {"output": "news.xml"},
        {"base_url": "https:/example.com"},
    ],
)
def test_a_wrong_setting_is_refused_before_the_crawl(serve, setting):
    site = serve({"/": page("Home")})
    with pytest.raises(sitemill.SettingsError):
        sitemill.build(site.url, **setting)
    assert not site.requests


def test_a_missing_query_is_refused_before_the_crawl(serve):
    site = serve({"/": page("Home")})
    with pytest.raises(sitemill.SettingsError, match="needs a query"):
        sitemill.build(site.url, "sqlite:///shop.db")
    assert not site.requests


def test_the_sitemaps_own_name_stands_for_its_folder():
    address = f"{SITE}/maps/sitemap.xml"
    options = {"output": "out/sitemap.xml", "sitemap_url": address, "gzip": True}
    assert sitemill.build([f"{SITE}/a"], **options).sitemap == address
    assert parse("out/sitemap.xml").findtext(f"*/{NS}loc") == f"{SITE}/maps/sitemap-1.xml.gz"


@pytest.mark.parametrize(
    "source",
    [
        "postgresql:/me:hunter2@db/shop",
        "host=db password=hunter2",
        "jdbc:postgresql://db/shop?password=hunter2",
        "htps://me:hunter2@example.com",
        "s3://me:hunter2@bucket/urls.csv",
    ],
)
def test_a_mistyped_address_is_explained_without_its_password(cli, source):
    result = cli("build", source)
    assert result.exit_code == 2
    assert "is written https://" in result.stderr
    assert "hunter2" not in result.output
    assert "hunter2" not in cli(source).output


def test_init_keeps_all_of_a_databases_address_but_the_password(cli):
    result = cli("init", "postgresql://me:hunter2@db/shop?sslmode=require", "--query", "SELECT 'a'")
    assert tomllib.loads(Path("sitemill.toml").read_text()) == {
        "sources": ["postgresql://me@db/shop?sslmode=require"],
        "query": "SELECT 'a'",
    }
    assert "PGPASSWORD" in result.stderr


def test_init_does_not_hide_the_settings_of_pyproject(cli):
    Path("pyproject.toml").write_text('[tool.sitemill]\nexclude = "/private"')
    assert cli("init").exit_code == 2
    assert not Path("sitemill.toml").exists()


def test_settings_mean_the_same_from_any_folder(cli):
    Path("project").mkdir()
    with closing(sqlite3.connect("project/shop.db")) as db:
        db.execute("CREATE TABLE pages AS SELECT '/a' AS loc")
    Path("project/sitemill.toml").write_text(
        f'base_url = "{SITE}"\nsources = "sqlite:///shop.db"\nquery = "SELECT loc FROM pages"'
    )
    assert cli("build", "--config", "project/sitemill.toml").exit_code == 0
    assert locs("project") == [f"{SITE}/a"]


def test_a_mounted_folder_is_found_beside_the_settings(cli):
    folders.write({"a.html": page("A")}, "manual")
    Path("sitemill.toml").write_text(
        f'base_url = "{SITE}"\nsources = "manual"\nmounts.manual = "{SITE}/docs/"'
    )
    cli("build")
    assert locs("manual") == [f"{SITE}/docs/a.html"]


def test_an_edit_is_seen_in_a_checkout_at_a_new_place():
    folders.build({"a.html": page("A"), "b.html": page("B")})
    shutil.move("site", "release-2")
    folders.write({"a.html": page("A, edited")}, "release-2")
    sitemill.build("release-2", base_url=SITE, output="out", now=folders.day(2))
    assert folders.dates() == {"/a.html": folders.day(2).isoformat(), "/b.html": None}


def test_the_generators_sitemap_does_not_hold_back_what_the_owner_excludes():
    names = ["index.html", *(f"internal/{number}.html" for number in range(9))]
    folders.write({name: page(name) for name in names})
    theirs = "".join(f"<url><loc>{SITE}/{name}</loc></url>" for name in names)
    folders.write({"sitemap.xml": f'<urlset xmlns="{NS[1:-1]}">{theirs}</urlset>'})
    folders.write({"sitemap.xml.gz": gzip.compress(theirs.encode())})
    report = sitemill.build("site", base_url=SITE, exclude="/internal")
    assert locs("site") == [f"{SITE}/"]
    assert "sitemap.xml.gz" in report.next_steps[-1]


@pytest.mark.parametrize("outage", [Reply(status=403), page("Back soon")])
def test_a_feed_that_is_down_is_not_taken_for_a_site(serve, outage):
    site = serve({"/": page("Home")})
    feed = f'<rss version="2.0"><channel><item><link>{site.url}/post</link></item></channel></rss>'
    site.routes["/news/"] = Reply(feed.encode())
    sitemill.build(site.url, f"{site.url}/news/")
    site.routes["/news/"] = outage
    assert not sitemill.build(site.url, f"{site.url}/news/").complete
    assert locs(without=site.url) == ["/", "/post"]


def test_a_dropped_option_removes_only_what_is_still_ours():
    sitemill.build([f"{SITE}/a"], html=True, text=True, also_as="sitemap_index.xml")
    Path("sitemap.html").write_text("The owner's own page")
    assert sitemill.build([f"{SITE}/a"]).deleted == ["sitemap.txt", "sitemap_index.xml"]


def test_a_glob_does_not_feed_on_the_text_sitemap():
    for path in "/old", "/new":
        Path("urls.txt").write_text(SITE + path)
        sitemill.build("*.txt", text=True)
    assert locs(without=SITE) == ["/new"]


def test_a_path_set_by_hand_goes_below_the_site_of_the_list():
    sitemill.build([f"{SITE}/a"], urls=[{"loc": "/b", "priority": 1}])
    assert locs(without=SITE) == ["/a", "/b"]


def test_write_sitemap_does_not_list_the_name_of_a_list():
    Path("urls.txt").write_text("/a")
    with pytest.raises(sitemill.SettingsError, match="which `build` reads"):
        sitemill.write_sitemap("urls.txt", base_url=SITE)


def test_what_a_feed_has_forgotten_outlives_a_lost_state():
    for post in "old", "new":
        item = f"<item><link>{SITE}/{post}</link></item>"
        Path("feed.xml").write_text(f'<rss version="2.0"><channel>{item}</channel></rss>')
        os.remove(sitemill.build("feed.xml").state)
    assert locs(without=SITE) == ["/new", "/old"]


def test_what_a_log_has_forgotten_is_fetched_again_after_a_lost_state(serve):
    site = serve({f"/{name}": page(name) for name in ("", "old", "gone", "new")})
    line = '::1 - - [01/Mar/2026:10:00:00 +0000] "GET /{} HTTP/1.1" 200 9 "-" "Googlebot/2.1"\n'
    for names in ("old", "gone"), ("new",):
        Path("access.log").write_text("".join(map(line.format, names)))
        os.remove(sitemill.build("access.log", base_url=site.url).state)
        site.routes.pop("/gone", None)
    assert locs(without=site.url) == ["/new", "/old"]


def test_each_hosts_build_is_found_by_the_common_output(cli):
    both = ["https://a.example/1", "https://b.example/1"]
    sitemill.build(both, per_host=True, output="maps")
    assert all(sitemill.why(url, output="maps").listed for url in both)
    assert "Choose one" in cli("diff").stderr
    (warning,) = sitemill.build(both[:1], per_host=True, output="maps").warnings
    assert "No source names b.example" in warning


def test_labels_may_outnumber_the_cells():
    Path("urls.csv").write_text("name,note,kind,priority\n/a,x,y\n/b,x,y\n")
    assert sitemill.build("urls.csv", base_url=SITE).listed == 2


def test_a_store_that_refuses_the_key_file_does_not_show_the_key(monkeypatch):
    monkeypatch.setenv("SITEMILL_INDEXNOW_KEY", "0123-secret")
    Path("out/0123-secret.txt").mkdir(parents=True)
    with pytest.raises(sitemill.SitemillError, match="IndexNow key file") as refusal:
        sitemill.build([f"{SITE}/a"], output=Path("out").absolute().as_uri())
    assert "secret" not in str(refusal.value).replace(os.getcwd(), "")


def test_a_log_that_was_just_rotated_is_no_failure():
    Path("access.log").touch()
    assert sitemill.build([f"{SITE}/a"], "access.log").complete


def test_the_feed_orders_dates_by_their_moment():
    late, early = "2025-01-01T23:00:00-08:00", "2025-01-02T01:00:00+00:00"
    sitemill.build([Entry("/late", late), Entry("/early", early)], base_url=SITE, feed=True)
    feed = Path("sitemap.atom").read_text()
    assert feed.index("/late") < feed.index("/early")


def test_why_takes_a_path_from_the_root_too():
    sitemill.build(["/intro"], base_url=f"{SITE}/docs")
    assert sitemill.why("/intro").listed
    assert sitemill.why("/docs/intro").listed


def test_why_names_a_damaged_state(cli):
    Path(sitemill.build([f"{SITE}/a"]).state).write_text("not a database")
    assert "Move it away" in cli("why", "/a").stderr


def test_names_outside_the_locales_encoding_are_no_obstacle():
    folder = folders.on_disk("dépôt")
    folders.write({"lïst.txt": "/a lastmod=soon\n/ü\n"}, folder)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in "build lïst.txt -o öut --base-url bücher.example --exclude /ü", "why /ü":
        result = subprocess.run(
            [sys.executable, "-m", "sitemill", *folders.on_disk(command).split(), "--json"],
            env=os.environ | ascii_only,
            cwd=folder,
            capture_output=True,
        )
        assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["reason"] == "excluded"
    assert locs(folders.on_disk("dépôt/öut")) == ["https://xn--bcher-kva.example/a"]


def test_a_missing_extra_names_all_its_packages(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    said = cli("build", "postgresql://db/shop").stderr
    assert '"sqlalchemy' in said
    assert '"psycopg[binary]' in said


def test_images_may_be_parted_by_commas():
    sitemill.build([{"loc": "/", "image": "a.jpg, w_1,h_2/b.jpg"}], base_url=SITE)
    images = [loc.text for loc in parse("sitemap.xml").iterfind("*/{*}image/{*}loc")]
    assert images == [f"{SITE}/a.jpg", f"{SITE}/w_1,h_2/b.jpg"]


def test_a_failure_of_the_system_gives_no_traceback(cli, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", os.path.abspath("gone"))
    Path("urls.txt").write_text(f"{SITE}/a")
    result = cli("build", "urls.txt", "--dry-run")
    assert (result.exit_code, "gone" in result.stderr) == (3, True)


def test_the_shell_completes_commands_and_paths():
    from click.shell_completion import ShellComplete

    from sitemill.cli.main import main

    complete = ShellComplete(main, {}, "sitemill", "_SITEMILL_COMPLETE").get_completions
    assert [item.value for item in complete([], "bu")] == ["build"]
    assert [item.type for item in complete(["build"], "ur")] == ["file"]


def test_a_list_does_not_bring_back_what_the_crawl_found_gone(serve):
    hidden = page("Hidden", head='<meta name="robots" content="noindex">')
    site = serve({"/": page("Home", "/gone", "/hidden"), "/hidden": hidden})
    stated = [f"{site.url}/gone", f"{site.url}/hidden"]
    sitemill.build(site.url, stated)
    site.routes["/"] = page("Home")
    for _ in range(2):
        sitemill.build(site.url, stated)
        assert locs(without=site.url) == ["/"]
    site.routes["/gone"] = page("Back")
    assert sitemill.build(site.url, stated).added == 1


@pytest.mark.parametrize(
    "nothing", ["0001-01-01T00:00:00Z", "-0001-11-30T00:00:00+00:00", "1970-01-01", "9999-12-31"]
)
def test_a_stand_in_for_no_date_is_not_published(nothing):
    report = sitemill.build([Entry(f"{SITE}/a", lastmod=nothing)])
    assert "has no date" in report.warnings[0]
    assert parse("sitemap.xml").find("*/{*}lastmod") is None


def test_a_development_server_needs_no_scheme(serve, cli):
    site = serve({"/": page("Home"), "/sitemap.xml": urlset("/a")})
    bare = site.url.removeprefix("http://")
    assert sitemill.build(bare).listed == 1
    assert cli("read", bare).exit_code == 0
    assert cli("robots", "test", f"{bare}/a").stdout.startswith(f"allowed  {site.url}/a")


@pytest.mark.parametrize("name", ["export.zip", "shop.sqlite", "urls.jsonl", "access.log.1"])
@pytest.mark.parametrize("command", ["build", "check"])
def test_a_missing_file_is_not_taken_for_a_host(cli, monkeypatch, command, name):
    forbid_requests(monkeypatch)
    assert "no file or folder" in cli(command, name).stderr


def test_a_page_is_not_read_as_a_list(cli):
    folders.write({"index.html": "<a href=a.html>A</a>"})
    assert "Name the folder" in cli("build", "site/index.html", "--base-url", SITE).stderr


def test_a_quoted_glob_and_the_state_folder_mean_what_they_do_in_a_shell(monkeypatch, tmp_path):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("SITEMILL_STATE_DIR", "~/states")
    folders.write({name: f"{SITE}/{name}" for name in ("a.txt", "x/b.txt", "x/y/c.txt")}, "home")
    report = sitemill.build("~/**/*.txt")
    assert (report.listed, Path(report.state).parent) == (3, tmp_path / "home/states")


@pytest.mark.parametrize("command", ["read", "check", "robots test", "audit", "build --dry-run"])
def test_the_secrets_of_the_settings_file_go_to_its_own_sites_only(serve, cli, command):
    own, other = serve({"/": page("Ours")}), serve({"/": page("Theirs")})
    Path("sitemill.toml").write_text(
        f'sources = ["{own.url}"]\nauth = "ann:pw"\nheaders = {{ X-Key = "k" }}'
    )
    for site, expected in (own, True), (other, False):
        cli(*command.split(), site.url.removeprefix("http://"))
        names = "Authorization", "X-Key"
        assert {name in r.headers for r in site.requests for name in names} == {expected}


def test_a_settings_file_stands_for_its_own_build_and_no_other(cli):
    for name in "ab":
        files = {"urls.txt": f"https://{name}.example/", "sitemill.toml": 'sources = ["urls.txt"]'}
        folders.write(files, name)
    cli("build", "--config", "a/sitemill.toml")
    assert "No build" in cli("submit", "--dry-run", "--config", "b/sitemill.toml").stderr
    cli("build", "--config", "b/sitemill.toml")
    assert cli("why", "/", "--config", "a/sitemill.toml").stdout.startswith("https://a.example/")


def test_robots_txt_is_written_and_tested_where_the_build_writes(cli):
    folders.write({"index.html": page("Home")}, "public")
    Path("sitemill.toml").write_text('sources = ["public"]\n[[robots_groups]]\ndisallow = ["/x"]')
    cli("build", "--base-url", SITE)
    cli("robots", "write")
    assert f"Sitemap: {SITE}/sitemap.xml" in Path("public/robots.txt").read_text()
    assert cli("robots", "test", "/x").stdout.startswith("blocked")


def test_why_takes_a_page_of_the_staging_site(serve):
    site = serve({"/": page("Home", "/a"), "/a": page("A")})
    sitemill.build(site.url, base_url=SITE)
    assert sitemill.why(f"{site.url}/a").url == f"{SITE}/a"


def test_why_takes_a_file_of_the_folder_and_knows_when_it_has_gone():
    folders.build({"a/index.html": page("A"), "b.html": page("B")})
    assert sitemill.why("site/a/index.html").url == f"{folders.BASE}/a/"
    Path("site/b.html").unlink()
    folders.build()
    assert sitemill.why("/b.html").text == "Not listed: no source has it any more."


def test_a_refused_submission_does_not_spoil_the_json(serve, cli):
    site = serve({"/": page("Home"), "/sitemap.xml": lambda _: Path("sitemap.xml").read_text()})
    sitemill.build([site.url])
    Path("sitemill.toml").write_text(f'ping = ["{site.url}/", "{site.url}/closed"]')
    result = cli("build", site.url, "--submit", "--json")
    assert (result.exit_code, json.loads(result.stdout)["listed"]) == (3, 1)


def test_a_repair_mends_an_ampersand_that_was_escaped_twice():
    Path("old.xml").write_text(urlset("/p?a=1&amp;amp;b=2"))
    assert "escaped twice" in sitemill.build("old.xml").warnings[0]
    assert locs(without=SITE) == ["/p?a=1&b=2"]
