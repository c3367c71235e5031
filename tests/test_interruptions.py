"""A build may be killed, or run out of disk, at any moment."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

import sitemill
from tests.support.published import files, locs, parse, snapshot

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs kill -9 and resource limits")

SITE = "https://example.com"
OPTIONS = {"output": "out", "state": "state/db", "max_urls": 40, "force": True}
NOW = datetime(2026, 6, 1, tzinfo=UTC)

# Kills itself before the Nth statement or change to a file, and otherwise prints their number.
DOOMED = f"""
import datetime, os, signal, sqlite3, sys, sitemill

def step(*_):
    global steps
    steps += 1
    if steps == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

def connect(*args, real=sqlite3.connect, **options):
    db = real(*args, **options)
    db.set_trace_callback(lambda sql: sql.lstrip().startswith(("COMMIT", "INSERT INTO")) and step())
    return db

steps, sqlite3.connect = 0, connect
sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove", "os.chmod") and step())
sitemill.build("urls.txt", now={NOW!r}, **{OPTIONS!r})
print(steps)
"""
OLD = [f"{SITE}/{n:03}" for n in range(160)]
NEW = [f"{SITE}/{n:03}" for n in [*range(1, 40), *range(80, 220)]]


def restore():
    """The old set is published, and the list has changed."""
    for folder in "out", "state":
        shutil.rmtree(folder, ignore_errors=True)
    Path("urls.txt").write_text("\n".join(OLD))
    build()
    Path("urls.txt").write_text("\n".join(NEW))


def build():
    sitemill.build("urls.txt", now=NOW, **OPTIONS)
    return snapshot("out", times=False)


def assert_whole():
    assert all(len(parse(path)) for path in files("out"))
    assert set(OLD) & set(NEW) <= set(locs("out")) <= {*OLD, *NEW}


def test_a_killed_build_leaves_a_valid_set_and_the_next_ends_the_same():
    def run(step):
        restore()
        return subprocess.run([sys.executable, "-c", DOOMED, str(step)], capture_output=True)

    steps = int(run(0).stdout)
    uninterrupted = snapshot("out", times=False)
    assert steps > 15
    for step in range(1, steps + 1):
        assert run(step).returncode == -9
        assert_whole()
        assert build() == uninterrupted


@pytest.mark.parametrize("room", [1_000, 40_000, 100_000, 140_000])
def test_a_full_disk_loses_nothing(room):
    import resource

    restore()
    uninterrupted = build()
    restore()
    command = "build urls.txt -o out --state state/db --max-urls 40 --force".split()
    result = subprocess.run(
        [sys.executable, "-B", "-m", "sitemill", *command],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 3
    assert "space" in result.stderr
    assert_whole()
    assert build() == uninterrupted
