"""Web server logs: common, combined (with or without the virtual host) and W3C extended."""

import glob
import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec import Struct

from sitemill.formats.text import UTF16_MARKS, decode, open_text
from sitemill.model.errors import SourceError

_BLOCK = 1 << 18
_GZIP = b"\x1f\x8b"
_QUOTED = r'[^"]*+(?:(?<=\\)"[^"]*+)*+'
_COMBINED = re.compile(
    r"(?:([^ ,]++) (?=[0-9A-Fa-f]*+[.:]))?([^ ,]++)(?:, ?[^ ,]++)*+"  # then any proxies
    r" [^ ]++ ([^ ]++) \[([^]]++)\] "
    r'"([A-Z]++) ([^ ]+)(?: HTTP/[0-9.]++)?" ([0-9]{3}) [^ ]++(?: [-0-9.]++)*+'
    rf'(?: "({_QUOTED})" "({_QUOTED})")?'
)
_FIELDS = re.compile(r"#Fields:.*cs-uri")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()

# Crawlers that feed a search index. Link previews, ad checkers and imitators are not among them.
_CRAWLERS = re.compile(
    r"(?:^|compatible; ?|\(|; )(Googlebot|bingbot|YandexBot|Baiduspider|DuckDuckBot|Applebot"
    r"|SeznamBot|Yeti|PetalBot|Qwantbot|MojeekBot|Yahoo! Slurp)(?:-\w+)?(?:[/;)]|$)",
    re.I,
)

Row = tuple[str, ...]


class LogBatch(Struct):
    """Requests by column, as text. What the log does not tell is "" or "-"."""

    host: Sequence[str] = ()
    client: Sequence[str] = ()
    user: Sequence[str] = ()
    time: Sequence[str] = ()  # see `parse_time`
    method: Sequence[str] = ()
    path: Sequence[str] = ()  # with its query; see `path_as_sent`
    status: Sequence[str] = ()
    referrer: Sequence[str] = ()
    agent: Sequence[str] = ()
    junk: int = 0  # lines that are no request
    skipped: int = 0  # lines that lack the text asked for


def recognizes(head: bytes) -> bool:
    """Whether a file that starts with these bytes, gzipped or not, is an access log."""
    if head.startswith(_GZIP):
        try:
            head = zlib.decompressobj(31).decompress(head, 1 << 16)
        except zlib.error:
            return False
    return any(_FIELDS.match(line) or _COMBINED.match(line) for line in decode(head).splitlines())


def log_files(target: str) -> list[Path]:
    """The files that a path or a glob such as `access.log*` names."""
    path = Path(target).expanduser()
    found = [path] if path.exists() else map(Path, sorted(glob.glob(str(path), recursive=True)))
    if files := [file for file in found if file.is_file()]:
        return files
    raise SourceError(f"No log file matches {target}. Give a file, or a glob: 'logs/access.log*'.")


def read_log(path: Path, containing: str = "") -> Iterator[LogBatch]:
    """Streams a plain or gzipped log. Raises SourceError where it cannot read on.

    Only lines that hold the text `containing` are parsed.
    """
    parse: Callable[[list[str]], list[Row]] = _combined
    for block in _blocks(path):
        for is_comment, group in groupby(block, lambda line: line[0] == "#"):
            lines = list(group)
            if not is_comment:
                wanted = [line for line in lines if containing in line]
                rows = parse(wanted)
                columns: list[Any] = list(zip(*rows, strict=True))
                batch = LogBatch(*columns)
                batch.junk, batch.skipped = len(wanted) - len(rows), len(lines) - len(wanted)
                yield batch
            elif headers := [line for line in lines if _FIELDS.match(line)]:
                parse = _extended(headers[-1].lower().split()[1:])


def parse_time(text: str) -> datetime | None:
    """A value of the `time` column, in UTC. None if it cannot be read."""
    try:
        if text[2:3] == "/":  # 10/Oct/2000:13:55:36 -0700, in English whatever the locale
            month = _MONTHS.index(text[3:6].lower()) + 1
            text = f"{text[7:11]}-{month:02}-{text[:2]}T{text[12:].replace(' ', '')}"
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def path_as_sent(path: str) -> str:
    r"""Undoes the server's escapes: `/caf\xc3\xa9` is `/caf%c3%a9`."""
    return path.replace("\\x", "%").replace('\\"', "%22") if "\\" in path else path


@lru_cache(maxsize=4_096)
def crawler_of(agent: str) -> str | None:
    """The search engine's crawler that a user agent claims to be, such as "googlebot"."""
    found = _CRAWLERS.search(agent)
    return found[1].lower() if found else None


def _blocks(path: Path) -> Iterator[list[str]]:
    """The lines that are not empty, some thousand at a time."""
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            # Any visitor can put stray bytes into a log, so these say nothing of its encoding.
            encoding = "utf-16" if stream.peek(2).startswith(UTF16_MARKS) else "utf-8"
            with open_text(stream, encoding) as text:  # type: ignore[arg-type]
                while block := text.read(_BLOCK) + text.readline(_BLOCK):
                    yield list(filter(None, block.replace("\ufeff", "").split("\n")))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise SourceError(f"{path} is damaged or cut short. Copy it again, or move it.") from None
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from None


def _combined(lines: list[str]) -> list[Row]:
    return [match.groups("") for match in map(_COMBINED.match, lines) if match]


def _extended(fields: list[str]) -> Callable[[list[str]], list[Row]]:
    """A parser for the lines below a `#Fields:` line, as IIS and CloudFront write them."""

    def column(*names: str) -> int:
        return next((fields.index(name) for name in names if name in fields), len(fields))

    host, client, user = column("x-host-header", "cs-host"), column("c-ip"), column("cs-username")
    date, time, method = column("date"), column("time"), column("cs-method")
    stem, query = column("cs-uri-stem", "cs-uri"), column("cs-uri-query")
    status, referrer, agent = column("sc-status"), column("cs(referer)"), column("cs(user-agent)")

    def parse(lines: list[str]) -> list[Row]:
        return [
            (
                row[host],
                row[client],
                row[user],
                f"{row[date]}T{row[time]}",
                row[method],
                row[stem] if row[query] == "-" else f"{row[stem]}?{row[query]}",
                row[status],
                row[referrer],
                row[agent].replace("+", " ").replace("%20", " "),
            )
            for row in (f"{line} -".split() for line in lines)  # "-" stands for absent fields
            if len(row) == len(fields) + 1
        ]

    return parse
