"""Access logs as a source: their formats, and that no private link gets out."""

import gzip
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemill.formats.access_log import crawler_of, parse_time, read_log, recognizes
from sitemill.model.context import Context
from sitemill.model.errors import IncompleteError, SettingsError, SourceError
from sitemill.model.reason import Reason
from sitemill.model.settings import Settings
from sitemill.sources import log
from tests.support import published
from tests.support.needs import shared
from tests.support.site import page

BASE = "https://example.com"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
IIS = """#Software: Microsoft Internet Information Services 10.0
#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status
2024-03-05 10:00:00 GET /a.aspx id=1 192.0.2.1 Mozilla/5.0+(compatible;+bingbot/2.0) 200
#Fields: sc-status cs-uri-stem cs-method cs(Referer)
200 /b GET https://www.bing.com/
200 /c GET -
"""


def line(path, agent="Firefox", referrer="-", status=200, method="GET", user="-"):
    request = f'"{method} {path} HTTP/1.1" {status} 512 "{referrer}" "{agent}"'
    return f"192.0.2.1 - {user} [05/Mar/2024:10:00:00 +0100] {request}\n"


def sort(*lines, target="access.log", base=BASE, context=None):
    """The public paths and the suggested ones."""
    if lines:
        Path(target).write_text("".join(lines), "utf-8")
    found = {None: [], Reason.UNPROVEN: []}
    for batch in log.read(target, context or Context(Settings(base_url=f"{base}/"))):
        found[batch.reason] += [loc.removeprefix(BASE) for loc in batch.loc]
    return found[None], found[Reason.UNPROVEN]


def test_each_page_is_given_once_and_proof_may_come_late():
    assert sort(
        line("/a"),
        line("/b?utm_source=x"),
        line("/b"),
        line("/a?gclid=1", GOOGLEBOT, status=304),
        line("/a"),
        line(r"/caf\xc3\xa9", GOOGLEBOT),
        line("/caf%C3%A9", GOOGLEBOT),
    ) == (["/a", "/caf%C3%A9"], ["/b"])


def test_only_pages_of_this_site_that_were_served_count():
    assert sort(
        line("/docs/gone", GOOGLEBOT, status=404),
        line("/docs/account", GOOGLEBOT, status=302),
        line("/docs/form", GOOGLEBOT, method="POST"),
        line("/docs/a.css?v=1", GOOGLEBOT),
        line("/docs/../outside", GOOGLEBOT),
        line("http://other.example/docs/", GOOGLEBOT),
        "intranet.example.com:443 " + line("/docs/theirs", GOOGLEBOT),
        "www.example.com:443 " + line("/docs/a.pdf", GOOGLEBOT),
        base=f"{BASE}/docs",
    ) == (["/docs/a.pdf"], [])


@pytest.mark.parametrize(
    "referrer",
    [
        "https://www.google.com/",
        "https://www.google.co.uk/search?q=x",
        "https://www.google.de/url?sa=t&source=web",
        "https://duckduckgo.com/",
        "https://r.search.yahoo.com/",
        "android-app://com.google.android.googlequicksearchbox/",
    ],
)
def test_a_visitor_from_a_search_engine_is_proof(referrer):
    assert sort(line("/a", referrer=referrer)) == (["/a"], [])


@pytest.mark.parametrize(
    "how",
    [
        {"referrer": "https://mail.google.com/"},
        {"referrer": "https://docs.google.com/"},
        {"referrer": "https://google.evil.example/"},
        {"referrer": "https://www.google.com.evil.example/"},
        {"referrer": "https://www.google.com@evil.example/"},
        {"referrer": "https://evil.example/?https://www.google.com/"},
        {"referrer": "https://www.google.com/url?q=x&source=gmail"},
        {"referrer": "https://mail.yahoo.com/"},
        {"referrer": "android-app://com.google.android.gm/"},
        {"referrer": GOOGLEBOT},
        {"agent": "Mediapartners-Google"},
        {"agent": "Mozilla/5.0 (compatible; Google-InspectionTool/1.0)"},
        {"agent": "Mozilla/5.0 BingPreview/1.0b"},
        {"agent": "Previewer/1.0 (like Googlebot)"},
        {"agent": GOOGLEBOT, "user": "jo"},
    ],
    ids=str,
)
def test_mail_previews_and_look_alikes_are_no_proof(how):
    assert sort(line("/a", **how)) == ([], ["/a"])


def test_a_personal_looking_page_is_only_ever_suggested():
    assert sort(line("/invoice/7", GOOGLEBOT)) == ([], ["/invoice/7"])


def test_a_newsletter_click_through_google_is_no_proof():
    assert sort(line("/a?utm_medium=email", referrer="https://www.google.com/")) == ([], ["/a"])


@pytest.mark.parametrize(
    "path",
    [
        "/page?token=abc",
        "/page?a=1&access_token=abc",
        "/checkout/?key=wc_order_1",
        "/?p=7&preview=true",
        "/news?u=jo%40example.com",
        "/a.pdf?X-Amz-Signature=1",
        "/reset-password/abc",
        "/d/9f86d081884c7d659a2feaa0c55ad015",
        "/d/123e4567-e89b-12d3-a456-426614174000",
        "/s/aZ3kP9qLm2Xw",
        "/s/k3j2h4g5f6d7s8a9",
        "/view?t=Xk-9fT_2bQzLw8pRvA",
    ],
)
def test_a_secret_link_is_dropped_even_if_a_crawler_fetched_it(path):
    context = Context(Settings(base_url=f"{BASE}/"))
    assert sort(line(path, GOOGLEBOT), context=context) == ([], [])
    assert "left out 1 " in context.notes.warnings[0]


@pytest.mark.parametrize(
    "path",
    [
        "/how-to-reset-password/",
        "/2024/03/05/top-10-usb-c-hubs-for-iphone-15",
        "/wiki/List_of_Star_Trek_TV_episodes_(1966)",
        "/docs/XMLHttpRequestEventTarget",
        "/?p=7&author=3&keyword=tea",
        "/viewtopic.php?f=2&t=123456",
        "/shop?zipcode=12345",
        "/@jo/hello",
        "/%E6%97%A5%E6%9C%AC%E8%AA%9E%E3%81%AE%E8%A8%98%E4%BA%8B",
    ],
)
def test_an_ordinary_address_is_not_taken_for_a_secret(path):
    assert sort(line(path, GOOGLEBOT)) == ([path], [])


def test_iis_fields_may_change_within_a_file():
    assert sort(IIS.replace("\n", "\r\n")) == (["/a.aspx?id=1", "/b"], ["/c"])
    assert parse_time(next(read_log(Path("access.log"))).time[0]).hour == 10


def test_lines_can_be_chosen_before_they_are_parsed():
    Path("iis.log").write_text(IIS)
    batches = read_log(Path("iis.log"), containing="bot")
    assert [(b.path, b.skipped) for b in batches] == [(("/a.aspx?id=1",), 0), ((), 2)]


def test_the_common_format_proves_nothing_and_says_so():
    context = Context(Settings(base_url=f"{BASE}/"))
    assert sort(line("/a").replace(' "-" "Firefox"', ""), context=context) == ([], ["/a"])
    assert "referrers and user agents" in context.notes.warnings[0]


@given(st.text('a "[]-', max_size=10), st.ip_addresses())
def test_columns_survive_quotes_and_any_client(agent, client):
    agent = agent.replace('"', '\\"')
    Path("a.log").write_text(line("/a", agent).replace("192.0.2.1", str(client)))
    (batch,) = read_log(Path("a.log"))
    assert (*batch.client, *batch.path, *batch.agent) == (str(client), "/a", agent)
    assert parse_time(batch.time[0]) == datetime(2024, 3, 5, 9, tzinfo=UTC)


def test_rotated_files_are_one_log_and_a_damaged_one_spoils_no_other():
    packed = gzip.compress(line("/old", GOOGLEBOT).encode())
    Path("access.log").touch()
    Path("access.log.1").write_text(line("/old") + line("/new", GOOGLEBOT))
    Path("access.log.2.gz").write_bytes(packed)
    assert recognizes(packed)
    assert sort(target="access.log*") == (["/new", "/old"], [])
    Path("access.log.3.gz").write_bytes(packed[:30])
    batches = log.read("access.log*", Context(Settings(base_url=f"{BASE}/")))
    assert len(next(batches)) == 2
    with pytest.raises(IncompleteError, match=r"3\.gz is damaged"):
        next(batches)


def test_suggestions_are_bounded(monkeypatch):
    monkeypatch.setattr(log, "MAX_SUGGESTIONS", 2)
    assert sort(*map(line, ["/a", "/b", "/c"]), line("/d", GOOGLEBOT)) == (["/d"], ["/a", "/b"])


def test_what_is_missing_is_named():
    with pytest.raises(SourceError, match="not an access log"):
        sort("[error] no such file\n")
    with pytest.raises(SourceError, match="No log file matches"):
        sort(target="none*")
    with pytest.raises(SettingsError, match="--base-url"):
        sort(context=Context(Settings()))


def test_a_build_lists_only_what_is_public_and_indexable_now(serve, cli):
    noindex = '<meta name="robots" content="noindex">'
    routes = {"/": page("Home"), "/a": page("A", "/linked"), "/hidden": page("H", head=noindex)}
    site = serve({**routes, "/mine": page("Mine"), "/linked": page("Linked")})
    proven = [line(path, GOOGLEBOT) for path in ("/a", "/hidden", "/gone", "/a?token=hunter2")]
    Path("access.log").write_text("".join(proven) + line("/mine"))
    result = cli("build", "access.log", "--base-url", site.url)
    assert published.locs(without=site.url) == ["/a"]
    assert not {"/mine", "/linked", "/a?token=hunter2"} & set(site.paths)
    assert "hunter2" not in result.output
    assert "not known to be public" in cli("why", f"{site.url}/mine").output

    Path("access.log").write_text(line("/linked", GOOGLEBOT))  # rotated
    assert cli("build", "access.log", "--base-url", site.url).exit_code == 0
    assert published.locs(without=site.url) == ["/a", "/linked"]


@pytest.mark.parametrize(
    ("name", "counts", "crawlers"),
    [
        ("combined_with_errors.log", (885, 4, 31, 2), (0, 0)),
        ("dreamhost_apache_access.log", (129, 0, 97, 6), (3, 4)),  # and one empty line
    ],
)
def test_real_logs(name, counts, crawlers):
    batches = list(read_log(shared(f"data/access-logs/{name}")))
    rows = [row for b in batches for row in zip(b.method, b.status, b.path, b.agent, strict=True)]
    served = [path for method, status, path, _ in rows if method in "GET HEAD" and status == "200"]
    assert (len(rows), sum(b.junk for b in batches), len(served), len(set(served))) == counts
    seen = Counter(crawler_of(row[3]) for row in rows)
    assert (seen["googlebot"], seen["bingbot"]) == crawlers


def test_stray_bytes_spoil_no_other_request():
    text = line("/café", GOOGLEBOT) + line("/a~", GOOGLEBOT)
    Path("access.log").write_bytes(text.encode().replace(b"~", b"\xc3"))
    assert sort() == (["/caf%C3%A9"], [])
    Path("access.log").write_bytes(gzip.compress(text.encode("utf-16")))
    assert sort() == (["/caf%C3%A9", "/a~"], [])
