"""The one way to say no: an error with a code from a closed list, which every shell knows how to show."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal

    Code = Literal[
        "ambiguous_selector",
        "unknown_selector",
        "invalid_argument",
        "invalid_settings",
        "invalid_file",
        "invalid_record",
        "newer_format",
        "invalid_name",
        "invalid_field",
        "not_found",
        "already_exists",
        "not_understood",
        "not_indexed",
        "not_captured",
        "index_busy",
        "limit_exceeded",
        "missing_extra",
        "unsupported",
        "unknown_revision",
        "store_failed",
        "command_failed",
        "io_error",
        "uncertain_sites",
        "name_collision",
        "name_capture",
        "file_changed",
        "verification_failed",
    ]


class Damaged(Exception):
    """The index holds what no sync wrote. It is rebuilt, so no user sees this."""


class Refusal(Exception):
    """A question that has no answer as it was put, or a change that was not made.

    `message` names the cause and the next step. `candidates` is what to choose from or to review. The command line
    shows these keys of each, where it has them: `selector`, `kind`, `path`, `line`, `source` and `reason`.
    """

    def __init__(self, code: Code, message: str, candidates: Sequence[Mapping[str, object]] = ()) -> None:
        super().__init__(code, message, candidates)
        self.code = code
        self.message = message
        self.candidates = [dict(candidate) for candidate in candidates]

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, object]:
        return {"error": {"code": self.code, "message": self.message, "candidates": self.candidates}}


def missing_extra(extra: str, purpose: str) -> Refusal:
    """The refusal for an optional dependency that is not installed."""
    from callsite.schema.installation import advice

    return Refusal("missing_extra", f"{purpose} needs the `{extra}` extra. To add it, {advice(extra)}")
