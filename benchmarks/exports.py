"""Records the exported graphs of real projects, and shows how a change to callsite alters them.

python benchmarks/exports.py record FOLDER [PROJECT ...]     before the change
python benchmarks/exports.py compare FOLDER [PROJECT ...]    after it; exits 1 if a record differs

A project is the name of a corpus, or a folder. Fields that the recording never has are counted as added, and are no
difference. The `callsite` that is run is the one that this Python imports.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import corpora

PROJECTS = (
    "django", "flask", "httpx", "rxjs", "ra-core", "express", "vuepress-theme", "svelte-ux", "gin", "java.net.http",
    "react-native", "regex-syntax", "googletest", "stb", "edge-js", "composer", "rubocop",
)  # fmt: skip
"""Together they have every language."""
NOT_COMPARED = ("snapshotId", "id")
IDS = ("in", "out", "parentId", "ownerId")

Record = dict[str, Any]


def export(project: str) -> bytes:
    root = Path(project) if os.path.isdir(project) else corpora.downloaded(project)
    with tempfile.TemporaryDirectory() as indexes:
        command = [sys.executable, "-P", "-m", "callsite", "export", "--whole", "--root", root]
        environment = {**os.environ, "CALLSITE_INDEX_DIR": indexes}
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def readable_records(lines: bytes) -> list[Record]:
    """The records of the graph, with keys in place of ids."""
    records = [record for record in map(json.loads, lines.splitlines()) if record["record"] not in ("snapshot", "text")]
    keys = {record["id"]: record["key"] for record in records if record["record"] == "object"}
    for record in records:
        for field in NOT_COMPARED:
            record.pop(field, None)
        record.update({field: keys.get(record[field]) for field in IDS if field in record})
    return records


def compare(name: str, before: list[Record], after: list[Record], shown: int) -> bool:
    """Prints the differences, and returns whether there are none."""
    known = {(record["record"], field) for record in before for field in record}
    added = Counter(field for record in after for field in record if (record["record"], field) not in known)

    def counted(records: list[Record]) -> Counter[str]:
        return Counter(
            json.dumps({field: value for field, value in record.items() if (record["record"], field) in known})
            for record in records
        )

    old, new = counted(before), counted(after)
    lost, gained = old - new, new - old
    fields = "".join(f", {count} with {field}" for field, count in sorted(added.items()))
    print(f"{name}: {len(before)} records, {lost.total()} lost, {gained.total()} gained{fields}", flush=True)
    for sign, differences in (("-", lost), ("+", gained)):
        for line in list(differences)[:shown]:
            print(f"  {sign} {line}")
    return not (lost or gained)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("record", "compare"))
    parser.add_argument("folder", type=Path, help="where the recordings are kept")
    parser.add_argument("projects", nargs="*", default=PROJECTS)
    parser.add_argument("--show", type=int, default=3, help="how many differing records to print")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    same = []
    for project in options.projects:
        name = Path(project).name
        recording = options.folder / f"{name}.jsonl.gz"
        if options.action == "record":
            recording.write_bytes(gzip.compress(export(project), 1))
            print(f"recorded {name}", flush=True)
        else:
            before = readable_records(gzip.decompress(recording.read_bytes()))
            same.append(compare(name, before, readable_records(export(project)), options.show))
    return 0 if all(same) else 1


if __name__ == "__main__":
    sys.exit(main())
