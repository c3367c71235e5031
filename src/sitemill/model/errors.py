"""What sitemill raises. Every message names the cause and the remedy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class SitemillError(Exception):
    """The work could not be done."""

    exit_code = 3


class SettingsError(SitemillError):
    """An argument or a setting is wrong."""

    exit_code = 2


class SourceError(SitemillError):
    """A source failed, and nothing that it gave in this run is to be used."""


class IncompleteError(SitemillError):
    """Raised after the last item: what came is good, but some is missing."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the import of an optional dependency, to give the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        packages = " ".join(f'"{package}"' for package in _packages(extra))
        raise SettingsError(
            f"This needs {error.name}, which is not installed. Run: pip install {packages}\n"
            f'Or, in a checkout of sitemill: pip install ".[{extra}]"'
        ) from error


def _packages(extra: str) -> Iterator[str]:
    from importlib.metadata import PackageNotFoundError, requires

    with suppress(PackageNotFoundError):
        for line in requires("sitemill") or ():
            package, _, marker = line.partition(";")
            if extra in re.findall(r"\w+", marker):
                included = re.match(r"sitemill\[(\w+)", package)
                yield from _packages(included[1]) if included else [package.strip()]
