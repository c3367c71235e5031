"""Reading one file."""

import csv
import gzip
import io
import json
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitemill
from sitemill import Alternate, Entry, Image, IncompleteError, read_sitemap
from tests.support import published
from tests.support.sitemaps import NS, SITE, link, saved, url, urlset

AB = [f"{SITE}/a", f"{SITE}/b"]
TIDY = urlset("/a", "/b")


def read(content, name="sitemap.xml", **options):
    """The entries, the warnings, and the complaint that something is missing."""
    entries, warnings, missing = [], [], None
    try:
        entries.extend(read_sitemap(saved(content, name), on_warning=warnings.append, **options))
    except IncompleteError as error:
        missing = str(error)
    return entries, warnings, missing


def locs(content, name="sitemap.xml"):
    entries, _, missing = read(content, name)
    assert missing is None
    return [entry.loc for entry in entries]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.xml.gz", TIDY),
        ("packed.xml", gzip.compress(TIDY.encode())),
        ("twice.xml.gz", gzip.compress(gzip.compress(TIDY.encode()))),
        ("members.xml.gz", gzip.compress(TIDY[:90].encode()) + gzip.compress(TIDY[90:].encode())),
        ("list.txt.gz", gzip.compress("\r\n".join(AB).encode())),
        ("wide.txt", "\r\n".join(AB).encode("utf-16")),
        ("titled.txt", "\n".join(["My pages", "", *AB])),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_packing_is_told_by_the_bytes(name, content):
    assert locs(content, name) == AB


def test_utf16_that_does_not_say_so_is_named_as_the_cause():
    assert "Save it as UTF-8" in read(TIDY.encode("utf-16-le"))[2]


def test_layers_of_gzip_are_bounded():
    raw = TIDY.encode()
    for _ in range(4):
        raw = gzip.compress(raw)
    assert "gzipped too many times" in read(raw)[2]


def test_junk_after_the_gzip_stream_is_only_a_warning():
    entries, warnings, missing = read(gzip.compress(TIDY.encode()) + b"<!-- cached -->", "s.xml.gz")
    assert (len(entries), missing) == (2, None)
    assert "15 bytes of something else" in warnings[0]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff\n\n" + TIDY,
        TIDY.replace("\n", ""),
        TIDY.replace("\n", "\r"),
        TIDY.replace("><", ">\r\n\t<"),
        TIDY.replace(f' xmlns="{NS}"', ""),
        TIDY.replace("<u", "<s:u")
        .replace("</u", "</s:u")
        .replace("loc>", "s:loc>")
        .replace("xmlns=", "xmlns:s="),
        TIDY.replace("url>", "URL>").replace("loc>", "LOC>"),
        TIDY.replace("<url>", '<url xmlns="">'),
        TIDY.replace("<loc>", "<loc >"),
        TIDY.replace("</url>", ""),
        TIDY.replace("urlset", "sitemapindex"),
        TIDY.replace("<loc>", "<loc><![CDATA[").replace("</loc>", "]]></loc>"),
        TIDY.replace("<url>", f"<!-- {url('/old')} -->\n<url>"),
        TIDY.replace("<urlset", '<?xml-stylesheet href="s.xsl"?><!-- <urlset> --><urlset'),
        TIDY.replace("<url>", "<url><image:image><image:loc>/i.png</image:loc></image:image>"),
        TIDY.replace("/a<", "/&#97;<").replace("/b<", "/&#x62;\x0b<"),
        TIDY.replace("</url>\n<url>", "</url><br /><b>Warning</b>: on line 9<url>"),
        urlset("/a") + urlset("/b"),
        urlset("/a") + url("/b"),
        f"<rss><channel><item><title>A&nbsp;& B</title><link>{AB[0]}</link></item>"
        f"<item><link>{AB[1]}</link></item></channel></rss>",
    ],
    ids=lambda content: "",
)
def test_the_same_urls_however_the_file_is_written(content):
    assert locs(content) == AB


def test_a_long_file_keeps_its_urls_whole_and_its_lines_right():
    entries = [url(f"/p?a={n}&amp;b=2", "<priority>1</priority>") for n in range(6_000)]
    entries[5_500] = url("/p?a=5500&amp;b=2", "<priority>high</priority>")
    found, warnings, _ = read(urlset(*entries))
    assert [entry.loc for entry in found] == [f"{SITE}/p?a={n}&b=2" for n in range(6_000)]
    assert warnings == [
        "sitemap.xml, line 5503: The priority 'high' is not of the form 0.8, and was dropped."
    ]


def test_values_come_as_w3c_text_and_floats():
    more = "<priority> 0,5 </priority><changefreq>Daily</changefreq><lastmod>3.4.2025</lastmod>"
    leap, empty = "<lastmod>2024-02-29</lastmod>", "<lastmod/><priority></priority>"
    entries = read(urlset(url("/a", more), url("/b", leap), url("/c", empty)), date_order="dmy")[0]
    assert entries == [
        Entry(AB[0], "2025-04-03", "daily", 0.5),
        Entry(AB[1], "2024-02-29"),
        Entry(f"{SITE}/c"),
    ]


def test_warnings_go_to_the_warnings_module_unless_taken():
    with pytest.warns(UserWarning, match="line 3: The entry has no URL"):
        assert len(list(read_sitemap(saved(urlset("<url/>", "/a"))))) == 1


def test_a_broken_entry_spoils_only_itself():
    image = f"<image:image><image:loc>{SITE}/i.png</image:loc></image:image>"
    entries, _, missing = read(urlset(url("/a", "<image:image><b>"), url("/b", image)))
    assert [(e.loc, len(e.images)) for e in entries] == [(AB[0], 0), (AB[1], 1)]
    assert "line 3: This entry is not well-formed" in missing


@pytest.mark.parametrize(
    "entry", [f"<loc>{SITE}/x</loc>", url("/a", f"<loc>{SITE}/x</loc>"), f"<page>{SITE}/x</page>"]
)
def test_a_url_that_is_skipped_is_never_skipped_in_silence(entry):
    assert "line 3" in read(urlset(entry, "/b"))[2]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_anywhere_gives_only_whole_urls_and_says_so(pack):
    expected = [f"{SITE}/é{number}" for number in range(4)]
    raw = pack(urlset(*expected).strip().encode())
    counts = set()
    for end in range(0, len(raw), 3):
        entries, _, missing = read(raw[:end])
        assert [entry.loc for entry in entries] == expected[: len(entries)]
        assert missing
        counts.add(len(entries))
    assert {0, 4} <= counts


def test_unpacking_stops_at_the_cap(monkeypatch):
    monkeypatch.setattr("sitemill.formats.sitemap.packing.MAX_UNPACKED", 2**20)
    entries, _, missing = read(gzip.compress(urlset("/a", "<!---->" + " " * 2**21, "/b").encode()))
    assert [entry.loc for entry in entries] == AB[:1]
    assert "over 1 MB" in missing


def test_entities_are_never_expanded():
    saved("hidden", "secret.txt")
    doctype = '<!DOCTYPE urlset [<!ENTITY a "inner"><!ENTITY b SYSTEM "secret.txt">]><urlset'
    entries, _, missing = read(urlset("/&a;", "/&b;").replace("<urlset", doctype))
    assert [entry.loc for entry in entries] == [f"{SITE}/&a;", f"{SITE}/&b;"]
    assert "never expanded" in missing


def test_images_and_alternates_survive_read_write_read():
    images = "".join(
        f"<image:image><image:loc>{SITE}/{n}?w=1&amp;h=2</image:loc></image:image>" for n in "123"
    )
    first = read(urlset(url("/a", images + link("de", "/b") + link("en", "/a"))), "in.xml")[0]
    assert first[0].images == tuple(Image(f"{SITE}/{n}?w=1&h=2") for n in "123")
    assert first[0].alternates == (Alternate("de", AB[1]), Alternate("en", AB[0]))
    sitemill.write_sitemap(first, "out")
    assert list(read_sitemap("out")) == first


def test_build_merges_and_repairs_sitemaps(cli):
    saved("\n" + urlset("/a?x=1&y=2"), "one.xml")
    saved(urlset(url("/b", "<priority>0,8</priority>")).encode("utf-16"), "two.xml")
    assert cli("build", "one.xml", "two.xml", "-o", "out").exit_code == 0
    assert published.values("priority", "out", SITE) == {"/a?x=1&y=2": None, "/b": "0.8"}
    assert sitemill.check("out").findings == []


def test_the_command_gives_every_field_as_json_lines_or_csv(cli):
    saved(urlset(url("/a", "<priority>1</priority>" + link("de", "/b")), "=1+1"))
    alternates = [{"hreflang": "de", "href": AB[1]}]
    lines = cli("read", "sitemap.xml", "--format", "jsonl").stdout.splitlines()
    assert json.loads(lines[0]) == {"loc": AB[0], "priority": 1.0, "alternates": alternates}
    rows = list(csv.DictReader(io.StringIO(cli("read", "sitemap.xml", "--format", "csv").stdout)))
    assert json.loads(rows[0]["alternates"]) == alternates
    assert [row["loc"] for row in rows] == [AB[0], "'=1+1"]


def test_a_url_stays_on_one_line_and_cannot_drive_the_terminal(cli):
    result = cli("read", "-", input=urlset("/a&#10;b\x9b2J"))
    assert result.stdout == f"{SITE}/a\ufffdb\ufffd2J\n"


def test_a_closed_pipe_ends_the_command_quietly():
    saved(urlset(*(f"/{number}" for number in range(20_000))))
    command = [sys.executable, "-m", "sitemill", "read", "sitemap.xml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == f"{SITE}/0".encode()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_missing_file_is_a_usage_error(cli):
    result = cli("read", "sitemap.xml")
    assert result.exit_code == 2
    assert "There is no file or folder 'sitemap.xml'" in result.stderr


@given(st.data())
def test_no_damage_makes_reading_or_checking_crash(data):
    raw = urlset(url("/a", "<lastmod>2024-01-01</lastmod>" + link("de", "/b")), "/b").encode()
    markup = st.sampled_from([b"<", b">", b"&", b'"', b":", b"<!--", b"<url>", b"</urlset>"])
    for _ in range(3):
        at, cut = data.draw(st.integers(0, len(raw))), data.draw(st.integers(0, 12))
        raw = raw[:at] + data.draw(markup | st.binary(max_size=3)) + raw[at + cut :]
    count = 0
    with suppress(IncompleteError):
        for _ in read_sitemap(saved(raw), on_warning=str):
            count += 1
    assert sitemill.check("sitemap.xml").urls == count


@pytest.mark.parametrize("damage", [b"\xc3", b"\xe6\x97", b"\xe9", "\ufffd".encode()])
@pytest.mark.parametrize("kind", ["urlset", "one line", "text", "feed"])
def test_a_damaged_character_costs_only_its_own_url(kind, damage):
    paths = "/a~", "/café", "/日本語"
    items = "".join(f"<item><link>{SITE}{path}</link></item>" for path in paths)
    content = {
        "urlset": urlset(*paths),
        "one line": urlset(*paths).replace("\n", ""),
        "text": "\n".join(SITE + path for path in paths),
        "feed": f"<rss><channel>{items}</channel></rss>",
    }[kind]
    entries, _, missing = read(content.encode().replace(b"~", damage))
    assert [entry.loc for entry in entries] == [f"{SITE}/café", f"{SITE}/日本語"]
    assert f"'{SITE}/a\ufffd' has a damaged character" in missing


def test_a_list_that_ends_within_a_character_loses_its_last_url():
    entries, _, missing = read(f"{SITE}/a\n{SITE}/café".encode()[:-1])
    assert [entry.loc for entry in entries] == AB[:1] and "damaged" in missing


def test_damage_outside_a_url_loses_nothing_and_a_damaged_image_goes():
    image = "<image:image><image:loc>{}</image:loc><image:title>Cut ~</image:title></image:image>"
    content = urlset(url("/café", image.format(f"{SITE}/é.jpg"))).encode()
    assert locs(content.replace(b"~", b"\xc3")) == [f"{SITE}/café"]
    (entry,), _, missing = read(content.replace(b"\xa9.jpg", b".jpg"))
    assert (entry.loc, entry.images) == (f"{SITE}/café", ()) and "damaged" in missing
