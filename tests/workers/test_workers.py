"""Worker processes: an item that raises, crashes or stalls fails alone."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from callsite.workers.executor import Call, Failure, batched
from callsite.workers.processes import Processes

EXPRESSIONS = {
    "1 + 1": 2,
    "__import__('os').kill(__import__('os').getpid(), 9)": Failure("crashed"),
    "print('not on the pipe') or 3": 3,
    "1 / 0": Failure("ZeroDivisionError: division by zero"),
    "[0 for _ in iter(int, 1) if _]": Failure("took more than 0.1 CPU seconds"),
    "sum(range(10**15))": Failure("took more than 0.1 CPU seconds"),  # in C, with the interpreter's lock held
    "'x' * 200_000": "x" * 200_000,
}


def evaluate(expressions, workers, batch_size=2):
    batches = batched(((expression,) for expression in expressions), batch_size)
    return [result for _, result in Processes(workers).run(Call(eval, 0.1), batches)]


def test_a_large_item_counts_as_several_in_its_batch():
    assert list(batched(["a", "b", "c", "long", "d"], 3, lambda item: len(item) - 1)) == [
        ["a", "b", "c"],
        ["long"],
        ["d"],
    ]


@pytest.mark.parametrize("workers", [1, 2])
def test_only_the_item_at_fault_fails(workers):
    assert evaluate(EXPRESSIONS, workers) == list(EXPRESSIONS.values())


def test_an_item_whose_worker_was_killed_from_outside_is_done_again(tmp_path):
    mark, system = repr(str(tmp_path / "killed")), "__import__('os')"
    once = f"{system}.path.exists({mark}) or {system}.mkdir({mark}) or {system}._exit(1)"
    assert evaluate([once], 1) == [True]


def test_a_program_with_threads_keeps_one_worker_between_syncs():
    with ThreadPoolExecutor(1) as thread:
        first, second = (thread.submit(evaluate, ["__import__('os').getpid()"], 1).result() for _ in range(2))
    assert first == second != [os.getpid()]


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_a_worker_forks_the_workers_that_it_needs_itself():
    assert evaluate(["__import__('callsite').workers.worker.ForkedWorker.is_safe()"], 1) == [True]


def test_a_file_that_crashes_the_parser_is_listed_and_stops_nothing(tree):
    nested = b"".join(b" " * depth + b"if a:\n" for depth in range(600)) + b" " * 600 + b'x = "a"\n'
    tree.write({"a.py": "def before(): ...", "nested.py": nested, "z.py": "def after(): ..."})
    assert tree.rows("SELECT path FROM files WHERE unread NOT NULL") == [("nested.py",)]
    assert tree.rows("SELECT name FROM objects WHERE symbol_kind = 'function' ORDER BY path") == [
        ("before",),
        ("after",),
    ]
