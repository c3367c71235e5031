"""Who may use the dashboard, and what its forms and downloads can reach."""

import io
import socket
import zipfile
from pathlib import Path

import psutil
import pytest

import sitemill
from tests.support.dashboard import started, until
from tests.support.site import page

start = pytest.fixture(started)


def test_only_the_holder_of_the_link_on_this_computer_gets_in(start):
    board = start()
    sockets = psutil.Process(board.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
    for path in "/", "/static/layout.css", board.root[:-2] + "/", "/%C3%A9/":
        refusal = board.ask("GET", path)
        assert refusal.status == 403 and board.root[1:-1] not in refusal.text
    assert board.ask("GET", board.root, Host="rebound.example").status == 421
    assert board.ask("GET", board.root, Origin="http://other.example").status == 403
    welcome = board.get()
    assert "Make a sitemap" in welcome.text
    assert "default-src 'none'" in welcome.headers["Content-Security-Policy"]
    assert "unsafe" not in welcome.headers["Content-Security-Policy"]


def test_the_browser_is_started_with_a_link_that_works_once(start, monkeypatch):
    browser, opened = Path("browser").absolute(), Path("opened")
    browser.write_text('#!/bin/sh\necho "$1" > part && mv part opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    board = start(browser=True)
    until(opened.exists)
    ticket = opened.read_text().strip().removeprefix(f"http://{board.host}")
    assert ticket not in board.root
    assert board.ask("GET", ticket).headers["Location"] == board.root
    assert board.ask("GET", ticket).status == 403


def test_a_form_from_another_page_is_refused(start, serve):
    board, site = start(), serve({"/": page("Home")})
    form = {"Content_Type": "application/x-www-form-urlencoded"}
    for origin in {}, {"Origin": "null"}, {"Origin": site.url}:
        assert board.ask("POST", board.root, f"address={site.url}", **form, **origin).status == 403
    assert "Your sites" not in board.get().text and not site.requests


def test_forms_take_only_web_addresses(start, serve):
    board, site = start(), serve()
    Path("urls.txt").write_text("/private\n")
    local = str(Path("urls.txt").absolute())
    for text in local, f"file://{local}", "sqlite:///site.db", "-", "*", ".", "", "javascript:1":
        for answer in (
            board.send(address=text),
            board.send("check", address=text),
            board.send("robots", urls=text),
        ):
            assert answer.status == 400, text
    answer = board.send(address=site.url.replace("//", "//ann:hunter2@"))
    assert "holds a password" in answer.text
    assert "Your sites" not in board.get().text and not site.requests


def test_the_password_of_one_site_goes_to_no_other(start, serve, monkeypatch):
    monkeypatch.setenv("SITEMILL_AUTH", "ann:hunter2")
    board, site = start(), serve({"/": page("Home")})
    board.do(address=site.url)
    board.do("check", address=site.url)
    assert site.requests and not any("Authorization" in r.headers for r in site.requests)


def test_downloads_hold_the_sitemap_and_nothing_else(start):
    Path("urls.txt").write_text("".join(f"https://example.com/{n}\n" for n in range(3)))
    sitemill.build("urls.txt", output="out", max_urls=2, text=True, indexnow={})
    (key,) = (file for file in Path("out").glob("*.txt") if "sitemap" not in file.name)
    Path("out/sitemap-notes.xml").write_text("not ours")
    Path("out/sitemap.txt").unlink()
    Path("out/sitemap.txt").symlink_to(Path("urls.txt").absolute())
    board = start()
    site = board.site
    assert board.get(f"{site}files/sitemap-2.xml").body == Path("out/sitemap-2.xml").read_bytes()
    for name in key.name, "sitemap-notes.xml", "sitemap.txt", "../urls.txt", "..%2Furls.txt":
        assert board.get(f"{site}files/{name}").status == 404
    archive = zipfile.ZipFile(io.BytesIO(board.get(f"{site}sitemap.zip").body))
    assert archive.namelist() == ["sitemap.xml", "sitemap-1.xml", "sitemap-2.xml", "sitemap-2.txt"]
    for tab in "", "publish", "settings":
        assert key.stem.encode() not in board.get(site + tab).body
    assert "Only a site that was added" in board.do(f"{site}remove").text
    assert Path("out/sitemap.xml").exists()


def test_a_damaged_state_spoils_only_its_own_site(start):
    Path("broken.sqlite").write_text("This is no database. " * 100)
    board = start("--state", "broken.sqlite")
    assert "Unreadable" in board.get().text
    assert "Move it away" in board.get(board.site).text


def test_a_port_that_is_taken_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert result.exit_code == 2 and "is taken" in result.stderr
