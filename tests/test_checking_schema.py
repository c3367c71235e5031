"""Our writer, reader and checks against one another, and against the schemas."""

import random
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import sitemill
from sitemill import Alternate, Entry, Image, News, Video
from tests.support import published
from tests.support.needs import program, shared
from tests.support.sitemaps import SITE, index, saved

NOW = datetime(2025, 6, 1, tzinfo=UTC)
MUTATIONS = 700

addresses = st.from_regex(r"/[a-z0-9/'(,+]{0,8}(%C3%A9)?(\?a=[0-9]&copy=2)?", fullmatch=True).map(
    SITE.__add__
)
characters = st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("<>&\"']\n\t")
texts = st.text(characters, min_size=1, max_size=12).map(str.strip).filter(bool)
moments = st.datetimes(datetime(2001, 1, 1), datetime(2025, 1, 1))
dates = moments.map(lambda m: str(m.date())) | moments.map(lambda m: f"{m:%Y-%m-%dT%H:%M:%S}+02:00")
videos = st.builds(
    Video,
    addresses,
    texts,
    texts,
    content_loc=st.just(f"{SITE}/v.mp4"),
    duration=st.none() | st.integers(1, 28_800),
    rating=st.none() | st.sampled_from([0.0, 4.2, 5.0]),
    view_count=st.none() | st.integers(0, 10**9),
    publication_date=st.none() | dates,
    expiration_date=st.none(),
    tags=st.lists(texts, max_size=2).map(tuple),
    family_friendly=st.none() | st.booleans(),
    restriction=st.none() | st.just("allow US CA"),
    uploader=st.none() | texts,
    platform=st.none() | st.just("deny tv"),
    live=st.none() | st.booleans(),
)


@st.composite
def entries(draw):
    loc = draw(addresses)
    images = st.builds(Image, addresses, caption=st.none() | texts)
    return Entry(
        loc,
        draw(st.none() | dates),
        draw(st.none() | st.sampled_from(["daily", "never"])),
        draw(st.none() | st.integers(0, 100).map(lambda hundredths: hundredths / 100)),
        tuple(draw(st.lists(images, max_size=2, unique=True))),
        tuple(draw(st.lists(videos, max_size=1))),
        draw(st.none() | st.builds(News, texts, st.just("de"), st.just("2025-05-31"), texts)),
        draw(st.sampled_from([(), (Alternate("en-GB", loc),)])),
    )


@given(st.lists(entries(), min_size=1, max_size=4, unique_by=lambda e: e.loc), st.booleans())
def test_what_we_write_reads_back_equal_and_passes_check_and_the_schemas(written, gzip):
    folder = mkdtemp(dir=".")
    sitemill.write_sitemap(written, folder, base_url=SITE, gzip=gzip, max_urls=3, now=NOW)
    read = sitemill.read_sitemap(folder, on_warning=pytest.fail)
    assert {entry.loc: entry for entry in read} == {entry.loc: entry for entry in written}
    report = sitemill.check(folder, now=NOW)
    assert (report.errors, report.warnings, report.urls) == (0, 0, len(written))
    published.assert_valid(folder)


def rich_sitemap():
    video = Video(
        f"{SITE}/t.jpg",
        "Title",
        "Words",
        player_loc=f"{SITE}/play",
        duration=60,
        rating=4.5,
        view_count=7,
        publication_date="2024-02-29",
        tags=("a", "b"),
        restriction="allow US",
        uploader="Ann",
        uploader_info=f"{SITE}/ann",
        live=False,
    )
    sitemill.write_sitemap(
        [
            Entry(f"{SITE}/a?b=1&c=2", "2024-05-06T07:08:09+02:00", "daily", 0.5),
            Entry(f"{SITE}/b", "2024-05-06", images=[f"{SITE}/i.png"], videos=[video]),
            Entry(f"{SITE}/c", news=News("Post", "en", "2025-05-31", "Title")),
            Entry(f"{SITE}/d", alternates=[Alternate("en", f"{SITE}/d")]),
        ],
        "rich",
        now=NOW,
    )
    return Path("rich/sitemap.xml").read_text("utf-8")


def mutate(text, chance):
    """One slip: in a character, a tag, a value or an element."""
    noise = [*"<>&\"'/ %#[]:.-=1aZé\n\x01", "]]>", "<!--", "<a/>", ' a="1"', "&#0;", "<?x?>", ""]
    pattern = chance.choice(
        [r".", r"<[^>]*>", r"(?<=>)[^<]+", r"<([\w:]+)[^>]*>.*?</\1>", r"(?=>)"]
    )
    first, second = (chance.choice(list(re.finditer(pattern, text, re.S))) for _ in "12")
    piece = first[0]
    put = chance.choice([chance.choice(noise), piece + chance.choice(noise), second[0], piece * 2])
    put = chance.choice([put, put, put, piece.upper(), second[0] + piece])
    return text[: first.start()] + put + text[first.end() :]


def rejected_by_xmllint(names, is_index):
    schemas = sorted(shared("data/xsd").glob("*.xsd"), reverse=True)  # xml.xsd first
    imports = "".join(
        f'<import namespace="{etree.parse(path).getroot().get("targetNamespace")}"'
        f' schemaLocation="{path.as_uri()}"/>'
        for path in schemas
        if ("siteindex" in path.name) == is_index
    )
    saved(f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{imports}</schema>', "all.xsd")
    command = [program("xmllint"), "--nonet", "--noout", "--schema", "all.xsd", *names]
    said = subprocess.run(command, capture_output=True, check=False).stderr.decode(errors="replace")
    return sorted(set(names) - set(re.findall(r"^(\S+) validates$", said, re.M)))


@pytest.mark.parametrize("is_index", [False, True])
def test_what_xmllint_rejects_check_reports(is_index):
    dated = index(f"{SITE}/a", f"{SITE}/b").replace("</loc>", "</loc><lastmod>2024-05-06</lastmod>")
    original, chance = dated if is_index else rich_sitemap(), random.Random(4)
    names = [saved(mutate(original, chance), f"{number}.xml") for number in range(MUTATIONS)]
    rejected = rejected_by_xmllint([saved(original, "original.xml"), *names], is_index)
    assert "original.xml" not in rejected
    assert len(rejected) > MUTATIONS / 2

    def passes(name):
        report = sitemill.check(name, now=NOW, skip="child-not-checked")
        return not (report.errors or report.warnings)

    assert passes("original.xml")
    assert [Path(name).read_text("utf-8") for name in filter(passes, rejected)] == []
