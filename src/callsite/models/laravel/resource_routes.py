"""The routes that one call declares for a resource controller."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from callsite.models.inflection import singular

_ACTIONS = (
    # The action, its methods, whether it is about one item, and the end of its path.
    ("index", ("GET",), False, ""),
    ("create", ("GET",), False, "/create"),
    ("store", ("POST",), False, ""),
    ("show", ("GET",), True, ""),
    ("edit", ("GET",), True, "/edit"),
    ("update", ("PUT", "PATCH"), True, ""),
    ("destroy", ("DELETE",), True, ""),
)


@dataclass
class Resource:
    name: str
    """It is written `photos.comments` for one inside another, and may start with a prefix: `admin/photos`."""
    is_api: bool
    is_singleton: bool
    options: dict[str, list[str]] = field(default_factory=dict)
    """What `only`, `except`, `shallow` and their like are given."""
    parameters: Mapping[str, str] = field(default_factory=dict)

    def routes(self) -> Iterator[tuple[str, str, str]]:
        """Yields each action with a method and a path."""
        prefix, _, dotted = self.name.rpartition("/")
        *parents, own = dotted.split(".")
        nested = "/".join((prefix, *map(self._item, parents)))
        for action, methods, is_item, ending in _ACTIONS:
            if self._has(action):
                is_item = is_item and not self.is_singleton
                start = prefix if is_item and "shallow" in self.options else nested
                path = f"{start}/{self._item(own) if is_item else own}{ending}"
                yield from ((action, method, path) for method in methods)

    def label(self, action: str) -> str:
        """Returns the name that an action's route has unless it is given one."""
        dotted = self.name.rpartition("/")[2]
        if "shallow" in self.options and action not in ("index", "create", "store"):
            dotted = dotted.rpartition(".")[2]
        return ".".join((*self.options.get("as", ()), *self.options.get("names", [dotted]), action))

    def _has(self, action: str) -> bool:
        options = self.options
        if self.is_singleton:
            is_made = action in ("create", "store", "destroy") and "creatable" in options
            if not (
                is_made or action in ("show", "edit", "update") or (action == "destroy" and "destroyable" in options)
            ):
                return False
        if action in options.get("except", ()):
            return False
        return action in options["only"] if "only" in options else not (self.is_api and action in ("create", "edit"))

    def _item(self, name: str) -> str:
        return f"{name}/{{{self.parameters.get(name) or singular(name).replace('-', '_')}}}"
