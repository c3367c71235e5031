"""`submit` to IndexNow: what is sent, when, and what happens when it is refused."""

import json
import os
import shutil
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import sitemill
from sitemill.engines import indexnow
from tests.support.blog import Blog, configure
from tests.support.engines import IndexNow, as_json
from tests.support.site import Reply

NOINDEX = '<meta name="robots" content="noindex">'


@pytest.fixture
def engine(serve, monkeypatch):
    mock = IndexNow(serve)
    monkeypatch.setattr(indexnow, "ENDPOINT", f"{mock.url}/indexnow")
    configure(mock.settings)
    return mock


@pytest.fixture
def blog(serve, engine):
    site = Blog(serve)
    site.publish()
    return site


def key():
    (file,) = Path("public").glob("*.txt")
    return file.stem


def many(blog, count):
    locs = [f"{blog.url}p/{number}" for number in range(count)]
    blog.publish(locs, force=True)
    return sorted(locs)


def test_only_changes_are_sent_and_only_until_accepted(serve, engine, cli):
    blog = Blog(serve, [f"p{number}/" for number in range(100)])
    blog.publish()
    blog.write("new/")
    blog.write("p1/", body="<p>Rewritten from top to bottom.</p>")
    shutil.rmtree("public/p2")
    blog.publish()
    assert not engine.requests

    engine.trouble = lambda request: Reply("Too many", 429, {"Retry-After": "0"})
    refused = cli("submit")
    assert refused.exit_code == 3
    assert "429" in refused.stderr and "3 URLs" in refused.stderr

    engine.trouble = lambda request: None
    assert "Sent 3 URLs" in cli("submit").stdout
    assert cli("submit").exit_code == 0
    assert engine.urls == [blog.url + name for name in ("new/", "p1/", "p2/")]


def test_the_back_catalogue_goes_only_on_request(blog, engine, cli):
    assert "--all" in cli("submit").stdout
    assert not engine.requests
    cli("submit", "--all")
    assert engine.urls == [blog.url, f"{blog.url}a/", f"{blog.url}b/"]
    assert "keyLocation" not in engine.batches[0]


@pytest.mark.parametrize("options", [{}, {"max_urls": 2, "gzip": True}])
@pytest.mark.parametrize("difference", ["lacks", "has another date for", "still lists"])
def test_nothing_is_sent_before_the_deploy(serve, engine, cli, options, difference):
    blog = Blog(serve)
    blog.publish([sitemill.Entry(f"/{name}", "2024-01-01") for name in "abc"], **options)
    dates = dict.fromkeys(
        {"lacks": "abcd", "still lists": "ab"}.get(difference, "abc"), "2024-01-01"
    )
    dates |= {"c": "2024-02-02"} if "date" in difference else {}
    blog.build([sitemill.Entry(f"/{n}", day) for n, day in dates.items()], force=True, **options)

    early = cli("submit")
    assert early.exit_code == 3 and not engine.requests
    assert "Nothing was sent" in early.stderr
    assert options or f"it {difference} {blog.url}" in early.stderr
    blog.deploy()
    assert "Sent 1 URL." in cli("submit").stdout


def test_a_sitemap_behind_a_password_is_not_live(blog, engine, cli, monkeypatch):
    monkeypatch.setenv("SITEMILL_AUTH", "me:secret")
    sitemap = blog.server.routes["/sitemap.xml"]
    blog.server.routes["/sitemap.xml"] = lambda request: (
        sitemap if request.headers["Authorization"] else Reply(status=401)
    )
    assert "401" in cli("submit", "--all").stderr
    assert cli("submit", "--all", "--force").exit_code == 0
    assert not engine.requests[0].headers["Authorization"]


def test_first_use_makes_a_key_and_says_what_to_upload(serve, engine, cli, monkeypatch):
    monkeypatch.setattr("sitemill.model.urls.is_local", lambda url: False)
    configure()
    blog = Blog(serve)
    blog.publish()

    first = cli("submit", "--all")
    assert first.exit_code == 3 and not engine.requests
    assert f"{blog.url}{key()[:4]}***.txt" in first.stderr and key() not in first.output
    blog.deploy()
    assert "Sent 3 URLs" in cli("submit").stdout


def test_the_key_outlives_the_state_and_the_output(blog):
    made = key()
    shutil.rmtree(os.environ["SITEMILL_STATE_DIR"])
    blog.build()
    assert key() == made
    Path("public", f"{made}.txt").unlink()
    blog.build()
    assert key() == made


def test_a_key_from_the_environment(serve, engine, cli, monkeypatch):
    monkeypatch.setenv("SITEMILL_INDEXNOW_KEY", "my-own-key-123")
    Blog(serve).publish()
    cli("submit", "--all")
    assert engine.batches[0]["key"] == key() == "my-own-key-123"
    monkeypatch.setenv("SITEMILL_INDEXNOW_KEY", "../../not a key")
    wrong = cli("submit")
    assert wrong.exit_code == 2 and "not a key" not in wrong.output


def test_a_site_in_a_folder_names_its_key_location(serve, engine, cli):
    blog = Blog(serve, path="/docs/")
    blog.publish()
    cli("submit", "--all")
    assert engine.batches[0]["keyLocation"] == f"{blog.url}{key()}.txt"


def test_batches_hold_one_host_and_ten_thousand_urls(serve, blog, engine, cli):
    moved = Blog(serve, pages=())
    locs = many(moved, 10_001)
    assert cli("submit").exit_code == 0
    sizes = sorted((batch["host"], len(batch["urlList"])) for batch in engine.batches)
    old, new = (site.server.url.removeprefix("http://") for site in (blog, moved))
    assert sizes == sorted([(old, 3), (new, 1), (new, 10_000)])
    assert set(engine.urls) > set(locs)


@pytest.mark.parametrize("was_a_trial", [False, True])
def test_a_former_address_holds_nothing_up(serve, blog, engine, cli, monkeypatch, was_a_trial):
    locs = many(Blog(serve, pages=()), 2)
    blog.server.routes.clear()
    if was_a_trial:
        monkeypatch.setattr("sitemill.model.urls.is_local", lambda url: url.startswith(blog.url))
    result = cli("submit")
    assert result.exit_code == 0 and engine.urls == locs
    assert ("former address" in result.stderr) != was_a_trial


def test_a_refused_batch_waits_and_an_accepted_one_is_not_sent_again(serve, engine, cli):
    blog = Blog(serve, pages=())
    locs = many(blog, 10_001)
    body = {"errorCode": "SiteVerificationNotCompleted", "message": f"Checking {key()}"}
    engine.status = 202
    engine.trouble = lambda request: engine.batches and as_json(body, 403)

    result = cli("submit", "--all")
    assert result.exit_code == 3 and key() not in result.output
    for words in "Sent 10,000", "SiteVerificationNotCompleted", "again later", "pending", "1 URL.":
        assert words in result.stderr
    engine.trouble = lambda request: None
    assert cli("submit").exit_code == 0
    assert engine.urls == locs


@pytest.mark.parametrize("status", [301, 400, 403, 404, 422, 500])
def test_no_refusal_loses_a_url(blog, engine, cli, status):
    engine.trouble = lambda request: Reply(request.body, status, {"Location": "/elsewhere"})
    result = cli("submit", "--all", "--json")
    (delivery,) = json.loads(result.stdout)["deliveries"]
    assert result.exit_code == 3 and key() not in result.output
    assert (delivery["outcome"], delivery["waiting"]) == ("failed", 3)
    assert f"answered {status}" in delivery["message"]


def test_a_kill_in_mid_submission_loses_nothing(serve, engine, cli):
    locs = many(Blog(serve, pages=()), 10_005)
    reached, killed = threading.Event(), threading.Event()

    def hang_on_the_second_batch(request):
        if engine.batches and not reached.is_set():
            reached.set()
            killed.wait(60)
            return Reply(status=500)
        return None

    engine.trouble = hang_on_the_second_batch
    with subprocess.Popen([sys.executable, "-m", "sitemill", "submit", "--all"]) as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    assert "Sent 5 URLs" in cli("submit").stdout
    assert engine.urls == locs


def test_a_page_is_announced_only_if_it_was_ever_indexable(blog, engine, cli):
    blog.write("private/", head=NOINDEX)
    blog.write("a/", head=NOINDEX)
    for _ in range(2):
        blog.publish(force=True)
        cli("submit")
    assert engine.urls == [f"{blog.url}a/"]


def test_a_dry_run_shows_the_urls_and_touches_nothing(blog, engine, cli):
    blog.write("c/")
    blog.build()
    assert f"Would send 1 URL to {engine.url}/indexnow.\n  {blog.url}c/\n" in (
        cli("submit", "--dry-run").stdout
    )
    assert "4 URLs" in cli("submit", "--dry-run", "--all").stdout
    assert not engine.requests and not blog.server.requests
    blog.deploy()
    assert "Sent 1 URL." in cli("submit").stdout


def test_a_local_site_is_refused_unless_the_endpoint_is_named(blog, engine, cli):
    configure()
    result = cli("submit", "--all", "--force")
    assert result.exit_code == 2 and "--base-url" in result.stderr
    assert not engine.requests


def test_build_can_submit(blog, engine, cli):
    blog.server.routes.clear()
    blog.server.routes["*"] = lambda request: Reply(Path("public" + request.path).read_bytes())
    blog.write("c/")
    result = cli("build", "public", "--base-url", blog.url, "--submit")
    assert result.exit_code == 0 and key() not in result.output
    assert engine.urls == [f"{blog.url}c/"]


def test_a_remote_output_gets_the_key_file_and_is_then_left_alone(serve, engine, cli, monkeypatch):
    pytest.importorskip("fsspec")
    site, output = Blog(serve), Path("public").resolve().as_uri()
    sitemill.build("public", base_url=site.url, output=output)
    site.deploy()
    assert "must serve a key file" in cli("submit", "--all").stderr
    site.deploy()
    monkeypatch.setattr("sitemill.publish.remote.Remote", None)  # as with no login to the store
    assert cli("submit").exit_code == 0
    assert engine.urls == [site.url + name for name in ("", "a/", "b/")]


def test_history_and_unsent_removals_end_after_400_days(serve, engine, cli):
    blog = Blog(serve)

    def publish(day, *paths):
        now = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(day)
        blog.publish([blog.url + path for path in paths], force=True, now=now)

    publish(0, "kept", "long-gone", "lately-gone")
    publish(1, "kept", "lately-gone")
    publish(300, "kept")
    for day in range(500, 511):
        publish(day, "kept")
    assert not sitemill.why(blog.url + "long-gone", output="public").history
    assert cli("submit").exit_code == 0
    assert engine.urls == [blog.url + "lately-gone"]


def test_a_page_that_was_taken_back_in_time_is_never_named(blog, engine, cli):
    blog.write("takeover-bid/")
    blog.publish()
    blog.write("takeover-bid/", body="<p>Rewritten from top to bottom.</p>")
    blog.publish()
    shutil.rmtree("public/takeover-bid")
    blog.publish(exclude=["/a/"])
    assert cli("submit").exit_code == 0
    assert engine.urls == []


def test_a_known_page_that_goes_twice_is_still_announced(blog, engine, cli):
    shutil.rmtree("public/a")
    blog.publish()
    blog.write("a/")
    blog.publish()
    shutil.rmtree("public/a")
    blog.publish()
    cli("submit")
    assert engine.urls == [f"{blog.url}a/"]
