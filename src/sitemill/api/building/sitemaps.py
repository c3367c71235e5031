"""Writes the sitemap files that an update has touched, and their index."""

from collections.abc import Iterator
from itertools import count

from xxhash import xxh3_64_hexdigest

from sitemill.api.extra_sitemaps import extra_children
from sitemill.inventory import files
from sitemill.inventory.clock import steady_now
from sitemill.inventory.files import File, Span
from sitemill.inventory.listing import Update
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.publish.publication import ENTRY, Publication, place_of


def stage_sitemaps(
    state: State, update: Update, publication: Publication, address: str, context: Context
) -> list[File]:
    """`address` is the public address of the output. Returns the new set of files."""
    stored = files.stored_files(state)
    spans = files.spans(state, update, context.settings.max_urls)
    resized = state.get("max_bytes") != str(context.settings.max_bytes)
    state.set("max_bytes", str(context.settings.max_bytes))
    writer = _Writer(state, publication, context, stored)
    published: list[File] = []
    for span in spans:
        file = span.file
        if file and len(spans) > 1 and not (span.touched or resized) and writer.is_current(file):
            publication.names.add(file.name)
            published.append(file)
        else:
            published += writer.write(span, alone=len(spans) == 1 and not span.section)
        context.notes.progress("writing", sum(file.urls for file in published), None)
    if ENTRY not in publication.names:
        children = [(address + file.name, file.lastmod) for file in published]
        publication.add_index(children + extra_children(publication, address, context))
    return published


class _Writer:
    def __init__(
        self, state: State, publication: Publication, context: Context, stored: list[File]
    ) -> None:
        self._state, self._publication = state, publication
        now = steady_now(state, context).isoformat()
        self._now = now if stored else None
        self._stored = {place_of(file.name): file for file in stored}

    def is_current(self, file: File) -> bool:
        name = self._publication.child_name(*place_of(file.name))
        stamp = self._publication.stamps.get(name)
        return name == file.name and stamp is not None and stamp == file.stamp

    def write(self, span: Span, *, alone: bool) -> Iterator[File]:
        """The span's file, and as many more as it overflows into."""
        parts, is_entry = self._publication.split(files.entries(self._state, span), alone=alone)
        start = span.start
        for number, part in zip(self._numbers(span), parts, strict=False):
            name = ENTRY if is_entry else self._publication.child_name(span.section, number)
            self._publication.add_urlset(name, part.text)
            digest, before = xxh3_64_hexdigest(part.text), self._stored.get((span.section, number))
            if before and digest == before.digest:
                lastmod = before.lastmod
            else:
                lastmod = self._now or part.latest()
            yield File(name, span.section, start, len(part.dates), lastmod, digest)
            start = files.id_after(self._state, span.section, start, len(part.dates))

    def _numbers(self, span: Span) -> Iterator[int]:
        """The span's own number, then those that no other span has."""
        if span.file:
            yield place_of(span.file.name)[1]
        for number in count(1):
            taken = (span.section, number) in self._stored and not span.is_whole
            name = self._publication.child_name(span.section, number)
            if not taken and name not in self._publication.names:
                yield number
