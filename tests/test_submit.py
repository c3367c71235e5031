"""`submit` to Search Console, Bing, WebSub hubs and ping addresses."""

from pathlib import Path
from urllib.parse import parse_qs, quote

import pytest

from sitemill import SettingsError
from sitemill.engines.pings import ping_url
from tests.support.blog import Blog, configure
from tests.support.engines import Bing
from tests.support.google import EMAIL, Google, fault
from tests.support.site import Reply

DOMAIN = "sc-domain:127.0.0.1"


@pytest.fixture
def blog(serve):
    site = Blog(serve)
    site.publish()
    return site


@pytest.fixture
def google(serve, monkeypatch):
    mock = Google(serve)
    mock.sites[DOMAIN] = "siteFullUser"
    monkeypatch.setenv("SITEMILL_GOOGLE_CREDENTIALS", mock.service_account())
    configure(mock.settings)
    return mock


@pytest.fixture
def bing(serve, blog, monkeypatch):
    mock = Bing(serve)
    mock.sites[blog.url] = True
    monkeypatch.setenv("SITEMILL_BING_KEY", mock.KEY)
    configure(mock.settings)
    return mock


def test_google_gets_the_sitemap_under_the_property_that_covers_it(blog, google, cli):
    google.sites |= {f"{blog.url}shop/": "siteOwner", blog.url: "SITE_RESTRICTED_USER"}
    result = cli("submit")
    assert google.submitted == [(DOMAIN, f"{blog.url}sitemap.xml")]
    assert f"{blog.url}sitemap.xml: pending" in result.stdout
    assert "sitemap-1.xml: has errors, 3 URLs, 2 errors, 1 warning" in result.stdout


def test_google_is_told_again_only_after_a_change(blog, google, cli):
    cli("submit")
    again = cli("submit")
    assert len(google.submitted) == 1 and "2 errors" in again.stdout
    blog.write("c/")
    blog.publish()
    assert "Would submit" in cli("submit", "--dry-run").stdout
    assert len(google.submitted) == 1
    cli("submit")
    assert len(google.submitted) == 2


@pytest.mark.parametrize(
    "sites",
    [
        {},
        {"sc-domain:other.test": "siteOwner"},
        {DOMAIN: "siteUnverifiedUser"},
        {DOMAIN: "siteRestrictedUser"},
    ],
)
def test_without_permission_the_account_to_add_is_named(blog, google, cli, sites):
    google.sites = sites
    result = cli("submit")
    assert result.exit_code == 3 and f"add {EMAIL} with Full" in result.stderr


def test_a_sign_in_needs_the_write_scope(blog, google, cli):
    google.signed_in_user("webmasters.readonly")
    assert "grant https://www.googleapis.com/auth/webmasters." in cli("submit").stderr
    google.signed_in_user("webmasters")
    assert cli("submit").exit_code == 0 and google.submitted


@pytest.mark.parametrize("is_user", [False, True])
def test_expired_credentials_name_the_remedy_and_no_secret(blog, google, cli, is_user):
    if is_user:
        google.signed_in_user("webmasters")
    google.revoked = True
    result = cli("submit")
    assert result.exit_code == 3
    assert ("Sign in again" if is_user else "Make a new key") in result.stderr
    assert not any(secret in result.output for secret in ("r3fresh", "5ecret", "PRIVATE"))


@pytest.mark.parametrize("status", [429, 503])
def test_a_failed_submission_is_made_next_time(blog, google, cli, status):
    google.trouble = lambda request: request.method == "PUT" and fault(status, "Not now.")
    result = cli("submit")
    assert result.exit_code == 3 and f"{status} (Not now)" in result.stderr
    google.trouble = lambda request: None
    assert cli("submit").exit_code == 0 and len(google.submitted) == 1


@pytest.mark.parametrize("path", ["/token", "/webmasters/v3/sites"])
def test_a_page_in_place_of_the_api_is_an_error(blog, google, cli, path):
    google.trouble = lambda request: request.path == path and Reply("<html>Log in to the Wi-Fi")
    result = cli("submit")
    assert result.exit_code == 3 and "endpoint" in result.stderr


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("missing-5ecret.json", "Cannot read"),
        ('{"private_key": "5ecret"', "not a JSON key"),
        ('{"installed": {"client_secret": "5ecret"}}', "an OAuth client"),
        ('{"type": "service_account", "private_key": "5ecret"}', "whole service account key"),
        ("", "robots.txt"),
    ],
)
def test_wrong_credentials_are_explained_and_not_shown(
    blog, google, cli, monkeypatch, value, words
):
    monkeypatch.setenv("SITEMILL_GOOGLE_CREDENTIALS", value)
    result = cli("submit", "google")
    assert result.exit_code == 2 and words in result.stderr
    assert "5ecret" not in result.output and not google.requests


def test_credentials_may_be_the_json_itself(blog, google, cli, monkeypatch):
    monkeypatch.setenv("SITEMILL_GOOGLE_CREDENTIALS", Path("google.json").read_text())
    assert cli("submit").exit_code == 0 and google.submitted


def test_bing_gets_the_sitemap_once(blog, bing, cli):
    assert "success, 3 URLs, last read 2024-05-06" in cli("submit").stdout
    cli("submit")
    assert bing.feeds == [f"{blog.url}sitemap.xml"]


def test_bing_refusals_never_show_the_key(blog, bing, cli, monkeypatch):
    bing.sites[blog.url] = False
    assert "sitemill verify bing" in cli("submit").stderr
    monkeypatch.setenv("SITEMILL_BING_KEY", "wr0ngkey")
    result = cli("submit")
    assert "Correct SITEMILL_BING_KEY" in result.stderr and "wr0ngkey" not in result.output


def test_one_engine_failing_stops_no_other(blog, bing, google, cli):
    configure(google.settings, bing.settings)
    google.revoked = True
    assert cli("submit").exit_code == 3
    assert bing.feeds


def test_websub_tells_the_hub_of_our_own_feed(serve, blog, cli):
    hub = serve({"/": Reply(status=204)})
    configure(f'feed = true\n[websub]\nhub = "{hub.url}/"')
    blog.publish()
    assert cli("submit").exit_code == cli("submit").exit_code == 0
    (request,) = hub.requests
    assert request.headers["Content-Type"] == "application/x-www-form-urlencoded"
    form = {"hub.mode": ["publish"], "hub.url": [f"{blog.url}sitemap.atom"]}
    assert parse_qs(request.body.decode()) == form


def test_websub_waits_for_the_feed_to_be_live(serve, blog, cli):
    hub = serve({"/": Reply(status=204)})
    configure(f'[websub]\nhub = "{hub.url}/"\nfeeds = ["/feed.xml"]')
    assert "not live" in cli("submit").stderr and not hub.requests
    blog.server.routes["/feed.xml"] = "<rss><channel></channel></rss>"
    assert cli("submit").exit_code == 0 and hub.requests


def test_websub_finds_the_feed_among_the_sources_and_the_hub_in_the_feed(serve, cli, monkeypatch):
    monkeypatch.setattr("sitemill.model.urls.is_local", lambda url: False)
    hub, blog = serve({"/": Reply(status=204)}), Blog(serve)
    Path("public/feed.xml").write_text(
        f'<feed xmlns="http://www.w3.org/2005/Atom"><link rel="hub" href="{hub.url}/"/>'
        f'<entry><link href="{blog.url}a/"/></entry></feed>'
    )
    blog.deploy()
    blog.publish(f"{blog.url}feed.xml")
    assert cli("submit", "websub").exit_code == 0
    assert parse_qs(hub.requests[0].body.decode())["hub.url"] == [f"{blog.url}feed.xml"]


def test_a_named_address_is_pinged(serve, blog, cli):
    engine = serve({"*": "Thanks"})
    result = cli("submit", "--ping", f"{engine.url}/ping?token=5ecret&sitemap=")
    assert engine.paths == [f"/ping?token=5ecret&sitemap={quote(blog.url, safe='')}sitemap.xml"]
    assert result.exit_code == 0 and "5ecret" not in result.output


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["--ping", "google"], ["robots.txt", "Search Console", "Google does not take"]),
        (["yahoo"], ["IndexNow"]),
        (["ask"], ["robots.txt"]),
        (["altavista"], ["indexnow, google, bing"]),
    ],
)
def test_a_dead_ping_is_explained(blog, cli, args, advice):
    result = cli("submit", *args)
    assert result.exit_code == 2 and all(words in result.stderr for words in advice)
    assert not blog.server.requests


@pytest.mark.parametrize("host", ["www.google.com", "google.co.uk", "submissions.ask.com"])
def test_a_dead_ping_is_known_by_its_address(host):
    with pytest.raises(SettingsError, match="closed"):
        ping_url(f"https://{host}/ping?sitemap=", "")
    assert ping_url(f"https://{host}.example/ping", "x") == f"https://{host}.example/ping?sitemap=x"


def test_a_sign_in_that_echoes_its_request_shows_no_secret(blog, google, cli):
    google.trouble = lambda request: Reply(request.body, 400)
    result = cli("submit", "--json")
    assert "assertion=***" in result.stdout
    assert "eyJ" not in result.output
