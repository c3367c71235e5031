"""Reads what was published with lxml, so that tests do not rest on our own reader."""

import gzip
from functools import cache
from pathlib import Path

from lxml import etree

from tests.support.needs import shared

NS = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def parse(path):
    raw = Path(path).read_bytes()
    return etree.fromstring(gzip.decompress(raw) if str(path).endswith(".gz") else raw)


def files(folder="."):
    """sitemap.xml, and the children that it names."""
    entry = Path(folder, "sitemap.xml")
    children = parse(entry).iterfind(f"{NS}sitemap/{NS}loc")
    return [entry, *(Path(folder, loc.text.rpartition("/")[2]) for loc in children)]


def elements(folder="."):
    return [url for path in files(folder) for url in parse(path).iterfind(f"{NS}url")]


def locs(folder=".", without=""):
    """The listed URLs in order, repeats included, less the prefix `without`."""
    return sorted(url.findtext(f"{NS}loc").removeprefix(without) for url in elements(folder))


def values(field, folder=".", without=""):
    """Each listed URL's lastmod, changefreq or priority."""
    return {
        url.findtext(f"{NS}loc").removeprefix(without): url.findtext(f"{NS}{field}")
        for url in elements(folder)
    }


def assert_valid(folder="."):
    for root in map(parse, files(folder)):
        schema(index=root.tag.endswith("sitemapindex")).assertValid(root)


@cache
def schema(index=False):
    """The protocol's schema with its extensions, compiled offline."""
    folder = shared("data/xsd")

    class Local(etree.Resolver):
        def resolve(self, url, public_id, context):
            return self.resolve_filename(str(folder / url.rpartition("/")[2]), context)

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Local())
    paths = [path for path in sorted(folder.glob("*.xsd")) if ("siteindex" in path.name) == index]
    imports = "".join(
        f'<import namespace="{etree.parse(path).getroot().get("targetNamespace")}"'
        f' schemaLocation="{path.name}"/>'
        for path in paths
    )
    text = f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{imports}</schema>'
    return etree.XMLSchema(etree.fromstring(text, parser))


def snapshot(folder=".", times=True):
    """Each file's bytes and mtime."""
    found = (path for path in Path(folder).iterdir() if path.is_file())
    return {path.name: (path.read_bytes(), times and path.stat().st_mtime_ns) for path in found}
