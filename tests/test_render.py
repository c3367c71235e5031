"""Pages that need their JavaScript, in a real Chromium."""

import asyncio
import json

import pytest

import sitemill
from tests.support.needs import program
from tests.support.published import locs
from tests.support.site import Reply, page, redirect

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


def test_links_are_found_behind_repeated_headers_components_and_a_reload(serve):
    def scripted(title, script, **headers):
        html = f'<title>{title}</title><main id="app">{title}</main><script>{script}</script>'
        return Reply(html, headers=headers)

    link = "`<a href='${location.pathname}.pdf'>more</a>`"
    site = serve({"/": page("Home", "/twice", "/shadow", "/reload", "/restless")})
    site.routes |= {
        "/twice": scripted("Twice", f"app.innerHTML = {link}", Vary="Cookie", vary="Accept"),
        "/shadow": scripted("Shadow", f"app.attachShadow({{mode: 'open'}}).innerHTML = {link}"),
        "/reload": scripted(
            "Reload",
            f"if (sessionStorage.a) app.innerHTML = {link};"
            "else { sessionStorage.a = 1; location.reload() }",
        ),
        "/restless": scripted("Restless", "location.reload()"),
    }
    report = sitemill.build(site.url, render=True)
    assert locs(without=site.url) == ["/", "/reload", "/shadow", "/twice"]
    assert {"/reload.pdf", "/shadow.pdf", "/twice.pdf"} <= set(site.paths)
    assert "/restless is left out: its redirects never end" in report.warnings[0]


def test_one_browser_serves_the_whole_crawl(serve, tmp_path):
    starter = tmp_path / "starter"
    starter.write_text(f'#!/bin/sh\necho >> "{tmp_path}/starts"\nexec chromium "$@"\n')
    starter.chmod(0o755)
    site, starts = serve({"/": page("Home")}), []
    for routes in {}, {"/": page("Home", "/a"), "/a": page("Ants", "/b"), "/b": page("Bees")}:
        site.routes |= routes
        sitemill.build(site.url, render=True, chromium=str(starter))
        starts.append(len((tmp_path / "starts").read_text()))
    assert len(locs()) == 3 and starts[1] == 2 * starts[0]
