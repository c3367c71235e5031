"""sitemap.html: the site's pages, for people."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import jinja2
from msgspec import Struct

from sitemill.formats.text import decode
from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.publish.site_tree import Page, site_name, tree

PAGES_PER_FILE = 2_000
_BUILT_IN = Path(__file__).with_name("site_index.jinja")


class Part(Struct):
    """One file of a long index, and the path of its first page."""

    number: int
    file: str
    start: str


def site_index(
    pages: Iterable[Page], base_url: str, template: Path | None
) -> Iterator[tuple[str, bytes]]:
    """The names and contents of the files, for (address, title) pairs in address order.

    sitemap.html comes last, because it links to sitemap-2.html and all that follow.
    """
    path = template or _BUILT_IN
    with _blaming(path):
        layout = _environment().from_string(decode(path.read_bytes()))
    pages = iter(pages)
    first = list(islice(pages, PAGES_PER_FILE))
    site = site_name(first) or urls.host(base_url)
    parts = [Part(1, _file(1), "/")]

    def render(number: int, chunk: list[Page], *, more: bool) -> tuple[str, bytes]:
        nodes = tree(chunk, base_url, site)
        with _blaming(path):
            text = layout.render(
                site=site,
                base_url=base_url,
                nodes=nodes,
                number=number,
                previous=_file(number - 1) if number > 1 else None,
                next=_file(number + 1) if more else None,
                parts=parts if number == 1 and more else [],
            )
        return _file(number), text.encode()

    following = list(islice(pages, PAGES_PER_FILE))
    while chunk := following:
        following = list(islice(pages, PAGES_PER_FILE))
        number = len(parts) + 1
        parts.append(Part(number, _file(number), unquote(chunk[0][0].removeprefix(base_url[:-1]))))
        yield render(number, chunk, more=bool(following))
    yield render(1, first, more=len(parts) > 1)


def _file(number: int) -> str:
    return "sitemap.html" if number == 1 else f"sitemap-{number}.html"


def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(_BUILT_IN.parent),  # so that a template can extend ours
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


@contextmanager
def _blaming(template: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a template's expressions can raise anything
        line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        raise SettingsError(
            f"Cannot use the template {template}{line}: {cause.rstrip('.')}. "
            "Correct it, or take html_template out of the settings."
        ) from error
