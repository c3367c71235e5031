"""Spreadsheets (xlsx, xls, ods) and Parquet."""

from collections.abc import Iterator
from typing import IO
from zipfile import BadZipFile, ZipFile, is_zipfile

from sitemill.formats.tables.columns import HEAD, Part, find_layout, is_url, named
from sitemill.formats.tables.delimited import no_urls
from sitemill.formats.tables.rows import Place
from sitemill.model.entry import BATCH_SIZE
from sitemill.model.errors import SourceError, needs_extra


def read_workbook(stream: IO[bytes], place: Place) -> Iterator[Part]:
    """The first visible sheet that holds URLs. Another may well hold drafts or redirects."""
    with needs_extra("xlsx"):
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        has_links = is_zipfile(stream) and "xl/workbook.xml" in ZipFile(stream).namelist()
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = []
        for each in book.sheets_metadata:
            if each.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(
                    each.name, load_merged_cells=False, load_hyperlinks=has_links
                )
                if layout := find_layout(sheet.to_python(skip_empty_area=False, nrows=HEAD)):
                    sheets.append((sheet, layout))
        if not sheets:
            raise no_urls(place)
        sheet, layout = sheets[0]
        for other, _ in sheets[1:]:
            place.warn(
                None, f"Read only the sheet {sheet.name!r}. Save {other.name!r} apart to list it."
            )
        rows = sheet.to_python(skip_empty_area=False)
        for link in sheet.hyperlinks if has_links else ():
            (row, column), _ = link.range
            is_loc = column == layout.fields["loc"] and row < len(rows)
            if is_loc and link.target and not is_url(rows[row][column]):
                rows[row][column] = link.target  # the cell shows only the link's words
    except (CalamineError, BadZipFile) as error:
        raise SourceError(
            f"Cannot read {place.origin} as a spreadsheet: {error}. "
            "Save it as xlsx or CSV, with no password. Unpack a zip archive first."
        ) from None
    for remark in layout.remarks:
        place.warn(None, remark)
    for at in range(layout.start, len(rows), BATCH_SIZE):
        some = rows[at : at + BATCH_SIZE]
        yield layout.part(some, range(at + 1, at + 1 + len(some)))


def read_parquet(stream: IO[bytes], place: Place) -> Iterator[Part]:
    with needs_extra("parquet"):
        import pyarrow as arrow
        from pyarrow import parquet

    try:
        file = parquet.ParquetFile(stream)
        names = file.schema_arrow.names
        fields = {field: names[at] for field, at in named(names).items()}
        if "loc" not in fields:
            raise SourceError(
                f"{place.origin} has no column named loc or url. It has: {', '.join(names)}."
            )
        row = 1
        for rows in file.iter_batches(BATCH_SIZE, columns=list(fields.values())):
            part = Part({}, range(row, row + len(rows)))
            for field, name in fields.items():
                cells = rows[name]
                if arrow.types.is_timestamp(cells.type):  # Python has no nanoseconds
                    cells = cells.cast(arrow.timestamp("s", cells.type.tz), safe=False)
                elif arrow.types.is_binary(cells.type):
                    cells = cells.cast(arrow.string())
                part.columns[field] = cells.to_pylist()
            row += len(rows)
            yield part
    except (arrow.ArrowException, OverflowError) as error:
        raise SourceError(f"Cannot read {place.origin} as Parquet: {error}") from None
