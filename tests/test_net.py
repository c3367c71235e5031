"""The HTTP client, against loopback servers."""

import gzip
import socket
import ssl
import time
from base64 import b64encode

import pytest
import trustme

from sitemill.model.errors import SettingsError
from sitemill.model.settings import Settings
from sitemill.net import access
from sitemill.net.client import Client
from sitemill.net.messages import Request
from sitemill.net.pace import CEILING, Pace
from tests.support.site import Reply, Site, redirect

LOGIN = "Basic " + b64encode(b"ann:p@ss").decode()


def fetch(request, home=None, **settings):
    with Client(Settings(**settings), home=home) as client:
        return client.fetch(request)


def in_turn(*replies):
    remaining = list(replies)
    return lambda request: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def test_redirects_are_followed_to_the_final_address(serve):
    site = serve({"/a": redirect("b?x=%c3%a9#top"), "/b?x=%C3%A9": "here"})
    response = fetch(f"{site.url}/a")
    assert (response.url, response.body) == (f"{site.url}/b?x=%C3%A9", b"here")


def test_a_redirect_loop_ends(serve):
    assert "never end" in fetch(serve({"*": redirect("/again")}).url).failure


def test_only_http_is_spoken(serve, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    target = (tmp_path / "private.txt").as_uri()
    for url in target, serve({"/": redirect(target)}).url:
        response = fetch(url)
        assert response.body == b"" and "http" in response.failure


def test_the_size_cap_counts_unpacked_bytes(serve):
    packed = Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"})
    response = fetch(Request(serve({"/": packed}).url, max_bytes=100_000))
    assert response.truncated and len(response.body) == 100_000


def test_a_large_body_of_an_unwanted_type_is_not_read(serve):
    site = serve({"/": Reply(bytes(5_000_000), type="application/zip")})
    response = fetch(Request(site.url, types=("html",)))
    assert response.ok and response.truncated and len(response.body) < 500_000


def test_passing_failures_are_retried_and_others_are_not(serve):
    site = serve({"/": in_turn(Reply(status=502), "back")})
    assert fetch(site.url).body == b"back"
    assert fetch(f"{site.url}/gone").problem == "HTTP 404 Not Found"
    assert site.paths == ["/", "/", "/gone"]


def test_a_host_that_wants_a_long_rest_is_left_alone(serve):
    site = serve({"*": Reply(status=429, headers={"Retry-After": "3600"})})
    with Client(Settings(concurrency=1)) as client:
        responses = list(client.fetch_all(f"{site.url}/{n}" for n in range(20)))
    assert len(responses) == 20 and len(site.requests) == 1
    assert "left alone" in responses[-1].failure


def test_one_handle_serves_every_method_in_turn(serve):
    site = serve({"/": "ok"})
    with Client(Settings()) as client:
        for method, body in ("POST", b"a\0b"), ("HEAD", None), ("PUT", None), ("GET", None):
            response = client.fetch(Request(site.url, method, body=body))
            assert response.body == (b"" if method == "HEAD" else b"ok")
    sent = [(request.method, request.body) for request in site.requests]
    assert sent == [("POST", b"a\0b"), ("HEAD", b""), ("PUT", b""), ("GET", b"")]


@pytest.mark.parametrize("in_url", [False, True])
def test_credentials_and_headers_stay_with_their_origin(serve, in_url):
    other = serve({"/": "other"})
    site = serve({"/": redirect("/next"), "/next": redirect(other.url)})
    home = site.url.replace("://", "://ann:p%40ss@") if in_url else site.url
    response = fetch(home, home, auth=None if in_url else "ann:p@ss", headers={"X-Key": "k"})
    assert response.body == b"other"
    assert [(r.headers["Authorization"], r.headers["X-Key"]) for r in site.requests] == [
        (LOGIN, "k")
    ] * 2
    assert not {"Authorization", "X-Key"} & set(map(str.title, other.requests[0].headers))


def test_a_posted_body_does_not_follow_a_redirect_to_another_origin(serve):
    other = serve({"/": "other"})
    site = serve({"/": redirect(other.url, 307)})
    assert fetch(Request(site.url, "POST", body=b"key")).status == 307
    assert not other.requests


def test_a_header_with_a_line_break_is_refused():
    with pytest.raises(SettingsError, match="one line"):
        Client(Settings(headers={"X-Key": "a\r\nOther: b"}))


def test_tls_is_verified(tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    site = Site({"/": "secure"})
    site.socket = context.wrap_socket(site.socket, server_side=True)
    with site:
        url = site.url.replace("http:", "https:")
        assert "--ca-file" in fetch(url).failure
        assert fetch(url, ca_file=tmp_path / "ca.pem").body == b"secure"


def test_failures_name_their_cause(monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        assert "refused" in fetch(Request(url, retries=0)).failure
    monkeypatch.setattr(access, "lookup", lambda name: [])
    assert "DNS" in fetch("http://nowhere.invalid/").failure


@pytest.fixture
def public(monkeypatch):
    """Has 127.0.0.1 count as a public address, so that no real one is ever needed."""
    names = {"shop.example": ["127.0.0.1"], "inside.example": ["127.0.0.2"]}
    is_private = access._is_private
    monkeypatch.setattr(access, "lookup", lambda name: names.get(name, [name]))
    monkeypatch.setattr(access, "_is_private", lambda a: a != "127.0.0.1" and is_private(a))
    return names


@pytest.mark.parametrize("named_home", [True, False])
@pytest.mark.parametrize("target", ["inside.example", "127.0.0.2", "0x7f000002"])
def test_a_public_site_cannot_lead_to_a_private_address(serve, public, target, named_home):
    with socket.create_server(("127.0.0.2", 0)) as inside:
        inside.setblocking(False)
        site = serve({"/": redirect(f"http://{target}:{inside.getsockname()[1]}/")})
        home = f"http://shop.example:{site.server_port}/"
        assert "private address" in fetch(home, home if named_home else None).failure
        with pytest.raises(BlockingIOError):
            inside.accept()
    assert site.paths == ["/"]


def test_a_name_that_turns_private_keeps_its_checked_address(serve, public):
    site = serve({"*": Reply("public", headers={"Connection": "close"})})
    home = f"http://shop.example:{site.server_port}/"
    with Client(Settings(), home=home) as client:
        client.fetch(home)
        public["shop.example"] = ["127.0.0.2"]
        assert client.fetch(home).body == b"public"


def test_a_proxy_is_used_and_is_no_way_to_a_private_address(serve, public):
    proxy = serve({"http://shop.example/": redirect("http://inside.example/")})
    response = fetch("http://shop.example/", "http://shop.example/", proxy=proxy.url)
    assert "private address" in response.failure
    assert proxy.paths == ["http://shop.example/"]


@pytest.mark.parametrize(("fixed", "most"), [(None, CEILING), (3, 3)])
def test_concurrency_stays_within_its_ceiling(serve, fixed, most):
    open_now, peaks = [], []

    def slow(request):
        open_now.append(request)
        peaks.append(len(open_now))
        time.sleep(0.01)
        open_now.pop()
        return "ok"

    site = serve({"*": slow})
    with Client(Settings(concurrency=fixed)) as client:
        assert sum(r.ok for r in client.fetch_all(f"{site.url}/{n}" for n in range(80))) == 80
    assert 1 < max(peaks) <= most


def test_the_pace_rises_while_answers_are_quick_and_falls_when_they_slow():
    pace = Pace(None)
    for _ in range(40):
        pace.answered(0.05)
    assert pace.limit == CEILING
    for _ in range(40):
        pace.answered(1.0)
    assert pace.limit == 1


def test_not_even_a_private_site_leads_to_a_link_local_address(public):
    public["link.example"] = ["fe80::7"]
    rules = access.Access(Settings(), "http://inside.example/")
    assert "link-local" in rules.refusal("http://link.example", "http://link.example")
    assert rules.refusal("http://127.0.0.2", "http://127.0.0.2") is None
