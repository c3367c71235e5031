"""First dates from git."""

import os
import subprocess

import pytest

from tests.support.folders import build, dates, write
from tests.support.needs import program
from tests.support.site import page

JANUARY, JUNE, JULY = (f"2025-{month}-01T10:00:00+00:00" for month in ("01", "06", "07"))


def git(*command, date=JANUARY):
    identity = {
        f"GIT_{who}_{what}": "t" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    settings = {"GIT_AUTHOR_DATE": date, "GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run([program("git"), *command], check=True, env=os.environ | identity | settings)


def commit(files, date, repository="."):
    write(files, f"{repository}/site")
    git("init", "-q", repository)
    git("-C", repository, "add", "site")
    git("-C", repository, "commit", "-qm", "Edit", date=date)


def with_footer(title, footer):
    return page(title).replace("</body>", f"<footer>{footer}</footer></body>")


def test_tracked_files_get_their_commits_date_and_others_none():
    commit({"a.html": page("A"), "edited.html": page("E")}, JANUARY)
    commit({"é b.html": page("B")}, JUNE)
    build({"built.html": page("Built"), "edited.html": page("Not yet committed")})
    assert dates() == {
        "/a.html": JANUARY,
        "/%C3%A9%20b.html": JUNE,
        "/built.html": None,
        "/edited.html": None,
    }


@pytest.mark.parametrize(("depth", "date_of_b"), [(1, None), (2, JULY)])
def test_the_boundary_of_a_shallow_clone_is_not_trusted(tmp_path, monkeypatch, depth, date_of_b):
    commit({"a.html": page("A")}, JANUARY, "origin")
    commit({"c.html": page("C")}, JUNE, "origin")
    commit({"b.html": page("B")}, JULY, "origin")
    git("clone", "-q", f"--depth={depth}", (tmp_path / "origin").as_uri(), "clone")
    monkeypatch.chdir("clone")
    report = build()
    assert dates() == {"/a.html": None, "/b.html": date_of_b, "/c.html": None}
    assert any("shallow clone" in warning for warning in report.warnings)


def test_a_commit_to_every_footer_dates_nothing():
    commit({"a.html": with_footer("A", 1), "c.html": with_footer("C", 1)}, JANUARY)
    commit({"b.html": with_footer("B", 1)}, JUNE)
    titles = {"a.html": "A", "b.html": "B", "c.html": "C, edited"}
    commit({name: with_footer(title, 2) for name, title in titles.items()}, JULY)
    build()
    assert dates() == {"/a.html": JANUARY, "/b.html": JUNE, "/c.html": JULY}

    commit({name: with_footer(title, 3) for name, title in titles.items()}, "2026-01-01T10:00:00Z")
    assert build(on=2).outcome == "unchanged"


def test_one_date_for_all_is_remarked_on():
    commit({f"{name}.html": page(name) for name in "abcdefghijklmnopqrst"}, JUNE)
    assert any("same date in git" in warning for warning in build().warnings)


def test_git_is_not_needed(monkeypatch):
    commit({"a.html": page("A")}, JUNE)
    monkeypatch.setenv("PATH", "")
    build()
    assert dates() == {"/a.html": None}


def test_a_repository_that_git_refuses_to_read_is_pointed_out(monkeypatch):
    commit({"a.html": page("A")}, JANUARY)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "safe.directory" in build().warnings[0]
