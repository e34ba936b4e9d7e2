"""The definitions in which templates and views tell each other what they do, and the names that they are found by.

They are no symbols. Being in a file's interface, they let a sync resolve a template again when its views change.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Interface, shared_key
from callsite.models.templates.files import file_name
from callsite.schema.keys import local_key

MAX_ALTERNATIVES = 32
LOADERS: Final = ("get_template", "select_template", "get_or_select_template")
FILLERS: Final = ("render", "render_async", "stream", "generate")
"""The methods that render a template which one of the `LOADERS` gave."""

IN_USE: Final = shared_key("<uses templates>", "")
"""The key that each Python file publishes if it renders a template or registers something for one."""

# Namespaces
TEMPLATES: Final = "<templates>"
"""Each template, under its file's name and under `COMPUTED`."""
RENDERINGS: Final = "<renderings>"
"""The code that names a template, under `key_of` the name. Its `target` is the name, and its `value` the call."""
INCLUSIONS: Final = "<inclusions>"
"""The tags that name a template, likewise. Their `value` is the context that they give to it."""
MACRO_CALLS: Final = "<macro calls>"
"""The calls in templates that may be of a macro, under the name that they call."""
FILTERS: Final = "<template filters>"
TAGS: Final = "<template tags>"
TESTS: Final = "<template tests>"
GLOBALS: Final = "<template globals>"
"""In these four, a registration has what registers as its `target`, and what is registered as its `value`."""
PROCESSORS: Final = "<context processors>"
"""The context processors, under `COMPUTED`."""
COMPUTED: Final = "*"
UNNAMED: Final = "?"
"""The key of the calls and the tags that may render a template of whose name they spell nothing."""

# Members of a Python function
RETURNED: Final = "<returned context>"
FORWARDED: Final = "<forwarded rendering>"
"""A call to which the function passes one of its parameters, and which may render it."""
BY_DEFAULT: Final = "<default template>"
"""As the member of a view that names its template, it stands for the name that Django makes up."""
# Members of a template
PARENTS: Final = "<parent templates>"
BLOCKS: Final = "<blocks>"
"""The variables that each block's overrides see."""
LIBRARIES: Final = "<loaded libraries>"
DIALECT: Final = "<dialect>"
DJANGO, JINJA = "django", "jinja"

SPREAD: Final = "**"
"""The keyword under which a recorded call has the dictionaries that it spreads."""
INHERITED: Final = x.Defined(0)
"""As the base of a context in a template, all the variables which that template is given."""


def top_level(name: str) -> str:
    """Returns the member of a template that holds a macro, an import or an assignment outside any block."""
    return f"<top level>{name}"


def key_of(name: str) -> str:
    return COMPUTED if HOLE in file_name(name) else file_name(name)


def context(base: Expr, entries: Mapping[str, Expr], overriding: Iterable[Expr] = ()) -> Expr:
    """Returns a dictionary with known keys. `base` has those that it lacks, and `overriding` may replace any."""
    return x.Written(x.ANYTHING, x.New(base, (*overriding, *entries.values()), tuple(entries), ()))


def spelled(expr: Expr) -> str:
    """Returns the text of a string, with `HOLE` for each part that is computed."""
    if type(expr) is x.Written and type(expr.form) is x.Tuple:
        return "".join(map(spelled, expr.form.items))
    if type(expr) is x.Call and type(expr.callee) is x.Member and expr.callee.name == "format":
        return re.sub(r"\{\w*\}", HOLE, spelled(expr.callee.owner))
    return expr.text or HOLE if type(expr) is x.Literal else HOLE


def is_context(expr: Expr) -> bool:
    return type(expr) is x.Written and type(expr.form) is x.New


def alternatives(slots: list[Expr], expr: Expr) -> Iterator[Expr]:
    """Yields what an expression is written as, through locals, joins and tests. Past a limit, that is anything."""
    pending, seen = [expr], set[int]()
    for count, each in enumerate(pending):
        if count == MAX_ALTERNATIVES:
            yield x.ANYTHING
            return
        if type(each) is x.Local:
            if each.slot not in seen:
                seen.add(each.slot)
                pending.append(slots[each.slot])
        elif type(each) is x.Union:
            pending += each.options
        elif isinstance(each, x.Narrow | x.Guard | x.Tagged | x.Declared):
            pending.append(each.value)
        else:
            yield each


class Parts:
    """Adds definitions to the interface of a file that has been lowered."""

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self._ordinals: dict[tuple[str, str], int] = {}

    def add(
        self, name: str, value: Expr | None, target: Expr | None = None, *, parent: int = 0, kind: str = Kind.MODELLED
    ) -> Definition:
        definitions = self.interface.definitions
        prefix = definitions[parent].qualified_name
        qualified = f"{prefix}.{name}" if prefix else name
        ordinal = self._ordinals[qualified, kind] = self._ordinals.get((qualified, kind), 0) + 1
        made = Definition(len(definitions), parent, name, kind, local_key(qualified, kind, ordinal))
        made.value, made.target = value, target
        definitions.append(made)
        return made

    def add_member(self, name: str, value: Expr | None, target: Expr | None = None, *, parent: int = 0) -> None:
        made, owner = self.add(name, value, target, parent=parent), self.interface.definitions[parent]
        members = owner.members = owner.members or {}
        members[name] = (*members.get(name, ()), made.index)

    def publish(self, namespace: str, name: str, definition: Definition) -> None:
        key, published = shared_key(namespace, name), self.interface.published
        published[key] = (*published.get(key, ()), definition.index)

    def slot(self, value: Expr) -> Expr:
        if isinstance(value, x.Local | x.Name | x.Unknown | x.Literal):
            return value
        self.interface.slots.append(value)
        return x.Local(len(self.interface.slots) - 1)
