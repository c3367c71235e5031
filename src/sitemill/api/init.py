"""`init`: a settings file to start from."""

import json
from pathlib import Path

from sitemill.api.settings import StrPath, base_address, find_config
from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.model.notes import legible

_TEMPLATE = """\
# Settings for `sitemill build`. Paths count from this file's folder.

# Where the URLs come from: sites, folders, lists, sitemaps, feeds, logs or databases.
{sources}
{query}

# The site's public address. A crawl, or a list of full URLs, tells it by itself.
{base_url}

# Where sitemap.xml goes. By default: the scanned folder, or else this file's.
{output}

# exclude = ["/private/*", "*?sort=*"]
# gzip = true
# robots = true  # add the Sitemap line to the output's robots.txt
# images = true  # also: videos, news, hreflang

# If dates move when they should not, say where the content is and what to overlook.
# content = "#post"
# ignore = [".weather"]

# For each field, the first matching rule that sets it wins.
# Google and Bing ignore priority and changefreq.
# [[rules]]
# match = "/blog/*"
# section = "blog"
# priority = 0.4

# A page that no source has, or values for one URL.
# [[urls]]
# loc = "/offer.html"
# lastmod = 2026-05-01

# Have `sitemill submit` tell Bing, Yandex and others what changed.
# [indexnow]
"""


def init(
    *sources: str,
    path: StrPath = "sitemill.toml",
    base_url: str | None = None,
    output: str | None = None,
    query: str | None = None,
    force: bool = False,
) -> Path:
    """Writes a commented settings file. Passwords in `sources` are left out of it."""
    if (other := find_config(Path(path).parent)) and other.name == "pyproject.toml" and not force:
        raise SettingsError(f"{other} has settings under [tool.sitemill] already. Edit them there.")
    text = _TEMPLATE.format(
        sources=_line("sources", list(map(_public, sources)), ["https://example.com"]),
        query=_line("query", query, "SELECT path AS loc, updated AS lastmod FROM pages"),
        base_url=_line("base_url", base_url and base_address(base_url), "https://example.com"),
        output=_line("output", output and urls.redact(output), "public"),
    )
    try:
        with Path(path).open("w" if force else "x", encoding="utf-8") as file:
            file.write(legible(text))
    except FileExistsError:
        raise SettingsError(
            f"{path} exists already. Edit it, or replace it with --force."
        ) from None
    except OSError as error:
        raise SettingsError(f"Cannot write {path}: {error.strerror}.") from None
    return Path(path)


def _public(source: str) -> str:
    if "://" not in source or source.lower().startswith("http"):
        return urls.redact(source)
    from sitemill.sources.database import without_password

    return without_password(source)


def _line(key: str, value: object, example: object) -> str:
    return f"{'' if value else '# '}{key} = {json.dumps(value or example, ensure_ascii=False)}"
