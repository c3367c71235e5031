"""`submit` after a build of several hosts."""

import json
from pathlib import Path

import pytest

from sitemill.engines import indexnow
from tests.support.blog import configure
from tests.support.engines import Bing, IndexNow
from tests.support.site import Reply


@pytest.fixture
def engine(serve, monkeypatch):
    mock = IndexNow(serve)
    monkeypatch.setattr(indexnow, "ENDPOINT", f"{mock.url}/indexnow")
    return mock


@pytest.fixture
def hosts(serve):
    """Two sites, each served straight from its folder in the output."""

    def from_folder(request):
        file = Path("maps", request.headers["Host"].replace(":", "_"), request.path[1:])
        return Reply(file.read_bytes()) if file.is_file() else Reply(status=404)

    return sorted((serve({"*": from_folder}) for _ in range(2)), key=lambda site: site.url)


def listing(hosts, *paths):
    locs = [site.url + path for site in hosts for path in paths]
    Path("urls.txt").write_text("\n".join(locs))
    return locs


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ("", ["-o", "maps"]),
        ('output = "maps"', []),
        ('output = "maps"\nstate = "state.db"', []),
    ],
)
@pytest.mark.parametrize("in_one_step", [True, False])
def test_each_host_is_announced_with_its_own_key(
    hosts, engine, cli, settings, options, in_one_step
):
    configure('sources = ["urls.txt"]', "per_host = true", settings, engine.settings)
    listing(hosts, "/a")
    assert cli("build", *options).exit_code == 0
    new = [loc for loc in listing(hosts, "/a", "/b") if loc.endswith("/b")]
    if in_one_step:
        result = cli("build", "--submit", *options)
    else:
        cli("build", *options)
        result = cli("submit", *options)
    assert result.exit_code == 0, result.output
    assert engine.urls == new and len({batch["key"] for batch in engine.batches}) == 2
    assert not list(Path("maps").glob("*.txt"))
    assert cli("submit").exit_code == 0 and len(engine.batches) == 2


def test_a_host_that_is_not_live_stops_no_other(hosts, engine, cli):
    configure(engine.settings)
    _, second = listing(hosts, "/a")
    cli("build", "urls.txt", "--per-host", "-o", "maps")
    route = hosts[0].routes.pop("*")
    result = cli("submit", "--all")
    assert result.exit_code == 3 and f"{hosts[0].url}/sitemap.xml is not live" in result.stderr
    assert engine.urls == [second]

    hosts[0].routes["*"] = route
    assert cli("submit", "--all", "--base-url", hosts[0].url).exit_code == 0
    assert len(engine.urls) == 2


def test_each_hosts_sitemap_is_registered(hosts, serve, cli, monkeypatch):
    bing = Bing(serve)
    bing.sites = {f"{site.url}/": True for site in hosts}
    monkeypatch.setenv("SITEMILL_BING_KEY", Bing.KEY)
    configure(bing.settings)
    listing(hosts, "/a")
    cli("build", "urls.txt", "--per-host", "-o", "maps")
    told = json.loads(cli("submit", "bing", "--json").stdout)
    sitemaps = [f"{site.url}/sitemap.xml" for site in hosts]
    assert bing.feeds == [host["sitemap"] for host in told["hosts"]] == sitemaps
