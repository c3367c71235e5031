"""Takes the pages of a folder into the inventory."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

from msgspec import msgpack

from sitemill.formats.robots.matcher import Robots
from sitemill.inventory.pages import Pages
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.errors import SourceError
from sitemill.model.observation import Details, Observation
from sitemill.sources.folder import Scan, read_file
from sitemill.sources.folder_address import folder_address

_decode = msgpack.Decoder(list[Observation]).decode


def scan_folder(
    state: State, source_id: int, folder: Path, context: Context, *, details: Details | None = None
) -> str:
    """Scans the folder, settles its pages, and returns its public address."""
    base, witness = folder_address(folder, context.settings)
    if witness and base != state.get("base_url"):
        context.notes.warn(f"Took the address {base} from {witness}. --base-url sets another.")
    robots = _robots(folder / "robots.txt")
    pages = Pages(state, source_id)
    scan = Scan(folder, base, Robots.parse(robots), context, detail=details is not None)
    # The pass waits on disk, beside the state, so that memory does not grow with the site.
    with TemporaryFile(dir=state.path.parent) as spool:
        sizes = []
        found = scan.observations(pages)
        while batch := list(islice(found, 500)):
            if details is not None:
                details.take_from(batch)
            sizes.append(spool.write(msgpack.encode(batch)))
        if not sizes:
            raise SourceError(
                f"There is no HTML or PDF file in {folder}. Name the folder that your site "
                "generator writes to (often public, dist or _site), after it has run."
            )

        def observations() -> Iterator[Observation]:
            spool.seek(0)
            for size in sizes:
                yield from _decode(spool.read(size))

        pages.settle(observations, context, complete=scan.walk.complete)
    state.set("robots", robots.decode("utf-8", "replace"))
    return base


def _robots(path: Path) -> bytes:
    try:
        return read_file(path) if path.is_file() else b""
    except OSError as error:
        raise SourceError(
            f"Cannot read {path}: {error.strerror}. Without it, pages that it blocks would be "
            "listed. Make it readable and run again."
        ) from error
