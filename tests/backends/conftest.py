"""Empty SurrealDB stores: embedded, and on a server of each major version."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

SURREALDB_3 = Path(os.environ.get("CALLSITE_TEST_SURREALDB3") or Path(sys.prefix, "surrealdb3"))
"""Where `run.py --tests` installs SurrealDB 3, beside the environment's version 2."""
STORES = ["embedded", "server2", "server3"]


@pytest.fixture(scope="session")
def with_surrealdb_3():
    """The environment of a process that imports version 3 of the client and of the engine."""
    if not SURREALDB_3.is_dir():
        pytest.skip("SurrealDB 3 is not installed: run.py --tests installs it")
    folders = filter(None, [str(SURREALDB_3), os.environ.get("PYTHONPATH")])
    return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}


@contextmanager
def empty_store(request, folder):
    if request.param == "embedded":
        yield f"surrealkv://{folder}/store"
        return
    environment = request.getfixturevalue("with_surrealdb_3") if request.param == "server3" else None
    command = [sys.executable, Path(__file__).with_name("surreal_server.py"), request.param.removeprefix("server")]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            yield f"ws://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


@pytest.fixture(params=STORES)
def url(request, tmp_path):
    with empty_store(request, tmp_path) as url:
        yield url


@pytest.fixture(scope="module", params=STORES)
def module_url(request, tmp_path_factory):
    with empty_store(request, tmp_path_factory.mktemp("store")) as url:
        yield url
