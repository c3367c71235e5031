"""Which listed pages are indexed, which are not, and why."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, get_args

from sitemill.api.crawler_logs import count_logs
from sitemill.api.evidence import ask_google, keep_export
from sitemill.api.settings import StrPath, load_settings
from sitemill.api.states import find_state
from sitemill.engines import google_account
from sitemill.engines.service import EngineError
from sitemill.formats import access_log
from sitemill.formats.robots.matcher import Robots
from sitemill.formats.search_console.export import read_export
from sitemill.inventory import coverage as stock
from sitemill.inventory.state import State, open_state
from sitemill.inventory.suspects import findings
from sitemill.model.context import Context
from sitemill.model.coverage import Coverage, GoogleCount, PageCoverage, Selection
from sitemill.model.errors import SettingsError, SourceError
from sitemill.model.notes import Notes, Progress


def coverage(
    *files: StrPath,
    show: Selection = "not-indexed",
    limit: int | None = None,
    offline: bool = False,
    reason: str | None = None,
    verify_crawlers: Literal["list", "dns"] | None = None,
    now: datetime | None = None,
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Coverage:
    """Adds what access logs, Search Console exports and Google's API show to what is known.

    `show` and `limit` choose the result's `pages`. `offline` asks Google nothing. `reason` is
    that of an export which has lost its Metadata.csv. A partial result has `failures`.
    """
    settings = load_settings(config, **options)
    if show not in get_args(Selection) or verify_crawlers not in (None, "list", "dns"):
        raise SettingsError(
            f"`show` is one of {', '.join(get_args(Selection))}; `verify_crawlers` is list or dns."
        )
    moment = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    context = Context(settings, notes := Notes(progress), moment)
    logs, exports = _sorted_out(files, settings.logs, notes)
    with open_state(find_state(settings)) as state:
        if not state.get("base_url"):
            raise SettingsError("No sitemap was published yet. Run `sitemill build` first.")
        summary, count = None, _read_exports(state, exports, reason, context)
        with _partial_on_failure(notes):
            summary = count_logs(state, logs, verify_crawlers, context) if logs else None
        if not offline and google_account.has_credentials(settings.google):
            with _partial_on_failure(notes):
                ask_google(state, context)
        result = stock.take_stock(state, moment.date(), summary, count)
        if show in ("never-fetched", "changed") and not result.logs:
            raise SettingsError(f"--show {show} needs an access log: sitemill coverage access.log")
        result.pages = list(explained(state, stock.pages(state, show, limit=limit)))
    result.warnings, result.failures = notes.warnings, notes.failures
    return result


def stored_pages(
    show: Selection = "all", *, config: StrPath | None = None, **options: Any
) -> Iterator[PageCoverage]:
    """Streams pages with the evidence that earlier runs gathered."""
    with open_state(find_state(load_settings(config, **options))) as state:
        yield from explained(state, stock.pages(state, show))


def explained(state: State, pages: Iterable[PageCoverage]) -> Iterator[PageCoverage]:
    """Adds our own findings to the pages that are not indexed."""
    robots = Robots.parse(state.get("robots") or "")
    for page in pages:
        if page.status == "not-indexed":
            visit, rule = page.googlebot, robots.verdict(page.url)
            crawled = max(page.last_crawled or "", visit.at if visit else "")[:10]
            signs = {
                f"is blocked by robots.txt ({rule.rule})": not rule.allowed,
                f"gave Googlebot status {visit and visit.status}": visit
                and visit.status not in (200, 304),
                "has changed since Google crawled it": crawled
                and (page.lastmod or "")[:10] > crawled,
            }
            page.findings = findings(state, page.url) + [s for s, holds in signs.items() if holds]
        yield page


def _sorted_out(
    files: Iterable[StrPath], usual_logs: list[str], notes: Notes
) -> tuple[list[Path], list[Path]]:
    """The logs and the exports, each file once. Logs that are given replace the usual ones."""
    logs: list[Path] = []
    exports: list[Path] = []
    for file in files:
        for path in _expanded(os.fspath(file)):
            (logs if _is_log(path) else exports).append(path)
    for name in () if logs else usual_logs:
        with _partial_on_failure(notes):
            logs += access_log.log_files(name)
    return list({log.resolve(): log for log in logs}.values()), list(dict.fromkeys(exports))


def _expanded(name: str) -> list[Path]:
    """A glob's files. A folder is an unpacked export, unless it holds logs or zips."""
    if (folder := Path(name).expanduser()).is_dir():
        inside = sorted(path for path in folder.iterdir() if path.is_file())
        return [p for p in inside if p.suffix in (".zip", ".xlsx") or _is_log(p)] or [folder]
    try:
        return access_log.log_files(name)
    except SourceError:
        raise SettingsError(
            f"There is no file {name}. Give access logs or Search Console exports; "
            "to choose the site, use --base-url or -o."
        ) from None


def _is_log(path: Path) -> bool:
    """A log just rotated is empty."""
    try:
        with path.open("rb") as file:
            head = file.read(65_536)
    except OSError:
        return False
    return access_log.recognizes(head) or (".log" in path.suffixes and "error" not in path.name)


def _read_exports(
    state: State, paths: list[Path], reason: str | None, context: Context
) -> GoogleCount | None:
    order, count = context.settings.date_order, None
    for path in paths:
        with _partial_on_failure(context.notes):
            export = read_export(path, context.notes, reason, order and order == "dmy")
            keep_export(state, path, export)
            if export.count and (count is None or export.count.day >= count.day):
                count = export.count
    return count


@contextmanager
def _partial_on_failure(notes: Notes) -> Iterator[None]:
    try:
        yield
    except (SourceError, EngineError) as error:
        notes.fail(str(error))
