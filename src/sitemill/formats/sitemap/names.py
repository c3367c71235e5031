"""Namespaces. Whatever a file calls an element, we call it `loc`, `image:loc` and so on."""

import re
from itertools import islice
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import errors

from sitemill.formats.sitemap.faults import Faults, Where, quoted

SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9"
EXTENSIONS = {
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "xhtml": "http://www.w3.org/1999/xhtml",
}
_BROWSER = " A browser shows a correct hreflang sitemap as run-on text; that is no fault."
_DECLARATION = re.compile(r"""\sxmlns(?::([\w.-]+))?\s*=\s*(["']?)([^"'<>\s]*)\2""")
_PREFIX = re.compile(r"<([A-Za-z_][\w.-]*):|\s([A-Za-z_][\w.-]*):[\w.-]+\s*=\s*[\"']")
_UNBOUND = errors.codes[errors.XML_ERROR_UNBOUND_PREFIX]
_MAX_PREFIXES = 100
_UNDECLARED = "undeclared:"


def unknown_element(name: str) -> str:
    """The message for a name that has kept its namespace."""
    uri, _, local = name[1:].rpartition("}")
    return f"<{local[:80]}> belongs to {quoted(uri)}, which search engines do not read."


class Names:
    """Parses pieces of one file in the scope of its root's declarations."""

    def __init__(self, root_tag: str, prefix: str, line: int, faults: Faults) -> None:
        self._scope = {name: uri for name, _, uri in _DECLARATION.findall(root_tag)}
        self._line, self._faults = line, faults
        self._own = self._scope.get(prefix, "")
        self._families = {self._own: ""}
        self._names: dict[str, str] = {}
        if self._own != SITEMAP:
            has = f"the namespace {quoted(self._own)}" if self._own else "no namespace"
            hint = _BROWSER if "xhtml" in root_tag else ""
            faults.add("namespace", f"The root element has {has}, not {SITEMAP}.{hint}", line)

    def parse(self, xml: str, where: Where = None) -> list[Element]:
        """The elements at the top of `xml`. Raises ParseError."""
        try:
            top = self._wrapped(xml)
        except ParseError as error:
            if error.code != _UNBOUND or len(self._scope) > _MAX_PREFIXES:
                raise
            self._declare(xml, where)
            top = self._wrapped(xml)
        names = self._names
        for element in islice(top.iter(), 1, None):
            element.tag = names.get(element.tag) or self._name(element.tag)
        return list(top)

    def _wrapped(self, xml: str) -> Element:
        scope = (f' xmlns{name and ":"}{name}="{uri}"' for name, uri in self._scope.items() if uri)
        return fromstring(f"<top{''.join(scope)}>{xml}</top>")

    def _declare(self, xml: str, where: Where) -> None:
        used = {element or attribute for element, attribute in _PREFIX.findall(xml)}
        for prefix in sorted(used - {"xml", "xmlns", *self._scope}):
            self._scope[prefix] = _UNDECLARED + prefix
            uri = EXTENSIONS.get(prefix, "...")
            message = f'The prefix {prefix}: is used without xmlns:{prefix}="{uri}" on the root.'
            self._faults.add("namespace", message, where or self._line)

    def _name(self, tag: str) -> str:
        uri, _, local = tag.lstrip("{").rpartition("}")
        if uri not in self._families:
            self._families[uri] = self._family(uri, local)
        self._names[tag] = self._families[uri] + local
        return self._names[tag]

    def _family(self, uri: str, local: str) -> str:
        """The prefix that we give to a namespace. One that we do not know stays in braces."""
        family = next((name for name in EXTENSIONS if name in uri.lower()), None)
        if family is None and uri and "sitemaps.org" not in uri:
            family = next((name for name in EXTENSIONS if self._scope.get(name) == uri), None)
            if family is None:
                return f"{{{uri}}}"
        right = EXTENSIONS[family] if family else SITEMAP
        if uri != right and not uri.startswith(_UNDECLARED):
            hint = _BROWSER if family == "xhtml" else ""
            message = f"<{local}> is in the namespace {quoted(uri)}, not {right}.{hint}"
            self._faults.add("namespace", message, self._line)
        return f"{family}:" if family else ""
