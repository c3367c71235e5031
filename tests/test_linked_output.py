"""An output whose files are symbolic links."""

import os
from pathlib import Path

import pytest

import sitemill
from tests.support import published
from tests.support.sitemaps import SITE

AB = [f"{SITE}/a", f"{SITE}/b"]


@pytest.fixture(autouse=True)
def folders():
    Path("out").mkdir()
    Path("shared").mkdir()


def test_a_link_stays_and_the_file_behind_it_is_replaced():
    Path("out/sitemap.xml").symlink_to("../shared/sitemap.xml")
    for count in 1, 2:
        sitemill.build(AB[:count], output="out")
        assert Path("out/sitemap.xml").is_symlink()
        assert published.locs("shared") == AB[:count]
    assert sitemill.build(AB, output="out").outcome == "unchanged"
    assert os.listdir("shared") == os.listdir("out") == ["sitemap.xml"]


def test_a_link_to_another_file_of_the_set_does_not_overwrite_that():
    Path("out/sitemap.xml").symlink_to("sitemap-1.xml")
    sitemill.build(AB, output="out", max_urls=1)
    assert published.locs("out") == AB


def test_a_link_to_a_file_of_another_name_is_not_written_through():
    Path("shared/pom.xml").write_text("<project/>")
    Path("out/sitemap.xml").symlink_to("../shared/pom.xml")
    sitemill.build(AB, output="out")
    assert (Path("shared/pom.xml").read_text(), published.locs("out")) == ("<project/>", AB)
