"""Writes files in the shape of Search Console's exports."""

import csv
import io
import zipfile
from pathlib import Path

CRAWLED = "Crawled - currently not indexed"


def tables(urls, reason=None, day="2025-03-01", total=None):
    """One reason's export or, with no reason, that of the indexed pages."""
    issue = [["Issue", reason]] if reason else []
    return {
        "Chart.csv": [["Date", "Affected pages"], ["2025-01-31", 1], [day, total or len(urls)]],
        "Table.csv": [["URL", "Last crawled"], *([url, "2025-02-20"] for url in urls)],
        "Metadata.csv": [["Property", "Value"], ["Sitemap", "All known pages"], *issue],
    }


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def write_zip(name, sheets):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, rows in sheets.items():
            archive.writestr(member, as_csv(rows))
    return name


def write_folder(name, sheets, encoding="utf-8", **dialect):
    Path(name).mkdir(exist_ok=True)
    for member, rows in sheets.items():
        Path(name, member).write_bytes(as_csv(rows, **dialect).encode(encoding))
    return name
