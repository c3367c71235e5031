"""Generated blogs: seeded, so that every run and every tool sees the same bytes."""

import random
import re
from datetime import UTC, datetime, timedelta
from itertools import accumulate, product
from pathlib import Path

PAGE_BYTES = 25_000
FIXED_LINKS = 40  # header, sidebar and footer: the same on every page
OWN_LINKS = 60  # in the article and under it
BRANCHING = 20

_COMMON = "the of and to a in is that for it with as on was at by this from we are or an".split()
_SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va wen dor lin mar".split()
_RARE = ["".join(parts) for size in (2, 3) for parts in product(_SYLLABLES, repeat=size)]
random.Random(0).shuffle(_RARE)
WORDS = _COMMON + _RARE
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SECTIONS = "travel food garden craft books music science outdoors".split()

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} | Field Notes</title>
<meta name="description" content="{summary}">
<meta property="og:title" content="{title}">
<meta property="article:modified_time" content="{date}">
<link rel="canonical" href="{path}">
<link rel="stylesheet" href="/style.css">
<script>document.documentElement.className = "js";</script>
</head>
<body class="post-template">
<header class="site-header"><p class="site-title">Field Notes</p>
<nav aria-label="Main"><ul class="menu">{menu}</ul></nav></header>
<main id="content"><article class="post">
<h1 class="post-title">{title}</h1>
<p class="byline">Updated <time datetime="{date}">{date:.10}</time></p>
<figure><img src="/photo.svg" alt="{title}" width="800" height="450"></figure>
<div class="post-content">
{text}
</div></article>
<nav class="related" aria-label="Related"><h2>Read next</h2><ul>{related}</ul></nav></main>
<aside class="sidebar"><h2>Popular</h2><ul>{popular}</ul></aside>
<footer class="site-footer"><ul>{footer}</ul><p>&copy; Field Notes</p></footer>
</body>
</html>
"""


def slug(number: int) -> str:
    return "-".join(_RARE[(number * step + step) % len(_RARE)] for step in (7, 131, 977))


def page_path(number: int) -> str:
    return f"/{SECTIONS[number % len(SECTIONS)]}/{slug(number)}-{number}/" if number else "/"


def write_site(folder: Path, pages: int) -> None:
    """A blog of `pages` files. Page n links to pages 20n+1 to 20n+20, so all are reachable."""
    paths = [page_path(number) for number in range(pages)]
    titles = [f"{slug(n).replace('-', ' ').capitalize()} {n}" for n in range(pages)]
    links = [f'<a href="{path}">{title}</a>' for path, title in zip(paths, titles, strict=True)]
    fixed = [links[number % pages] for number in range(FIXED_LINKS)]
    for number, path in enumerate(paths):
        rng = random.Random(number)
        children = links[number * BRANCHING + 1 : (number + 1) * BRANCHING + 1]
        own = children + rng.choices(links, k=OWN_LINKS - len(children))
        _write(folder / path[1:] / "index.html", _page(rng, path, titles[number], fixed, own))
    _write_assets(folder)


def write_template_site(folder: Path) -> None:
    """Two files from which nginx makes a blog of any size; see `template_settings`.

    Page n links to the pages numbered n0 to n9, and to others made from its own digits.
    """
    rng = random.Random(0)
    n, parent, tail = (f'<!--# echo var="{name}" -->' for name in ("n", "parent", "tail"))
    fixed = [_note_link(number) for number in range(1, FIXED_LINKS + 1)]
    own = [_note_link(f"{parent}{digit}") for digit in range(10)]
    own += [_note_link(f"{number}{tail}") for number in range(10, 10 + OWN_LINKS - 20)]
    children = [_note_link(f"{n}{digit}") for digit in range(10)]
    for name, first in (("branch", children), ("leaf", own[:10])):
        page = _page(rng, f"/notes/{n}/", f"Note {n}", fixed, first + own)
        _write(folder / f"{name}.html", page)
    _write(folder / "index.html", _page(rng, "/", "Home", fixed, (fixed * 2)[:OWN_LINKS]))
    _write_assets(folder)


def template_settings(digits: int) -> str:
    """The nginx settings that serve a template site of 10 ** digits pages (at least 1,000)."""
    return f"""
    ssi on; set $parent 1; set $tail "";
    if ($uri ~ "^/notes/([0-9]+)[0-9]/$") {{ set $parent $1; }}
    if ($uri ~ "^/notes/[0-9]{{2}}([0-9]+)/$") {{ set $tail $1; }}
    rewrite "^/notes/(?<n>[1-9][0-9]{{0,{digits - 2}}})/$" /branch.html break;
    rewrite "^/notes/(?<n>[1-9][0-9]{{{digits - 1}}})/$" /leaf.html break;
    """


def _note_link(number: int | str) -> str:
    return f'<a href="/notes/{number}/">Another note</a>'


def _page(rng: random.Random, path: str, title: str, fixed: list[str], own: list[str]) -> str:
    date = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=rng.randrange(150_000_000))
    parts = {
        "title": title,
        "path": path,
        "date": date.isoformat(),
        "summary": _sentence(rng),
        "menu": _items(fixed[:10]),
        "popular": _items(fixed[10:30]),
        "footer": _items(fixed[30:]),
        "related": _items(own[:BRANCHING]),
    }
    room = PAGE_BYTES - len(_as_served(_PAGE.format(text="", **parts)))
    return _PAGE.format(text=_article(rng, own[BRANCHING:], room), **parts)


def _article(rng: random.Random, links: list[str], room: int) -> str:
    """Paragraphs that hold the links and fill about `room` bytes."""
    blocks, size = [], 0
    for count, link in enumerate(links, 1):
        block = f"<h2>{_sentence(rng)[:40]}</h2>\n" if count % 8 == 1 else ""
        block += f"<p>{_sentence(rng)} <em>See</em> {link}."
        while size + len(_as_served(block)) + 50 < room * count / len(links):
            block += " " + _sentence(rng)
        blocks.append(block + "</p>")
        size += len(_as_served(block)) + 5
    return "\n".join(blocks)


def _as_served(html: str) -> str:
    return re.sub("<!--#.*?-->", "12345", html) if "<!--#" in html else html


def _sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(WORDS, cum_weights=_ZIPF, k=rng.randint(8, 22))).capitalize() + "."


def _items(links: list[str]) -> str:
    return "".join(f'<li class="item">{link}</li>\n' for link in links)


def _write_assets(folder: Path) -> None:
    _write(folder / "robots.txt", "User-agent: *\nDisallow: /admin/\nDisallow: /*?replytocom=\n")
    _write(folder / "style.css", "body { font: 1rem/1.5 system-ui; max-width: 45rem }\n")
    _write(folder / "photo.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>\n')


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
