"""Usage: read_sitemill.py FILE... Prints how many entries have a date."""

import sys

from sitemill import read_sitemap

if __name__ == "__main__":
    print(sum(1 for path in sys.argv[1:] for entry in read_sitemap(path) if entry.lastmod))
