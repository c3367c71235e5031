"""Fixtures for every test: a scratch folder, loopback sites and the command."""

import os
from contextlib import ExitStack

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from sitemill.cli.main import main
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch(tmp_path, tmp_path_factory, monkeypatch):
    """Each test runs in its own folder, with its own states and none of the user's secrets."""
    for name in list(os.environ):
        if name.startswith(("SITEMILL_", "GOOGLE_", "AWS_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SITEMILL_STATE_DIR", str(tmp_path_factory.mktemp("states")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve():
    """Starts loopback sites: `serve({"/": page("Home")})`."""
    with ExitStack() as stack:
        yield lambda routes=(): stack.enter_context(Site(dict(routes)))


@pytest.fixture
def cli():
    """Runs the command. The result has `exit_code`, `stdout` and `stderr`."""
    return lambda *args, input=None: CliRunner().invoke(
        main, [str(arg) for arg in args], input=input, catch_exceptions=False
    )
