"""Lowers the files that changed to their flow forms."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.features.flow.rows import FlowRows
from callsite.index.updater import StratumUpdater
from callsite.languages.catalogue import conventions_of
from callsite.languages.flow_lowering import lower_flow
from callsite.workers.executor import Failure


def update(updater: StratumUpdater) -> None:
    rows, changed = FlowRows(updater.db), sorted(updater.changed)
    rows.drop_forms([*changed, *updater.removed])

    def texts() -> Iterator[tuple[str, str, str]]:
        for done, path in enumerate(changed):
            updater.progress("lowering flows", done, len(changed))
            file = updater.files.file(path)
            if file and file.language and not file.is_skipped and conventions_of(file.language).flow_lowering():
                if (text := updater.text(path)) is not None:
                    yield file.language, path, text

    for (_, path, _), result in updater.map(lowered, texts()):
        if isinstance(result, Failure):
            rows.add_form(path, None, f"lowering failed: {result.reason}")
        else:
            rows.add_form(path, *result)


def lowered(language: str, path: str, text: str) -> tuple[bytes, str | None]:
    conventions = conventions_of(language)
    lowering = conventions.flow_lowering()
    assert lowering
    if conventions.is_encoded(path):
        return lower_flow(lowering, path, "").to_bytes(), "value flow does not cover this kind of file"
    form = lower_flow(lowering, path, text)
    return form.to_bytes(), form.gap
