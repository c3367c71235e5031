"""The inputs and the command lines that the jobs share."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from benchmarks import lists, peers, sites, verify
from benchmarks.measure import Command

PROGRAMS = Path(__file__).with_name("programs")
SITEMILL = Path(sys.executable).with_name("sitemill")

_GENERATORS = b"".join(Path(module.__file__).read_bytes() for module in (lists, sites))
_INPUTS = peers.CACHE / "inputs" / xxh3_64_hexdigest(_GENERATORS)


def generated(write: Callable[..., None], *sizes: int, suffix: str = "") -> Path:
    """An input, written on first use and kept until its generator changes."""
    path = _INPUTS / ("-".join([write.__name__.removeprefix("write_"), *map(str, sizes)]) + suffix)
    if not path.exists():
        partial = _INPUTS / "partial"
        shutil.rmtree(partial if _INPUTS.exists() else _INPUTS.parent, ignore_errors=True)
        partial.mkdir(parents=True)
        write(partial / path.name, *sizes)
        (partial / path.name).rename(path)
    return path


def table(count: int, suffix: str = ".tsv") -> Path:
    return generated(lists.write_table, count, suffix=suffix)


def sitemaps(count: int) -> list[Path]:
    return sorted(generated(lists.write_sitemaps, count).glob("sitemap-*.xml"))


def all_pages(count: int, prefix: str = "") -> verify.Check:
    """Holds for the sitemap of a generated site or list."""
    return verify.lists(lambda: (prefix + sites.page_path(n) for n in range(count)), lastmod=count)


def build(check: verify.Check, *arguments: object, name: str = "sitemill") -> Command:
    return Command(name, [SITEMILL, "build", *arguments, "-o", "out"], check)


def wget2(url: str, pages: int, *options: str, threads: int = 32) -> Command:
    recursive = "-r", "-l", 0, "--delete-after", f"--max-threads={threads}"
    arguments = [peers.system("wget2", "wget2"), *recursive, *options, url]
    return Command(
        "wget2", arguments, verify.prints(r"Downloaded: (\d+) files", pages), quiet=["-q"]
    )


def npm_sitemap(check: verify.Check, source: Path, mode: str = "batched") -> Command:
    node, script = peers.system("node", "nodejs"), PROGRAMS / "write_npm.cjs"
    name = "npm sitemap" if mode == "piped" else "npm sitemap, batched"
    return Command(name, [node, script, peers.npm_sitemap(), source, mode], check)
