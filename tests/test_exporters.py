"""Lists as other programs export them, and values as programs hand them over."""

import enum
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from itertools import permutations
from pathlib import Path

import pytest

import sitemill
from sitemill import Alternate, Entry, Image, News, Video
from tests.support.published import assert_valid, elements, locs, snapshot, values

SITE = "https://example.com"
both_ways = pytest.mark.parametrize("write", [sitemill.write_sitemap, sitemill.build])


def build(text):
    Path("export").write_text(text, "utf-8")
    return sitemill.build("export", base_url=SITE)


def images():
    found = (loc.text for url in elements() for loc in url.iterfind("{*}image/{*}loc"))
    return [loc.removeprefix(SITE) for loc in found]


@pytest.mark.parametrize(
    ("column", "public", "others"),
    [
        ("Published", "1", ["-1", "0", "N", "FALSCH", "FAUX", "draft"]),
        ("draft", "FALSO", ["VRAI", "WAHR", "Y", "-1"]),
        ("Status", "Active", ["Archived", "unlisted", "scheduled", "inherit", "deleted"]),
        ("post_password", "NULL", ["hunter2"]),
        ("Indexierbarkeit", "Indexierbar", ["Nicht indexierbar"]),
    ],
)
def test_what_an_export_marks_as_not_public_is_not_listed(column, public, others):
    build(f"url,{column}\n/a,{public}\n" + "".join(f"/{n},{w}\n" for n, w in enumerate(others)))
    assert locs(without=SITE) == ["/a"]


@both_ways
def test_the_further_rows_of_a_product_share_its_status(write):
    rows = [{"url": "/hat", "status": "active"}, {"url": "/new", "status": "draft"}]
    rows += [{"url": "/new", "status": ""}] * 6_000  # into the next batch
    report = write(rows, base_url=SITE)
    assert locs(without=SITE) == ["/hat"]
    assert [group.reason for group in report.left_out] == ["draft"]


def test_a_status_counts_in_a_mapping_by_url_and_in_a_row_of_sqlite3():
    sitemill.write_sitemap({"/a": {}, "/b": {"draft": True}}, "mapping", base_url=SITE)
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        rows = db.execute("SELECT '/a' AS loc, 0 AS draft UNION SELECT '/b', 1")
        sitemill.write_sitemap(rows, "rows", base_url=SITE)
    assert locs("mapping") == locs("rows") == [f"{SITE}/a"]


def test_a_draft_of_a_published_page_adds_nothing_to_it():
    build("url,status,lastmod,image\n/a,draft,2025-06-01,/next.jpg\n/a,publish,2025-01-01,\n")
    assert values("lastmod", without=SITE) == {"/a": "2025-01-01"}
    assert not images()


@pytest.mark.parametrize("column", ["Image Src", "Variant Image", "Download 1 URL", "External URL"])
def test_the_files_of_a_product_export_are_not_taken_for_its_pages(column):
    with pytest.raises(sitemill.NotPublishedError, match="write url above"):
        build(f"Handle,Title,Published,{column}\nhat,Hat,1,{SITE}/paid.pdf\n")


@pytest.mark.parametrize("nothing", ["NULL", "\\N", "None", "nan", "#N/A"])
def test_a_printed_null_is_no_url(nothing):
    report = build(
        f"slug\tlastmod\timage\threflang_de\nabout\t{nothing}\t{nothing}\t{nothing}\n"
        f"{nothing}\t2025-01-01\t\t\n(2 rows)\n"
    )
    assert [len(url) for url in elements()] == [1]
    assert report.warnings == ["export:3: Left out a row that has no URL."]


@pytest.mark.parametrize(
    "cell", ["{/1.jpg,NULL,/2.jpg}", "['/1.jpg', '/2.jpg']", "['/1.jpg' '/2.jpg']"]
)
def test_a_printed_array_gives_its_images(cell):
    build(f'url,images\n/a,"{cell}"\n/b,{{}}\n/c,#REF!\n')
    assert images() == ["/1.jpg", "/2.jpg"]


@pytest.mark.parametrize(
    "text",
    [
        '{"url":{"0":"\\/a","1":"\\/b"},"lastmod":{"0":null,"1":null}}',
        '{"0":{"url":"/a"},"1":{"url":"/b"}}',
        '{"columns":["id","url"],"index":[0,1],"data":[[7,"/a"],[8,"/b"]]}',
        "/a\0/b\0",
    ],
)
def test_what_pandas_and_find_save_is_read(text):
    build(text.replace("/a\0", f"{SITE}/a\0"))
    assert locs(without=SITE) == ["/a", "/b"]


@both_ways
def test_the_rows_of_one_url_merge_in_any_order(write):
    rows = [
        Entry("/a", "2025-01-01T23:00:00-08:00", images=["/2.jpg"]),
        Entry("/a", "2025-01-02T01:00:00+00:00", priority=0.8),
        Entry("/a", images=["/1.jpg"]),
    ]
    for number, order in enumerate(permutations(rows)):
        write(order, output=str(number), base_url=SITE)
        assert snapshot(str(number), times=False) == snapshot("0", times=False)
    write(rows, base_url=SITE)
    assert values("lastmod", without=SITE) == {"/a": "2025-01-01T23:00:00-08:00"}
    assert values("priority", without=SITE) == {"/a": "0.8"}
    assert images() == ["/1.jpg", "/2.jpg"]


def test_repeats_merge_across_sorted_runs(monkeypatch):
    monkeypatch.setattr("sitemill.publish.ordering.RUN_BYTES", 1)
    rows = (Entry(f"/{n}", images=[f"/{turn}.jpg"]) for turn in (1, 2) for n in range(5_001))
    sitemill.write_sitemap(rows, base_url=SITE)
    assert len(locs()) == 5_001
    assert images() == ["/1.jpg", "/2.jpg"] * 5_001


@both_ways
def test_values_count_for_what_they_hold_and_not_for_how_they_print(write):
    often = enum.Enum("Often", {"DAILY": "daily"})
    nan = float("nan")
    entries = [
        Entry(b"/a", changefreq=often.DAILY, images=(f"/{n}.jpg" for n in (1, 2))),
        Entry("/b", images={"/3.jpg"}),
        {"url": "/c", "lastmod": nan, "image": nan, "hreflang_de": nan},
        {"url": nan},
        Entry(["/d"]),
    ]
    report = write(entries, base_url=SITE)
    assert values("changefreq", without=SITE) == {"/a": "daily", "/b": None, "/c": None}
    assert images() == ["/1.jpg", "/2.jpg", "/3.jpg"]
    assert len(report.warnings) == 2


@pytest.mark.parametrize(
    "extras",
    [
        {"images": [Image(["/1.jpg"])]},
        {"images": [Alternate("de", "/de")]},
        {"images": ["/" + "x" * 3_000]},
        {"videos": ["/v.mp4"]},
        {"videos": [Video("/t.jpg", "T", "D", "/v.mp4", duration=10**400)]},
        {"videos": [Video("/t.jpg", "T", "D", "/v.mp4", tags=5)]},
        {"videos": [Video("/t.jpg", "T", "D", "/v.mp4", expiration_date=date.min)]},
        {"news": "Hats"},
        {"alternates": [Alternate(["de"], "/de")]},
        {"alternates": [News("Times", "en", datetime.now(UTC), "Hats")]},
    ],
)
def test_an_extra_of_the_wrong_type_is_a_warning(extras):
    report = sitemill.write_sitemap([Entry("/a", **extras)], base_url=SITE)
    assert locs(without=SITE) == ["/a"]
    assert len(report.warnings) == 1
    assert_valid()
