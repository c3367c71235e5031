"""Which column holds what, by its name or else by its values."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from sitemill.model.cells import is_blank
from sitemill.model.dates import AmbiguousDateError, w3c
from sitemill.model.entry import CHANGEFREQS, Image, News, Video

# The names of each field, best first, in lower case without spaces or punctuation.
_NAMES = {
    "loc": "loc url pageurl fullurl absoluteurl urls uri permalink address link href canonicalurl "
    "linktopage webaddress adresse path slug location page links pages toppages landingpage",
    "lastmod": "lastmod lastmodified lastmodifieddate lastmodification lastmodificationdate "
    "lastmoddate lastmodiso datemodified modifiedgmt postmodifiedgmt modified modifiedat "
    "modifiedon modifieddate postmodified postmodifieddate modificationdate lastupdated "
    "lastupdate lastupdatedat updated updatedat updatedon updateddate dateupdated updatetime "
    "lastchanged lastchange changed changedat lastedited mtime date",
    "changefreq": "changefreq changefrequency updatefrequency frequency freq",
    "priority": "priority prio",
    "title": "title pagetitle title1 posttitle linktopagetitle",
    "images": "images image imageloc imageurl imageurls imagesrc productimageurl img",
    "videos": "videos video",
    "news": "news",
    "alternates": "alternates alternate hreflang hreflangs",
    "code": "statuscode httpstatuscode httpstatus responsecode linktopagestatuscode",
    "status": "poststatus status",
    "indexability": "indexability indexable indexierbarkeit indexabilidad indexabilité "
    "indicizzabilità",
    "noindex": "noindex",
    "draft": "draft isdraft",
    "private": "private isprivate",
    "published": "published ispublished publishedononlinestore",
    "password": "postpassword",
    "type": "contenttype mimetype content type",
}
_FIELDS = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
} | {
    f"{kind.__name__.lower()}{name.replace('_', '')}": (f"{kind.__name__.lower()}.{name}", 0)
    for kind in (Image, Video, News)
    for name in kind.__struct_fields__
    if name != "loc"
}
_VAGUE = {"address", "adresse", "location", "page", "pages", "link", "links"}
# Names of columns whose URLs are not the rows' own pages.
_NOT_PAGES = re.compile(
    r"image|img|photo|picture|thumb|video|media|src|download|attachment|external|affiliate"
    r"|redirect|referr?er|preview|admin"
)
_HREFLANG = re.compile(
    r"(?:hreflang|alternate)\W*_?([a-z]{2,3}(?:[-_]\w{2,4})*|x-default)\W*", re.I
)
_URL = re.compile(
    r"[\s\ufeff]*+(?:https?://|/|www\.|[\w.-]+\.[a-z]{2,}/|[^\s,;]+\.(?:html?|php|aspx?|pdf)\b)",
    re.I,
)
_PRIORITY = re.compile(r"0?[.,]\d\d?|1[.,]00?")

HEAD = 200  # the rows from which a layout is told


class Part(Struct):
    """Some rows of a table: each field's values, and the line of each row if there are lines."""

    columns: dict[str, Sequence[Any]]
    line: Sequence[int] = ()


class Layout(Struct):
    """Where a table's rows begin, how many cells they have, and the column of each field."""

    start: int
    width: int
    fields: dict[str, int]
    remarks: list[str] = []  # what the user should know was passed over

    def part(self, rows: Sequence[Sequence[Any]], line: Sequence[int] = ()) -> Part:
        """Rows of full width, by column."""
        return Part({name: [row[at] for row in rows] for name, at in self.fields.items()}, line)


@lru_cache(maxsize=1_024)
def field_of(name: str) -> tuple[str, int] | None:
    """The field that a column's name stands for, and its rank among that field's names."""
    if (language := _HREFLANG.fullmatch(name.strip())) and _key(name) not in _FIELDS:
        return f"alternates.{language[1].replace('_', '-')}", 0
    return _FIELDS.get(_key(name))


def _key(name: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", name[:100].lower())


def named(names: Iterable[object]) -> dict[str, int]:
    """The best column for each field that the names mention."""
    found = [(*field, at) for at, name in enumerate(names) if (field := field_of(str(name)))]
    best = {field: at for field, _, at in sorted(found, reverse=True)}
    return dict(sorted(best.items(), key=lambda item: item[1]))


def is_url(cell: object) -> bool:
    """Whether a cell is plainly a URL or a path, as a lone word is not."""
    return isinstance(cell, str) and _URL.match(cell) is not None


def kind_of(cell: object) -> str | None:
    """The field that a value belongs to by its look alone."""
    text = str(cell).strip()
    if is_url(cell):
        return "loc"
    if text.lower() in CHANGEFREQS:
        return "changefreq"
    if _PRIORITY.fullmatch(text):
        return "priority"
    if re.fullmatch(r"[\d.,]*", text) and text.count(".") != 2:
        return None  # as likely an id as a Unix time
    try:
        w3c(cell)
    except ValueError as error:
        return "lastmod" if isinstance(error, AmbiguousDateError) else None
    return "lastmod"


def find_header(head: Sequence[Sequence[Any]]) -> int | None:
    """The row that names the most fields. Titles and export details may stand above it."""
    best, most, with_urls = None, (False, 0), 0
    for at, row in enumerate(head):
        if any(map(is_url, row)):
            with_urls += 1
            if best is not None or with_urls > 3:
                break
            continue
        fields = named(row)
        score = "loc" in fields, len(fields)
        if score > most and (score[0] or (not with_urls and score[1] > 1)):
            best, most = at, score
    return best


def find_layout(head: Sequence[Sequence[Any]]) -> Layout | None:
    """The layout of a table that begins with these rows, or None if it holds no URLs."""
    header = find_header(head)
    remarks = []
    if header is None:
        start = next((at for at, row in enumerate(head) if any(map(is_url, row))), None)
        if start is None:
            return None
        width = max(map(len, head[start:]))
        above = head[start - 1] if start else ()
        labelled = sum(not is_blank(cell) for cell in above) > 1 and not any(map(kind_of, above))
        names = [str(cell) for cell in above] if labelled else []
    else:
        start, width, names = header + 1, len(head[header]), [str(c) for c in head[header]]
        if stray := next((cell for row in head[:header] for cell in row if is_url(cell)), None):
            remarks.append(f"{stray.strip()!r} stands above the column names, and is not listed.")
    by_name = named(names)
    fields = {name: at for name, at in by_name.items() if at < width}
    kinds = [_column_kind(head[start:], at) for at in range(width)]
    spare = [at for at in range(width) if at not in fields.values()]
    loc = fields.get("loc")
    if loc is None or (kinds[loc] != "loc" and _key(names[loc]) in _VAGUE):
        others = {at for at, name in enumerate(names) if _NOT_PAGES.search(_key(name))}
        loc = next((at for at in spare if kinds[at] == "loc" and at not in others), loc)
        if loc is None:
            return None
        fields["loc"] = loc
    for at in spare:
        kind = kinds[at]
        if kind is None and not names and at == loc + 1 and _values(head[start:], at):
            remarks.append(f"Column {at + 1} is not used. To use it, give the columns names.")
        if kind is None or at == loc or kind in by_name:
            continue
        label = names[at].strip() if at < len(names) else ""
        if kind == "changefreq" or (not label and kind != "loc" and kinds.count(kind) == 1):
            fields.setdefault(kind, at)
        elif "code" not in fields:  # a crawler's export has dozens of columns
            remarks.append(
                f"Column {repr(label) if label else at + 1} is not used. If it is the {kind}, "
                f"write {kind} above it."
            )
    return Layout(start, width, fields, remarks)


def _values(rows: Sequence[Sequence[Any]], at: int) -> list[Any]:
    return [row[at] for row in rows if at < len(row) and not is_blank(row[at])][:20]


def _column_kind(rows: Sequence[Sequence[Any]], at: int) -> str | None:
    """What at least half of a column's values are."""
    cells = _values(rows, at)
    kinds = list(filter(None, map(kind_of, cells)))
    kind = max(kinds, key=kinds.count, default=None)
    if kind == "priority":
        kinds += [kind for cell in cells if str(cell).strip() in ("0", "1")]
    return kind if kind and 2 * kinds.count(kind) >= len(cells) else None
