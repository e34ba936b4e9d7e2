"""The text of a choice of tests: how many they are, how to run them, and why they are chosen."""

from __future__ import annotations

from callsite.text import parts
from callsite.text.lines import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.features.tests.results import Explanation, TestSelection

TESTS_CHARS = 900
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
"""A command that starts with one of these does not show which runner it starts."""


def selection_text(tests: TestSelection, *, is_whole: bool) -> Iterator[str]:
    """`is_whole` says that every change was followed."""
    if not tests["total"]:
        yield "No tests were found in this language"
    elif not tests["selected"]:
        what = "it" if is_whole else "the changes that were followed"
        yield f"None of {counted(tests['total'], 'test')} can reach {what}"
    else:
        yield from _chosen(tests)
    if tests["left_out"]:
        yield f"Left out: {tests['left_out']} that construct no class or follow no URL that leads to it (--wide)"
    for explanation in tests["why"]:
        yield from _explanation(explanation)


def _chosen(tests: TestSelection) -> Iterator[str]:
    files = f"{len(tests['files'])} of {counted(tests['files_total'], 'file')}"
    yield f"{tests['selected']} of {counted(tests['total'], 'test')} can reach it, in {files}:"
    for command in tests["commands"]:
        if command["runner"] not in command["line"] and command["arguments"][0] in _SCRIPT_RUNNERS:
            yield f"  # {command['runner']}"
        yield f"  {command['line']}"
    if paths := tests["without_command"]:
        yield f"  with no known runner: {parts.joined(paths, TESTS_CHARS)}"
    if tests["first_commands"]:
        yield f"The nearest {tests['first']}, to run first:"
        yield from (f"  {command['line']}" for command in tests["first_commands"])


def _explanation(explanation: Explanation) -> Iterator[str]:
    name = "::".join(filter(None, (explanation["path"], explanation["name"])))
    if explanation["chain"] is None:
        yield f"{name} is not chosen: nothing leads from it to the change"
        return
    yield f"{name} is chosen" if explanation["chosen"] else f"{name} is chosen only with --wide"
    for step in explanation["chain"]:
        place = f"  {step['path']}:{step['line']}" if step["path"] else ""
        yield f"  {step['link']} {step['reached']}{place}"
