"""Processes that miss the same entry of the cache make it once."""

import subprocess
import sys

import pytest

from callsite.libraries.cache import Cache

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nothing is locked on Windows")

KEY, OTHER_KEY = "a" * 64, "b" * 64
MAKER = f"""
import sys, time
from callsite.libraries.cache import Cache
cache = Cache(sys.argv[1])
with cache.claim("{KEY}", 60):
    print(flush=True)
    sys.stdin.read()
    time.sleep(0.1)
    cache.put("{KEY}", b"made")
"""


@pytest.fixture
def maker(tmp_path):
    """A process that has claimed the entry, and makes it once its input is closed."""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", MAKER, tmp_path], stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        yield process


def test_a_claim_waits_for_the_process_that_is_making_the_entry(tmp_path, maker):
    cache = Cache(str(tmp_path))
    maker.stdin.close()
    with cache.claim(KEY, 60):
        assert cache.get(KEY) == b"made"


def test_a_process_that_has_stopped_or_died_holds_nobody_up(tmp_path, maker):
    cache = Cache(str(tmp_path))
    with cache.claim(OTHER_KEY, 3600), cache.claim(KEY, 0.01):
        assert cache.get(KEY) is None
    maker.kill()
    with cache.claim(KEY, 3600):
        assert cache.get(KEY) is None
