"""Version 3 of SurrealDB's client and embedded engine, in processes of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(tree, environment, *arguments):
    return json.loads(subprocess.run(tree.command("--json", *arguments), env=environment, capture_output=True).stdout)


@pytest.mark.parametrize(
    "chosen", ["embedded", "server3 and not (answers_as_sqlite or upgrades)"], ids=["embedded", "server"]
)
def test_the_shared_store_passes_its_tests_with_version_3(with_surrealdb_3, tmp_path, chosen):
    modules = [HERE / "test_surreal.py", HERE / "test_store_upgrades.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner"]
    done = subprocess.run([*command, "-k", chosen, *modules], env=with_surrealdb_3, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("writer", "reader", "extra"), [(2, 3, "surrealdb"), (3, 2, "surrealdb3")])
def test_a_folder_of_the_other_engine_is_refused_and_left_as_it_is(
    with_surrealdb_3, shared_depot, tmp_path, writer, reader, extra
):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in (tmp_path / "store").rglob("*")}

    environments, url = {2: os.environ, 3: with_surrealdb_3}, f"surrealkv://{tmp_path}/store"
    run(shared_depot, environments[writer], "publish", url)
    before = files()
    for command in (["publish", url], ["snapshots", "--store", url]):
        message = run(shared_depot, environments[reader], *command)["error"]["message"]
        assert f"SurrealDB {writer} wrote" in message and f"`{extra}` extra" in message
    assert files() == before
    assert run(shared_depot, environments[writer], "callers", "deliver", "--store", url)["total"] == 1


def test_a_client_of_version_3_with_no_engine_names_the_extra(with_surrealdb_3, shared_depot, tmp_path):
    installed = Path(with_surrealdb_3["PYTHONPATH"].split(os.pathsep)[0])
    client = tmp_path / "client"
    client.mkdir()
    for package in (installed / "surrealdb", *installed.glob("surrealdb-*")):
        (client / package.name).symlink_to(package)
    environment = with_surrealdb_3 | {"PYTHONPATH": with_surrealdb_3["PYTHONPATH"].replace(str(installed), str(client))}
    refusal = run(shared_depot, environment, "publish", f"surrealkv://{tmp_path}/store")["error"]
    assert refusal["code"] == "missing_extra" and "`surrealdb3` extra" in refusal["message"]
    assert not (tmp_path / "store").exists()
