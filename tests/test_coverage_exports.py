"""`coverage` from Search Console's exported files, as downloaded and as saved again."""

import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import sitemill
from tests.support.exports import CRAWLED, tables, write_folder, write_zip

SITE = "http://shop.localhost/"
A, B, C = (f"{SITE}{name}" for name in ("a,1", "b", "caf%C3%A9"))
NOINDEX = "Excluded by ‘noindex’ tag"


@pytest.fixture(autouse=True)
def built(scratch):
    sitemill.build([A, B, C])


def statuses(*files, **options):
    result = sitemill.coverage(*files, show="all", **options)
    assert not result.failures
    return [page.status for page in result.pages]


def test_an_unreadable_file_beside_an_export_is_passed_over():
    write_folder("downloads", tables([B], CRAWLED))
    Path("downloads/bank.csv").write_text('"' + "x" * 200_000, "utf-8")
    assert statuses("downloads/Table.csv") == ["unknown", "not-indexed", "unknown"]


def workbook(sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.removesuffix(".csv"))
        for row in rows:
            sheet.append(row)
    book.save("export.xlsx")
    return "export.xlsx"


@pytest.mark.parametrize(
    "save",
    [
        lambda sheets: write_zip("export.zip", sheets),
        lambda sheets: write_zip("x.zip", {f"In a folder/{n}": rows for n, rows in sheets.items()}),
        lambda sheets: write_folder("export", sheets, "utf-8-sig"),
        lambda sheets: write_folder("export", sheets, "utf-16", delimiter="\t"),
        lambda sheets: write_folder("export", sheets, delimiter=";") + "/Table.csv",
        lambda sheets: write_folder("export", sheets) + "/*.csv",
        workbook,
        lambda sheets: write_zip(
            "x.zip",
            {name: [row[::-1] for row in rows] for name, rows in sheets.items()}
            | {"Metadata.csv": [["Property", "Value"], ["Sitemap", B], ["Issue", NOINDEX]]},
        ),
    ],
)
def test_every_form_of_an_export_gives_the_same(save):
    result = sitemill.coverage(save(tables([A, f"{SITE}café"], NOINDEX)))
    assert not result.failures and not result.warnings
    assert [(page.url, page.reason, page.as_of, page.last_crawled) for page in result.pages] == [
        (url, NOINDEX, "2025-03-01", "2025-02-20") for url in (A, C)
    ]
    assert result.total.unknown == 1


@pytest.mark.parametrize(
    ("issue", "status"),
    [
        (None, "indexed"),
        ("Gecrawlt – zurzeit nicht indexiert", "not-indexed"),
        ("Durch robots.txt-Datei blockiert", "not-indexed"),
        ("Indexiert, obwohl durch robots.txt-Datei blockiert", "indexed"),
        ("Indexed, though blocked by robots.txt", "indexed"),
        ("Page indexed without content", "indexed"),
    ],
)
def test_a_translated_export(issue, status):
    metadata = [["Property", "Wert"], ["Sitemap", "Alle bekannten Seiten"], ["Problem", issue]]
    sheets = {
        "Tabelle.csv": [["URL", "Zuletzt gecrawlt"], [B, "1970-01-01"]],
        "Metadaten.csv": metadata if issue else metadata[:2],
    }
    (page,) = sitemill.coverage(write_zip("export.zip", sheets), show=status).pages
    assert (page.url, page.last_crawled) == (B, None)


def test_a_lone_table_is_not_guessed_at(cli):
    write_folder("export", {"Table.csv": tables([A])["Table.csv"]})
    result = cli("coverage", "export/Table.csv")
    assert result.exit_code == 3 and "--reason" in result.stderr and "3 not known" in result.stdout
    assert statuses("export/Table.csv", reason="indexed")[0] == "indexed"


def test_a_table_does_not_borrow_the_metadata_of_another():
    write_folder("all", tables([A]) | {"Table (1).csv": tables([B], CRAWLED)["Table.csv"]})
    for path in "all", "all/Table (1).csv":
        result = sitemill.coverage(path)
        assert result.failures and result.total.unknown == 3


def test_the_latest_export_counts_in_any_order():
    old = write_zip("old.zip", tables([A, B], CRAWLED, "2025-02-01"))
    new = write_zip("new.zip", tables([A]))
    assert statuses(new, old) == ["indexed", "not-indexed", "unknown"]
    assert statuses(write_zip("newer.zip", tables([C], CRAWLED))) == [
        "indexed",
        "unknown",
        "not-indexed",
    ]


def test_a_table_that_was_cut_off_withdraws_nothing():
    statuses(write_zip("old.zip", tables([A], CRAWLED, "2025-02-01")))
    result = sitemill.coverage(write_zip("new.zip", tables([B], CRAWLED, total=1_200)))
    assert result.total.not_indexed == 2 and "1,000 at most" in result.warnings[0]


def test_the_overview_gives_totals_and_judges_no_page(cli):
    head = ["Reason", "Source", "Validation", "Pages"]
    sheets = {
        "Chart.csv": [
            ["Date", "Not indexed", "Indexed", "Impressions"],
            ["2025-02-28", 7, 468, 9],
            ["2025-03-01", "", "", 9],
        ],
        "Critical issues.csv": [head, [NOINDEX, "Website", "Not Started", 7]],
        "Non-critical issues.csv": [head],
        "Metadata.csv": tables([])["Metadata.csv"],
    }
    shown = cli("coverage", write_zip("shop.localhost-Coverage-2025-03-02.zip", sheets)).stdout
    for words in "3 not known", "468 indexed, 7 not indexed", NOINDEX, "Export each reason":
        assert words in shown


def test_pages_with_impressions_are_indexed():
    figures = ["Clicks", "Impressions", "CTR", "Position"]
    sheets = {
        "Pages.csv": [["Top pages", *figures], [A, 0, 12, "0%", 9.5], [B, 0, 0, "0%", 0]],
        "Chart.csv": [["Date", *figures], ["2025-02-01", 0, 12, "0%", 9.5]],
        "Filters.csv": [["Filter", "Value"], ["Search type", "Web"]],
    }
    assert statuses(write_zip("x.zip", sheets)) == ["indexed", "unknown", "unknown"]


def test_an_unclear_crawl_date_is_left_out():
    sheets = tables([], CRAWLED, total=1) | {
        "Table.csv": [["URL", "Last crawled"], [A, "1/2/2025"]]
    }
    unclear = sitemill.coverage(write_zip("x.zip", sheets))
    assert unclear.pages[0].last_crawled is None and "date_order" in unclear.warnings[0]
    assert sitemill.coverage("x.zip", date_order="dmy").pages[0].last_crawled == "2025-02-01"


def test_wrong_files_are_named_and_the_rest_is_used(cli):
    Path("cut.zip").write_bytes(Path(write_zip("good.zip", tables([A]))).read_bytes()[:99])
    Path("notes.txt").write_text("Remember the milk")
    with zipfile.ZipFile("huge.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("Table.csv", bytes(50_000_001))
    problems = {
        "cut.zip": "damaged",
        "notes.txt": "neither",
        "huge.zip": "10 MB",
        write_zip("long.zip", {"Table.csv": [["a"]] * 500_001}): "500,000 cells",
        write_zip("wide.zip", {"Table.csv": [["a"] * 999] + [["a"]] * 999}): "500,000 cells",
        write_zip("other.zip", tables(["http://other.localhost/b"])): "other.localhost",
        write_zip("shop.localhost-Https-2025-03-01.zip", tables([B], "No HTTPS")): "Https report",
    }
    result = cli("coverage", *problems, "good.zip")
    assert result.exit_code == 3 and "1 indexed, 0 not indexed" in result.stdout
    for (name, words), line in zip(problems.items(), result.stderr.splitlines(), strict=True):
        assert name in line and words in line
    assert cli("coverage", "absent.zip").exit_code == 2


@given(
    st.lists(
        st.lists(st.sampled_from([A, "", "Issue", "Sitemap", "12", "2025-03-01", '"']), max_size=6),
        max_size=5,
    )
)
def test_no_table_without_a_reason_condemns_a_page(rows):
    result = sitemill.coverage(write_zip("x.zip", {"Table.csv": rows}))
    assert result.total.not_indexed == 0


def test_a_renamed_report_on_speed_says_nothing_of_indexing():
    sheets = tables([B], "LCP issue: longer than 4s (mobile)")
    sheets["Table.csv"] = [["Example URL", "Group population", "Group LCP"], [B, 3, 4.1]]
    result = sitemill.coverage(write_zip("export.zip", sheets))
    assert "another report" in result.failures[0] and result.total.not_indexed == 0


def test_the_charts_dates_settle_the_order_of_the_tables():
    sheets = tables([B], CRAWLED)
    sheets["Chart.csv"][1:] = [["2/28/2025", 1], ["3/1/2025", 1]]
    sheets["Table.csv"][1][1] = "2/3/2025"
    (page,) = sitemill.coverage(write_folder("export", sheets)).pages
    assert page.last_crawled == "2025-02-03"
