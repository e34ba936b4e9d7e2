"""A Vue component that is written as an object of options. Their entries are the members of one instance, which is
`this` in their functions and has the names of the template."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, Call, Defined, Expr, Member, Typed, Union
from callsite.facts.files import Site, Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.functions import lower_function
from callsite.languages.typescript.lowering import FUNCTION_NODES, Holder, Lowering, instance, key_of, unwrapped
from callsite.languages.typescript.objects import add_assigned, add_entries, add_named, new_object

_MAKERS = frozenset({"defineComponent", "defineNuxtComponent", "Vue.extend"})
_OBJECTS = frozenset({"methods", "filters", "computed", "watch", "props", "inject", "components", "directives"})


def is_options(b: Lowering, literal: Node) -> bool:
    """Whether an object is the default export, by itself or through a function that makes a component of it."""
    around = literal.parent
    if around is not None and around.type == "arguments" and (call := around.parent) is not None:
        around = call.parent if b.text(call.children[0]) in _MAKERS else None
    return around is not None and around.type == "export_statement"


def events_parameter(events: Expr) -> Parameter:
    """A tag's listeners are the second thing that its component is called with."""
    return Parameter("events", Passing.POSITION, events, ANYTHING)


class Options:
    def __init__(self, b: Lowering) -> None:
        self.b = b
        self.literal = new_object(b, "default")
        self.instance = new_object(b, "default")
        self.assets: dict[str, Definition] = {}
        """The objects of `components` and `directives`."""
        self.events: Expr | None = None
        """The object that has a member for each name in `emits`."""

    def lower(self, node: Node) -> Expr:
        for entry in operands(node):
            name, value = self._name(entry), entry.child_by_field_name("value")
            if value is not None and value.type == "object" and name in _OBJECTS:
                self._section(name, entry, value)
            elif value is not None and value.type == "array" and name in ("props", "inject"):
                self._adopt(self._names_in(self._object(name, entry), value))
            elif value is not None and value.type == "array" and name == "emits":
                self.events = instance(self._names_in(self._object(name, entry), value))
            elif (function := self._entry(self.literal, entry)) is not None and name in ("data", "setup"):
                self._take_result(function)
        # A tag calls the component, and its attributes are members of the instance.
        signature = self.b.define(Kind.METHOD, self.b.rules.call_member, parent=self.literal, flags=Flag.DECLARATION)
        signature.parameters = (
            Parameter("props", Passing.POSITION, instance(self.instance), None),
            events_parameter(self.events or ANYTHING),
        )
        self.b.add_member(self.literal, signature)
        return instance(self.literal)

    def _name(self, entry: Node) -> str:
        key = _key(entry)
        return "" if key is None else self.b.text(key).strip("'\"")

    def _object(self, name: str, entry: Node) -> Definition:
        """Define an option as a field that holds an object."""
        b = self.b
        made = new_object(b, name, self.literal)
        option = b.symbol(Kind.FIELD, name, entry, key_of(b, entry.children[0])[1], parent=self.literal)
        b.add_member(self.literal, option)
        b.add_value(option, instance(made))
        return made

    def _section(self, name: str, option: Node, entries: Node) -> None:
        section = self._object(name, option)
        if name in ("components", "directives"):
            self.assets[name] = section
            add_entries(self.b, Holder(section), entries, as_symbols=True)
            return
        for entry in operands(entries):
            if name == "computed":
                self._computed(section, entry)
            elif name == "watch":
                self._watcher(section, entry)
            elif name in ("props", "inject"):
                self._given(section, entry)
            else:
                self._entry(section, entry)
        if name != "watch":
            self._adopt(section)

    def _adopt(self, section: Definition) -> None:
        for indexes in (section.members or {}).values():
            for index in indexes:
                self.b.add_member(self.instance, self.b.definitions[index])

    def _entry(self, owner: Definition, entry: Node, kind: str = Kind.METHOD) -> Definition | None:
        """Lower an entry. If it is a function, that runs on the instance, and is returned."""
        b, key = self.b, _key(entry)
        if key is None:
            if entry.type == "shorthand_property_identifier":
                add_named(b, Holder(owner), b.text(entry), entry, b.read(entry), entry, as_symbol=False)
            else:
                b.lower(entry)
            return None
        name, token = key_of(b, key)
        function = _function(entry)
        if function is None:
            add_assigned(b, Holder(owner), name, token, field(entry, "value"), entry, as_symbol=True)
            return None
        made = b.symbol(kind, name, entry, token, body=function.child_by_field_name("body"), parent=owner)
        b.add_member(owner, made)
        lower_function(b, made, function, Holder(self.instance), entry)
        return made

    def _field(self, owner: Definition, key: Node, statement: Node, value: Expr) -> Definition:
        name, token = key_of(self.b, key)
        made = self.b.symbol(Kind.FIELD, name, statement, token, parent=owner)
        self.b.add_member(owner, made)
        self.b.add_value(made, value)
        return made

    def _given(self, section: Definition, entry: Node) -> None:
        """A property or an injection. Its entry describes it, and is not its value."""
        if entry.type == "pair":
            self._field(section, entry.children[0], entry, ANYTHING)
            self.b.lower(field(entry, "value"))
        elif entry.type == "shorthand_property_identifier":
            add_named(self.b, Holder(section), self.b.text(entry), entry, ANYTHING, entry, as_symbol=False)
            self.b.read(entry)
        else:
            self.b.lower(entry)

    def _names_in(self, section: Definition, array: Node) -> Definition:
        for item in operands(array):
            if item.type == "string":
                self._field(section, item, item, ANYTHING)
            else:
                self.b.lower(item)
        return section

    def _computed(self, section: Definition, entry: Node) -> None:
        if _function(entry) is not None:
            self._entry(section, entry, Kind.PROPERTY)
        elif entry.type == "pair" and (accessors := field(entry, "value")).type == "object":
            owner = new_object(self.b, self._name(entry), section)
            for accessor in operands(accessors):
                self._entry(owner, accessor)
            self._field(section, entry.children[0], entry, Call(Member(instance(owner), "get"), (), (), ()))
        else:
            self._given(section, entry)

    def _watcher(self, section: Definition, entry: Node) -> None:
        """Its key names what it watches, and a string in place of a function names a method."""
        key, value = _key(entry), entry.child_by_field_name("value")
        if key is not None and key.type != "computed_property_name":
            self._use(key)
        if value is not None and value.type == "object":
            owner = new_object(self.b, self._name(entry), section)
            for setting in operands(value):
                self._entry(owner, setting)
                if self._name(setting) == "handler" and setting.children[-1].type == "string":
                    self._use(setting.children[-1])
        elif value is not None and value.type == "string":
            self._use(value)
        else:
            self._entry(section, entry)

    def _use(self, key: Node) -> None:
        """Record a name of the instance, or a path such as `"user.name"` that starts with one."""
        path, token = key_of(self.b, key)
        value, start = instance(self.instance), token.start_byte
        for name in path.split("."):
            value, end = Member(value, name), start + len(name.encode())
            self.b.sites.append(Site(Use.READ, value, self.b.enclosing, name, start, token.start_byte, end))
            start = end + 1

    def _take_result(self, function: Definition) -> None:
        """Make members of the keys of the object that `data` or `setup` returns."""
        b, result = self.b, function.value
        if function.type is not None:
            self.instance.bases += (function.type,)
            return
        for option in result.options if type(result) is Union else (result,):
            if type(option) is Typed and type(option.name) is Defined:
                self._take_members(b.definitions[option.name.definition])

    def _take_members(self, literal: Definition) -> None:
        """The keys of a returned object are no symbols, so each that holds data is defined again as one."""
        b = self.b
        tokens = {key.name: key.token for key in b.keys if key.literal is literal}
        b.keys[:] = [key for key in b.keys if key.literal is not literal]
        for name, indexes in (literal.members or {}).items():
            if name in tokens and name not in (self.instance.members or ()):
                token = tokens[name]
                self._field(self.instance, token, token, Member(instance(literal), name))
            elif name in tokens:
                self._use(tokens[name])
            else:
                b.add_member(self.instance, b.definitions[indexes[0]])


def _key(entry: Node) -> Node | None:
    return entry.child_by_field_name("key" if entry.type == "pair" else "name")


def _function(entry: Node) -> Node | None:
    """The function of `name() {}` or of `name: function () {}`."""
    if entry.type == "method_definition":
        return entry
    value = unwrapped(field(entry, "value")) if entry.type == "pair" else None
    return value if value is not None and value.type in FUNCTION_NODES else None
