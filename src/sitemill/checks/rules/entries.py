"""Rules about URLs, their values, and indexes."""

from sitemill.checks.registry import define

define(
    "missing-loc",
    "error",
    "An entry has no URL.",
    "Give it a `<loc>`, or remove it.",
)
define(
    "relative-url",
    "error",
    "URLs must be absolute.",
    "Write it in full, such as `https://example.com/page`.",
)
define(
    "invalid-url",
    "error",
    "The value is not an http or https address.",
    "Write one full address, such as `https://example.com/page`, with a space as %20 and a "
    "percent sign as %25.",
)
define(
    "url-length",
    "error",
    "A URL must have from 12 to 2,047 characters.",
    "Give the page another address, or leave it out.",
)
define(
    "url-credentials",
    "error",
    "A URL holds a user name or a password, for everyone to read.",
    "Take them out of the URL, and change the password.",
)
define(
    "url-not-encoded",
    "warning",
    "A URL holds characters that must be percent-encoded.",
    "Percent-encode them as UTF-8; `sitemill build FILE` does that.",
)
define(
    "url-fragment",
    "warning",
    "Search engines ignore all that follows `#`.",
    "List the page without it.",
)
define(
    "escaped-twice",
    "warning",
    "An `&` was escaped twice, which makes another URL.",
    "Write `&amp;` in the file, not `&amp;amp;`.",
)
define(
    "sitemap-as-page",
    "warning",
    "A sitemap is listed as if it were a page, so its own URLs are never read.",
    "List sitemaps in a `<sitemapindex>`, each as a `<sitemap>`.",
)
define(
    "duplicate-url",
    "warning",
    "A URL is listed more than once in one file.",
    "List it once.",
)
define(
    "in-two-sitemaps",
    "info",
    "A URL is also in another sitemap. That does no harm, but blurs each file's statistics.",
    "List it in one file, unless the other is a news or recent-changes sitemap.",
)
define(
    "local-address",
    "warning",
    "The URLs are on a development address, which no search engine can reach.",
    "Generate the sitemap with the public address (`sitemill build --base-url`).",
)
define(
    "scheme-mismatch",
    "error",
    "A URL and its sitemap differ in http and https.",
    "Use the scheme that the site redirects to, for the sitemap and for every URL in it.",
)
define(
    "www-mismatch",
    "error",
    "A URL and its sitemap differ in www.",
    "Use the host that the site redirects to, for the sitemap and for every URL in it.",
)
define(
    "other-host",
    "error",
    "A sitemap may list the URLs of only one host and port.",
    "Move these URLs to a sitemap of their own site.",
)
define(
    "cross-site",
    "warning",
    "The sitemap lies on another host than what it lists, and that host was not seen to allow it.",
    "Name the sitemap in that host's robots.txt (--live looks there), or verify both hosts in "
    "Search Console.",
)
define(
    "out-of-scope",
    "warning",
    "A sitemap covers only its own folder and what lies below it.",
    "Move the sitemap to the site's root, name it in robots.txt, or submit it in Search Console.",
)
define(
    "blocked-by-robots",
    "error",
    "robots.txt forbids Googlebot a URL that the sitemap lists.",
    "Take the URL out of the sitemap, or change the rule.",
)
define(
    "bad-date",
    "error",
    "A date is not in the W3C form.",
    "Write 2025-03-01 or 2025-03-01T10:00:00+01:00, or leave the element out.",
)
define(
    "partial-date",
    "warning",
    "A date is allowed by only one of the W3C's note and the schema, so some readers reject it.",
    "Write a whole date, or a time with seconds and a zone: 2025-03-01T10:00:00+01:00.",
)
define(
    "lastmod-future",
    "warning",
    "A page cannot have changed in the future.",
    "Check the clock and the time zone, and leave out posts that are only scheduled.",
)
define(
    "lastmod-zero",
    "warning",
    "The first day of 1970 is what software writes when it has no date.",
    "Leave lastmod out where the date is not known.",
)
define(
    "lastmod-all-equal",
    "warning",
    "Over ten pages all have the same lastmod, give or take a minute. Google ignores such dates.",
    "Give each page the time at which its content last changed, or no lastmod.",
)
define(
    "lastmod-all-now",
    "warning",
    "Every lastmod is the time at which the sitemap was made. Google ignores such dates.",
    "Give each page the time at which its content last changed, or no lastmod.",
)
define(
    "bad-changefreq",
    "error",
    "changefreq is not one of the seven words.",
    "Write always, hourly, daily, weekly, monthly, yearly or never, in lower case and without "
    "spaces.",
)
define(
    "bad-priority",
    "error",
    "priority is not a number from 0 to 1.",
    "Write a number from 0.0 to 1.0, with a point, such as 0.8.",
)
define(
    "child-failed",
    "error",
    "A sitemap that an index or robots.txt names cannot be read.",
    "Publish it, or stop naming it.",
)
define(
    "child-not-checked",
    "warning",
    "A local index names a sitemap that lies elsewhere. A local file never causes a request.",
    "Check the index by its web address, or save the child beside it.",
)
define(
    "nested-index",
    "error",
    "Google does not follow an index within an index.",
    "List its children in the outer index, or name it in robots.txt instead.",
)
define(
    "index-loop",
    "error",
    "An index or a robots.txt names itself, directly or through another.",
    "Remove the entry that leads back.",
)
