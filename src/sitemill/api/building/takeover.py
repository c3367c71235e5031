"""What a new state makes of a sitemap that is already published."""

import re
from collections.abc import Iterator
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from sitemill.formats.sitemap.writer import url_lines
from sitemill.inventory.files import File, adopt_file
from sitemill.inventory.queries import is_excluded
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.entry import Batch
from sitemill.model.notes import Notes
from sitemill.model.tidy import tidy
from sitemill.publish.publication import ENTRY, is_ours, place_of
from sitemill.publish.target import Target

_FILE_NAME = re.compile(r"\w[\w.-]{0,200}")


def adopt_own_sitemap(state: State, target: Target) -> None:
    """Takes over the URLs, dates and files of a sitemap that we wrote."""
    if is_ours(ENTRY, target.read(ENTRY)):
        with state.transaction():
            for name, lastmod, batch in _published(target):
                digest = xxh3_64_hexdigest(url_lines(batch).text)
                adopt_file(
                    state, File(name, place_of(name)[0], 0, len(batch), lastmod, digest), batch
                )


def count_foreign_urls(state: State, target: Target, base_url: str) -> int:
    """How many of this site's URLs are in a published sitemap that something else wrote.

    Those that the owner excludes do not count: a site generator writes them anew every time.
    """
    return sum(
        loc.startswith(base_url) and not is_excluded(state, loc)
        for _, _, batch in _published(target, base_url)
        for loc in set(batch.loc)
    )


def keep_copy(state: State, context: Context, name: str, data: bytes) -> None:
    """Saves a file that we did not write, the first time that we replace one of its name."""
    copy = Path(f"{state.path.with_suffix('')}.replaced", name)
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(data)
        message = f"Nothing shows that sitemill wrote {name}. A copy is kept as {copy}."
        context.notes.warn(message, "files copied")


def _published(
    target: Target, base_url: str | None = None
) -> Iterator[tuple[str, str | None, Batch]]:
    """Each file's name, its lastmod in the index, and its entries."""
    if (entry := target.read(ENTRY)) is None:
        return
    from sitemill.formats.sitemap.reader import parse

    document = parse(entry, ENTRY)
    if document.kind != "index":
        yield ENTRY, None, tidy(document.batch, base_url, Notes())
    ours = is_ours(ENTRY, entry)
    for children in (part.batch for part in document.parts() if part.lists_sitemaps):
        for child in children.entries():
            name = (child.loc or "").strip().rpartition("/")[2]
            data = target.read(name) if _FILE_NAME.fullmatch(name) else None
            if data and (is_ours(name, data) or not ours):  # an extra sitemap is not ours to list
                batch = tidy(parse(data, name).batch, base_url, Notes())
                yield name, str(child.lastmod or "") or None, batch
