"""Small sitemaps as text, one entry a line, the first of them on line 3."""

from pathlib import Path

NS = "http://www.sitemaps.org/schemas/sitemap/0.9"
PREFIXES = (
    ' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
    ' xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"'
    ' xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
    ' xmlns:xhtml="http://www.w3.org/1999/xhtml"'
)
SITE = "https://example.com"


def url(loc, more=""):
    return f"<url><loc>{SITE + loc if loc.startswith('/') else loc}</loc>{more}</url>"


def urlset(*entries):
    """An entry is markup, a URL, or a path on example.com."""
    lines = (entry if entry.startswith("<") else url(entry) for entry in entries)
    return _document("urlset", PREFIXES, lines)


def index(*children):
    return _document("sitemapindex", "", (f"<sitemap><loc>{c}</loc></sitemap>" for c in children))


def link(code, path):
    return f'<xhtml:link rel="alternate" hreflang="{code}" href="{SITE}{path}"/>'


def saved(content, name="sitemap.xml"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def _document(root, prefixes, lines):
    head = '<?xml version="1.0" encoding="UTF-8"?>', f'<{root} xmlns="{NS}"{prefixes}>'
    return "\n".join([*head, *lines, f"</{root}>\n"])


def forbid_requests(monkeypatch):
    """Fails the test if a client is so much as made."""

    def refuse(*args, **options):
        raise AssertionError("a local file must cause no request")

    monkeypatch.setattr("sitemill.net.client.Client.__init__", refuse)
