"""A small site with nothing wrong, for tests to spoil in one way at a time."""

import random
from datetime import UTC, datetime
from itertools import product

from tests.support.site import Reply

NOW = datetime(2025, 6, 1, tzinfo=UTC)
SUBJECTS = {"/": "Gardening", "/roses": "Roses", "/beans": "Beans", "/tools": "Spades"}
_WORDS = ["".join(p) for p in product("ba ce di fo gu ha ki lo mu na pe ri so".split(), repeat=3)]


def prose(subject, words=150, seed=None):
    """Words that no other subject shares in this order. Every 25th is the subject."""
    rng = random.Random(seed or subject)
    return " ".join(rng.choice(_WORDS) if n % 25 else subject.lower() for n in range(words))


def article(
    subject, more="", *, title=None, description=None, head="", text=None, nav=SUBJECTS, h1=None
):
    title = f"{subject} | Field Notes" if title is None else title
    if description is None:
        description = f"What we have learned about {subject} over the years."
    h1 = f"<h1>{subject}</h1>" if h1 is None else h1
    links = "".join(f'<a href="{path}">{SUBJECTS.get(path, path)}</a> ' for path in nav)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta name="description" content="{description}">{head}</head><body><nav>{links}</nav>'
        f"<main>{h1}<p>{prose(subject) if text is None else text}</p>{more}</main></body></html>"
    )


def dated(day):
    return f'<meta property="article:modified_time" content="{day}">'


def urlset(base, paths):
    entries = "".join(f"<url><loc>{base}{path}</loc></url>" for path in paths)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def sitemap(*paths):
    def answer(request):
        return Reply(urlset(f"http://{request.headers['Host']}", paths), type="application/xml")

    return answer


def sound_site(changes=()):
    """Its routes, with these changes. None takes a route away."""
    routes = {path: article(subject) for path, subject in SUBJECTS.items()}
    routes = routes | {"/sitemap.xml": sitemap(*SUBJECTS)} | dict(changes)
    return {path: reply for path, reply in routes.items() if reply is not None}


def found(report, rule):
    """Each finding of a rule, as its path and its message."""
    return [
        (f.url.removeprefix(report.site[:-1]), f.message) for f in report.findings if f.rule == rule
    ]
