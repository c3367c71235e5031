"""Finds pages that share a value, or most of their text."""

from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import repeat
from operator import xor

from sitemill.checks.audit.site import Page

ALIKE = 0.8  # of the text
_PROBES = 11


def prominence(page: Page) -> tuple[int, int, str]:
    """Sorts first the page that is likeliest to be the original."""
    return -len(page.sources), len(page.loc), page.loc


def sharing(pages: list[Page], value_of: Callable[[Page], Hashable]) -> Iterator[list[Page]]:
    """Each set of pages with one value, the strongest first. Translations may share anything."""
    values = list(map(value_of, pages))
    groups: dict[Hashable, list[Page]] = {
        value: [] for value, count in Counter(values).items() if value and count > 1
    }
    for page, value in zip(pages, values, strict=True):
        if value in groups:
            groups[value].append(page)
    for group in groups.values():
        first, *others = sorted(group, key=prominence)
        if others := [page for page in others if not _translates(page, first)]:
            yield [first, *others]


def near_copies(pages: Iterable[Page]) -> Iterator[tuple[Page, Page, float]]:
    """Each page that is much like an earlier one, with that one and the share of common text.

    Texts that are alike almost surely agree in two neighbours among their lowest hashes. So a
    page is compared only with the first page that had each such pair, never with all.
    """
    first_with: dict[int, Page] = {}
    for page in pages:
        sketch = array("I", page.detail.sketch)
        lowest = sketch[:_PROBES]
        candidates = set(map(first_with.setdefault, map(xor, lowest, lowest[1:]), repeat(page)))
        scores = [
            (likeness(sketch, array("I", other.detail.sketch)), -other.id, other)
            for other in candidates
            if other is not page and _of_one_length(page, other) and not _translates(page, other)
        ]
        if scores and (best := max(scores))[0] >= ALIKE:
            yield page, best[2], best[0]


def likeness(one: Sequence[int], other: Sequence[int]) -> float:
    """The share of snippets in common, among those that both sketches cover."""
    if not (common := len(set(one).intersection(other))):
        return 0.0
    limit = min(one[-1], other[-1])
    return 2 * common / (bisect(one, limit) + bisect(other, limit))


def _of_one_length(one: Page, other: Page) -> bool:
    a, b = one.detail.words, other.detail.words
    return 2 * min(a, b) >= ALIKE * (a + b)


def _translates(one: Page, other: Page) -> bool:
    return any(url in (other.loc, other.detail.url) for _, url in one.detail.alternates)
