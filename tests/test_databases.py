"""SQL sources, and the recipes of docs/databases.md, on real databases."""

import os
import re
from pathlib import Path

import pytest

from sitemill.model.context import Context
from sitemill.model.entry import BATCH_SIZE
from sitemill.model.errors import SettingsError, SourceError
from sitemill.model.settings import Settings
from sitemill.sources import sql
from tests.support import databases, published
from tests.support.needs import PROJECT

BASE = "https://example.com"
DIGITS = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(10))
NUMBERS = (
    f"WITH d AS ({DIGITS}), numbers AS (SELECT a.n + 10 * b.n + 100 * c.n + 1000 * e.n AS n"
    " FROM d a, d b, d c, d e) "
)


@pytest.fixture(scope="module")
def postgresql():
    with databases.postgresql() as database:
        yield database


@pytest.fixture(scope="module")
def mariadb():
    with databases.mariadb() as database:
        yield database


@pytest.fixture
def sqlite(tmp_path):
    return databases.sqlite(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def db(request):
    database = request.getfixturevalue(request.param)
    database.clear()
    database.run(
        "CREATE TABLE pages (path TEXT, day DATE, seconds BIGINT, weight DECIMAL(2, 1));"
        "INSERT INTO pages VALUES ('/', '2024-03-05', 1709633700, 1), ('café', NULL, NULL, 0.5)"
    )
    return database


@pytest.fixture
def build(cli):
    return lambda url, query, base=BASE: cli("build", url, "--query", query, "--base-url", base)


def rows(url, query):
    return [loc for batch in sql.read(url, Context(Settings(query=query))) for loc in batch.loc]


def recipe(heading):
    text = (PROJECT / "docs/databases.md").read_text("utf-8").partition(f"## {heading}")[2]
    return re.search(r"```sql\n(.*?)```", text, re.DOTALL)[1]


def test_paths_unix_times_and_decimals_become_entries(db, build):
    query = "SELECT path AS loc, seconds AS lastmod, weight AS priority FROM pages;"
    assert build(db.url, query).exit_code == 0
    dates = {"/": "2024-03-05T10:15:00+00:00", "/caf%C3%A9": None}
    assert published.values("lastmod", without=BASE) == dates
    assert published.values("priority", without=BASE) == {"/": "1.0", "/caf%C3%A9": "0.5"}
    published.assert_valid()


def test_a_date_stays_a_date_and_percent_signs_and_colons_are_no_placeholders(db, build):
    query = "-- pages\nSELECT CONCAT('/a:b', path), day AS updated FROM pages WHERE path LIKE '%/%'"
    build(db.url, query)
    assert published.values("lastmod", without=BASE) == {"/a:b/": "2024-03-05"}


def test_a_result_in_no_order_gives_each_row_once(db):
    shuffle = "RAND()" if db.engine.name == "mysql" else "RANDOM()"
    found = rows(db.url, f"{NUMBERS}SELECT CONCAT('/', n) AS loc FROM numbers ORDER BY {shuffle}")
    assert len(found) > BATCH_SIZE
    assert sorted(found) == sorted(f"/{n}" for n in range(10_000))


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM pages",
        "DROP TABLE pages",
        "SELECT path AS loc FROM pages; DELETE FROM pages",
        "SELECT path AS loc FROM pages; COMMIT; DELETE FROM pages; COMMIT",
        "WITH gone AS (DELETE FROM pages RETURNING path) SELECT path AS loc FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM pages RETURNING path AS loc",
        "SELECT path AS loc INTO copied FROM pages",
    ],
)
def test_a_query_cannot_write(db, query):
    with pytest.raises((SettingsError, SourceError)):
        rows(db.url, query)
    assert db.run("SELECT COUNT(*) FROM pages") == [(2,)]


@pytest.mark.parametrize(
    ("name", "call"), [("postgresql", "nextval('ids')"), ("mariadb", "NEXTVAL(ids)")]
)
def test_the_server_refuses_a_write_inside_a_select(request, name, call):
    database = request.getfixturevalue(name)
    database.run("CREATE SEQUENCE ids")
    with pytest.raises(SourceError, match=r"(?i)read.only transaction"):
        rows(database.url, f"SELECT CONCAT('/', {call}) AS loc")
    database.run("DROP SEQUENCE ids")


def test_another_database_is_guarded_by_the_words_of_the_query():
    with pytest.raises(SettingsError, match="never writes"):
        rows("mssql+pyodbc:///site", "SELECT 1 AS loc DELETE FROM pages")


def test_a_failure_halfway_withdraws_nothing(db, build):
    build(db.url, "SELECT path AS loc FROM pages")
    before = Path("sitemap.xml").read_bytes()
    fault = {
        "sqlite": "ABS(-9223372036854775807 - n / 9999)",
        "postgresql": "1 / (n - 9999)",
        "mysql": "9223372036854775807 + n DIV 9999",
    }[db.engine.name]
    query = f"{NUMBERS}SELECT CONCAT('/', n) AS loc, {fault} AS fault FROM numbers"
    batches = sql.read(db.url, Context(Settings(query=query)))
    assert len(next(batches)) == BATCH_SIZE  # it streams: the fault is yet to come
    with pytest.raises(SourceError, match="The query failed"):
        list(batches)
    assert build(db.url, query).exit_code == 3
    assert Path("sitemap.xml").read_bytes() == before


@pytest.mark.parametrize(
    ("query", "code", "advice"),
    [
        ("", 2, "--query"),
        ("SELECT seconds, day FROM pages", 2, "AS loc"),
        ("SELECT path FROM pages WHERE 1 = 0", 3, "no rows"),
        ("SELECT path FROM absent", 3, "absent"),
    ],
)
def test_a_wrong_query_is_explained(db, build, query, code, advice):
    result = build(db.url, query)
    assert (result.exit_code, advice in result.stderr) == (code, True)


@pytest.mark.parametrize("name", ["postgresql", "mariadb"])
def test_a_password_is_in_no_output_and_no_state(request, cli, name):
    url = request.getfixturevalue(name).url
    good, bad = "SELECT '/a' AS loc, 'soon' AS lastmod", "SELECT nothing"
    said = b""
    for address, query, code in (url, good, 0), (url, bad, 3), (url.replace("s3", "x"), good, 3):
        for form in [], ["--json"]:
            result = cli("build", address, "--query", query, "--base-url", BASE, *form)
            assert result.exit_code == code
            said += result.output_bytes
    states = [p for p in Path(os.environ["SITEMILL_STATE_DIR"]).rglob("*") if p.is_file()]
    assert states
    assert b"w0rd" not in said + b"".join(path.read_bytes() for path in states)


def test_a_password_may_be_kept_off_the_command_line(postgresql, mariadb, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", databases.PASSWORD)
    Path("my.cnf").write_text(f"[client]\npassword={databases.PASSWORD}\n")
    for url in postgresql.url, f"{mariadb.url}&read_default_file=my.cnf":
        assert rows(url.replace(f":{databases.PASSWORD}", ""), "SELECT '/a' AS loc") == ["/a"]


def test_a_missing_sqlite_file_is_not_made(build):
    result = build("sqlite:///typo.db", "SELECT 1")
    assert "no database file typo.db" in result.stderr
    assert not Path("typo.db").exists()


def test_postgresql_times_keep_their_instant_and_infinity_spoils_one_date(postgresql, build):
    result = build(
        postgresql.url + "&options=-c%20timezone%3DEurope/Berlin%20-c%20datestyle%3DGerman",
        "SELECT * FROM (VALUES ('/a', timestamptz '2024-03-05 10:15:00.5Z', ARRAY['/a.jpg']),"
        " ('/b', 'infinity', NULL)) AS t (loc, lastmod, images)",
    )
    dates = {"/a": "2024-03-05T11:15:00+01:00", "/b": None}
    assert published.values("lastmod", without=BASE) == dates
    assert "'infinity' is not a date" in result.stderr
    assert f"{BASE}/a.jpg" in Path("sitemap.xml").read_text()


def test_mariadb_timestamps_are_in_utc_and_binary_text_is_decoded(mariadb, build):
    build(mariadb.url, "SELECT BINARY '/é' AS loc, FROM_UNIXTIME(1709633700) AS lastmod")
    assert published.values("lastmod", without=BASE) == {"/%C3%A9": "2024-03-05T10:15:00+00:00"}


@pytest.mark.parametrize(
    ("pattern", "front", "paths"),
    [
        (
            "/%year%/%monthnum%/%day%/%postname%/",
            "posts",
            "/2024/03/05/caf%C3%A9/ /about/ /about/us/",
        ),
        ("/index.php/archives/%post_id%", "page", "/index.php/archives/1 /index.php/about/us"),
        ("", "posts", "/?p=1 /?page_id=2 /?page_id=3"),
        ("/%category%/%postname%/", "posts", "/about/ /about/us/"),
    ],
)
def test_the_wordpress_recipe_lists_public_posts_and_pages(db, build, pattern, front, paths):
    moment = "TIMESTAMP" if db.engine.name == "postgresql" else "DATETIME"
    posts = [
        (1, "post", "publish", "", "caf%c3%a9", 0),
        (2, "page", "publish", "", "about", 0),
        (3, "page", "publish", "", "us", 2),
        (4, "post", "publish", "secret", "members", 0),
        (5, "post", "draft", "", "draft", 0),
        (6, "page", "private", "", "private", 0),
        (7, "post", "future", "", "later", 0),
        (8, "revision", "inherit", "", "1-revision", 1),
        (9, "nav_menu_item", "publish", "", "menu", 0),
    ]
    values = ",".join(str((*p, "A", "2024-03-05 23:00:00", "2024-04-01 08:00:00")) for p in posts)
    db.run(f"""
        CREATE TABLE wp_options (option_name VARCHAR(191), option_value TEXT);
        INSERT INTO wp_options VALUES ('home', '{BASE}'), ('permalink_structure', '{pattern}'),
            ('show_on_front', '{front}'), ('page_on_front', '2');
        CREATE TABLE wp_posts (ID BIGINT, post_type VARCHAR(20), post_status VARCHAR(20),
            post_password VARCHAR(255), post_name VARCHAR(200), post_parent BIGINT,
            post_title TEXT, post_date {moment}, post_modified_gmt {moment});
        INSERT INTO wp_posts VALUES {values}
    """)
    assert build(db.url, recipe("WordPress")).exit_code == 0
    edited = "2024-04-01T08:00:00+00:00"
    expected = dict.fromkeys(paths.split(), edited) | {"/": edited if front == "page" else None}
    assert published.values("lastmod", without=BASE) == expected


def test_the_forum_recipe_lists_only_what_a_guest_may_read(db, build):
    db.run("""
        CREATE TABLE usergroup (usergroupid SMALLINT, forumpermissions INTEGER);
        INSERT INTO usergroup VALUES (1, 524291), (2, 524291);
        CREATE TABLE forum (forumid SMALLINT, parentid SMALLINT, password TEXT, options INTEGER);
        INSERT INTO forum VALUES (1, -1, '', 7), (200, 1, '', 7), (3, -1, '', 7), (4, 3, '', 7),
            (5, -1, 'word', 7), (6, 5, '', 7), (7, -1, '', 6), (8, -1, '', 7), (9, 8, '', 7),
            (10, 8, '', 7), (11, -1, '', 7);
        CREATE TABLE forumpermission (forumid SMALLINT, usergroupid SMALLINT,
            forumpermissions INTEGER);
        INSERT INTO forumpermission VALUES (1, 2, 0), (3, 1, 0), (3, 2, 524291), (8, 1, 3),
            (10, 1, 524291), (11, 1, 524289);
        CREATE TABLE thread (threadid INTEGER, forumid SMALLINT, visible SMALLINT, open SMALLINT,
            lastpost INTEGER, title TEXT);
        INSERT INTO thread SELECT forumid, forumid, 1, 1, 1709633700 + forumid, 'A' FROM forum;
        INSERT INTO thread VALUES (21, 1, 0, 1, 1709633700, 'Moderated'),
            (22, 1, 2, 1, 1709633700, 'Deleted'), (23, 1, 1, 10, 1709633700, 'Moved'),
            (24, 1, 1, 0, 1709633700, 'Closed')
    """)
    assert build(db.url, recipe("A vBulletin"), f"{BASE}/forum").exit_code == 0
    assert published.values("lastmod", without=f"{BASE}/forum/showthread.php?t=") == {
        "1": "2024-03-05T10:15:01+00:00",
        "200": "2024-03-05T10:18:20+00:00",
        "10": "2024-03-05T10:15:10+00:00",
        "24": "2024-03-05T10:15:00+00:00",
    }
