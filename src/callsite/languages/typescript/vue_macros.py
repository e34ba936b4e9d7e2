"""The compiler's macros in `<script setup>`, which declare what a component takes and the events that it emits."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import ANYTHING, Call, Expr, First, Member, Module, Typed, union
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.lowering import Lowering, instance, key_of
from callsite.languages.typescript.objects import new_object
from callsite.languages.typescript.spellings import camel_case, kebab_case

MACROS = frozenset({"defineProps", "withDefaults", "defineEmits", "defineModel", "defineExpose"})
DEFAULT_MODEL = "modelValue"


def event_of(events: Expr, written: str) -> Expr:
    """Returns the member that an event's name stands for. Vue takes `item-added` and `itemAdded` to be one."""
    return First(
        tuple(Member(events, name) for name in dict.fromkeys((written, camel_case(written), kebab_case(written))))
    )


class Macros:
    def __init__(self, b: Lowering) -> None:
        self.b = b
        self.properties: list[Expr] = []
        """The types whose members are the component's properties."""
        self.events: list[Expr] = []
        self.exposed: Expr | None = None
        """The object whose members a parent finds on its reference to the component."""
        self.emitter: str | None = None
        """The variable that holds the function which emits the events."""

    def lower(self, macro: str, node: Node) -> Expr:
        """Lowers a call of a macro, and returns its value."""
        b, given = self.b, operands(node.children[-1])
        listed = node.child_by_field_name("type_arguments")
        written = next(iter(operands(listed)), None) if listed is not None else None
        declared = None if written is None else b.slot(b.type_of(written))
        name = node.children[0]
        if macro == "defineExpose":
            lowered = tuple(map(b.lower, given))
            self.exposed = declared or next(iter(lowered), None)
            return b.call(node, name, b.name(macro), lowered)
        call = b.call(node, name, b.name(macro), (ANYTHING,) * len(given))
        if macro == "withDefaults":
            return self._with_defaults(given)
        if macro == "defineModel":
            return self._model(name, given, declared)
        if macro == "defineProps":
            self.properties.append(declared or self._listed("props", given))
            return self.properties[-1]
        self._events(node, given, written, declared)
        return call

    def _with_defaults(self, given: list[Node]) -> Expr:
        properties, *defaults = [self.b.lower(each) for each in given] or [ANYTHING]
        for each in defaults:
            self.b.expect(each, properties)
        return properties

    def _model(self, macro: Node, given: list[Node], declared: Expr | None) -> Expr:
        """A model is a property, with an event that updates it."""
        b = self.b
        is_named = bool(given) and given[0].type == "string"
        name, token = key_of(b, given[0]) if is_named else (DEFAULT_MODEL, macro)
        for options in given[is_named:]:
            b.lower(options)
        properties, events = new_object(b, "props"), new_object(b, "emits")
        made = self._field(properties, name, token, declared or ANYTHING)
        b.add_member(events, made, f"update:{camel_case(name)}")
        self.properties.append(instance(properties))
        self.events.append(instance(events))
        return Typed(Member(Module("vue"), "Ref"), (declared or ANYTHING,))

    def _events(self, node: Node, given: list[Node], written: Node | None, declared: Expr | None) -> None:
        b = self.b
        if node.parent is not None and node.parent.type == "variable_declarator":
            self.emitter = b.text(node.parent.children[0])
        if written is None or declared is None:
            self.events.append(self._listed("emits", given))
            return
        made = new_object(b, "emits")
        for string in _names_in_signatures(b, written):
            name, token = key_of(b, string)
            if name not in (made.members or ()):
                self._field(made, name, token, ANYTHING)
        self.events.append(instance(made) if made.members else declared)

    def _listed(self, option: str, given: list[Node]) -> Expr:
        """Returns an object with a field for each string of an array, or for each key of an object."""
        b = self.b
        if not given or given[0].type not in ("array", "object"):
            for each in given:
                b.lower(each)
            return ANYTHING
        made = new_object(b, option)
        others: list[Expr] = []
        for entry in operands(given[0]):
            if entry.type == "string":
                self._field(made, *key_of(b, entry), ANYTHING)
            elif entry.type == "pair":
                self._field(made, *key_of(b, entry.children[0]), self._described(field(entry, "value")))
            else:
                b.lower(entry)
                others.append(ANYTHING)
        return union([instance(made), *others])

    def _described(self, description: Node) -> Expr:
        """Lowers the description of a property. Returns the `T` of its `PropType<T>`, or else any value."""
        b = self.b
        value = b.lower(description)
        if description.type == "object":
            value = Member(value, "type")
        return Call(Member(value, "[described]"), (), (), ()) if "PropType<" in b.text(description) else ANYTHING

    def _field(self, owner: Definition, name: str, token: Node, value: Expr) -> Definition:
        b = self.b
        made = b.symbol(Kind.FIELD, name, token, token, parent=owner)
        for spelling in dict.fromkeys((name, camel_case(name))):
            b.add_member(owner, made, spelling)
        b.add_value(made, value)
        return made


def _names_in_signatures(b: Lowering, written: Node) -> Iterator[Node]:
    """Yields the strings in the first parameters of a type such as `{ (event: "open" | "close"): void }`."""
    body = _declaration_of(b, written) if written.type == "type_identifier" else written
    for signature in () if body is None else [body] if body.type == "function_type" else operands(body):
        if signature.type in ("call_signature", "function_type"):
            pending = operands(field(signature, "parameters"))[:1]
            while pending:
                node = pending.pop()
                if node.type == "string":
                    yield node
                else:
                    pending += reversed(operands(node))


def _declaration_of(b: Lowering, name: Node) -> Node | None:
    """Returns the body of the script's own interface or type alias of this name."""
    script = name
    while script.parent is not None:
        script = script.parent
    for statement in script.named_children:
        declaration = statement.child_by_field_name("declaration") or statement
        if declaration.type in ("interface_declaration", "type_alias_declaration"):
            if b.text(field(declaration, "name")) == b.text(name):
                return declaration.child_by_field_name("body") or declaration.child_by_field_name("value")
    return None
