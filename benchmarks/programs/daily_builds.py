"""Usage: daily_builds.py URLS DAYS. Each day 1% of the URLs change, and 0.2% are replaced."""

import random
import sys
from datetime import UTC, datetime, timedelta

from sitemill import Entry, build

count, days = map(int, sys.argv[1:])
rng, start = random.Random(0), datetime(2024, 1, 1, tzinfo=UTC)
entries = [Entry(f"https://example.com/products/item-{n}", "2023-12-31") for n in range(count)]
for day in range(days):
    now = start + timedelta(day)
    for entry in rng.sample(entries, count // 100):
        entry.lastmod = now.date().isoformat()
    for entry in rng.sample(entries, count // 500):
        entry.loc = f"{entry.loc.partition('?')[0]}?edition={day}"
    report = build(entries, output="out", now=now)
print(report.listed)
