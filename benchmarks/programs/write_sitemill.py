"""Usage: write_sitemill.py TSV. Writes gzipped sitemaps into `out`."""

import sys

from sitemill import Entry, write_sitemap

with open(sys.argv[1], encoding="utf-8") as file:
    next(file)
    rows = (line.split("\t") for line in file)
    entries = (Entry(loc, at, often, float(priority)) for loc, at, often, priority in rows)
    write_sitemap(entries, "out", base_url="https://example.com", gzip=True)
