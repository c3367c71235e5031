"""Lists and tables as people save them."""

import csv
import gzip
import io
import json
import re
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemill.model.context import Context
from sitemill.model.errors import IncompleteError, SettingsError, SourceError
from sitemill.model.settings import Settings
from sitemill.model.tidy import tidy
from sitemill.sources import table
from tests.support import published
from tests.support.needs import PROJECT

SITE = "https://example.com"
A, B = f"{SITE}/a", f"{SITE}/café"
BOTH = [("/a", "2024-03-25", "0.8"), ("/caf%C3%A9", "2024-01-02", "0.5")]
CSV = f"loc,lastmod,priority\n{A},2024-03-25,0.8\n{B},2024-01-02,0.5\n"
RECORDS = [
    {"loc": A, "lastmod": "2024-03-25", "priority": 0.8},
    {"loc": B, "lastmod": "2024-01-02", "priority": 0.5},
]
ONE, TWO = map(json.dumps, RECORDS)


class Reading:
    """What a file gives, once tidied."""

    def __init__(self, content=None, name="list", **settings):
        if content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        context = Context(Settings(**settings))
        self.batches = [tidy(b, f"{SITE}/", context.notes) for b in table.read(name, context)]
        self.rows = [
            (e.loc.removeprefix(SITE), e.lastmod, e.priority)
            for batch in self.batches
            for e in batch.entries()
            if not batch.reason
        ]
        self.paths, self.dates = [r[0] for r in self.rows], [r[1] for r in self.rows]
        self.lines = [line for batch in self.batches for line in batch.line]
        self.titles = [title for batch in self.batches for title in batch.title]
        self.warnings, self.failures = context.notes.warnings, context.notes.failures


SAME = {
    "plain": CSV,
    "windows": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CSV.replace("\n", "\r").rstrip(),
    "unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CSV.encode()),
    "german": f"sep=;\nAdresse;Last Modified;Prio\n{A};25.03.2024;0,8\n{B};02.01.2024;0,5\n;;\n",
    "american": f'"Priority", "URL", "updated_at"\n"0.8", "{A}", "3/25/24"\n.5, {B}, 1/2/24\n',
    "titled": f"Pages, by date\nExported,2024-05-06\n\nPage,,Sitemap\n{CSV}\n  \n",
    "fenced": f"```csv\n{CSV}```\n",
    "markdown": f"|url|date|prio|\n|---|\n| {A} | 2024-03-25 | 0.8 |\n| {B} | 2 Jan 2024 | 0.5 |",
    "best name": f"date,address,url,lastmod,prio\n0,Elm St,{A},45376,0.8\n0,Oak St,{B},45293,0.5",
    "no names": f"7\t2024-03-25\t{A}\t0.8\n8\t2024-01-02\t{B}\t0.5\n",
    "no names, paths": "/a,2024-03-25,0.8\n/café,2024-01-02,0.5\n",
    "decimal commas": CSV.replace("0.", "0,"),
    "slugs": "slug,lastmod,priority\na,2024-03-25,0.8\ncafé,2024-01-02,0.5\n",
    "attributes": f"# a, b\n{A} lastmod=2024-03-25 priority=0,8\n\n{B} prio=.5\tlastmod=2024-1-2",
    "bare values": f"- {A} 2024-03-25 0.8 # best\n- <{B}> 0.5 2024-01-02\n",
    "json": json.dumps(RECORDS, indent=1),
    "json, edited": f"// pages\n[{ONE},\n{TWO},\n]",
    "json, wrapped": json.dumps({"url": SITE, "pages": RECORDS}),
    "json, from xml": json.dumps({"urlset": {"url": RECORDS}}, indent=1),
    "json, by url": json.dumps({r["loc"]: r for r in RECORDS}),
    "json, rows": json.dumps(list(csv.reader(CSV.splitlines()))),
    "json, from jq": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "json lines": f"{ONE}\n\n{TWO.replace('loc', 'URL')}",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_every_way_to_save_a_list_gives_the_same(content):
    reading = Reading(content)
    assert (reading.rows, reading.warnings, reading.failures) == (BOTH, [], [])


def test_standard_input_may_be_gzipped(cli):
    assert cli("build", "-", input=gzip.compress(CSV.encode("utf-16"))).exit_code == 0
    assert published.values("lastmod", without=SITE) == {path: day for path, day, _ in BOTH}
    published.assert_valid()


@pytest.mark.parametrize("heading", ["", "URL\n"])
@pytest.mark.parametrize("name", ["urls.txt", "urls.csv"])
def test_commas_and_spaces_in_a_plain_list_belong_to_the_urls(heading, name):
    paths = ["/map/@52.5,13.4", "/a;b=1", "/a b", "/plain", "/p,1"]
    reading = Reading(heading + "".join(f"{SITE}{path}\n" for path in paths), name)
    assert reading.paths == [path.replace(" ", "%20") for path in paths]


@pytest.mark.parametrize("between", [",", "; ", " "])
def test_a_list_may_be_on_one_line(between):
    assert Reading(A + between + B).paths == ["/a", "/caf%C3%A9"]


@pytest.mark.parametrize(
    ("name", "content", "doubt"),
    [
        ("list", f"{A},Home\n{B},Coffee\n", "as in url,title"),
        ("list.csv", f"{A},1\n{B},2\n", "Column 2 is not used"),
        ("list", f"{A} - Home\n", "put a tab"),
        ("list", f"{SITE}/cafe\u0301", "accent apart"),
        ("list", CSV.encode("cp1252"), f"windows-1252, which gives '{B}'"),
        ("list", f"From,To\n{A},{B}\n", "'To' is not used"),
        ("list", json.dumps({"drafts": [B], "pages": [A]}), "only the list 'pages'"),
    ],
)
def test_what_could_be_read_in_two_ways_is_pointed_out(name, content, doubt):
    assert doubt in Reading(content, name).warnings[0]


def test_a_letter_far_into_a_file_tells_its_encoding():
    for encoding in "utf-8", "cp1252":
        text = f"{A}/{'x' * 1_000}\n" * 1_100 + B
        assert Reading(text.encode(encoding)).paths[-1] == "/caf%C3%A9"


def test_a_named_encoding_is_used_and_checked():
    assert Reading(CSV.encode("utf-16-le"), encoding="utf-16-le").rows == BOTH
    wrong = Reading(CSV.encode("cp1252"), encoding="utf-8")
    assert wrong.paths == ["/a"] and "list:3: " in wrong.warnings[0]
    for name in "klingon", "hex":
        with pytest.raises(SettingsError, match=name):
            Reading(CSV, encoding=name)


def test_a_bad_row_is_reported_with_its_line_and_the_rest_goes_on():
    reading = Reading(
        f'Export\n\nurl,title,lastmod\n{A},"Two\nlines",2024-03-25\n{SITE}/x,y,X,2024-01-01\n'
        f",Orphan,2024-01-01\n{B},B,soon\nTotal,2\n"
    )
    assert reading.rows == [("/a", "2024-03-25", None), ("/caf%C3%A9", None, None)]
    assert reading.titles == ["Two\nlines", "B"]
    assert sorted(warning.split(": ")[0] for warning in reading.warnings) == [
        f"list:{line}" for line in (6, 7, 8, 9)
    ]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("last", ["Plain", 'Vinyl 12"'])
def test_a_stray_quote_swallows_no_rows(separator, last):
    titles = ['"Best" hats', '"Open', "Middle", last]
    text = "".join(f"/{n}{separator}{title}\n" for n, title in enumerate(titles))
    reading = Reading(f"url{separator}title\n{text}")
    assert (reading.paths, reading.lines) == (["/0", "/1", "/2", "/3"], [2, 3, 4, 5])


@given(
    st.lists(st.text('ab ,;\t"\n/é', max_size=8), min_size=1, max_size=8), st.sampled_from(",;\t")
)
def test_what_a_csv_writer_wrote_is_read_back(titles, separator):
    titles = [title.replace("/", "-") for title in titles]
    text = io.StringIO()
    rows = [(title, f"/{n}") for n, title in enumerate(titles)]
    csv.writer(text, delimiter=separator).writerows([("title", "url"), *rows])
    reading = Reading(text.getvalue(), encoding="utf-8")
    assert reading.titles == [title.strip() or None for title in titles]
    assert reading.paths == [path for _, path in rows]


@pytest.mark.parametrize(
    ("start", "row", "end", "step"),
    [
        ("url\n", "/{n}/{pad}\n", "", 1),
        ("url\ttitle\n", "/{n}/\t{pad}\n", "", 1),
        ("url,title\n", '/{n}/,"a\n{pad}"\n', "", 2),
        ("\n", '{{"url": "/{n}/", "title": "{pad}"}}\n', "", 1),
        ("[\n", '{{"url": "/{n}/",\n"title": "{pad}"}},\n', "]", 2),
    ],
)
def test_a_long_list_comes_in_batches_with_right_lines(start, row, end, step):
    reading = Reading(start + "".join(row.format(n=n, pad="x" * 200) for n in range(6_000)) + end)
    assert len(reading.batches) > 1
    assert [int(path.split("/")[1]) for path in reading.paths] == list(range(6_000))
    assert reading.lines == list(range(2, 2 + 6_000 * step, step))


def test_the_last_row_can_settle_the_order_of_day_and_month():
    rows = "url,date\n" + f"/{'x' * 100},01/02/2024\n" * 4_000
    assert set(Reading(rows + "/z,25/03/2024").dates) == {"2024-02-01", "2024-03-25"}
    assert set(Reading(rows + "/z,03/25/2024").dates) == {"2024-01-02", "2024-03-25"}


def test_dates_that_nothing_settles_are_left_out_and_the_fix_is_named(cli):
    Path("urls.csv").write_text(f"url,date\n{A},2024-03-25\n{SITE}/b,01/02/2024\n")
    result = cli("build", "urls.csv")
    assert result.exit_code == 3
    assert re.search("'01/02/2024' on line 3.*--date-order dmy", result.stderr)
    assert published.values("lastmod", without=SITE) == {"/a": "2024-03-25", "/b": None}
    assert cli("build", "urls.csv", "--date-order", "mdy").exit_code == 0
    assert published.values("lastmod", without=SITE)["/b"] == "2024-01-02"


def test_dates_in_both_orders_settle_nothing():
    text = "/a,25/03/2024\n/b,01/02/2024\n/c,03/26/2024\n"
    reading = Reading(text)
    assert reading.dates == ["2024-03-25", None, "2024-03-26"]
    assert "both '25/03/2024' on line 1 and '03/26/2024' on line 3" in reading.failures[0]
    assert "does not fit" in Reading(text, date_order="dmy").warnings[0]


def test_dates_under_another_name_are_not_taken_for_lastmod():
    reading = Reading(f"Seite;Created\n{A};2024-03-25\n")
    assert reading.rows == [("/a", None, None)]
    assert "'Created' is not used" in reading.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        ("loc,lastmod\n", "no URLs"),
        ("Dear Sir,\nthanks\n", "no URLs"),
        ('{"error": "denied"}', "no URLs"),
        ('[{"id": 1}]', "no URLs"),
        ("<!doctype html><title>Log in</title>", "HTML"),
        (f"[{ONE},\n{TWO}", "list:2: .*cut short"),
        ("[" * 100_000, "Nested too deeply"),
        (CSV.encode("utf-16-le"), "--encoding"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "unfinished gzip"),
        (b"PK\x03\x04 and no more", "spreadsheet"),
        (b"PAR1 and no more", "Parquet"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_no_list_is_refused_with_the_cause(content, cause):
    with pytest.raises(SourceError, match=cause):
        Reading(content)


def test_json_lines_survive_a_bad_line_but_not_a_cut():
    reading = Reading(f'{ONE}\n{{"loc": \n{{"loc": "/c", "lastmod": [1], "priority": Infinity}}\n')
    assert reading.paths == ["/a", "/c"]
    assert [warning[:7] for warning in reading.warnings] == ["list:2:", "list:3:", "list:3:"]
    with pytest.raises(IncompleteError, match="cut short"):
        Reading(f"{ONE}\n{TWO[:30]}")


def left_out(reading):
    return {loc.removeprefix(SITE): b.reason for b in reading.batches for loc in b.loc if b.reason}


def test_a_screaming_frog_export_gives_its_indexable_pages():
    html = "text/html; charset=UTF-8"
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [
            ["Internal - All"],
            "Address,Content Type,Status Code,Status,Indexability,Title 1,Last Modified,"
            "Redirect URL,Crawl Timestamp".split(","),
            [
                A,
                html,
                200,
                "OK",
                "Indexable",
                "A",
                "Mon, 25 Mar 2024 10:00:00 GMT",
                "",
                "2025-01-01",
            ],
            [f"{A}#top", html, 200, "OK", "Non-Indexable", "A", "", "", "2025-01-01"],
            [f"{A}.pdf", "application/pdf", 200, "OK", "Indexable", "", "", "", "2025-01-01"],
            [f"{A}.png", "image/png", 200, "OK", "Indexable", "", "", "", "2025-01-01"],
            [f"{SITE}/tag", html, 200, "OK", "Non-Indexable", "", "", "", "2025-01-01"],
            [f"{SITE}/old", html, 301, "Moved", "Non-Indexable", "", "", A, "2025-01-01"],
        ]
    )
    reading = Reading(text.getvalue().encode("utf-8-sig"))
    assert reading.rows == [("/a", "2024-03-25T10:00:00+00:00", None), ("/a.pdf", None, None)]
    reasons = {"/a.png": "not-a-page", "/tag": "not-indexable", "/old": "not-indexable"}
    assert (left_out(reading), reading.warnings) == (reasons, [])


def test_a_xenu_export_gives_its_working_pages():
    reading = Reading(
        "Address\tStatus-Code\tStatus-Text\tType\tSize\tTitle\tDate\tLevel\n"
        f'{A}\t200\tok\ttext/html\t9\t"Café" crème\t25.03.2024  10:00:00\t0\n'
        f"{A}.css\t200\tok\ttext/css\t9\t\t01.03.2024  10:00:00\t1\n"
        f"{SITE}/gone\t404\tnot found\t\t\t\t\t1\n"
        "mailto:a@example.com\t-3\tskip type\t\t\t\t\t1\n".encode("cp1252")
    )
    assert reading.rows == [("/a", "2024-03-25T10:00:00+00:00", None)]
    assert reading.titles[0] == '"Café" crème'
    assert left_out(reading) == {"/a.css": "not-a-page", "/gone": "not-indexable"}
    assert reading.warnings + reading.failures == []


def test_drafts_in_an_export_are_not_listed():
    reading = Reading("url,status,type\n/a,publish,post\n/b,Draft,post\n/c,1,page\n")
    assert (reading.paths, left_out(reading)) == (["/a", "/c"], {"/b": "draft"})
    flags = [{"draft": True}, {"published": 0}, {"noindex": "yes"}, {"published": "2024-03-25"}]
    assert Reading(json.dumps([f | {"url": f"/{n}"} for n, f in enumerate(flags)])).paths == ["/3"]


def test_a_workbook_gives_its_first_visible_sheet_of_urls():
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["Read me"])
    book.create_sheet("Hidden").append([f"{SITE}/hidden"])
    book["Hidden"].sheet_state = "hidden"
    sheet = book.create_sheet("Pages")
    for row in [], ["Pages"], [None, "URL", "Updated", "Priority"]:
        sheet.append(row)
    sheet.append([None, A, date(2024, 3, 25), 0.8])
    sheet.append([None, "Coffee", "02/01/2024", "0,5"])
    sheet["B5"].hyperlink = B
    book.create_sheet("Drafts").append([f"{SITE}/draft"])
    book.save("list")
    reading = Reading(date_order="dmy")
    assert (reading.rows, reading.lines) == (BOTH, [4, 5])
    assert "'Drafts'" in reading.warnings[0]


def test_parquet_gives_typed_and_nested_columns():
    import pyarrow as arrow
    from pyarrow import parquet

    nanoseconds = int(datetime.fromisoformat("2024-03-25T10:00Z").timestamp()) * 10**9 + 1
    columns = {
        "url": [A, B],
        "updated": arrow.array([nanoseconds, None], arrow.timestamp("ns")),
        "images": [[{"loc": "/a.jpg", "title": None}], None],
    }
    parquet.write_table(arrow.table(columns), "list")
    reading = Reading()
    assert reading.dates == ["2024-03-25T10:00:00+00:00", None]
    assert reading.batches[0].extras[0].images[0].loc == f"{A}.jpg"


def test_plain_columns_give_images_videos_news_and_alternates():
    reading = Reading(
        "url,Image,image title,video_thumbnail_loc,video_title,video_description,video_player_loc,"
        "video_live,news_name,news_language,news_publication_date,news_title,hreflang_en-GB\n"
        "/a,/1.jpg | /2.jpg,One,/t.jpg,T,D,/play,yes,Times,en,2024-03-25,N,/en\n"
        "/b,,,,Only a title,,,,,,,,\n"
    )
    first, second = reading.batches[0].extras
    assert [(i.loc[-5:], i.title) for i in first.images] == [("1.jpg", "One"), ("2.jpg", None)]
    assert (first.videos[0].player_loc, first.videos[0].live) == (f"{SITE}/play", True)
    assert (first.news.name, first.alternates[0].hreflang) == ("Times", "en-GB")
    assert second is None and "list:3: Left out the videos of /b" in reading.warnings[0]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_what_read_prints_builds_the_same_sitemap(cli, form):
    example = re.search(r"```json\n(.*?)```", (PROJECT / "docs/lists.md").read_text("utf-8"), re.S)
    hats = json.loads(example[1]) | {"lastmod": "2024-03-25T10:00:00Z", "priority": 0.25}
    hats["news"]["publication_date"] = date.today().isoformat()
    hats["videos"][0] |= {"tags": ["a, b"], "live": False, "rating": 4.5, "title": '="1"'}
    hats["alternates"].append({"hreflang": "en", "href": hats["loc"]})
    pages = [hats, {"loc": f"{SITE}/de/huete", "alternates": hats["alternates"]}, *RECORDS]
    assert cli("build", "-", "-o", "one", input=json.dumps(pages)).exit_code == 0
    printed = cli("read", "one/sitemap.xml", "--format", form).stdout_bytes
    assert cli("build", "-", "-o", "two", input=printed).exit_code == 0
    one, two = (b"".join(map(Path.read_bytes, published.files(name))) for name in ("one", "two"))
    assert one == two
    assert all(tag in one for tag in (b"<image:title", b"<video:tag", b"<news:name", b"hreflang"))
