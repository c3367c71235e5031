"""Gathers the settings from a file, the environment and keyword arguments."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.model.notes import legible
from sitemill.model.settings import Settings
from sitemill.sources.recognize import matching

StrPath = str | os.PathLike[str]

_FILES = "output", "state", "ca_file", "html_template"
_LISTS = "sources include exclude ignore extra_sitemaps index_files ping logs".split()
_SQLITE = "sqlite:///"
_OF_ONE_RUN = "force dry_run submit every quiet json".split()
_TYPES = {
    "str": "text in quotes",
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "array": "a list in [brackets]",
    "object": "a table",
}


def find_config(folder: Path = Path()) -> Path | None:
    """The settings file of a folder, if it has one."""
    own, project = folder / "sitemill.toml", folder / "pyproject.toml"
    if own.is_file():
        return own
    return project if project.is_file() and b"[tool.sitemill" in project.read_bytes() else None


def load_settings(
    config: StrPath | None = None, targets: Iterable[StrPath | None] = (), /, **options: Any
) -> Settings:
    """Keywords outrank the file, except that `exclude` adds to it. None means not given.

    `targets` are what the command is to fetch, where that is not `sources`.
    """
    values = _read(Path(config)) if config else {}
    given = _listed({name: value for name, value in options.items() if value is not None})
    own = _sites(values.get("sources", ()))
    public = _sites([values.get("base_url"), values.get("sitemap_url")])
    if own and _sites([*targets, *given.get("sources", ())]) - own - public:
        values |= {"auth": None, "headers": {}}  # the file's secrets are for the file's sites
    if auth := os.environ.get("SITEMILL_AUTH"):
        values["auth"] = auth
    if "exclude" in given:
        given["exclude"] = [*values.get("exclude", ()), *given["exclude"]]
    values |= given | {"config": os.path.abspath(config) if config else None}
    for name in values.keys() & _FILES:
        if values[name] == "":  # as from a variable that is not set
            raise SettingsError(f"The setting `{name}` is empty. Give it a path, or leave it out.")
        if isinstance(values[name], str | os.PathLike):
            values[name] = os.path.expanduser(values[name])
    try:
        settings = msgspec.convert(values, Settings, strict=False, dec_hook=lambda _, v: Path(v))
    except msgspec.ValidationError as error:
        raise SettingsError(_explain(str(error))) from None
    if settings.auth and ":" not in settings.auth:
        raise SettingsError("Write the login (--auth or SITEMILL_AUTH) as USER:PASSWORD.")
    for name in "base_url", "sitemap_url":
        if (url := getattr(settings, name)) is not None:
            setattr(settings, name, base_address(url, name))
    for name in "include", "exclude":
        setattr(settings, name, list(dict.fromkeys(map(legible, getattr(settings, name)))))
    settings.output = settings.output and _folder(settings.output)
    return settings


def output_of(settings: Settings) -> str:
    """By default the scanned folder, else that of the settings file, else the current one."""
    paths = map(os.path.expanduser, settings.sources)
    folders = (f for path in paths for f in [path, *matching(path)] if os.path.isdir(f))
    return settings.output or next(folders, str(settings.config.parent if settings.config else "."))


def base_address(url: str, name: str = "base_url") -> str:
    """An address that ends in sitemap.xml or index.html stands for its folder."""
    base = urls.as_base(re.sub(r"/(?:sitemap\.xml|index\.html?)$", "/", legible(url).strip()))
    if base is None or url.startswith(("/", ".")) or urls.host(base) in ("http", "https"):
        raise SettingsError(
            f"{name} {urls.redact(url)!r} is not a web address. Write it as https://example.com."
        )
    return base


def _sites(targets: Iterable[object]) -> set[str]:
    texts = (t for t in targets if isinstance(t, str) and not os.path.exists(t))
    addresses = (urls.normalize(urls.with_scheme(text.strip())) for text in texts)
    return {urls.site_of(url) for url in addresses if url}


def _folder(output: str) -> str:
    """People name the file where its folder is asked for."""
    folder, name = os.path.split(output)
    if os.path.isdir(output) or not name.lower().endswith((".xml", ".xml.gz")):
        return output
    if name != "sitemap.xml":
        raise SettingsError(
            f"The output is a folder, not {name}: the sitemap in it is always sitemap.xml. "
            "--gzip compresses it, and the setting `also_as` writes a copy under another name."
        )
    return folder or "."


def _listed(values: dict[str, Any]) -> dict[str, Any]:
    """Lets one value stand for a list of one."""
    for name in values.keys() & _LISTS:
        items = values[name] if isinstance(values[name], list | tuple | set) else [values[name]]
        values[name] = [os.fspath(i) if isinstance(i, os.PathLike) else i for i in items]
    return values


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.suffix.lower() == ".xml":
            from sitemill.formats.sitemap_gen import read_config

            return read_config(path)
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8, as TOML requires. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{path} is not valid TOML: {error}. Text goes in straight quotes: "
            "\"like this\", or 'like this' if it has a backslash."
        ) from None
    if path.name == "pyproject.toml":
        values = values.get("tool", {}).get("sitemill", {})
    values = _listed({key.replace("-", "_"): value for key, value in values.items()})
    return _anchored(values, path.parent)


def _anchored(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Paths in a settings file count from that file's folder."""

    def anchor(value: Any) -> Any:
        if isinstance(value, str) and value.startswith(_SQLITE):
            return _SQLITE + anchor(value.removeprefix(_SQLITE))
        is_path = isinstance(value, str) and value and "://" not in value
        return os.path.join(folder, os.path.expanduser(value)) if is_path else value

    def source(value: Any) -> Any:
        """What is nowhere on disk may be a host's name."""
        text = str(value)
        on_disk = any(map(os.path.exists, (text, str(anchor(value)))))
        return anchor(value) if on_disk or "*" in text or text.startswith(_SQLITE) else value

    for name in values.keys() & _FILES:
        values[name] = anchor(values[name])
    for name in values.keys() & {"sources", "logs"}:
        values[name] = list(map(source, values[name]))
    if isinstance(values.get("mounts"), dict):
        values["mounts"] = {source(path): url for path, url in values["mounts"].items()}
    return values


def _explain(message: str) -> str:
    """Rewords msgspec's complaint in the terms of TOML."""
    problem, _, where = message.partition(" - at `$.")
    where = where.rstrip("`")
    known = _type_at(re.findall(r"[a-z_]+", where))
    if unknown := re.search(r"unknown field `(.*)`", problem):
        place = where and f" in {where}"
        return f"Unknown setting `{unknown[1]}`{place}. {_instead_of(unknown[1], known, where)}"
    if where.endswith(".section"):
        return (
            f"The setting `{where}` names files. Use small letters, digits and dashes: blog-2025."
        )
    if table := re.fullmatch(r"(rules|urls|robots_groups)(?:\[\d+\])?", where):
        hint = f" Each is a table that begins with [[{table[1]}]], in double brackets."
    elif "Expected `object" in problem:
        hint = f" Begin it with a line [{where}]."
    else:
        hint = f" Use one of: {', '.join(known.values)}." if hasattr(known, "values") else ""
    problem = re.sub(r"`(\w+)(?: \| null)?`", lambda m: _TYPES.get(m[1], m[0]), problem)
    return f"The setting `{where}` is wrong: {problem[0].lower()}{problem[1:]}.{hint}"


def _instead_of(name: str, table: Any, where: str) -> str:
    if where and name in Settings.__struct_fields__:
        return "Move it above the first [table] of the file."
    if name in ("tool", "sitemill"):
        return "Take out that heading: only pyproject.toml has a [tool.sitemill]."
    if name in _OF_ONE_RUN:
        return f"It is an option of the command only: --{name.replace('_', '-')}."
    if name == "key" and where in ("indexnow", "bing"):
        return f"A key is kept out of files: set SITEMILL_{where.upper()}_KEY."
    near = get_close_matches(name.lower(), [field.name for field in table.fields], 1)
    return f"Did you mean `{near[0]}`?" if near else "See docs/settings.md."


def _type_at(path: list[str]) -> Any:
    found: Any = inspect.type_info(Settings)
    for name in path:
        fields: Mapping[str, Any] = {f.name: f.type for f in getattr(found, "fields", ())}
        found = fields.get(name)
        found = getattr(found, "item_type", None) or getattr(found, "types", [found])[0]
    return found
