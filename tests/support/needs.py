"""What some tests need from the machine. Where it is absent they skip; in CI they fail."""

import os
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
SHARED = PROJECT.parent / "shared"


def absent(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def shared(path):
    """A public test file. Call it inside the test, not when the module loads."""
    if not (SHARED / path).exists():
        absent(f"../shared/{path}")
    return SHARED / path


def program(name, *folders):
    """The path of a program on PATH, in the system's sbin, or in one of `folders`."""
    places = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", *map(str, folders)])
    return shutil.which(name, path=places) or absent(name)
