"""Rules about a file as a whole, and its XML."""

from sitemill.checks.registry import define

define(
    "unreachable",
    "error",
    "The sitemap cannot be fetched or opened.",
    "Check the address, and that it answers 200 to anyone.",
)
define(
    "not-a-sitemap",
    "error",
    "The file is a web page, is empty, or is something else.",
    "Put the sitemap's own XML here. A web page in its place is usually an error page, a login "
    "or a firewall.",
)
define(
    "cut-short",
    "error",
    "The file ends in the middle, so URLs are missing.",
    "Generate or upload it again. The usual cause is a script that ran out of time or memory.",
)
define(
    "packing",
    "warning",
    "The name and the packing disagree, or other bytes follow the gzip stream.",
    "Name a gzipped file .gz and no other, and serve it as it is, without Content-Encoding.",
)
define(
    "packed-twice",
    "error",
    "The file is gzipped more than once.",
    "Gzip it once, and keep the web server from compressing .gz files again.",
)
define(
    "encoding",
    "error",
    "Sitemaps must be UTF-8.",
    "Sitemaps must be UTF-8: save it so (in Notepad: Save As, Encoding), and declare "
    '`encoding="UTF-8"`.',
)
define(
    "too-large",
    "error",
    "The file is over 52,428,800 bytes unpacked, or past another limit of the reader.",
    "Split it and list the parts in an index; `sitemill build FILE` does that.",
)
define(
    "too-many-urls",
    "error",
    "The file has over 50,000 entries.",
    "Split it and list the parts in an index; `sitemill build FILE` does that.",
)
define(
    "empty-sitemap",
    "error",
    "The file lists nothing.",
    "List at least one URL, or take the file down.",
)
define(
    "outside-xml",
    "error",
    "Something stands before the XML declaration or after the closing tag.",
    "Remove it. The usual causes are a blank line outside `<?php ?>` in a theme or plugin, "
    "PHP's display_errors, and a cache or host that adds to every page.",
)
define(
    "script-message",
    "error",
    "The script that makes the sitemap printed an error message into it.",
    "Update or mend the plugin or theme that the message names, and turn off PHP's "
    "display_errors (in WordPress, WP_DEBUG_DISPLAY).",
)
define(
    "malformed-xml",
    "error",
    "The XML is not well-formed, so search engines stop reading at this point.",
    "Close every tag, quote every attribute, and write `<` in text as `&lt;`.",
)
define(
    "curly-quotes",
    "error",
    "An attribute has typographic quotes, as word processors make them.",
    'Retype them as straight quotes (") in a plain text editor.',
)
define(
    "bare-ampersand",
    "error",
    "An `&` is not escaped.",
    "Write `&amp;`. Search engines read that as a plain `&`.",
)
define(
    "html-entity",
    "error",
    "XML knows only five named entities.",
    "Remove it, or write the character itself in UTF-8.",
)
define(
    "bad-character",
    "error",
    "The file holds a control character that XML forbids.",
    "Remove it from the data that the sitemap is made of.",
)
define(
    "doctype",
    "warning",
    "A sitemap has no DOCTYPE, and entities declared in one are not expanded.",
    "Remove the DOCTYPE, and write each value out in full.",
)
define(
    "namespace",
    "error",
    "A namespace is missing, old or misspelled. It is a name, and must match to the letter.",
    "Use the exact namespace, with `http://`, and declare each prefix on the root element.",
)
define(
    "unexpected-content",
    "error",
    "An element, an attribute, a line or some text is not allowed where it stands.",
    "Correct its spelling, move it or remove it.",
)
define(
    "unknown-extension",
    "warning",
    "An element or an attribute belongs to no extension that search engines document.",
    "Remove it, unless some other reader of the sitemap needs it.",
)
define(
    "element-order",
    "error",
    "The schema fixes the order of an entry's elements.",
    "Write loc, lastmod, changefreq and priority in this order, and extensions after them.",
)
