"""Opens a database for reading only, and keeps its password out of every message."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sitemill.model.errors import SettingsError, SourceError, needs_extra

with needs_extra("sql"):
    import sqlalchemy
    from sqlalchemy import URL, Connection, Engine, exc

# What a plain scheme means: the driver that our extra installs.
_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
    "sqlite3": "sqlite",
}
_EXTRAS = {"psycopg": "postgresql", "pymysql": "mysql"}
# MySQL gives a TIMESTAMP in the session's zone without saying which that is.
_MYSQL = "SET SESSION TRANSACTION READ ONLY", "SET time_zone = '+00:00'"
_OPENING = {
    "postgresql": ("SET TRANSACTION READ ONLY", "SET LOCAL datestyle = ISO"),
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "sqlite": (),
}
_PASSWORD = re.compile(r"(?<=://)([^:/]*:)((?:(?!\?\w+=).)*)@")
_NOT_CODE = re.compile(r"""--.*|^\s*#.*|/\*[\s\S]*?\*/|'[^']*'|"[^"]*"|`[^`]*`""", re.MULTILINE)
_READS = re.compile(r"[\s(]*(?:select|with|values|table)\b", re.IGNORECASE)
_WRITES = re.compile(
    r";\s*\S|\b(?:insert|update|delete|merge|drop|alter|create|truncate|exec|execute|commit)\b",
    re.IGNORECASE,
)


def parse_url(target: str) -> URL:
    """Also takes a password as it is, with its @ or / not escaped."""
    escaped = _PASSWORD.sub(lambda m: f"{m[1]}{quote(m[2], safe='%')}@", target.strip(), 1)
    try:
        return sqlalchemy.make_url(escaped)
    except (exc.ArgumentError, ValueError):
        raise SettingsError(
            "The database's address cannot be read. Write it as "
            "postgresql://user:password@host/name, mysql://... or sqlite:///file.db."
        ) from None


def public_name(url: URL) -> str:
    """The address without its user, password and options."""
    bare = URL.create(url.drivername, host=url.host, port=url.port, database=url.database)
    return bare.render_as_string()


def without_password(target: str) -> str:
    url = parse_url(target)
    secret = [name for name in url.query if re.search("pass|pwd|secret|token", name, re.I)]
    public = url._replace(password=None).difference_update_query(secret)
    return target if public == url else public.render_as_string()


def check_query(query: str, url: URL) -> None:
    """Refuses what is not a SELECT. The databases that can be told to refuse writes also are."""
    code = _NOT_CODE.sub(" ", query)
    guarded = _with_driver(url).get_backend_name() in _OPENING
    writes = re.search(r"(?i)\binto\b", code) or (not guarded and _WRITES.search(code))
    if writes or not _READS.match(code):
        raise SettingsError("The query must be one SELECT: sitemill never writes to a database.")


@contextmanager
def connect(url: URL, timeout: float) -> Iterator[Connection]:
    """A connection that is never committed. Whatever fails on it becomes a SourceError."""
    engine = _engine(_with_driver(url), timeout)
    doing, remedy = "Cannot connect to", "Check the address, the user and the password."
    try:
        with engine.connect() as connection:
            doing, remedy = "The query failed on", "Try it in the database's own client."
            for statement in _OPENING.get(engine.name, ()):
                connection.exec_driver_sql(statement)
            if engine.driver == "psycopg":
                _load_as_text(connection.connection.driver_connection)
            yield connection
    except (exc.SQLAlchemyError, OSError, TypeError, UnicodeError) as error:
        cause = _cause(getattr(error, "orig", None) or error, url)
        raise SourceError(f"{doing} {public_name(url)}: {cause}. {remedy}") from None
    finally:
        engine.dispose()


def _with_driver(url: URL) -> URL:
    return url.set(drivername=_DRIVERS.get(url.drivername.lower(), url.drivername))


def _engine(url: URL, timeout: float) -> Engine:
    backend, _, driver = url.drivername.partition("+")
    if backend == "sqlite":
        path = Path(url.database or "").expanduser()
        if not path.is_file():
            raise SourceError(
                f"There is no database file {path}. Write sqlite:///relative.db, "
                "or sqlite:////absolute/path.db with four slashes."
            )
        return sqlalchemy.create_engine("sqlite://", creator=lambda: _sqlite(path))
    try:
        if driver not in _EXTRAS:
            return sqlalchemy.create_engine(url)
        if "connect_timeout" not in url.query:
            url = url.update_query_dict({"connect_timeout": str(max(2, round(timeout)))})
        with needs_extra(_EXTRAS[driver]):
            return sqlalchemy.create_engine(url)
    except (ImportError, exc.ArgumentError, ValueError) as error:
        raise SettingsError(
            f"Cannot open {public_name(url)}: {_cause(error, url)}. "
            "Check the address, and install the SQLAlchemy driver for this database."
        ) from None


def _sqlite(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    if sqlite3.sqlite_version_info < (3, 44):  # which brought CONCAT
        connection.create_function(
            "concat", -1, lambda *parts: "".join(str(p) for p in parts if p is not None)
        )
    return connection


def _load_as_text(connection: Any) -> None:
    """Text is what a sitemap needs, and one 'infinity' would fail the whole query."""
    from psycopg.types.string import TextLoader

    for name in "date", "timestamp", "timestamptz", "numeric":
        connection.adapters.register_loader(name, TextLoader)


def _cause(error: BaseException, url: URL) -> str:
    """The first line of the driver's own words."""
    text = str(error.args[-1] if error.args and isinstance(error.args[0], int) else error)
    text = (text.strip() or type(error).__name__).splitlines()[0].rstrip(".")
    options = url.normalized_query.items()
    secrets = [value for name, values in options if "pass" in name.lower() for value in values]
    for secret in filter(None, [url.password, *secrets]):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
    return text
