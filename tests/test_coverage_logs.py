"""`coverage` from access logs: who fetched what, and when."""

import gzip
import http.client
import socket
import subprocess
import time
from pathlib import Path

import pytest

import sitemill
from sitemill.engines import crawler_checks
from tests.support.blog import configure
from tests.support.engines import as_json
from tests.support.needs import program, shared

SITE = "http://shop.localhost/"
GOOGLE = "Mozilla/5.0 (compatible; Googlebot/2.1)"
BING = "Mozilla/5.0 (compatible; bingbot/2.0)"
PERSON = "Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0"


@pytest.fixture(autouse=True)
def built(scratch):
    dates = {"a": "2025-03-01T12:00:00+02:00", "b": "2025-02-01", "café": None}
    sitemill.build([sitemill.Entry(SITE + name, day) for name, day in dates.items()])


def hit(path, when="01/Mar/2025:09:00:00 +0000", agent=GOOGLE, status=200, client="192.0.2.1"):
    return f'{client} - - [{when}] "GET {path} HTTP/1.1" {status} 5 "-" "{agent}"\n'


def log(*lines, name="access.log"):
    Path(name).write_text("".join(lines), "utf-8")
    return name


def names(result):
    return [page.url.removeprefix(SITE) for page in result.pages]


def days(result):
    return [(day.day, day.crawler, day.hits, day.errors) for day in result.crawler_days]


def test_fetched_never_fetched_and_changed_since():
    file = log(
        hit("/a"), hit("/b", "01/Mar/2025:23:30:00 -0100"), hit("/b"), hit("/café", agent=PERSON)
    )
    result = sitemill.coverage(file, show="never-fetched")
    assert names(result) == ["caf%C3%A9"] and result.total.unknown == 3
    assert names(sitemill.coverage(show="changed")) == ["a"]
    assert [(c.fetched, c.never_fetched, c.changed) for c in result.crawlers] == [
        (2, 1, 1),
        (0, 3, 0),
    ]
    assert days(result) == [("2025-03-01", "googlebot", 2, 0), ("2025-03-02", "googlebot", 1, 0)]
    assert sitemill.coverage(show="all").pages[1].googlebot.at == "2025-03-02T00:30:00+00:00"


def test_logs_read_again_or_rotated_are_counted_once():
    early, late = hit("/a"), hit("/b", "01/Mar/2025:09:30:00 +0000")
    sitemill.coverage(log(early))
    Path("access.log.1.gz").write_bytes(gzip.compress(early.encode()))
    log(late)
    for files in ["access.log*", "access.log"], ["access.log"], []:
        result = sitemill.coverage(*files)
        assert days(result) == [("2025-03-01", "googlebot", 2, 0)]
        assert result.crawlers[0].fetched == 2


def test_waste_is_sorted_by_cause():
    wasted = [hit("/gone", status=404)] * 3 + [hit("/a?sort=1"), hit("/a?sort=2")]
    needed = [hit("/app.js?v=1"), hit("/robots.txt", status=404), hit("/sitemap.xml"), hit("/a")]
    needed.append(hit("/0123456789abcdef.txt", status=301))
    result = sitemill.coverage(log(*wasted, hit("/old", status=301), *needed))
    assert [(kind.why, kind.hits, kind.examples[0]) for kind in result.logs.waste] == [
        ("not found", 3, f"{SITE}gone"),
        ("unlisted, with a query", 2, f"{SITE}a?sort=1"),
        ("redirects", 1, f"{SITE}old"),
    ]


def test_other_hosts_in_the_log_are_left_out():
    file = log("www.shop.localhost:80 " + hit("/a"), "blog.localhost:80 " + hit("/b"))
    assert sitemill.coverage(file).logs.hits == {"googlebot": 1, "bingbot": 0}


def test_a_log_without_agents_says_nothing_of_crawlers(cli):
    result = cli("coverage", log(hit("/a").partition(' "-"')[0]))
    assert result.exit_code == 3 and "combined" in result.stderr
    assert "Never fetched" not in result.stdout


def test_a_real_apache_log():
    result = sitemill.coverage(shared("data/access-logs/dreamhost_apache_access.log"))
    assert result.logs.hits == {"googlebot": 3, "bingbot": 4}


@pytest.fixture
def dns(monkeypatch):
    """A stub resolver. 192.0.2.2 claims a name of Google's that does not lead back to it."""
    named = {
        "192.0.2.1": "crawl-1.googlebot.com",
        "192.0.2.2": "crawl-1.googlebot.com",
        "192.0.2.3": "crawl.notgooglebot.com",
        "2001:db8::1": "msnbot.search.msn.com",
    }

    def name_of(address):
        if address == "192.0.2.99":
            raise socket.herror(2, "Host name lookup failure")
        if address not in named:
            raise socket.herror(1, "Unknown host")
        return named[address]

    addresses = {name: [address] for address, name in reversed(named.items())}
    monkeypatch.setattr(crawler_checks, "name_of", name_of)
    monkeypatch.setattr(crawler_checks, "addresses_of", addresses.get)


@pytest.mark.parametrize("method", ["list", "dns"])
def test_impostors_are_left_out_even_if_counted_before(serve, dns, method):
    lists = serve(
        {
            "/google": as_json({"prefixes": [{"ipv4Prefix": "192.0.2.0/31"}]}),
            "/bing": as_json({"prefixes": [{"ipv6Prefix": "2001:db8::/64"}]}),
        }
    )
    configure(*(f'[{name}]\ncrawler_list = "{lists.url}/{name}"' for name in ("google", "bing")))
    forged = [hit("/b", client=f"192.0.2.{n}") for n in (2, 3, 4)] + [hit("/b", agent=BING)]
    file = log(hit("/a"), hit("/a", agent=BING, client="2001:db8::1"), *forged)
    sitemill.coverage(file)
    result = sitemill.coverage(file, verify_crawlers=method, config="sitemill.toml")
    assert result.logs.impostors == 4 and not result.failures
    assert (
        [day.hits for day in result.crawler_days] == [c.fetched for c in result.crawlers] == [1, 1]
    )


@pytest.mark.parametrize(("client", "words"), [("10.0.0.1", "proxy"), ("192.0.2.99", "no answer")])
def test_a_check_that_cannot_tell_erases_nothing(dns, client, words):
    sitemill.coverage(file := log(hit("/a", client=client)))
    result = sitemill.coverage(file, verify_crawlers="dns")
    assert words in result.failures[0] and result.crawlers[0].fetched == 1


NGINX = """daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log access.log;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t;
    server { listen 127.0.0.1:PORT; location / { return 200; } location /gone { return 404; } }
}"""


def test_a_log_written_by_nginx(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    Path("nginx.conf").write_text(NGINX.replace("PORT", str(port)))
    visits = [
        ("/a", GOOGLE),
        ("/caf%c3%a9", GOOGLE),
        ("/gone", GOOGLE),
        ("/b", BING),
        ("/b", PERSON),
    ]
    command = [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as nginx:
        try:
            while not Path("nginx.pid").exists() and nginx.poll() is None:
                time.sleep(0.02)
            connection = http.client.HTTPConnection("127.0.0.1", port)
            for path, agent in [*visits * 3, ("/last", PERSON)]:
                connection.request("GET", path, headers={"User-Agent": agent, "Referer": 'a "b"'})
                connection.getresponse().read()
            connection.close()
        finally:
            nginx.terminate()
    result = sitemill.coverage("access.log", show="never-fetched")
    assert result.logs.hits == {"googlebot": 9, "bingbot": 3} and names(result) == ["b"]
    assert [(kind.why, kind.hits) for kind in result.logs.waste] == [("not found", 3)]


def test_a_forwarded_client_and_timings_before_the_referrer_are_read():
    forwarded = hit("/a", client="192.0.2.1, 198.51.100.7, 198.51.100.8")
    timed = hit("/b").replace(' 5 "-"', ' 5 0.012 - "-"')
    assert names(sitemill.coverage(log(forwarded, timed), show="never-fetched")) == ["caf%C3%A9"]
