"""Turns the values that a source found into the text that a sitemap shows."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

from sitemill.model import urls
from sitemill.model.as_written import are_normal_urls, are_w3c_dates
from sitemill.model.cells import as_text, is_blank
from sitemill.model.dates import AmbiguousDateError, is_placeholder, w3c
from sitemill.model.entry import CHANGEFREQS, Batch
from sitemill.model.errors import SettingsError
from sitemill.model.notes import Notes
from sitemill.model.tidy_extras import tidy_extras
from sitemill.model.tracking import may_be_tracked, without_tracking


def tidy(batch: Batch, base_url: str | None, notes: Notes) -> Batch:
    """A bad value is dropped with a warning, and so is a row that has no usable URL."""

    def warn(row: int, problem: str, kind: str) -> None:
        place = f"{batch.origin}:{batch.line[row]}" if batch.line else batch.origin
        notes.warn(urls.redact(f"{place}: {problem}" if place else problem), kind)

    def column(values: Sequence[Any], convert: Callable[[Any], str], kind: str) -> Sequence[Any]:
        """Converts each distinct value once."""
        texts: dict[Any, str | None] = {None: None, "": None}
        problems = {}
        try:
            distinct = set(values)
        except TypeError:  # a list where one value belongs
            distinct = set(values := [str(value or "") for value in values])
        for value in distinct - texts.keys():
            try:
                texts[value] = convert(value)
            except ValueError as error:
                texts[value] = None
                if not is_blank(value):
                    problems[value] = error
        for row, value in enumerate(values if problems else ()):
            if value in problems and locs[row]:
                warn(row, f"{problems[value]} {locs[row]} is listed without it.", kind)
        if all(texts[value] == value for value in distinct):
            return values
        return list(map(texts.__getitem__, values))

    locs, dates = _locs(batch, base_url), batch.lastmod
    if may_be_tracked("\n".join(filter(None, locs))):
        locs = [loc and without_tracking(loc) for loc in locs]
    tidied = Batch(
        locs,
        dates if are_w3c_dates(dates) else column(dates, lastmod_text, "bad dates"),
        column(batch.changefreq, changefreq_text, "bad changefreq values"),
        column(batch.priority, priority_text, "bad priorities"),
        [
            extras and loc and tidy_extras(extras, loc, base_url, notes)
            for extras, loc in zip(batch.extras, locs, strict=True)
        ]
        if any(batch.extras)
        else (),
        batch.title,
        batch.line,
        batch.origin,
        batch.reason,
    )
    if all(locs) and max(map(len, locs), default=0) <= urls.MAX_LENGTH:
        return tidied
    good = []
    for row, loc in enumerate(locs):
        if not loc:
            warn(row, f"{_short(batch.loc[row])} is not a web address; skipped.", "bad rows")
        elif len(loc) > urls.MAX_LENGTH:
            warn(row, f"{_short(loc)} is over {urls.MAX_LENGTH:,} characters; skipped.", "bad rows")
        else:
            good.append(row)
    return tidied.take(good)


def lastmod_text(value: object) -> str:
    try:
        text = w3c(value)
    except AmbiguousDateError:
        raise ValueError(f"In {_short(value)} either number could be the day.") from None
    except (ValueError, OverflowError, OSError):
        raise ValueError(f"{_short(value)} is not a date like 2024-03-25.") from None
    if is_placeholder(text):
        raise ValueError(f"{_short(value)} is what software writes when it has no date.")
    return text


def changefreq_text(value: object) -> str:
    if (text := as_text(value).strip().lower()) not in CHANGEFREQS:
        raise ValueError(f"{_short(value)} is not one of {', '.join(CHANGEFREQS)}.")
    return text


def priority_text(value: object) -> str:
    text = normalize("NFKC", str(value)).strip().replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise ValueError(f"{_short(value)} is not a priority from 0.0 to 1.0.")
    digits = f"{abs(number):.4f}".rstrip("0")
    return digits + "0" if digits.endswith(".") else digits


def _locs(batch: Batch, base_url: str | None) -> list[Any]:
    if are_normal_urls(batch.loc):
        return list(batch.loc)
    locs = [loc if type(loc) is str else as_text(loc) for loc in batch.loc]
    fixed = {loc: _under(base_url, loc) for loc in locs}
    if base_url is None and (paths := [loc for loc in locs if not fixed[loc]]):
        if origins := Counter(map(urls.origin, filter(None, map(fixed.get, locs)))):
            base_url = origins.most_common(1)[0][0] + "/"
            fixed |= {loc: _under(base_url, loc) for loc in paths if "/" in loc or "." in loc}
        elif path := next((loc for loc in paths if "/" in loc and " " not in loc), None):
            raise SettingsError(
                f"{batch.origin or 'The list'} has addresses with no http(s) host, such as "
                f"{_short(urls.redact(path))}. Give the site's address with --base-url."
            )
    return list(map(fixed.get, locs))


def _under(base_url: str | None, loc: str) -> str | None:
    loc = loc.strip().strip("\ufeff\u200b")
    return urls.under(base_url, loc) if loc else None


def _short(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 80 else f"{text[:77]}...")
