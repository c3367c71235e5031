"""What sitemill raises. Every message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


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
        raise SettingsError(
            f"This needs {error.name}, which is not installed. "
            f'In the sitemill checkout, run: pip install ".[{extra}]"'
        ) from error
