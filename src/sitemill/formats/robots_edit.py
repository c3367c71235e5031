"""Writing robots.txt: a new one from the settings, or one more line in the owner's."""

import re

from sitemill.formats.robots import Robots
from sitemill.formats.robots_lines import MAX_BYTES, encoding_of
from sitemill.model.urls import normalize


def add_sitemap(raw: bytes, url: str) -> bytes:
    """The file with a Sitemap line for `url`, unless it has one. Every other byte is kept."""
    if (normalize(url) or url) in (normalize(known) or known for known in Robots(raw).sitemaps):
        return raw
    encoding = encoding_of(raw)
    text = raw.decode(encoding, "replace")
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    line = f"Sitemap: {url}{newline}"
    gap = newline if text.lstrip("\ufeff") and not text.endswith(("\n", "\r")) else ""
    appended = raw + (gap + line).encode(encoding)
    if len(appended) <= MAX_BYTES:
        return appended
    bom = "\ufeff".encode(encoding) if text.startswith("\ufeff") else b""
    return bom + line.encode(encoding) + raw[len(bom) :]  # the end would never be read
