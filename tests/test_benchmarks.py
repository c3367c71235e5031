"""The benchmarks' inputs are what they claim, and their checks can fail."""

from pathlib import Path

import pytest

from benchmarks import sites
from benchmarks.commands import all_pages, build
from benchmarks.measure import BenchmarkError, Figures, Row, measure

SITE = "https://example.com"


def test_a_generated_page_has_the_stated_size_and_links(tmp_path):
    sites.write_site(tmp_path, 30)
    pages = [path.read_text() for path in tmp_path.rglob("*.html")]
    assert len(set(pages)) == 30
    assert all(page.count("<a ") == 100 and abs(len(page) - 25_000) < 500 for page in pages)


@pytest.mark.parametrize(
    ("right", "wrong"), [("-1/", "-9/"), (sites.page_path(1), "/"), ("lastmod", "other")]
)
def test_a_wrong_sitemap_fails_the_check(cli, right, wrong):
    sites.write_site(Path("site"), 3)
    cli("build", "site", "--base-url", SITE, "-o", "out")
    all_pages(3)(Path())
    sitemap = Path("out/sitemap.xml")
    sitemap.write_text(sitemap.read_text().replace(right, wrong))
    with pytest.raises(BenchmarkError, match="Wrong result"):
        all_pages(3)(Path())


def test_a_measured_command_is_verified(tmp_path):
    sites.write_site(tmp_path, 3)
    command = build(all_pages(4), tmp_path, "--base-url", SITE)
    with pytest.raises(BenchmarkError, match="3 URLs, not the 4 wanted"):
        measure(Row("Scan", command, Figures("none")), runs=1)
