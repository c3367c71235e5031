"""Sites on disk, built on chosen days."""

import os
from datetime import UTC, datetime
from pathlib import Path

import sitemill
from tests.support import published

BASE = "https://example.com"


def day(number):
    return datetime(2026, 3, number, 12, tzinfo=UTC)


def on_disk(name):
    """A file's name in UTF-8, as the system spells that in any locale."""
    return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def write(files, folder="site", mtime=None):
    for name, content in files.items():
        path = Path(folder, on_disk(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if mtime:
            os.utime(path, (mtime.timestamp(),) * 2)


def build(files=(), on=1, **options):
    """Writes the files into site/, builds into out/ on that day, and returns the report."""
    write(dict(files))
    return sitemill.build("site", **{"base_url": BASE, "output": "out", "now": day(on)} | options)


def listed(base=BASE):
    return published.locs("out", without=base)


def dates(base=BASE):
    return published.values("lastmod", "out", without=base)


def reason(path, base=BASE):
    return sitemill.why(base + path, output="out").reason
