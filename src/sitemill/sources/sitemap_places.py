"""Where sitemaps lie: in a folder, beside an index, or on a site."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from sitemill.model import urls
from sitemill.model.errors import SettingsError

USUAL_NAMES = (
    "sitemap.xml",
    "sitemap_index.xml",
    "sitemap-index.xml",
    "wp-sitemap.xml",
    "sitemap.xml.gz",
    "sitemap.txt",
)
_SITE = re.compile(r"^https?://(?:www\.)?", re.I)


def locate(target: str) -> Path | str:
    """A file or folder that exists, `-`, or a web address."""
    if target == "-" or ("://" not in target and os.path.exists(target)):
        return Path(target)
    if "://" in (address := urls.with_scheme(target)) and urls.normalize(address):
        return address
    if "://" in target:
        raise SettingsError(
            f"{urls.redact(target)!r} is not a web address. Give the sitemap's public address, "
            "which starts with https://, or the path of a file."
        )
    raise SettingsError(
        f"There is no file or folder {urls.redact(target)!r}. "
        "Name a sitemap, a folder, or an address such as https://example.com."
    )


def in_folder(folder: Path) -> list[Path]:
    """The folder's sitemaps, the usual entry point first. A packed copy of one is left out."""
    files = {path.name: path for path in sorted(folder.iterdir()) if path.is_file()}
    xml = [name for name in files if name.lower().endswith((".xml", ".xml.gz"))]
    names = [name for name in xml if "sitemap" in name.lower() and not name.startswith(".")]
    names = names or [name for name in USUAL_NAMES if name in files] or xml
    names.sort(key=lambda name: (name not in USUAL_NAMES, "index" not in name))
    return [files[n] for n in names if not (n.endswith(".gz") and n.removesuffix(".gz") in files)]


def beside(index: Path, children: list[str]) -> dict[str, Path | None]:
    """The files of an index's children. None for one that should be there and is not.

    The index's folder is taken to be the web folder that accounts for the most children.
    Children that lie elsewhere on the web are left out.
    """
    folder = index.parent
    votes = Counter(
        prefix
        for child in children
        for prefix, tail in _splits(child)
        if tail != index.name and _file(folder, tail)
    )
    home = max(votes, key=votes.__getitem__, default=None)
    return {
        child: _file(folder, tail)
        for child in children
        for prefix, tail in _splits(child)
        if prefix == home
    }


def _splits(url: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a URL into a web folder and a path below it."""
    bare = _SITE.sub("", url)
    if bare == url:
        yield "", url
    for slash in list(re.finditer("/", bare.partition("?")[0]))[-8:]:
        yield bare[: slash.end()], bare[slash.end() :]


def _file(folder: Path, tail: str) -> Path | None:
    name = unquote(tail)
    leaves = ".." in re.split(r"[/\\]", name) or Path(name).anchor
    return folder / name if not leaves and os.path.isfile(folder / name) else None
