"""The closed list of reasons for which an operation is refused, and the exception that carries one."""

from __future__ import annotations

from enum import StrEnum


class RefusalCode(StrEnum):
    # What was asked
    INVALID_ARGUMENT = "invalid_argument"
    INVALID_SELECTOR = "invalid_selector"
    UNKNOWN_SELECTOR = "unknown_selector"
    AMBIGUOUS_SELECTOR = "ambiguous_selector"
    NOT_UNDERSTOOD = "not_understood"
    INVALID_SQL = "invalid_sql"
    LIMIT_EXCEEDED = "limit_exceeded"
    UNSUPPORTED = "unsupported"
    NOT_CAPTURED = "not_captured"

    # The workspace and its index
    INVALID_ROOT = "invalid_root"
    INVALID_SETTINGS = "invalid_settings"
    UNKNOWN_REVISION = "unknown_revision"
    UNKNOWN_SNAPSHOT = "unknown_snapshot"
    UNREADABLE_FILE = "unreadable_file"
    WRITE_FAILED = "write_failed"
    INDEX_BUSY = "index_busy"
    INDEX_FAILED = "index_failed"

    # Files that are brought in
    INVALID_RECORD = "invalid_record"
    INVALID_FILE = "invalid_file"
    NEWER_FORMAT = "newer_format"

    # Edits
    INVALID_NAME = "invalid_name"
    NAME_COLLISION = "name_collision"
    NAME_CAPTURE = "name_capture"
    UNCERTAIN_RENAME = "uncertain_rename"
    FILE_CHANGED = "file_changed"
    ROLLED_BACK = "rolled_back"

    # Notes
    UNKNOWN_NOTE_TYPE = "unknown_note_type"
    INVALID_FIELD = "invalid_field"
    ALREADY_EXISTS = "already_exists"

    # Other programs
    MISSING_EXTRA = "missing_extra"
    COMMAND_FAILED = "command_failed"
    STORE_UNAVAILABLE = "store_unavailable"


class Refusal(Exception):
    """An operation was refused. The message names the cause and the next step.

    `details` are further fields of the JSON form, such as `candidates`. They hold plain JSON data.
    """

    def __init__(self, code: RefusalCode, message: str, **details: object) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, object]:
        return {"code": self.code.value, "message": self.message, **self.details}


def missing_extra(extra: str, purpose: str) -> Refusal:
    """The refusal of a feature whose optional libraries are not installed."""
    command = f'pip install ".[{extra}]"'
    return Refusal(RefusalCode.MISSING_EXTRA, f"{purpose} needs an extra. In a clone of callsite, run: {command}")
