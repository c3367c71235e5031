"""The tables of a Search Console download: a zip, a workbook, a folder or a CSV file."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sitemill.formats.text import decode
from sitemill.model.errors import SourceError, needs_extra

MAX_BYTES = 10_000_000  # of all tables, unpacked; a real export stops at 1,000 rows
MAX_CELLS = 500_000  # of one table
_LARGEST_NEIGHBOUR = 1_000_000

Sheet = list[list[str]]  # its rows, with no empty row or column


class _TooManyCellsError(Exception):
    pass


def read_sheets(path: Path) -> tuple[list[Sheet], list[Sheet]]:
    """The tables at this path and, for a CSV file, those that lie beside it."""
    try:
        if path.is_dir():
            return [_from_csv(file) for file in _csv_files(path)], []
        if zipfile.is_zipfile(path) or path.suffix.lower() in (".zip", ".xlsx"):
            return _from_zip(path), []
        return [_from_csv(path)], list(_neighbours(path))
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror or error}.") from None
    except _TooManyCellsError:
        raise SourceError(f"{path} has over {MAX_CELLS:,} cells, unlike any export.") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, csv.Error):
        raise SourceError(f"{path} is damaged or has a password. Download it again.") from None


def _neighbours(path: Path) -> Iterator[Sheet]:
    """A folder of downloads also holds files that are none of our business."""
    for file in _csv_files(path.parent):
        with suppress(OSError, csv.Error, _TooManyCellsError):
            if file.stat().st_size < _LARGEST_NEIGHBOUR and not file.samefile(path):
                yield _from_csv(file)


def _csv_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if _is_csv(file.name) and file.is_file())


def _is_csv(name: str) -> bool:
    """macOS adds a ._ file for each real one."""
    return name.lower().endswith(".csv") and not name.rpartition("/")[2].startswith("._")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(
            f"{path} holds more than {MAX_BYTES // 1_000_000} MB, far more than an export does."
        )


def _from_csv(path: Path) -> Sheet:
    _check_size(path, path.stat().st_size)
    return _parse(path.read_bytes())


def _from_zip(path: Path) -> list[Sheet]:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            return [_parse(archive.read(name)) for name in archive.namelist() if _is_csv(name)]
    with needs_extra("xlsx"):
        from python_calamine import CalamineError, CalamineWorkbook
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())) as book:
            sheets = [book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names]
            tables = [sheet.to_python() for sheet in sheets]
    except CalamineError as error:
        raise zipfile.BadZipFile from error
    return [_trimmed([[str(c).removesuffix(".0") for c in row] for row in t]) for t in tables]


def _parse(raw: bytes) -> Sheet:
    """A spreadsheet may have saved it again, with another separator."""
    text = decode(raw)
    if max(map(text.count, "\r\n")) > MAX_CELLS:
        raise _TooManyCellsError
    readings = (
        list(csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True))
        for separator in "\t,;|"
    )
    rows = max(readings, key=lambda rows: sum(len(row) > 1 for row in rows))
    return _trimmed([row for row in rows if not re.match(r"#|sep=", "".join(row[:1]))])


def _trimmed(rows: Sheet) -> Sheet:
    rows = [cells for row in rows if any(cells := [cell.strip() for cell in row])]
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    if len(rows) * len(used) > MAX_CELLS:
        raise _TooManyCellsError
    return [[row[at] if at < len(row) else "" for at in used] for row in rows]
