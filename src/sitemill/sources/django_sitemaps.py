"""The entries of a `django.contrib.sitemaps` class, as its own view would serve them."""

from collections.abc import Iterator
from copy import copy
from datetime import datetime
from itertools import islice
from sys import maxsize
from types import SimpleNamespace
from typing import Any

from django.contrib.sitemaps import Sitemap
from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet
from django.utils import timezone

from sitemill.model import urls
from sitemill.model.entry import BATCH_SIZE, Alternate, Entry
from sitemill.model.errors import SettingsError


def entries(sitemap: Any, base_url: str | None) -> Iterator[Entry]:
    """`base_url` stands in for the request. Without it, the sites framework names the host."""
    sitemap = sitemap() if isinstance(sitemap, type) else copy(sitemap)
    site = protocol = None
    if base_url:
        protocol, _, domain = urls.origin(base_url).partition("://")
        site = SimpleNamespace(domain=domain, name=domain)
    else:
        try:
            sitemap.get_domain()
        except ImproperlyConfigured:
            raise SettingsError(
                f"{type(sitemap).__name__} needs the site's address. Give base_url."
            ) from None
    for page in _pages(sitemap):
        yield from map(_entry, sitemap.get_urls(page=page, site=site, protocol=protocol))


def _pages(sitemap: Any) -> Iterator[int]:
    """Django pages by offset, which can repeat and skip rows. So each chunk is made page 1."""
    items = sitemap.items() if type(sitemap).paginator is Sitemap.paginator else None
    if not isinstance(items, QuerySet):
        yield from sitemap.paginator.page_range
        return
    rows, sitemap.limit = items.iterator(BATCH_SIZE), maxsize
    while chunk := list(islice(rows, BATCH_SIZE)):
        sitemap.items = chunk.copy
        yield 1


def _entry(url: dict[str, Any]) -> Entry:
    lastmod = url.get("lastmod")
    if isinstance(lastmod, datetime) and timezone.is_naive(lastmod):
        lastmod = timezone.make_aware(lastmod, timezone.get_default_timezone())
    return Entry(
        url["location"],
        lastmod,
        url.get("changefreq"),
        url.get("priority"),
        alternates=[Alternate(a["lang_code"], a["location"]) for a in url.get("alternates", ())],
    )
