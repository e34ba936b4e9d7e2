"""A stratum is brought up to date when it is read, and is told what changed since."""

import pytest
from index import sample_strata

from callsite.api.table import WIRING
from callsite.index.updater import StratumUpdater

RESOURCES = "SELECT name FROM objects WHERE object_kind = 'resource' ORDER BY name"


@pytest.fixture(autouse=True)
def told(tree, monkeypatch):
    monkeypatch.setattr(WIRING, "strata", sample_strata.STRATA)  # for the fresh copy that a tree is compared with
    tree.index.strata = sample_strata.STRATA
    monkeypatch.setattr(sample_strata, "told", [])
    return sample_strata.told


def test_a_stratum_runs_only_when_it_is_read_and_stale(tree, told):
    tree.write({"a.py": "", "b.py": "", "c.py": ""}).index.update()
    assert told == []
    tree.rows("SELECT 1", strata=["marks"])
    tree.rows("SELECT 1", strata=["marks", "removed_feature"])
    tree.write({"a.py": "x = 1"}).index.update()
    lengths = tree.write({"b.py": None}).rows("SELECT * FROM text_length ORDER BY path", strata=["marks"])
    assert told == [("marks", True, ["a.py", "b.py", "c.py"], []), ("marks", False, ["a.py"], ["b.py"])]
    assert lengths == [("a.py", 5), ("c.py", 0)]


def test_a_stratum_learns_where_those_beneath_it_rewrote_rows(tree, told):
    tree.write({"a.py": "", "callsite.toml": ""}).rows("SELECT 1", strata=["tally"])
    tree.write({"callsite.toml": "marks.mode = 'other'"}).rows("SELECT 1", strata=["tally"])
    assert told[2:] == [("marks", True, ["a.py", "callsite.toml"], []), ("tally", ["a.py", "callsite.toml"])]


def test_a_shared_object_stays_while_any_file_points_at_it(tree):
    tree.write({"a.py": "# reads HOME", "b.py": "# reads HOME"})
    assert tree.rows(RESOURCES, strata=["marks"]) == [("HOME",)]
    assert tree.write({"a.py": "# reads PATH"}).rows(RESOURCES, strata=["marks"]) == [("HOME",), ("PATH",)]
    assert tree.write({"b.py": None}).rows(RESOURCES, strata=["marks"]) == [("PATH",)]
    tree.assert_converged()


def test_a_stratum_that_is_turned_off_leaves_no_trace(tree):
    traces = """SELECT (SELECT count(*) FROM open_sites), (SELECT count(*) FROM text_length), count(flow_covered),
                count(resource_kind) FROM objects"""
    assert tree.write({"a.py": "undefined()  # reads HOME"}).rows(traces, strata=["marks"]) == [(0, 1, 1, 1)]
    assert tree.write({"callsite.toml": "marks.mode = 'off'"}).rows(traces, strata=["marks"]) == [(1, 0, 0, 0)]


def test_a_stratum_that_fails_changes_nothing(tree, monkeypatch):
    tree.write({"a.py": "# reads HOME"})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("callsite.store.state.save_stratum", lambda *_: 1 / 0)
        tree.rows("SELECT 1", strata=["marks"])
    assert (tree.rows(RESOURCES, strata=()), tree.rows(RESOURCES, strata=["marks"])) == ([], [("HOME",)])


def test_a_file_that_changes_and_changes_back_around_a_stratum_is_read_again(tree, monkeypatch):
    tree.write({"a.py": "# reads HOME"})
    read = StratumUpdater.text
    with monkeypatch.context() as patch:
        patch.setattr(
            StratumUpdater, "text", lambda self, path: tree.write({path: "# reads PATH"}) and read(self, path)
        )
        tree.rows("SELECT 1", strata=["marks"])
    assert tree.write({"a.py": "# reads HOME"}).rows(RESOURCES, strata=["marks"]) == [("HOME",)]
