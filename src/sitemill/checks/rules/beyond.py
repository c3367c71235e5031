"""Rules about extensions, robots.txt and the listed pages."""

from sitemill.checks.registry import define

define(
    "missing-field",
    "error",
    "An image, a video, a news article or an alternate lacks a field that Google requires.",
    "Add the field, or remove the item.",
)
define(
    "extension-value",
    "error",
    "A field of an image, a video, a news article or an alternate has a value that is not allowed.",
    "Correct the value, or remove the field if it is optional.",
)
define(
    "extension-schema",
    "warning",
    "Google accepts this order of fields or this length, but its own schema does not.",
    "Follow the schema, so that every validator agrees.",
)
define(
    "too-many-items",
    "error",
    "A URL has over 1,000 images or several news articles, or a file has over 1,000 news articles.",
    "Keep within the limit; split a news sitemap into several files.",
)
define(
    "deprecated-field",
    "info",
    "Google no longer reads this field.",
    "It can be removed.",
)
define(
    "stale-news",
    "warning",
    "A news sitemap is for the articles of the last two days.",
    "Remove `<news:news>` from older articles. Their URLs can stay.",
)
define(
    "hreflang-code",
    "error",
    "The code is not an ISO 639-1 language with an optional script and country, or x-default.",
    "Write it like de, en-GB or zh-Hant. Britain is GB; a country alone, EU and es-419 do not "
    "work.",
)
define(
    "hreflang-repeated",
    "error",
    "One language code leads to two URLs.",
    "Keep one URL for each code.",
)
define(
    "hreflang-self",
    "warning",
    "A page's alternates must include the page itself.",
    "Add an `<xhtml:link>` for the page's own language.",
)
define(
    "hreflang-return",
    "error",
    "An alternate does not link back, so Google ignores the pair.",
    "Give every version of the page the same full set of alternates.",
)
define(
    "hreflang-unlisted",
    "warning",
    "An alternate on the same site is in none of the files checked, so no return link was seen.",
    "List it with the same set of alternates, or check all the sitemaps together.",
)
define(
    "robots-unreadable",
    "error",
    "Crawlers cannot read robots.txt, or not all of it.",
    "Serve it with status 200, as UTF-8 text of at most 500 KiB.",
)
define(
    "robots-typo",
    "warning",
    "A line of robots.txt is misspelled or has no colon. Some crawlers skip it.",
    "Write it as `Field: value`.",
)
define(
    "robots-ignored",
    "warning",
    "Crawlers ignore a line of robots.txt, or the whole file.",
    "Correct it or remove it.",
)
define(
    "robots-relative-sitemap",
    "error",
    "A Sitemap line must hold a full address.",
    "Write `Sitemap: https://example.com/sitemap.xml`.",
)
define(
    "robots-blocks-site",
    "error",
    "robots.txt keeps Googlebot off the whole site.",
    "Remove the rule, unless the site is meant to stay out of search.",
)
define(
    "robots-no-sitemap",
    "info",
    "robots.txt names no sitemap, so search engines must be told of it one by one.",
    "Add `Sitemap: https://example.com/sitemap.xml`; `sitemill build --robots` does that.",
)
define(
    "listed-broken",
    "error",
    "With --live: a listed URL answers with an error, or not at all.",
    "Mend the page, or take it out of the sitemap.",
)
define(
    "listed-redirect",
    "warning",
    "With --live: a listed URL redirects.",
    "List the address that it leads to instead.",
)
define(
    "listed-noindex",
    "error",
    "With --live: a listed page is marked noindex.",
    "Take it out of the sitemap, or remove the noindex.",
)
define(
    "listed-not-canonical",
    "warning",
    "With --live: a listed page names another URL as its canonical.",
    "List the canonical URL instead.",
)
define(
    "listed-not-fetched",
    "warning",
    "With --live: a listed URL was not judged. robots.txt forbids it, it looks like an action, "
    "or the server limits the rate.",
    "Look at it yourself. If the server limits the rate, try again with a lower --concurrency.",
)
