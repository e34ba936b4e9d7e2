"""Lets each repository read the ones whose packages it imports as libraries.

What it then knows holds only in this workspace, so it goes into a second index. The repository's own stays as it is,
and supplies its packages to the others.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from callsite.backends.multirepo.packages import Offers
from callsite.facts.library_paths import in_repository
from callsite.index.access import WorkspaceLink
from callsite.libraries.mounts import workspace_mount
from callsite.store import state

if TYPE_CHECKING:
    from callsite.operations.session import Session


def links_of(workspace_file: str, sessions: Mapping[str, Session], offers: Offers) -> dict[str, WorkspaceLink]:
    """Returns a link for each repository that imports another's package. `sessions` are on their own indexes."""
    providers = {name: offers.imported_by(sessions[name].reads) - {name} for name in sessions}

    @cache
    def index_of(name: str) -> tuple[str, str]:
        return sessions[name].index.path(), state.sync_mark(sessions[name].connection)

    links = {}
    for name in filter(providers.get, sessions):
        reached = _reached_from(name, providers)
        packages = [
            (package.family, package.name, in_repository(provider, package.folder))
            for provider, package in offers.providers.values()
            if provider in reached
        ]
        mount = workspace_mount(packages, {each: index_of(each) for each in reached})
        links[name] = WorkspaceLink(os.path.realpath(workspace_file), mount)
    return links


def _reached_from(user: str, providers: Mapping[str, set[str]]) -> set[str]:
    """The repositories that one imports, and those that they import. In a circle, it is among them itself."""
    reached, pending = set[str](), [user]
    while pending:
        found = providers[pending.pop()] - reached
        reached |= found
        pending += found
    return reached
