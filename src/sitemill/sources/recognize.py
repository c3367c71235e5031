"""Tells what kind of source a target is, by what it holds."""

import glob
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import filterfalse
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import SettingsError, needs_extra
from sitemill.model.notes import legible

BY_HAND = "[[urls]]"  # the name of the source that the settings themselves are
_HEAD = 4_096
_WEB = re.compile(r"https?://", re.I)
_SITEMAP = re.compile(rb"<(?:[\w.-]+:)?(?:urlset|sitemapindex)[\s>/]")
_TABLE = re.compile(r"csv|tab-separated|json|spreadsheet|excel|\.(?:tsv|xlsx?|ods|parquet)$")
_ONLY_ADD = "feed", "oai", "log"
_LOGIN = re.compile(r":.*@|(?:pass\w*|pwd|key|token|secret)\s*=", re.I)
_NO_DATABASE = re.compile(r"h?t+p+s*|file|s?ftps?|s3a?|gs|jdbc")
_EXTRAS = {
    "postgres": "postgresql",
    "postgresql": "postgresql",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_ADDRESSES = "A site is written https://example.com, and a database postgresql://user@host/name."


class Source(Struct):
    kind: str  # site, folder, or the module that reads it
    name: str  # the same in every run, and free of secrets
    target: Any
    is_guessed: bool = False  # of its kind: the address gave an error, or a mere page
    is_down: bool = False
    is_staging: bool = False  # the URLs on its own host stand for those of the base URL
    pattern: str | None = None  # the glob that matched it

    def __post_init__(self) -> None:
        self.name = legible(self.name)

    @property
    def is_site(self) -> bool:
        return self.kind == "site" and not self.is_down

    @property
    def withdraws(self) -> bool:
        """Whether a URL that a whole pass does not name is gone."""
        return self.kind not in _ONLY_ADD

    def read(self, context: Context) -> Iterator[Batch]:
        yield from import_module(f"sitemill.sources.{self.kind}").read(self.target, context)


def recognize(text: str, context: Context) -> list[Source]:
    """The sources that a target stands for: several if it is a glob, else one."""
    if text == "-":
        return [Source("table", "standard input", text)]
    if _WEB.match(text):
        return [_remote(text, context)]
    if "://" in text:
        return [_database(text)]
    if os.path.lexists(path := os.path.expanduser(text)):
        return [_local(path)]
    if paths := matching(path):
        return _matched(path, paths)
    if _WEB.match(address := urls.with_scheme(text)):
        return [_remote(address, context)]
    if _LOGIN.search(text):
        raise SettingsError(f"A source with a login in it cannot be read. {_ADDRESSES}")
    raise SettingsError(f"There is no file or folder {text!r}. {_ADDRESSES}")


def matching(pattern: str) -> list[str]:
    """What a glob stands for. Among files, a folder is only on the way to them."""
    paths = sorted(glob.glob(pattern, recursive=True))
    return list(filterfalse(os.path.isdir, paths)) or paths


def _matched(pattern: str, paths: list[str]) -> list[Source]:
    found = list(map(_local, paths))
    whole = os.path.normpath(os.path.join(glob.escape(os.getcwd()), pattern))
    if any(source.kind == "log" for source in found):  # one source, however the files rotate
        return [Source("log", whole, pattern)]
    return [replace(source, pattern=legible(whole)) for source in found]


def _database(target: str) -> Source:
    scheme = re.split(r"[+:]", target.strip().lower())[0]
    if _NO_DATABASE.fullmatch(scheme):
        raise SettingsError(f"A source cannot start with {scheme}:. {_ADDRESSES}")
    with needs_extra(_EXTRAS.get(scheme, "sql")):
        import sqlalchemy  # noqa: F401
    from sitemill.sources.database import parse_url, public_name

    return Source("sql", public_name(parse_url(target)), target)


def _local(target: str) -> Source:
    path, name = Path(target), os.path.abspath(target)
    if path.is_dir():
        return Source("folder", name, target)
    if not path.is_file() and path.exists():
        return Source("table", "a pipe", target)  # looking would use up its first bytes
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD)
    except OSError as error:
        raise SettingsError(f"Cannot read {target}: {error.strerror}.") from None
    if head.startswith(b"SQLite format 3\0"):
        return Source("sql", name, f"sqlite:///{name}")
    if not head and re.search(r"[._-]log$", name):  # just rotated
        return Source("log", name, target)
    if kind := _kind_of(head):
        return Source(kind, name, target)
    if path.suffix.lower() in (".html", ".htm"):
        raise SettingsError(f"{target} is a single page. Name the folder that holds the site.")
    return Source("sitemap" if ".xml" in path.suffixes else "table", name, target)


def _remote(target: str, context: Context) -> Source:
    if (url := urls.normalize(target)) is None:
        raise SettingsError(f"{urls.redact(target)!r} is not a web address.")
    if url == urls.origin(url) + "/":
        return Source("site", url, target)
    from sitemill.net.client import Client
    from sitemill.net.messages import Request

    with Client(context.settings, home=target) as client:
        response = client.fetch(Request(target, max_bytes=16 * _HEAD))
    is_file = response.ok and "html" not in response.media_type
    by_name = "sitemap" if is_file or re.search(r"\.(xml|gz|txt)(\?|$)", url) else "site"
    kind = _kind_of((response.body or response.partial)[:_HEAD])
    if is_file and not kind and _TABLE.search(f"{response.media_type} {Path(url).suffix}"):
        raise SettingsError(
            f"{urls.redact(url)} is a table, which is read from a file or a pipe. "
            "Download it, or run: curl -fsSL ADDRESS | sitemill build -"
        )
    return Source(
        kind or by_name,
        urls.redact(url),
        target,
        is_guessed=not (kind or is_file),
        is_down=not response.ok,
    )


def _kind_of(head: bytes) -> str | None:
    from sitemill.formats import access_log
    from sitemill.formats.feeds import oai
    from sitemill.formats.feeds import reader as feed

    for _ in range(2):  # a .gz is often gzipped again in transit
        with suppress(zlib.error):
            head = zlib.decompressobj(31).decompress(head, _HEAD) or head
    if _SITEMAP.search(head.replace(b"\0", b"")):
        return "sitemap"
    formats = {"oai": oai, "feed": feed, "log": access_log}
    return next((kind for kind, module in formats.items() if module.recognizes(head)), None)
