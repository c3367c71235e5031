"""Turns the columns of any table, query or set of records into batches."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from sitemill.formats.tables.columns import Part
from sitemill.formats.tables.extra_columns import extras_column
from sitemill.model.cells import is_blank
from sitemill.model.entry import Batch
from sitemill.model.notes import Notes
from sitemill.model.reason import Reason
from sitemill.model.urls import redact

_UNPUBLISHED = set(
    """draft auto-draft private pending future scheduled inherit trash trashed deleted unpublished
    archived unlisted hidden disabled inactive""".split()
)
# With the words that Excel saves in other languages, and MySQL's BIT.
_YES = set(
    """yes y true t 1 1.0 \1 wahr vrai verdadero vero verdadeiro waar sant sand sann tosi prawda
    pravda igaz doğru истина""".split()
)
_NO = set(
    """no n false f 0 0.0 \0 falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda
    hamis yanliş ложь""".split()
)
_DOUBTFUL = {"-1"}  # a draft to WooCommerce, and true to Access
_PAGE_TYPES = "text/html", "application/xhtml+xml", "application/pdf"
_MEDIA_TYPE = re.compile(r"(?:text|image|audio|video|font|application)/[\w.+-]+(?:;|$)")
_ASSET = re.compile(r"\.(?:css|js|png|jpe?g|gif|svg|ico|webp|avif|woff2?|mp[34]|zip)(?:\?|$)", re.I)
_HAS_SCHEME = re.compile(r"(?!https?:)[a-z]+:", re.I)


class Place:
    """Warns of what is wrong in one file or query."""

    def __init__(self, origin: str, notes: Notes) -> None:
        self.origin, self.notes = origin, notes
        self.last_verdict: tuple[object, Reason | None] = None, None  # a URL, and its reason

    def at(self, line: int | None) -> str:
        return f"{self.origin}:{line}" if line else self.origin

    def warn(self, line: int | None, message: str, kind: str = "") -> None:
        self.notes.warn(redact(f"{self.at(line)}: {message}"), kind)


def batches(part: Part, place: Place) -> Iterator[Batch]:
    """The rows to list, then those that their own columns rule out, by reason."""
    get = part.columns.get
    batch = Batch(
        part.columns["loc"],
        _scalars(get("lastmod", ())),
        _scalars(get("changefreq", ())),
        _scalars(get("priority", ())),
        extras_column(part, place.warn),
        list(map(_title, get("title", ()))),
        part.line,
        place.origin,
    )
    reasons = _reasons(part, place)
    if not any(reasons):
        yield batch
        return
    rows: dict[Reason | None, list[int]] = defaultdict(list)
    for row, (loc, reason) in enumerate(zip(map(str, batch.loc), reasons, strict=True)):
        # A verdict on /page#part is none on /page, and mailto: is no page at all.
        if reason is None or not ("#" in loc or _HAS_SCHEME.match(loc)):
            rows[reason].append(row)
    for reason in sorted(rows, key=bool):
        some = batch.take(rows[reason])
        some.reason = reason
        yield some


def _title(cell: Any) -> str | None:
    return str(cell).strip() if isinstance(cell, str | int | float) and not is_blank(cell) else None


def _scalars(cells: Sequence[Any]) -> Sequence[Any]:
    """A list or an object where one value belongs becomes text, to be reported as bad."""
    try:
        hash(tuple(cells))
    except TypeError:
        return [cell if isinstance(cell, Hashable) else str(cell or "") for cell in cells]
    return cells


def _reasons(part: Part, place: Place) -> Sequence[Reason | None]:
    """What a crawler's export or a status column says against each row."""
    locs = part.columns["loc"]
    judged = {field: part.columns[field] for field in _JUDGES if field in part.columns}
    verdicts = [_judged(cells, _JUDGES[field]) for field, cells in judged.items()]
    if "code" in judged and "type" not in judged:
        verdicts.append([Reason.NOT_A_PAGE if _ASSET.search(str(loc)) else None for loc in locs])
    reasons = [next(filter(None, row), None) for row in zip(*verdicts, strict=True)]
    # A shop gives each variant or image a row, and the product's status only in the first.
    last_loc, last_reason = place.last_verdict
    for row, reason in enumerate(reasons):
        if last_reason and locs[row] == last_loc and all(is_blank(c[row]) for c in judged.values()):
            reasons[row] = last_reason
        else:
            last_loc, last_reason = locs[row], reason
    place.last_verdict = last_loc, last_reason
    return reasons


def _judged(cells: Sequence[Any], judge: Callable[[str], Reason | None]) -> list[Reason | None]:
    texts = list(map(str, cells))
    verdicts = {
        text: None if is_blank(text) else judge(text.strip().lower()) for text in set(texts)
    }
    return [verdicts[text] for text in texts]


def _by_code(code: str) -> Reason | None:
    number = re.match(r"-?\d+", code)
    return Reason.NOT_INDEXABLE if number and number[0] not in ("200", "304") else None


def _by_status(status: str) -> Reason | None:
    if status in _UNPUBLISHED:
        return Reason.DRAFT
    return _by_code(status) if re.match(r"[345]\d\d\b", status) else None


def _by_indexability(word: str) -> Reason | None:
    refused = word.startswith(("non-", "non ", "not ", "no ", "nicht ", "noindex")) or word in _NO
    return Reason.NOT_INDEXABLE if refused else None


def _by_type(name: str) -> Reason | None:
    other = _MEDIA_TYPE.match(name) and not name.startswith(_PAGE_TYPES)
    return Reason.NOT_A_PAGE if other else None


def _if_among(words: set[str], reason: Reason) -> Callable[[str], Reason | None]:
    return dict.fromkeys(words, reason).get


_JUDGES: dict[str, Callable[[str], Reason | None]] = {
    "noindex": _if_among(_YES | _DOUBTFUL | {"noindex"}, Reason.NOT_INDEXABLE),
    "draft": _if_among(_YES | _DOUBTFUL | _UNPUBLISHED, Reason.DRAFT),
    "private": _if_among(_YES | _DOUBTFUL | _UNPUBLISHED, Reason.DRAFT),
    "published": _if_among(_NO | _DOUBTFUL | _UNPUBLISHED, Reason.DRAFT),
    "password": lambda _: Reason.PROTECTED,
    "code": _by_code,
    "status": _by_status,
    "indexability": _by_indexability,
    "type": _by_type,
}
