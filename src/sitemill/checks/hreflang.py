"""Checks alternates: their codes, and that every version of a page links back."""

from functools import lru_cache

from sitemill.formats.sitemap.faults import Faults, quoted
from sitemill.formats.sitemap.xml import Part
from sitemill.model import urls
from sitemill.model.languages import is_hreflang


class Alternates:
    """Gathers the alternates of all files, since a return link may be in any of them."""

    def __init__(self) -> None:
        self._pages: dict[str, tuple[frozenset[str], Faults, int]] = {}
        self._sets: dict[frozenset[str], frozenset[str]] = {}  # so that versions share one

    def check(self, part: Part, faults: Faults) -> None:
        for row, entry in part.elements.items():
            by_code: dict[str, str] = {}
            for link in entry.iter("xhtml:link"):
                code, href = link.get("hreflang"), link.get("href", "").strip()
                problem = None
                if code is None:
                    if "media" not in link.attrib:  # a separate mobile page has no language
                        problem = "missing-field", "<xhtml:link> has no attribute hreflang."
                elif href and by_code.setdefault(code.lower(), href) != href:
                    problem = "hreflang-repeated", f"{quoted(code)} leads to two URLs."
                elif not is_hreflang(code):
                    problem = "hreflang-code", f"Google does not know the code {quoted(code)}."
                if problem:
                    faults.add(*problem, part.where(row, link.tag, f'"{code}"'))
            if by_code and part.locs[row]:
                loc, versions = _spelled(part.locs[row]), frozenset(map(_spelled, by_code.values()))
                versions = self._sets.setdefault(versions, versions)
                self._pages[loc] = versions, faults, part.batch.line[row]
                if loc not in versions:
                    message = f"{quoted(loc)} is not among its own alternates."
                    faults.add("hreflang-self", message, part.where(row))

    def finish(self, listed: set[int], complete: bool) -> None:
        """`listed` holds a hash of each URL. Unless `complete`, some files were not read."""
        for loc, (versions, faults, line) in self._pages.items():
            for other in sorted(versions - {loc}):
                page = self._pages.get(other)
                if page and loc in page[0]:
                    continue
                if page or hash(other) in listed:
                    message = f"{quoted(other)} does not link back to {quoted(loc)}."
                    faults.add("hreflang-return", message, line)
                elif complete and other.split("/")[:3] == loc.split("/")[:3]:
                    message = f"{quoted(other)}, an alternate of {quoted(loc)}, is not listed."
                    faults.add("hreflang-unlisted", message, line)


@lru_cache(maxsize=4_096)
def _spelled(url: str) -> str:
    return urls.normalize(url) or url
