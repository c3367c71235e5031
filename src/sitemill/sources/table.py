"""A list or table of URLs, in a file or on standard input. Its bytes tell its format."""

import gzip
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, cast
from unicodedata import is_normalized

from sitemill.formats.tables.columns import Part, is_url
from sitemill.formats.tables.delimited import read_delimited
from sitemill.formats.tables.lines import blocks
from sitemill.formats.tables.records import is_json, read_json
from sitemill.formats.tables.rows import Place, batches
from sitemill.formats.text import open_text
from sitemill.model.cells import is_blank
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.errors import SourceError
from sitemill.sources.date_order import with_date_order

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_START = 1 << 16
# A comment, a rule, or the count that psql and mysql print below a result.
_FILLER = re.compile(r"\s*(?:#|```|---|\(\d+ rows?\)|\d+ rows? in set)")
_SCHEME_OR_FOLDER = re.compile(r"\s*(?:[a-z]+:\S|[\w%.-]{2,}/)", re.IGNORECASE)


def read(target: str, context: Context) -> Iterator[Batch]:
    """The rows of the file `target`, or of standard input for "-"."""
    place = Place("standard input" if target == "-" else target, context.notes)
    try:
        with ExitStack() as stack:
            parts = _parts(_open(target, stack), context.settings.encoding, place, stack)
            found = (batch for part in _urls_only(parts, place) for batch in batches(part, place))
            yield from with_date_order(found, context)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise SourceError(
            f"{place.origin} is a damaged or unfinished gzip file. Copy or export it again."
        ) from None
    except OSError as error:
        raise SourceError(f"Cannot read {place.origin}: {error.strerror or error}.") from None


def _open(target: str, stack: ExitStack) -> IO[bytes]:
    """The unpacked bytes, in a stream that can be read twice."""
    stream = sys.stdin.buffer if target == "-" else stack.enter_context(Path(target).open("rb"))  # noqa: SIM115
    if target == "-" or not Path(target).is_file():
        copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        stream = copy
    if _magic(stream).startswith(_GZIP):
        return cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb")))
    return stream


def _magic(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    magic = stream.read(4)
    stream.seek(0)
    return magic


def _parts(
    stream: IO[bytes], encoding: str | None, place: Place, stack: ExitStack
) -> Iterator[Part]:
    if (magic := _magic(stream)) in (_PARQUET, *_WORKBOOKS):
        from sitemill.formats.tables.workbook import read_parquet, read_workbook

        return (read_parquet if magic == _PARQUET else read_workbook)(stream, place)
    text = stack.enter_context(open_text(stream, encoding))
    start = text.read(_START).removeprefix("\ufeff")
    if not start.strip():
        raise SourceError(f"{place.origin} is empty. Check the export that makes it.")
    if start.count("\0") > len(start) / 4 or "\0" in start[:4]:
        raise SourceError(
            f"{place.origin} is not readable as text. Save it as UTF-8, or name its encoding, "
            "as in --encoding utf-16-le."
        )
    if re.match(r"\s*<(?:[?!]|html|urlset|head|body|table)", start, re.IGNORECASE):
        raise SourceError(f"{place.origin} holds HTML or XML, not a list. Export it as CSV.")
    if is_json(start):
        parts = read_json(text, start, place)
    else:
        parts = read_delimited(blocks(text, place, start), place)
    is_certain = encoding or text.encoding.lower().startswith(("utf", "ascii"))
    return parts if is_certain else _showing_guess(parts, text.encoding, place)


def _showing_guess(parts: Iterator[Part], encoding: str, place: Place) -> Iterator[Part]:
    """Shows the first URL that depends on a guessed encoding."""
    for part in parts:
        yield part
        if loc := next(filterfalse(str.isascii, map(str, part.columns["loc"])), None):
            advice = "If that looks wrong, save it as UTF-8 or give --encoding."
            place.warn(None, f"Read as {encoding}, which gives {loc!r:.200}. {advice}")
            break
    yield from parts


def _urls_only(parts: Iterable[Part], place: Place) -> Iterator[Part]:
    """Leaves out blank rows, comments and totals, which would else pass for relative paths."""
    slugs, found = None, False  # whether this table's URLs are bare words, such as "about-us"
    for part in parts:
        locs = part.columns["loc"]
        if slugs is None and (first := [loc for loc in locs[:200] if not _is_filler(loc)]):
            slugs = sum(map(is_url, first)) < len(first) / 4
        if not _all_whole(locs):
            keep = [row for row in range(len(locs)) if _is_wanted(part, row, bool(slugs), place)]
            part = Part(
                {name: [cells[row] for row in keep] for name, cells in part.columns.items()},
                part.line and [part.line[row] for row in keep],
            )
        if part.columns["loc"]:
            found = True
            yield part
    if not found:
        raise SourceError(
            f"Found no URLs in {place.origin}. They belong under a column or key named loc or url."
        )


def _all_whole(locs: Any) -> bool:
    try:
        text = "\n" + "\n".join(locs)
    except TypeError:
        return False
    readable = "\ufffd" not in text and is_normalized("NFC", text)
    return readable and len(locs) in (text.count("\nhttp"), text.count("\n/"))


def _is_filler(loc: Any) -> bool:
    return is_blank(loc) or _FILLER.match(str(loc)) is not None


def _is_wanted(part: Part, row: int, slugs: bool, place: Place) -> bool:
    loc, line = part.columns["loc"][row], part.line[row] if part.line else None
    if is_blank(loc):
        if not any(str(cells[row] or "").strip() for cells in part.columns.values()):
            return False
        problem = "Left out a row that has no URL."
    elif not isinstance(loc, str):
        problem = f"Left out {loc!r:.80}, which is not a URL."
    elif _is_filler(loc):
        return False
    elif "\ufffd" in loc:
        problem = f"Left out {loc!r:.200}, which has unreadable letters. Save the file as UTF-8."
    elif slugs or is_url(loc) or _SCHEME_OR_FOLDER.match(loc):
        if not is_normalized("NFC", loc):
            doubt = (
                f"{loc!r:.200} has an accent apart from its letter, as macOS names files. To a "
                "server that is another URL than the usual spelling. If it is not found, retype it."
            )
            place.warn(line, doubt, "URLs with separate accents")
        return True
    else:
        problem = f"Left out {loc!r:.80}, which is not a URL. Begin a path with a slash."
    place.warn(line, problem, "rows without a URL")
    return False
