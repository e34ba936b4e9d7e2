"""The session of a command line."""

from callsite.operations.session import Session


class CommandSession(Session):
    """The session that a command gets."""

    has_given_root = False
    """Whether --root chose the root. If not, a server takes the one that its client names."""
