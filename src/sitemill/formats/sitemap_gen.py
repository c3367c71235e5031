"""The config.xml of Google's sitemap_gen.py, as sitemill's settings."""

import fnmatch
import glob
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.parsers import expat

from msgspec import Struct

from sitemill.formats.text import decode
from sitemill.model import urls
from sitemill.model.errors import SettingsError

# Each element's required attributes, and its optional ones.
_ELEMENTS = {
    "site": (
        "base_url store_into",
        "verbose default_encoding suppress_search_engine_notify sitemap_type xmlns",
    ),
    "url": ("href", "lastmod changefreq priority"),
    "urllist": ("path", "encoding"),
    "accesslog": ("path", "encoding"),
    "directory": ("path url", "default_file"),
    "sitemap": ("path", ""),
    "filter": ("pattern", "type action"),
}


class _Element(Struct):
    name: str
    values: dict[str, str]
    place: str  # file and line

    def error(self, problem: str) -> SettingsError:
        return SettingsError(f"{self.place}: {problem}")

    def choice(self, attribute: str, *choices: str) -> str:
        """The attribute's value. The first choice is the default."""
        value = self.values.get(attribute, choices[0]).lower()
        if value not in choices:
            raise self.error(f"{attribute}={value!r} is not supported. Use {' or '.join(choices)}.")
        return value


def read_config(path: Path) -> dict[str, Any]:
    """Raises SettingsError, with the line, for what sitemap_gen.py would not run either."""
    site, *elements = _elements(path)
    settings = _site(site)
    encodings = set()
    for element in elements:
        values = element.values
        if element.name == "filter":
            settings["rules"].append(_rule(element))
        elif element.name == "url":
            settings["urls"].append(_url(element))
        elif element.name == "accesslog":  # one source, however the files rotate
            settings["sources"].append(_located(values["path"], path.parent))
        elif element.name == "directory":
            _mount(element, _located(values["path"], path.parent), settings)
        else:
            pattern = _located(values["path"], path.parent)
            if not _matches(pattern):
                raise element.error(f"no file matches {values['path']}. Correct the path.")
            settings["sources"].append(pattern)
            if element.name == "urllist":
                encodings.add(values.get("encoding", site.values.get("default_encoding")))
    if len(encodings) == 1:  # otherwise each list's own is told from its bytes
        settings["encoding"] = encodings.pop()
    if not (settings["sources"] or settings["urls"]):
        raise site.error("there is no input. Add a url, urllist, directory, accesslog or sitemap.")
    return settings


def _site(site: _Element) -> dict[str, Any]:
    site.choice("sitemap_type", "web")
    folder, name = os.path.split(os.path.expanduser(site.values["store_into"]))
    if not name.lower().endswith((".xml", ".xml.gz")):
        raise site.error("store_into must name a file that ends in .xml or .xml.gz.")
    settings = {"base_url": site.values["base_url"], "output": folder or "."}
    also = {} if name == "sitemap.xml" else {"also_as": name, "gzip": name.endswith(".gz")}
    return {**settings, **also, "sources": [], "urls": [], "rules": []}


def _url(element: _Element) -> dict[str, str]:
    values = dict(element.values)
    if "changefreq" in values:
        values["changefreq"] = values["changefreq"].lower()
    return {"loc": values.pop("href"), **values}


def _mount(element: _Element, folder: str, settings: dict[str, Any]) -> None:
    if not os.path.isdir(folder):
        raise element.error(f"{folder} is not a folder. Correct the path.")
    base = urls.as_base(settings["base_url"])
    address = urls.under(base, element.values["url"].rstrip("/") + "/")
    if base and not (address and address.startswith(base)):
        raise element.error(f"url must lie below base_url, {base}.")
    settings["sources"].append(folder)
    settings.setdefault("mounts", {})[folder] = address
    if "default_file" in element.values:
        settings.setdefault("index_files", []).append(element.values["default_file"])


def _rule(element: _Element) -> dict[str, Any]:
    """A wildcard matches the whole URL; a regexp matches anywhere in it."""
    regex = element.values["pattern"]
    if element.choice("type", "wildcard", "regexp") == "wildcard":
        spelled = re.sub(r"[^!-~]+", lambda match: quote(match[0]), regex)
        regex = f"^{fnmatch.translate(spelled)}"
    try:
        re.compile(regex)
    except re.error as error:
        raise element.error(f"the pattern is not a valid regexp: {error}.") from None
    drops = element.choice("action", "drop", "pass") == "drop"
    return {"regex": regex, "exclude" if drops else "include": True}


def _matches(pattern: str) -> list[str]:
    return [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern))


def _located(pattern: str, folder: Path) -> str:
    """A path counts from the current folder, as it always did, or else from the config's."""
    pattern = os.path.expanduser(pattern)
    return os.path.abspath(pattern if _matches(pattern) else folder / pattern)


def _elements(path: Path) -> list[_Element]:
    text = decode(path.read_bytes())
    if not text.strip():
        raise SettingsError(f"{path} is empty. It needs a <site> element.")
    skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
    parser = expat.ParserCreate()
    found: list[_Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        values = {key: value.strip() for key, value in attributes.items() if value.strip()}
        element = _Element(name, values, f"{path}, line {parser.CurrentLineNumber + skipped}")
        if (name == "site") == bool(found):
            raise element.error("a sitemap_gen.py config has one <site> element, around all else.")
        _validate(element)
        found.append(element)

    parser.StartElementHandler = start
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise SettingsError(
            f"{path}, line {error.lineno + skipped}: not valid XML "
            f"({expat.ErrorString(error.code)}). Use straight quotes, and write & as &amp;."
        ) from None
    return found


def _validate(element: _Element) -> None:
    if element.name not in _ELEMENTS:
        raise element.error(f"unknown element <{element.name}>. {_hint(element.name, *_ELEMENTS)}")
    required, optional = map(str.split, _ELEMENTS[element.name])
    for name in element.values:
        if name not in required + optional:
            hint = _hint(name, *required, *optional)
            raise element.error(f"<{element.name}> has no attribute `{name}`. {hint}")
    for name in required:
        if name not in element.values:
            raise element.error(f"<{element.name}> needs the attribute `{name}`.")


def _hint(name: str, *known: str) -> str:
    near = get_close_matches(name.lower(), known, 1)
    return f"Did you mean `{near[0]}`?" if near else f"Use one of: {', '.join(known)}."
