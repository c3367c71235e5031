"""Images, videos, news and alternates in cells: as JSON, as plain URLs, or a field a column."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import msgspec

from sitemill.formats.tables.columns import Part
from sitemill.model.cells import is_blank
from sitemill.model.entry import Alternate, Extras, Image, News, Video

_Item = TypeVar("_Item", Image, Video, News, Alternate)

_GROUPS = {"image": "images", "video": "videos", "news": "news", "alternates": "alternates"}
_BETWEEN_URLS = re.compile(r"[|\n]|[,;]?\s(?=https?://|/)|[,;](?=https?://)|[,;]\s")
# An array as PostgreSQL or Python prints it.
_ELEMENT = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,"'{}\[\]]++)""")
_ARRAY = re.compile(rf"[\[{{](?:(?:{_ELEMENT.pattern})(?:[,\s]++|(?=[\]}}])))++[\]}}]")
_FLAGS = {"family_friendly", "requires_subscription", "live"}
_NUMBERS = {"duration", "rating", "view_count"}
_OTHER_NAMES: dict[type, dict[str, str]] = {
    Image: {"url": "loc", "src": "loc"},
    Video: {"tag": "tags"},
    Alternate: {"lang": "hreflang", "url": "href"},
}


def extras_column(part: Part, warn: Callable[[int | None, str, str], None]) -> list[Extras | None]:
    """Each row's extras. A group that cannot be read is left out, with a warning."""
    groups: dict[str, dict[str, Sequence[Any]]] = {}
    for name, cells in part.columns.items():
        group, _, field = name.partition(".")
        if (group := _GROUPS.get(group, group)) in _READERS and any(cells):
            groups.setdefault(group, {})[field] = cells
    if not groups:
        return []
    column: list[Extras | None] = []
    for row, loc in enumerate(part.columns["loc"]):
        found = {}
        for group, fields in groups.items():
            given = {name: cells[row] for name, cells in fields.items() if not is_blank(cells[row])}
            try:
                if value := given and _READERS[group](_items(given.pop("", [])), given):
                    found[group] = value
            except (ValueError, RecursionError) as error:
                problem = str(error).replace("Object missing required field", "it has no")
                warn(
                    part.line[row] if part.line else None,
                    f"Left out the {group} of {loc}: {problem}. See docs/lists.md for the fields.",
                    "unreadable images, videos, news or alternates",
                )
        column.append(Extras(**found) if found else None)
    return column


def _items(cell: Any) -> list[Any]:
    if isinstance(cell, str):
        cell = cell.strip()
        if cell[0] not in "[{":
            cell = list(map(str.strip, _BETWEEN_URLS.split(cell)))
        elif "\\" not in cell and _ARRAY.fullmatch(cell):
            cell = list(map("".join, _ELEMENT.findall(cell)))
        else:
            cell = json.loads(cell)
    elif isinstance(cell, set | frozenset):
        cell = sorted(cell, key=str)
    items = cell if isinstance(cell, list | tuple | Iterator) else [cell]
    return [item for item in items if item and not is_blank(item)]


def _images(items: list[Any], fields: dict[str, Any]) -> tuple[Image, ...]:
    plain = (lambda loc: {"loc": loc}) if fields else Image
    images = [plain(item) if isinstance(item, str) else item for item in items]
    return _made(Image, images, fields) if images else ()


def _videos(items: list[Any], fields: dict[str, Any]) -> tuple[Video, ...]:
    return _made(Video, [{"content_loc": i} if isinstance(i, str) else i for i in items], fields)


def _news(items: list[Any], fields: dict[str, Any]) -> News | None:
    return next(iter(_made(News, items, fields)), None)


def _alternates(items: list[Any], fields: dict[str, Any]) -> tuple[Alternate, ...]:
    pairs = list(fields.items())
    others = []
    for item in items:
        if isinstance(item, str) and (pair := re.fullmatch(r"([\w-]+)[=\s]+(\S+)", item)):
            pairs.append((pair[1], pair[2]))
        elif isinstance(item, dict) and not item.keys() & {"href", "url", "hreflang", "lang"}:
            pairs += item.items()
        else:
            others.append(item)
    named = (Alternate(code, str(href).strip()) for code, href in pairs if not is_blank(href))
    return (*_made(Alternate, others, {}), *named)


def _made(kind: type[_Item], items: list[Any], fields: dict[str, Any]) -> tuple[_Item, ...]:
    """The items as `kind`. Fields in columns of their own describe the first."""
    if fields and (not items or isinstance(items[0], dict)):
        items = [(items[0] if items else {}) | fields, *items[1:]]
    return tuple(
        item if isinstance(item, kind) else msgspec.convert(_typed(kind, item), kind, strict=False)
        for item in items
    )


def _typed(kind: type, item: Any) -> Any:
    """Values as a cell holds them, in the types that the fields have."""
    if not isinstance(item, dict):
        return item
    names, typed = _OTHER_NAMES.get(kind, {}), {}
    for key, value in item.items():
        name = names.get(key, key)
        if is_blank(value):
            continue
        if isinstance(value, str):
            value = value.strip()
            if name in _FLAGS:
                value = {"yes": True, "no": False}.get(value.lower(), value)
            elif name == "tags":
                value = re.split("[,;|]", value)
            elif name == "rating":
                value = value.replace(",", ".")
        elif isinstance(value, int | float) and name not in _FLAGS | _NUMBERS:
            value = str(value).removesuffix(".0")
        typed[name] = value
    return typed


_READERS: dict[str, Callable[[list[Any], dict[str, Any]], Any]] = {
    "images": _images,
    "videos": _videos,
    "news": _news,
    "alternates": _alternates,
}
