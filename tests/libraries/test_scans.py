"""What a scanner finds in libraries' files is cached by their contents."""

import os
from dataclasses import dataclass, field

import pytest

from callsite.facts.library_paths import TREE
from callsite.libraries.installed import Installed

PATHS = [f"{TREE}/node_modules/{name}" for name in ("one", "two")]


@dataclass
class Prefixes:
    length: int
    runs: int = field(default=0, repr=False)
    result_type = list[str | None]

    def scan(self, texts):
        self.runs += 1
        return [text and text[: self.length] for text in texts.values()]


@pytest.fixture
def installed(tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/one").write_text("tea")
    return lambda: Installed({TREE: os.path.realpath(tmp_path)})


def test_a_scan_is_run_once_and_its_files_count_as_read_each_time(installed):
    scanner = Prefixes(2)
    for libraries in (installed(), installed()):
        assert libraries.scanned(PATHS, scanner) == ["te", None]
        assert [probe.path for probe, _ in libraries.take_answers()] == PATHS
    assert scanner.runs == 1


def test_another_scanner_an_edit_or_a_new_file_is_scanned_anew(installed, tmp_path):
    assert installed().scanned(PATHS, Prefixes(2)) == ["te", None]
    assert installed().scanned(PATHS, Prefixes(1)) == ["t", None]
    (tmp_path / "node_modules/one").write_text("pea")
    assert installed().scanned(PATHS, Prefixes(2)) == ["pe", None]
    (tmp_path / "node_modules/two").write_text("oat")
    assert installed().scanned(PATHS, Prefixes(2)) == ["pe", "oa"]
