"""The latency of each operation in a process that stays alive, as a server does. Prints a Markdown table.

Each query is about another symbol, drawn with a fixed seed. It is timed with its check of the files, and without.
"""

from __future__ import annotations

import argparse
import random
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import corpora

from callsite import Graph
from callsite.api.table import WIRING
from callsite.index.door import Index

SAMPLES = 200


def percentiles(calls: Iterable[Callable[[], object]]) -> str:
    times = []
    for call in calls:
        began = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - began))
    return f"{statistics.median(times[1:]):.1f} | {statistics.quantiles(times[1:], n=20)[-1]:.1f}"


def edits(root: Path, graph: Graph) -> Iterable[Callable[[], object]]:
    for _ in range(SAMPLES // 5):
        corpora.add_function(root)
        yield graph.index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", choices=("django", "django-sdist"), default="django")
    with corpora.repository(parser.parse_args().corpus) as root:
        query = "SELECT key, name FROM objects WHERE symbol_kind IN ('function', 'method', 'class') ORDER BY key"
        symbols = random.Random(1).sample(
            Index(root, strata=WIRING.strata).read(lambda db: db.execute(query).fetchall()), SAMPLES
        )
        print("| ms | median | 95th percentile | median, no check | 95th percentile, no check |\n|---|---|---|---|---|")
        for operation in ("search", "refs", "callers", "impact"):
            words = [name if operation == "search" else key for key, name in symbols]
            asks = [getattr(graph, operation) for graph in (Graph(root), Graph(root, sync=False))]
            cells = (percentiles(lambda ask=ask, word=word: ask(word) for word in words) for ask in asks)
            print(f"| `{operation}` | {' | '.join(cells)} |", flush=True)
        print(f"| one-file sync | {percentiles(edits(root, Graph(root)))} | | |")


if __name__ == "__main__":
    main()
