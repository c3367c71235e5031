"""The published files of a site. Only those that the state names as ours can be had."""

import glob
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from sitemill.api.dashboard.sites import Site, stored_settings
from sitemill.inventory import audit, browse
from sitemill.inventory.state import open_state
from sitemill.publish.publication import ENTRY


class Download(Struct):
    name: str
    path: Path
    size: int
    urls: int | None


def downloads(site: Site) -> list[Download]:
    """Never the IndexNow key file, nor a link, which could lead out of the output."""
    if not site.published or "://" in site.output:
        return []
    with open_state(site.path) as state:
        counts, alias = browse.urls_by_file(state), stored_settings(state).also_as
        names = [ENTRY, *counts, *(state.get("side_files") or "").split(), alias or ENTRY]
    paths = (Path(site.output, name) for name in dict.fromkeys(names))
    return [
        Download(path.name, path, path.stat().st_size, counts.get(path.name))
        for path in paths
        if path.parent == Path(site.output) and path.is_file() and not path.is_symlink()
    ]


def audit_report(site: Site) -> Path | None:
    """The report of the site's last audit, if the dashboard ran that."""
    with open_state(site.path) as state:
        last = audit.last_audit(state)
    return path if last and (path := _report_path(site, last.at)).is_file() else None


def keep_audit_report(site: Site, at: str, page: str) -> None:
    for older in site.path.parent.glob(f"{glob.escape(site.path.name)}-audit-*.html"):
        older.unlink()
    (path := _report_path(site, at)).touch(mode=0o600)
    path.write_text(page, "utf-8")


def _report_path(site: Site, at: str) -> Path:
    return Path(f"{site.path}-audit-{at.replace(':', '')}.html")


def zipped(files: Iterable[Download]) -> Iterator[bytes]:
    """An archive, a file at a time."""
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.writestr(file.name, file.path.read_bytes())
            yield sink.take()
    yield sink.take()


class _Sink:
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: bytes, /) -> int:
        self._pieces.append(piece)
        return len(piece)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)

    def flush(self) -> None: ...

    def close(self) -> None: ...
