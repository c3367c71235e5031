"""Checks of a run's result. They use none of sitemill's own code."""

import gzip
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.parsers import expat

from benchmarks.measure import BenchmarkError

Check = Callable[[Path], None]

_PATH = re.compile(r"<url>\s*<loc>https?://[^/]+([^<]*)</loc>")


def lists(paths: Callable[[], Iterable[str]], **elements: int) -> Check:
    """The sitemap in `out` has just these paths, each once, and so many of these elements."""

    def check(folder: Path) -> None:
        found, counts = Counter(), Counter()
        for text in _sitemaps(folder):
            found.update(_digest(map(unquote, _PATH.findall(text))))
            for name in elements:
                counts[name] += len(re.findall(rf"<(?:\w+:)?{name}[ >]", text))
        wanted = _digest(paths())
        _expect(found == wanted, f"{found['count']} URLs, not the {wanted['count']} wanted")
        _expect(counts == Counter(elements), f"the elements {dict(counts)}, not {elements}")

    return check


def lists_nearly_all(root: Path) -> Check:
    """For a real site, where no link leads to a few of the files."""

    def check(folder: Path) -> None:
        files = set(root.rglob("*.html"))
        paths = [path for text in _sitemaps(folder) for path in _PATH.findall(text)]
        listed = {root / re.sub("/$", "/index.html", unquote(path))[1:] for path in paths}
        right = listed <= files and len(paths) == len(listed) >= 0.98 * len(files)
        _expect(right, f"{len(paths)} URLs for {len(files)} files")

    return check


def prints(pattern: str, at_least: int = 0, stream: str = "stdout") -> Check:
    """The output matches. The pattern's group, if any, is a number of `at_least`."""

    def check(folder: Path) -> None:
        text = (folder / stream).read_text(errors="replace")
        match = re.search(pattern, text)
        right = match and (not at_least or int(match[1]) >= at_least)
        _expect(right, f"the output {text[-300:]!r}, not {pattern!r}")

    return check


def _sitemaps(folder: Path) -> Iterator[str]:
    for path in folder.glob("out/sitemap*.xml*"):
        raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        expat.ParserCreate().Parse(raw, True)
        if b"<urlset" in raw:
            yield raw.decode()


def _digest(paths: Iterable[str]) -> Counter:
    """Equal for the same paths in any order, without holding ten million of them."""
    count = total = 0
    for path in paths:
        count += 1
        total += hash(path)
    return Counter(count=count, total=total)


def _expect(right: object, found: str) -> None:
    if not right:
        raise BenchmarkError(f"Wrong result: {found}")
