"""Pages that need their JavaScript, in a real Chromium."""

import asyncio
import json

import pytest

import sitemill
from tests.support.needs import program
from tests.support.published import locs
from tests.support.site import Reply, redirect

SHELL = '<!doctype html><title>App</title><div id="app"></div><script src="/app.js"></script>'
APP = """
async function show() {
  const path = location.pathname;
  if (path == "/old") return location.replace("/ants");
  if (path == "/aunts") history.replaceState(null, "", "/ants");
  const answer = await fetch("/data" + location.pathname);
  const page = answer.ok ? await answer.json() : {title: "Page not found", links: []};
  document.title = page.title;
  document.querySelector("#app").innerHTML = `<main><h1>${page.title}</h1></main>`
    + page.links.map(link => `<a href="${link}">more</a>`).join("");
  if (page.hidden) document.head.innerHTML += '<meta name="robots" content="noindex">';
}
show();
"""


@pytest.fixture(autouse=True)
def chromium():
    program("chromium")


def data(title, *links, **more):
    return Reply(json.dumps({"title": title, "links": links, **more}), type="application/json")


def app(serve, script=""):
    def shell(request):
        is_file = request.path.startswith("/data") or "." in request.path
        return Reply(status=404) if is_file else Reply(SHELL, headers={"ETag": '"shell"'})

    return serve({"*": shell, "/app.js": Reply(script + APP, type="text/javascript")})


def test_a_single_page_app_is_crawled_as_a_visitor_sees_it(serve):
    site = app(serve)
    site.routes["/data/"] = data("Home", "/ants", "/old", "/aunts", "/gone", "/hidden")
    site.routes |= {"/data/ants": data("Ants"), "/data/hidden": data("Hidden", hidden=True)}

    async def in_a_notebook():
        return sitemill.build(site.url, render=True)

    report = asyncio.run(in_a_notebook())
    assert locs(without=site.url) == ["/", "/ants"]
    assert {g.reason: g.count for g in report.left_out} == {
        "redirect": 2,
        "soft-404": 1,
        "noindex": 1,
    }
    site.routes |= {"/data/": data("Home again"), "/data/ants": Reply(status=500)}
    report = sitemill.build(site.url, render=True)
    assert (report.changed, report.removed) == (1, 0)


def test_scripts_are_held_to_the_clients_rules(serve):
    other, sockets = serve({"*": Reply("", type="text/javascript")}), serve()
    script = f"""
        fetch("{other.url}/direct"); fetch("/hop.json"); fetch("/logout");
        fetch("/data/7", {{method: "DELETE"}}); new WebSocket("ws{sockets.url[4:]}/");
    """
    site = app(serve, script)
    site.routes |= {"/data/": data("Home"), "/hop.json": redirect(f"{other.url}/hopped")}
    sitemill.build(site.url, render=True, auth="ann:secret")
    assert set(other.paths) == {"/direct", "/hopped"}
    assert not any(request.headers["Authorization"] for request in other.requests)
    assert all(request.headers["Authorization"] for request in site.requests)
    assert not {"/logout", "/data/7"} & set(site.paths) and not sockets.requests


def test_a_missing_browser_is_named(serve):
    with pytest.raises(sitemill.SettingsError, match="Install Chromium"):
        sitemill.build(app(serve).url, render=True, chromium="no-such-browser")
