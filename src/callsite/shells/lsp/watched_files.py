"""Which files the editor is asked to watch, and which of their changes can change a finding."""

from __future__ import annotations

from lsprotocol import types

from callsite.features.notes.names import is_markdown
from callsite.languages.catalogue import is_manifest, language_of
from callsite.shells.lsp.places import Addresses
from callsite.workspace.root import OWN_FOLDER

_EVERYTHING = "**/*"
"""The pattern to watch. An editor reports a deleted folder and not its files, so no list of suffixes would do."""
_SETTINGS = ("callsite.toml", ".gitignore")


def registration(client: types.ClientCapabilities, addresses: Addresses) -> types.RegistrationParams | None:
    """Returns the request that makes the editor watch files, or None if it cannot."""
    watching = client.workspace.did_change_watched_files if client.workspace else None
    if watching is None or not watching.dynamic_registration:
        return None
    pattern: types.GlobPattern = _EVERYTHING
    if watching.relative_pattern_support:
        pattern = types.RelativePattern(addresses.uri("").rstrip("/"), _EVERYTHING)
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
    return types.RegistrationParams([types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)])


def matters(event: types.FileEvent, addresses: Addresses) -> bool:
    """Whether a change to this file can change a finding.

    The index does not count, since each check may write it. Nor does a growing log, which would put the check off.
    """
    path = addresses.path(event.uri)
    if path is None:
        return False
    if language_of(path) or is_markdown(path) or is_manifest(path):
        return True
    parts = path.split("/")
    if OWN_FOLDER in parts or ".git" in parts:
        return False
    return event.type != types.FileChangeType.Changed or parts[-1] in _SETTINGS
