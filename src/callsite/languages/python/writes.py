"""The calls and subscripts that change an object or a container, and so add to what its readers may find there."""

from __future__ import annotations

from itertools import islice

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    Declared,
    Element,
    Expr,
    IfDefined,
    Index,
    Literal,
    Local,
    Member,
    Module,
    Name,
    Tuple,
    Typed,
    Union,
    Written,
    have_one_class,
    standard,
    union,
)
from callsite.facts.files import HOLE, Use
from callsite.languages.python.lowering import Growth, Lowering, last_name
from callsite.languages.writes import may_lead_into_project
from callsite.schema.vocabulary import Way

MAX_ALIASES = 16
"""How many locals and joins of branches are searched for the container that a change is made to."""
CONTAINER_MAKERS = frozenset({"list", "set", "dict", "sorted", "deque", "defaultdict", "OrderedDict"})
_GROWERS = {"append": "list", "insert": "list", "extend": "list", "add": "set"}
_OTHER_MUTATORS = frozenset({"update", "setdefault", "__setitem__", "appendleft", "extendleft"})
PATCHERS = frozenset({"patch", "object", "setattr"})
_PATCH_OPTIONS = ("target", "spec", "create", "spec_set", "autospec", "new_callable")
_STAND_IN_KEYWORDS = ("new", "value", "side_effect", "wraps")
_READERS = frozenset({
    "all", "any", "dict", "enumerate", "filter", "frozenset", "isinstance", "iter", "join", "len", "list", "map", "max",
    "min", "print", "reversed", "set", "sorted", "sum", "tuple", "zip",
})  # fmt: skip
"""The built-in functions that leave a container as it is."""


def record_writes(b: Lowering, callee: Node, name: str, function: Expr, arguments: tuple[Expr, ...]) -> None:
    """Record what a call may put in its receiver or in its arguments."""
    if name in _GROWERS and arguments and type(function) is Member:
        added = Element(arguments[-1]) if name == "extend" else arguments[-1]
        grow(b, callee.children[0], standard(_GROWERS[name], added), function.owner)
        if type(added) is Call or type(added) is Local:
            b.add_stand_in(added, Element(function.owner))
    elif name == "__setattr__" and len(arguments) == 3:  # how a frozen class sets its own fields
        assign_attribute(b, *arguments)
    elif name in _OTHER_MUTATORS and type(function) is Member:
        _open_variable(b, callee.children[0], function.owner)
        if (owner := _owner_of_table(b, callee.children[0], function.owner)) is not None:
            b.write(owner, ANYTHING, Kind.COMPUTED_ASSIGNMENT)
    elif name not in _READERS:
        if b.reassignable:
            _forget_narrowings(b, function, arguments)
        if name == "register" and len(arguments) == 1 and type(function) is Member:
            register_subclass(b, function, arguments[0])
        for argument in arguments:
            if type(argument) is Local:
                _open_container(b, argument)


def _forget_narrowings(b: Lowering, function: Expr, arguments: tuple[Expr, ...]) -> None:
    """Forget what tests said of the globals that a call may assign, and of the fields of what it is given."""
    given = (function.owner, *arguments) if type(function) is Member else arguments
    for subject in b.reassignable.intersection(b.state):
        if type(subject) is not Member or subject.owner in given:
            del b.state[subject]


def _open_container(b: Lowering, value: Expr) -> None:
    """Let a local container hold anything, since code that is not followed may add to it."""
    pending = [value]
    for local in islice(pending, MAX_ALIASES):
        if type(local) is Local:
            held = b.slots[local.slot]
            if type(held) is Local or type(held) is Union:
                pending += held.options if type(held) is Union else (held,)
            else:
                b.slots[local.slot] = b.opened(held)


def _open_variable(b: Lowering, written: Node, value: Expr) -> None:
    """The same for the receiver of a change, which may be a variable of a function around this one."""
    _open_container(b, value)
    if written.type == "identifier" and b.own_variable(name := b.text(written)) is None:
        outer = b.scope.find(name)
        for assigned in outer.assigned[-MAX_ALIASES:] if outer is not None else ():
            _open_container(b, assigned)


def _owner_of_table(b: Lowering, written: Node, table: Expr) -> Expr | None:
    """The object whose attributes a table holds, if it is `owner.__dict__` or `vars(owner)`."""
    if type(table) is Member and table.name == "__dict__":
        return table.owner
    call = b.slots[table.slot] if type(table) is Local else table
    is_vars = type(call) is Call and b.source.startswith(b"vars(", written.start_byte)
    return call.arguments[0] if is_vars and type(call) is Call and call.arguments else None


def assign_attribute(b: Lowering, owner: Expr, name: Expr | int, value: Expr) -> None:
    """Record an assignment to an attribute that is named by a value, as `setattr` makes it."""
    pattern = _pattern_of(name)
    if pattern == "__class__":
        change_class(b, owner, value)
    elif pattern == "__bases__":
        change_class(b, owner, Element(value))
    elif HOLE not in pattern:
        b.write(b.member(owner, pattern), value)
    else:
        b.write(owner, value, Kind.COMPUTED_ASSIGNMENT, pattern)


def _pattern_of(name: Expr | int) -> str:
    """The text of a string, with `HOLE` for each part that is not known."""
    if type(name) is Written and type(name.form) is Tuple:
        return "".join(map(_pattern_of, name.form.items))
    return name.text if type(name) is Literal and name.text else HOLE


def change_class(b: Lowering, instance: Expr, new_class: Expr) -> None:
    """Record an assignment to `__class__` or `__bases__`, after which an object has the members of another class."""
    b.write(instance, Typed(new_class, ()), Kind.COPY)


def register_subclass(b: Lowering, method: Member, subclass: Expr) -> None:
    """Record `Base.register(subclass)`, which makes a virtual subclass unless the project defines that method."""
    b.add_stand_in(Typed(subclass, ()), IfDefined(method, NOTHING, Typed(method.owner, ())))


def record_patch(b: Lowering, callee: Node, name: str, arguments: tuple[Expr, ...], keywords: tuple[str, ...]) -> None:
    """Record the stand-in that `monkeypatch.setattr`, `mock.patch` or `mock.patch.object` puts in a member's place."""
    if name == "object" and not b.text(callee).endswith("patch.object"):
        return
    first_keyword = len(arguments) - len(keywords)
    named = dict(zip(keywords, arguments[first_keyword:], strict=True))
    given = (*arguments[:first_keyword], *(value for keyword, value in named.items() if keyword in _STAND_IN_KEYWORDS))
    if type(result := named.get("return_value", NOTHING)) in (Call, Local):
        b.add_stand_in(result, Call(_patched(b, name, arguments[:first_keyword]), (), (), ()))
    if len(given) > 1 and type(path := given[0]) is Literal and path.text:
        if not _is_plain_mock(b, given[1]) and type(target := _imported(path.text)) is Member:
            b.write(target, given[1])
    elif len(given) > 2 and name != "patch":
        assign_attribute(b, *given[:3])


def _is_plain_mock(b: Lowering, stand_in: Expr) -> bool:
    """Whether it is a mock that is given only literals, like the one that `patch` makes when it is given none."""
    if type(stand_in) is not Call or not all(type(each) is Literal for each in stand_in.arguments):
        return False
    made = b.slots[stand_in.callee.slot] if type(stand_in.callee) is Local else stand_in.callee
    return (type(made) is Member or type(made) is Name) and made.name in ("Mock", "MagicMock", "AsyncMock")


def _patched(b: Lowering, patcher: str, positional: tuple[Expr, ...]) -> Expr:
    """What `patch("module.name")` or `patch.object(owner, "name")` replaces."""
    match patcher, positional:
        case "patch", (Literal(text=str(path)), *_):
            return _imported(path)
        case "object", (owner, Literal(text=str(name)), *_):
            return b.member(owner, name)
    return ANYTHING


def record_patches(b: Lowering, written: Node, arguments: tuple[Expr, ...], keywords: tuple[str, ...]) -> None:
    """Record `mock.patch.multiple`, whose keywords name the members of its target."""
    if not keywords:
        return
    given = dict(zip(keywords, arguments[-len(keywords) :], strict=True))
    target = arguments[0] if len(arguments) > len(keywords) else given.get("target", ANYTHING)
    owner = _imported(target.text or "") if type(target) is Literal else target
    for argument in written.named_children:
        keyword = argument.children[0] if argument.type == "keyword_argument" else None
        if keyword is not None and (name := b.text(keyword)) not in _PATCH_OPTIONS:
            b.write(b.read_member(keyword, owner, keyword, Use.WRITE), given[name])
            if last_name(b, argument.children[-1]) == "DEFAULT":  # the new mock is handed over under this name
                b.expose(Way.LOOKED_UP, keyword, owner, Literal("str", name + HOLE))


def _imported(path: str) -> Expr:
    """What a dotted path names."""
    module, *steps = path.split(".")
    if not all(map(str.isidentifier, (module, *steps))):
        return ANYTHING
    target: Expr = Module(module)
    for step in steps:
        target = Member(target, step)
    return target


def assign_item(b: Lowering, target: Node, value: Expr) -> None:
    """Lower `container[key] = value`."""
    item, container = b.lower(target), target.children[0]
    if type(item) is not Index:
        if type(item) is IfDefined and type(item.name) is Member:  # a slice
            _open_container(b, item.name.owner)
    elif (owner := _owner_of_table(b, container, item.owner)) is not None:
        assign_attribute(b, owner, item.key, value)
    elif b.text(container) == "globals()" and type(item.key) is Literal and item.key.text:
        b.write(Name(item.key.text, 0), value)
    else:
        key = ANYTHING if isinstance(item.key, int | Literal) else union([item.key, ANYTHING])
        grow(b, container, standard("dict", key if container.type == "attribute" else ANYTHING, value), item.owner)
        grow(b, container, standard("list", value), item.owner)
        if type(value) is Call or type(value) is Local:
            b.add_stand_in(value, item)


def _is_annotated_literal(made: Expr, like: Expr) -> bool:
    """Whether a local has an annotation, and was given a literal of the same class as `like`."""
    return type(made) is Declared and type(made.value) is Union and have_one_class(made.value.options[0], like)


def grow(b: Lowering, container: Node, more: Expr, lowered: Expr) -> None:
    """Record that a container which was made as a literal now also holds the elements of `more`."""
    if type(more) is not Typed or not may_lead_into_project(more.arguments[-1]):
        return
    if container.type == "attribute":
        if b.receiver is not None and b.text(container.children[0]) == b.receiver.name:
            b.growth.append(Growth(b.receiver.cls, b.text(container.children[-1]), more))
        else:
            b.write(lowered, more, Kind.ADDITION)
    elif container.type == "identifier":
        variable = b.own_variable(b.text(container))
        if variable is None:
            b.growth.append(Growth(b.module, b.text(container), more))
            _open_variable(b, container, lowered)
        elif variable in b.state and variable.assigned:
            made = b.slots[variable.assigned[0].slot]
            if have_one_class(made, more):
                b.store(variable, union([b.state[variable], more]))
            elif _is_annotated_literal(made, more):
                b.store(variable, union([b.state[variable], more, ANYTHING]))
            elif type(made) is not Typed:
                _open_container(b, lowered)
