"""Checks what an entry holds beyond its leading fields."""

from datetime import datetime, timedelta
from difflib import get_close_matches
from xml.etree.ElementTree import Element

from sitemill.checks import schema
from sitemill.checks.schema import Field
from sitemill.checks.values import SPACE
from sitemill.formats.sitemap.faults import Faults, quoted
from sitemill.formats.sitemap.names import unknown_element
from sitemill.formats.sitemap.values import is_date
from sitemill.formats.sitemap.xml import Part
from sitemill.model.dates import instant

MAX_NEWS = 1_000
_URL, _SITEMAP = Field(children=schema.URL), Field(children=schema.SITEMAP)


class Extensions:
    """Checks the entries of one file."""

    def __init__(self, now: datetime, faults: Faults) -> None:
        self._now, self._faults = now, faults
        self._articles = 0

    def check(self, part: Part) -> None:
        self._part = part
        for name in ("changefreq", "priority") if part.lists_sitemaps else ():
            for row, value in enumerate(getattr(part.batch, name)):
                if value is not None:
                    message = f"<{name}> does not belong in an index."
                    self._faults.add("unexpected-content", message, part.where(row, name))
        for row, entry in part.elements.items():
            self._row = row
            self._element(entry, _SITEMAP if part.lists_sitemaps else _URL, is_entry=True)
            for element in entry:
                if element.tag == "video:video":
                    self._video(element)
                elif element.tag == "news:news":
                    self._news(element)

    def _element(self, element: Element, field: Field, *, is_entry: bool = False) -> None:
        name, text = element.tag, element.text or ""
        if field.attributes or element.keys():
            self._attributes(element, field.attributes)
        if field.children or len(element):
            self._children(element, field.children, is_entry)
        if field.children:
            if not is_entry and (text + "".join(e.tail or "" for e in element)).strip(SPACE):
                self._add("unexpected-content", f"<{name}> holds text outside its fields.", name)
        elif text and name == "xhtml:link":
            self._add("unexpected-content", f"<{name}> must be empty.", name)
        elif field.required and not text.strip():
            self._add("missing-field", f"<{name}> is empty.", name)
        elif field.test and (fault := field.test(text)):
            self._add(fault[0], f"<{name}> {quoted(text)} {fault[1]}.", name, f">{text}<")
        if field.deprecated:
            self._add("deprecated-field", f"Google no longer reads <{name}>.", name)

    def _children(self, parent: Element, fields: dict[str, Field], is_entry: bool) -> None:
        counts: dict[str, int] = {}
        for child in parent:
            name = child.tag
            if name not in fields:
                self._unknown(name, parent.tag, fields, is_entry)
                continue
            counts[name] = counts.get(name, 0) + 1
            if counts[name] == fields[name].most + 1:
                rule = "too-many-items" if is_entry else "unexpected-content"
                message = f"<{parent.tag}> may hold only {fields[name].most:,} of <{name}>."
                self._add(rule, message, name)
            self._element(child, fields[name])
        if is_entry:
            return
        for name, field in fields.items():
            if field.required and name not in counts:
                self._add("missing-field", f"<{parent.tag}> has no <{name}>.", parent.tag)
        if len(counts) > 1:
            names = [child.tag for child in parent if child.tag in fields]
            right = sorted(names, key=list(fields).index)
            for name, due in zip(names, right, strict=True):
                if name != due:
                    self._add("extension-schema", f"<{due}> must come before <{name}>.", due)
                    break

    def _unknown(self, name: str, parent: str, fields: dict[str, Field], is_entry: bool) -> None:
        if is_entry and name.startswith("{"):
            self._add("unknown-extension", unknown_element(name), name)
            return
        near = get_close_matches(name[:40].lower(), fields, 1, 0.8)
        hint = f" Did you mean <{near[0]}>?" if near else ""
        self._add("unexpected-content", f"<{name[:80]}> does not belong in <{parent}>.{hint}", name)

    def _attributes(self, element: Element, fields: dict[str, Field]) -> None:
        tag = element.tag
        for name, value in element.items():
            if (field := fields.get(name)) is None:
                self._add("unexpected-content", f"<{tag}> takes no attribute {quoted(name)}.", tag)
            elif field.test and (fault := field.test(value)):
                message = f"The {name} {quoted(value)} of <{tag}> {fault[1]}."
                self._add(fault[0], message, tag, f'"{value}"')
        for name, field in fields.items():
            if field.required and element.get(name) is None:
                self._add("missing-field", f"<{tag}> has no attribute {name}.", tag)

    def _video(self, video: Element) -> None:
        names = "video:content_loc", "video:player_loc"
        sources = {e.tag: (e.text or "").strip() for e in video if e.tag in names}
        if not any(sources.values()):
            message = "<video:video> has neither <video:content_loc> nor <video:player_loc>."
            self._add("missing-field", message, video.tag)
        for name, url in sources.items():
            if url == self._part.locs[self._row]:
                self._add("extension-value", f"<{name}> is the page itself, not the video.", name)

    def _news(self, news: Element) -> None:
        self._articles += 1
        if self._articles == MAX_NEWS + 1:
            self._add("too-many-items", f"The file has over {MAX_NEWS:,} news articles.", news.tag)
        for element in news.iter("news:publication_date"):
            date = (element.text or "").strip()
            days = 3 if len(date) == 10 else 2  # a bare date lasts until its day's end
            if is_date(date) and instant(date) < self._now - timedelta(days=days):
                self._add("stale-news", f"The article dates from {date}.", element.tag)

    def _add(self, rule: str, message: str, name: str, value: str = "") -> None:
        self._faults.add(rule, message, self._part.where(self._row, name, value))
