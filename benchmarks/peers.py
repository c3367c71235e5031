"""The other tools. Those from npm and PyPI are installed on first use, outside the project."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.measure import BenchmarkError

CACHE = user_cache_path("sitemill-benchmarks", appauthor=False)
versions: dict[str, str] = {}  # of the tools used so far


@cache
def system(name: str, package: str, version_flag: str = "--version") -> str:
    """The path of a program that the system's package manager installs."""
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if not path:
        raise BenchmarkError(f"{name} is not installed. On Debian: apt-get install {package}")
    versions[name] = re.search(r"\d[\d.]+", _output(path, version_flag))[0]
    return path


@cache
def npm_sitemap() -> Path:
    """The folder of npm's `sitemap`."""
    folder = CACHE / "node_modules" / "sitemap"
    if not folder.exists():
        _output(system("npm", "npm"), "install", "--prefix", CACHE, "sitemap")
    versions["npm sitemap"] = json.loads((folder / "package.json").read_bytes())["version"]
    return folder


@cache
def pypi(package: str) -> Path:
    """The `bin` folder of an environment that holds just this package."""
    folder = CACHE / package / "bin"
    if not folder.exists():
        _output(sys.executable, "-m", "venv", folder.parent)
    _output(folder / "pip", "install", package)
    versions[package] = re.search(r"Version: (\S+)", _output(folder / "pip", "show", package))[1]
    return folder


def _output(*arguments: str | Path) -> str:
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise BenchmarkError(f"{' '.join(map(str, arguments))} failed\n{done.stdout[-1_000:]}")
    return done.stdout
