"""Usage: read_scrapy.py FILE... Prints how many entries have a date."""

import sys
from pathlib import Path

from scrapy.utils.sitemap import Sitemap

sitemaps = (Sitemap(Path(path).read_bytes()) for path in sys.argv[1:])
print(sum(1 for sitemap in sitemaps for entry in sitemap if entry["lastmod"]))
