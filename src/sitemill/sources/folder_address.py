"""The public address of a folder, where the folder itself tells it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.model.notes import Notes
from sitemill.model.settings import Settings
from sitemill.page.analysis import Analyzer
from sitemill.sources.folder import read_file, spellings
from sitemill.sources.folder_files import File, Walk

_SAMPLE = 30
_NOWHERE = "http://folder.invalid/"  # stands for the address while it is unknown


def folder_address(folder: Path, settings: Settings) -> tuple[str, str | None]:
    """`base_url`, or else what the canonicals, the sitemap, robots.txt or CNAME give.

    The second value names which of those it was.
    """
    if settings.base_url and (base := urls.as_base(settings.base_url)):
        return base, None
    pages = (file for file in Walk(folder, settings.index_files, Notes()) if not file.reason)
    sample = list(islice(pages, _SAMPLE))
    for witness, ask in _WITNESSES.items():
        with suppress(OSError, SitemillError):
            if named := Counter(filter(None, ask(folder, sample))):
                return max(named, key=lambda base: (named[base], -len(base))), witness
    raise SettingsError(
        f"Nothing in {folder} tells the site's address. "
        "Give it with --base-url, as in: --base-url https://example.com"
    )


def _by_canonicals(folder: Path, sample: list[File]) -> Iterator[str | None]:
    """Most pages must agree: a single one may be a copy of another site's article."""
    analyzer = Analyzer(Settings())
    bases = []
    for file in sample:
        facts = analyzer.analyze(read_file(file.place), _NOWHERE + file.address)[0]
        if not (facts.refresh or facts.noindex or file.path.lower().endswith(".pdf")):
            bases.append(_base_of(facts.canonical or "", file))
    for base, pages in Counter(bases).items():
        if base != _NOWHERE and pages * 2 > len(bases):
            yield base


def _by_sitemap(folder: Path, sample: list[File]) -> Iterator[str | None]:
    from sitemill.formats.sitemap.reader import parse

    document = parse((folder / "sitemap.xml").read_bytes(), "sitemap.xml")
    for child, _ in document.named:
        yield _folder_of(child, folder)
    for loc in islice((loc for batch in document.batches() for loc in batch.loc), 2_000):
        loc = urls.normalize(loc) or ""
        # Any address that ends in a slash could be the home page's, so the shortest match counts.
        yield min(filter(None, (_base_of(loc, file) for file in sample)), key=len, default=None)


def _by_robots(folder: Path, sample: list[File]) -> Iterator[str | None]:
    for sitemap in Robots.parse(read_file(folder / "robots.txt")).sitemaps:
        if url := urls.normalize(sitemap):
            yield urls.origin(url) + "/"


def _by_cname(folder: Path, sample: list[File]) -> Iterator[str | None]:
    for name in read_file(folder / "CNAME").decode("utf-8-sig", "replace").split()[:1]:
        yield urls.as_base(name)


def _base_of(url: str, file: File) -> str | None:
    """What is left of a page's URL without the file's own part."""
    for address in spellings(file):
        base = url.removesuffix(address)
        if url.endswith(address) and base.endswith("/") and base.count("/") > 2:
            return base
    return None


def _folder_of(sitemap: str, folder: Path) -> str | None:
    base, _, name = sitemap.rpartition("/")
    return urls.as_base(base) if "://" in base and (folder / name).is_file() else None


_WITNESSES = {
    "the pages' canonical links": _by_canonicals,
    "the folder's sitemap.xml": _by_sitemap,
    "the folder's robots.txt": _by_robots,
    "the folder's CNAME file": _by_cname,
}
