"""`verify`: the proof is fetched, placed, seen live, and only then confirmed."""

from pathlib import Path

import pytest

from tests.support.blog import Blog, configure
from tests.support.engines import Bing, as_json
from tests.support.google import EMAIL, FILE, TAG, Google
from tests.support.published import locs


@pytest.fixture
def blog(serve):
    site = Blog(serve)
    site.publish()
    return site


@pytest.fixture
def google(serve, monkeypatch):
    mock = Google(serve)
    monkeypatch.setenv("SITEMILL_GOOGLE_CREDENTIALS", mock.service_account())
    configure(mock.settings)
    return mock


def test_by_file(blog, google, cli):
    first = cli("verify")
    assert first.exit_code == 3 and f"{blog.url}{FILE}" in first.stdout
    assert not any("webResource" in request.path for request in google.requests)
    blog.publish()
    assert cli("verify", "--owner", "me@example.com").exit_code == 0
    assert google.sites == {blog.url: "siteOwner"} and google.owners == [EMAIL, "me@example.com"]
    assert locs("public", blog.url) == ["", "a/", "b/"]


def test_by_a_tag_in_the_head(blog, google, cli):
    tag = cli("verify", "--method", "meta").stdout.splitlines()[-1].strip()
    assert tag == f'<meta name="google-site-verification" content="{TAG}">'
    blog.write("", body=tag)
    blog.deploy()
    assert "in the <head>" in cli("verify", "--method", "meta").stdout
    blog.write("", head=tag)
    blog.deploy()
    assert cli("verify", "--method", "meta").exit_code == 0


def test_by_dns_before_any_build(google, cli):
    args = "verify", "--method", "dns", "--base-url", "http://www.shop.localhost"
    first = cli(*args)
    assert first.exit_code == 3 and "TXT" in first.stdout
    google.dns.append(("shop.localhost", first.stdout.split()[-1]))
    assert cli(*args).exit_code == 0
    assert google.sites == {"sc-domain:shop.localhost": "siteOwner"}


def test_a_token_cannot_name_another_file(blog, google, cli):
    google.trouble = lambda r: r.path.endswith("v1/token") and as_json({"token": "index.html"})
    before = Path("public/index.html").read_bytes()
    assert cli("verify").exit_code == 3
    assert Path("public/index.html").read_bytes() == before


def test_with_bing(serve, blog, cli, monkeypatch):
    bing = Bing(serve)
    configure(bing.settings)
    monkeypatch.setenv("SITEMILL_BING_KEY", bing.KEY)
    assert "verify.bing.com" in cli("verify", "bing", "--method", "dns").stdout
    assert cli("verify", "bing").exit_code == 3
    blog.deploy()
    assert cli("verify", "bing").exit_code == 0
    assert bing.sites == {blog.url: True}
