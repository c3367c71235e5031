"""Writing robots.txt: a new one from the settings, or one more line in the owner's."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from sitemill.formats.robots.lines import MAX_BYTES, encoding_of
from sitemill.formats.robots.matcher import Robots
from sitemill.model.errors import SettingsError
from sitemill.model.settings import RobotsGroup
from sitemill.model.urls import normalize


def generate(groups: Sequence[RobotsGroup], sitemaps: Sequence[str]) -> str:
    """A whole file. With no groups it allows everything."""
    blocks = [_group_lines(group) for group in groups or [RobotsGroup()]]
    blocks.append([f"Sitemap: {url}" for url in sitemaps])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def add_sitemap(raw: bytes, url: str) -> bytes:
    """The file with a Sitemap line for `url`, unless it has one. Every other byte is kept."""
    if (normalize(url) or url) in (normalize(known) or known for known in Robots(raw).sitemaps):
        return raw
    encoding = encoding_of(raw)
    text = raw.decode(encoding, "replace")
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    line = f"Sitemap: {url}{newline}"
    gap = newline if text.lstrip("\ufeff") and not text.endswith(("\n", "\r")) else ""
    appended = raw + (gap + line).encode(encoding)
    if len(appended) <= MAX_BYTES and (encoding == "utf-8" or len(raw) % 2 == 0):
        return appended
    bom = "\ufeff".encode(encoding) if text.startswith("\ufeff") else b""
    return bom + line.encode(encoding) + raw[len(bom) :]  # the end would never be read


def _group_lines(group: RobotsGroup) -> list[str]:
    for agent in group.agents or [""]:
        if not re.fullmatch(r"\*|[A-Za-z][A-Za-z0-9 ./!_-]*", agent):
            raise SettingsError(
                f'robots_groups: {agent!r} is no agent. Give a name such as "Googlebot", or "*".'
            )
    # Allow comes first for the old crawlers that take the first match.
    rules = [f"Allow: {_path(path)}" for path in group.allow]
    rules += [f"Disallow: {_path(path)}" for path in group.disallow if path]
    delay = group.crawl_delay
    if delay is not None and not 0 <= delay <= 86_400:
        raise SettingsError("robots_groups: crawl_delay is in seconds, from 0 to 86400.")
    return [
        *(f"User-agent: {agent}" for agent in group.agents),
        *(rules or ["Disallow:"]),  # without a rule, the group would merge with the next
        *([f"Crawl-delay: {round(delay, 3):g}"] if delay else []),
    ]


def _path(path: str) -> str:
    if not path.startswith(("/", "*")):
        raise SettingsError(f"robots_groups: {path!r} would match nothing. Start it with / or *.")
    return quote(path, safe="%/:?=&*$@+,;!'()~[]")
