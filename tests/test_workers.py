"""Batches of CPU work, in this process and in others."""

import os
import subprocess
import sys
import time

import pytest

from sitemill.model import workers
from sitemill.model.workers import Workers


def where(batch):
    if batch == "fail":
        raise ValueError("a bad batch")
    if batch == "die" and os.getpid() != int(os.environ["PARENT"]):
        os._exit(1)
    return batch, os.getpid()


@pytest.fixture
def pool(monkeypatch):
    """Workers of which one has taken a batch."""
    monkeypatch.setattr(workers, "LARGE", 0)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.setenv("PARENT", str(os.getpid()))
    with Workers(where) as pool:
        deadline = time.monotonic() + 60
        while pool.submit(0).result()[1] == os.getpid():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        yield pool


def test_a_small_job_stays_in_this_process():
    with Workers(where) as pool:
        assert list(pool.map(range(3))) == [(n, os.getpid()) for n in range(3)]


def test_results_keep_their_order(pool):
    assert [batch for batch, _ in pool.map(range(500))] == list(range(500))


def test_the_batches_of_a_dead_worker_are_done_here(pool):
    assert [batch for batch, _ in pool.map(["die", 1, 2, 3])] == ["die", 1, 2, 3]


def test_an_error_in_a_worker_is_raised_here(pool):
    with pytest.raises(ValueError, match="a bad batch"):
        pool.submit("fail").result()


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "import operator, os\n"
        "from sitemill.model import workers\n"
        "open('runs', 'a').write('run ')\n"
        "workers.LARGE, workers._cores = 0, lambda: 2\n"
        "with workers.Workers(operator.call) as pool:\n"
        "    while pool.submit(os.getpid).result() == os.getpid(): pass\n"
    )
    subprocess.run([sys.executable, "script.py"], check=True, timeout=60)
    assert (tmp_path / "runs").read_text() == "run "
