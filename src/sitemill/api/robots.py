"""Trying URLs against a robots.txt, and writing one."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec import Struct

from sitemill.api.settings import StrPath, load_settings, output_of
from sitemill.formats.robots.edit import generate
from sitemill.formats.robots.lines import MAX_BYTES
from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
from sitemill.model.errors import SettingsError, SitemillError
from sitemill.model.notes import Notes, Progress
from sitemill.model.settings import Settings

NAME = "robots.txt"


class UrlVerdict(Struct):
    """`line` and `rule` are None where no rule matches."""

    url: str
    allowed: bool
    line: int | None
    rule: str | None
    robots: str  # the file or address that was asked


class RobotsTrial(Struct):
    agent: str
    verdicts: list[UrlVerdict]
    warnings: list[str]


class WrittenRobots(Struct):
    path: str
    text: str
    changed: bool
    warnings: list[str]


def try_robots(
    *targets: str,
    robots: StrPath | None = None,
    agent: str = "Googlebot",
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> RobotsTrial:
    """Whether `agent` may fetch each URL or path, and which line decides.

    `robots` is a file or a site's address. Without it a URL is tried against its own site, and
    a path against that of `base_url`, or else the robots.txt in the output folder.
    """
    settings, notes = (
        load_settings(config, [robots] if robots else targets, **options),
        Notes(progress),
    )
    if not targets:
        raise SettingsError("Name a URL or a path to test, such as https://example.com/page.")
    if digits := re.fullmatch(r"([A-Za-z_-]+)[0-9][\w-]*", agent):
        notes.warn(
            f"By RFC 9309 an agent's name ends at its first digit, so {agent} gets the rules for "
            f"`*`. To try a `User-agent: {agent}` group, use --agent {digits[1]}."
        )
    asked = [_resolved(target.strip(), robots, settings) for target in targets]
    files = _load(list(dict.fromkeys(place for _, place in asked)), settings, notes)
    verdicts = []
    for url, place in asked:
        found = files[place].verdict(url, agent)
        shown = urls.redact(url), found.allowed, found.line, found.rule, urls.redact(place)
        verdicts.append(UrlVerdict(*shown))
    return RobotsTrial(agent, verdicts, notes.warnings)


def write_robots(
    *,
    force: bool = False,
    dry_run: bool = False,
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> WrittenRobots:
    """Writes robots.txt from `robots_groups`. Only `force` replaces one that differs."""
    from sitemill.publish.target import open_target

    settings, notes = load_settings(config, **options), Notes(progress)
    output = settings.output = output_of(settings)
    folder = settings.sitemap_url or settings.base_url or _folder_of_last_build(settings)
    text = generate(settings.robots_groups, [f"{folder}sitemap.xml"] if folder else [])
    _review(Robots.parse(text), settings, notes)
    path = urls.redact(
        f"{output.rstrip('/')}/{NAME}" if "://" in output else str(Path(output, NAME))
    )
    target = open_target(output)
    try:
        present = target.read(NAME)
        changed = present != text.encode()
        if present and changed and not force:
            refusal = (
                f"{path} exists and differs, so it is left as it is. Use --force to replace it, "
                "or `sitemill build --robots` to add only the Sitemap line."
            )
            if not dry_run:
                raise SitemillError(refusal)
            notes.warn(refusal)
        if changed and not dry_run:
            target.stage(NAME, text.encode())
            target.install(NAME)
    except OSError as error:
        raise SitemillError(f"Cannot write {path}: {error.strerror or error}.") from None
    return WrittenRobots(path, text, changed, notes.warnings)


def _folder_of_last_build(settings: Settings) -> str | None:
    """The public address of the output, if a build has written there."""
    from sitemill.api.states import find_state
    from sitemill.inventory.state import open_state

    try:
        with open_state(find_state(settings)) as state:
            return state.get("sitemap_url")
    except SettingsError:
        return None


def _review(robots: Robots, settings: Settings, notes: Notes) -> None:
    base = settings.base_url
    if not robots.sitemaps:
        notes.warn("There is no Sitemap line, since the site is not known. Add --base-url.")
    if base and base != f"{urls.origin(base)}/":
        notes.warn(f"Crawlers look only at {urls.origin(base)}/{NAME}. Publish the file there.")
    if not robots.allows(base or "/"):
        notes.warn("These rules keep Googlebot off the home page.")


def _resolved(target: str, robots: StrPath | None, settings: Settings) -> tuple[str, str]:
    """The URL or path to try, and the file or address whose rules apply."""
    is_path = target.startswith("/")
    url = target if is_path else _address(target)
    if robots is not None:
        place = os.fspath(robots)
        if "://" not in place:
            return url, os.path.join(place, NAME) if os.path.isdir(place) else place
    elif not is_path:
        place = target
    elif settings.base_url:
        place = settings.base_url
    else:
        return url, str(Path(output_of(settings), NAME))
    login = re.search(r"(?<=://)[^/]*@", place)  # for the client, which keeps it to this origin
    site = urls.origin(_address(place)).replace("://", f"://{login[0] if login else ''}")
    return url, f"{site}/{NAME}"


def _address(text: str) -> str:
    address = urls.with_scheme(text) if re.search(r"[/:]|^www\.", text) else ""  # not app.js
    url = urls.normalize(address) if "://" in address else None
    if url is None:
        raise SettingsError(
            f"{urls.redact(text)!r} is neither a URL nor a path. Start it with https:// or with /."
        )
    return url


def _load(places: list[str], settings: Settings, notes: Notes) -> dict[str, Robots]:
    """Only the first site gets the credentials and the extra headers."""
    files = {}
    with ExitStack() as stack:
        client = None
        for place in places:
            if "://" in place:
                from sitemill.net.client import Client
                from sitemill.sources.robots import fetch_robots

                client = client or stack.enter_context(Client(settings, home=place))
                said = notes.warnings
                files[place] = fetch_robots(client, place, notes)
                if not files[place].raw and notes.warnings == said:
                    notes.warn(f"{urls.redact(place)} is absent or empty, so all is allowed.")
            else:
                files[place] = _read(place)
            for problem in files[place].problems:
                if problem.kind != "relative-sitemap":
                    where = urls.redact(place) + (f", line {problem.line}" if problem.line else "")
                    notes.warn(f"{where}: {problem.message} {problem.fix}", "faulty lines")
    return files


def _read(path: str) -> Robots:
    try:
        with open(path, "rb") as file:
            return Robots(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise SettingsError(
            f"Cannot read {path}: {error.strerror}. Give a whole URL to test the live site, "
            "or name a file with --robots."
        ) from None
