"""Real PostgreSQL and MariaDB servers, each in a temporary folder and on a socket only."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy

from tests.support.needs import program

PASSWORD = "s3cr@t/w0rd"


class Database:
    """`url` is what a user would type; `run` changes the data."""

    def __init__(self, url, own_url):
        self.url = url
        self.engine = sqlalchemy.create_engine(own_url, poolclass=sqlalchemy.NullPool)

    def run(self, script):
        """Runs statements that end in semicolons, and returns the rows of the last."""
        with self.engine.execution_options(no_parameters=True).begin() as connection:
            for statement in filter(str.strip, script.split(";")):
                result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def clear(self):
        tables = sqlalchemy.inspect(self.engine).get_table_names()
        self.run("".join(f"DROP TABLE {name};" for name in tables) + "SELECT 1")


def sqlite(folder):
    url = f"sqlite:///{folder / 'site.db'}"
    return Database(url, url)


@contextmanager
def postgresql():
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, postgres = program("initdb", *versions), program("postgres", *versions)
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with _folder(user) as folder:
        (folder / "password").write_text(PASSWORD)
        setup = f"-D {folder}/data -U site -A password --pwfile {folder}/password -E UTF8 -N"
        options = {"user": user, "cwd": folder}
        subprocess.run(
            [initdb, *setup.split(), "--no-locale"], check=True, capture_output=True, **options
        )
        url = f"postgresql://site:{PASSWORD}@/postgres?host={folder}"
        own = sqlalchemy.URL.create(
            "postgresql+psycopg", "site", PASSWORD, database="postgres", query={"host": str(folder)}
        )
        command = [postgres, "-D", "data", "-k", folder, "-h", "", "-F"]
        with _running(command, Database(url, own), signal.SIGINT, **options) as database:
            yield database


@contextmanager
def mariadb():
    install, server = program("mariadb-install-db"), program("mariadbd")
    with _folder(None) as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        common += ["--user=root"] * (os.geteuid() == 0)
        subprocess.run([install, *common, "--skip-test-db"], check=True, capture_output=True)
        (folder / "init.sql").write_text(
            "CREATE DATABASE site CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci;\n"
            f"GRANT ALL ON site.* TO site@localhost IDENTIFIED BY '{PASSWORD}';\n"
        )
        socket = f"{folder}/socket"
        url = f"mysql://site:{PASSWORD}@localhost/site?unix_socket={socket}"
        own = sqlalchemy.URL.create(
            "mysql+pymysql", "site", PASSWORD, database="site", query={"unix_socket": socket}
        )
        command = [server, *common, f"--socket={socket}", f"--init-file={folder}/init.sql"]
        command += ["--skip-networking", "--default-time-zone=+05:00"]
        with _running(command, Database(url, own), signal.SIGTERM, cwd=folder) as database:
            yield database


@contextmanager
def _folder(owner):
    """Not under pytest's own folder, which is private, and too long a path for a socket."""
    with tempfile.TemporaryDirectory(prefix="sitemill-") as name:
        if owner:
            shutil.chown(name, owner)
        yield Path(name)


@contextmanager
def _running(command, database, stop, **options):
    log = options["cwd"] / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, stdout=out, stderr=out, **options) as server,
    ):
        try:
            deadline = time.monotonic() + 60
            while not _answers(database):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield database
        finally:
            server.send_signal(stop)


def _answers(database):
    try:
        return database.run("SELECT 1")
    except sqlalchemy.exc.OperationalError:
        return False
