"""Tells the user of the files on which a stage of indexing failed, since no answer can see into them."""

from __future__ import annotations

from callsite.text.lines import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from callsite.admin.results import Failed
    from callsite.store.status import FailedFile

_STAGES = {
    "parsing": "parsing",
    "resolving": "resolving",
    "linking": "finding what callers pass",
    "lowering": "lowering for value flow",
    "analysis": "the analysis of value flow",
}


def summarised(files: Iterable[FailedFile]) -> list[Failed]:
    """Sums up the failed files in one entry for each stage. Errors of one type count as one cause."""
    stages: dict[str, dict[str, list[FailedFile]]] = {}
    for file in files:
        stages.setdefault(file.stage, {}).setdefault(file.cause.partition(":")[0], []).append(file)
    summaries: list[Failed] = []
    for stage, causes in stages.items():
        commonest = max(causes.values(), key=len)
        summaries.append(
            {
                "stage": stage,
                "files": sum(map(len, causes.values())),
                "cause": commonest[0].cause,
                "causeFiles": len(commonest),
                "example": commonest[0].path,
            }
        )
    return summaries


def warn_of(failures: Sequence[Failed], warn: Callable[[str], None]) -> None:
    for failed in failures:
        warn(
            f"{_STAGES[failed['stage']]} failed for {counted(failed['files'], 'file')}, so answers are incomplete. "
            f"The commonest cause, in {failed['causeFiles']} such as {failed['example']}: {failed['cause']}. "
            "`callsite index --full` tries again"
        )
