"""Time, memory and disk at about 0.15, 1.5 and 5 million lines, and the rate of a publish. Prints Markdown."""

from __future__ import annotations

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import corpora
import speed

from callsite import Graph

SIZES = {
    "django": ("django", "", corpora.EDITED, corpora.ASKED),
    "java.base": ("jdk", "java.base", "java/util/StringJoiner.java", "StringJoiner.merge"),
    "jdk": ("jdk", "", "java.base/java/util/StringJoiner.java", "StringJoiner.merge"),
}
"""A corpus, the folder of it that is indexed, a file to edit, and a symbol to ask about."""


@contextmanager
def copy_of(corpus: str, folder: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        yield shutil.copytree(corpora.downloaded(corpus) / folder, Path(scratch, "tree"))


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20


def row(name: str) -> str:
    corpus, folder, edited, asked = SIZES[name]
    tool = speed.callsite()
    with copy_of(corpus, folder) as root:
        lines = sum(path.read_bytes().count(b"\n") for path in root.rglob("*") if path.suffix in (".py", ".java"))
        began = time.perf_counter()
        memory = speed.peak_megabytes(tool.start(root, tool.build))
        cold = time.perf_counter() - began
        first, again = (tool.seconds(root, "callers", asked) for _ in range(2))
        corpora.append(root / edited, "\n\ndef added(): ...\n" if corpus == "django" else "\nclass Added {}\n")
        after_edit = tool.seconds(root, "callers", asked)
        cells = f"{cold:.1f} s | {memory:.0f} MiB | {megabytes(root / '.callsite'):.0f} MiB"
        return f"| {name} | {lines:,} | {cells} | {first:.2f} s | {again:.2f} s | {after_edit:.2f} s |"


def publishing() -> str:
    with copy_of("django", "") as root:
        url = f"surrealkv://{root.parent / 'store'}"
        (sent,) = Graph(root).publish(url)["results"]
        asked = speed.callsite().seconds(root, "callers", corpora.ASKED, "--store", url)
        rate = f"{sent['rows']:,} rows in {sent['seconds']:.0f} s, {sent['rows'] / sent['seconds']:,.0f} a second"
        return f"Publishing Django: {rate}; {megabytes(root.parent / 'store'):.0f} MiB; `callers` there {asked:.1f} s."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*SIZES, "publish"], help=f"of {', '.join(SIZES)} and publish")
    print(
        "| | lines | cold index | memory | disk | first `callers` | the next | edit, then `callers` |\n"
        + "|---" * 8
        + "|"
    )
    for part in parser.parse_args().parts:
        print(publishing() if part == "publish" else row(part), flush=True)


if __name__ == "__main__":
    main()
