"""Ruby's calls: nearly every name that is no local."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    TRAILING,
    ClassOf,
    Defined,
    Element,
    Expr,
    Invocation,
    Member,
    Spread,
    Super,
    Typed,
    is_literal,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.class_based import children, instance_of
from callsite.languages.own_names import expose_own_name
from callsite.languages.ruby import receivers
from callsite.languages.ruby.assignments import set_instance_variable
from callsite.languages.ruby.lowering import CONSTANTS, Context, Lowering, name_token, on
from callsite.languages.ruby.macros import MACROS, mix_in_from_outside, refer_to_method
from callsite.languages.ruby.methods import block, unsure_receiver
from callsite.languages.ruby.mutators import MUTATORS, note_mutation, note_shared
from callsite.languages.ruby.operators import SPLATS, match_case, operate
from callsite.languages.ruby.special_forms import calls_own_method
from callsite.languages.syntax import field
from callsite.schema.keys import ANONYMOUS

_SENDS = frozenset({"send", "public_send", "__send__", "try", "try!"})
_REFLECTS_ON_INSTANCES = frozenset({
    "instance_method", "public_instance_method", "method_defined?", "public_method_defined?", "private_method_defined?",
})  # fmt: skip
_ENUMERATES = frozenset({"to_enum", "enum_for"})
_PRINTS = frozenset({"p", "pp", "print", "puts"})
_FOLDS = frozenset({"inject", "reduce"})
_MATCHES = frozenset({"grep", "grep_v", "any?", "all?", "none?", "one?", "slice_before", "slice_after"})
"""The methods of `Enumerable` that take a pattern."""
_REFLECTS = (
    _REFLECTS_ON_INSTANCES | _ENUMERATES | _FOLDS | {"method", "respond_to?", "public_method", "singleton_method"}
)
_CORE_METHODS = _REFLECTS | MUTATORS | {"class", "freeze", "dup", "clone", "raise", "fail", "lambda", "proc"}
_GIVES_ONE = frozenset({
    "each", "map", "flat_map", "collect", "select", "filter", "filter_map", "reject", "find", "detect", "any?", "all?",
    "none?", "count", "sum", "sort_by", "min_by", "max_by", "group_by", "partition", "to_h", "each_pair",
})  # fmt: skip
_DEFINES = frozenset({"define_method", "define_singleton_method", "let", "let!", "subject", "subject!"})
_GROUPS = frozenset({"describe", "context", "feature", "shared_examples", "shared_examples_for", "shared_context"})
_TESTS = frozenset({"it", "specify", "example", "scenario", "test"})
_HELPER = re.compile(rb"\b(?:(?:let!?\(:|def )(\w+)|(subject)!?(?:\(:(\w+)| \{| do\b))")
_SPECIAL_FORMS = frozenset(MACROS) | _SENDS | _CORE_METHODS | _DEFINES


@on("identifier")
def _name(b: Lowering, node: Node) -> Expr:
    name = b.text(node)
    if b.scope.find(name) is not None:
        return b.name(name)
    if name == "described_class" and b.context.is_example_group:
        return b.context.described
    if name in ("__method__", "__callee__"):
        expose_own_name(b, node)
    if name in MACROS and not calls_own_method(b, node, name):
        MACROS[name](b, node, name, [])
    result = b.call(node, node, receivers.method_of(b, b.context.receiver, name), ())
    return union([result, ANYTHING]) if name in b.context.redefined else result


@on("call")
def _call(b: Lowering, node: Node) -> Expr:
    written, token = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    given, body = children(node.child_by_field_name("arguments")), node.child_by_field_name("block")
    name = "call" if token is None else b.text(token)
    receiver = b.context.receiver if written is None else b.lower(written)
    # The name of the special form that the call is, unless the file's own method hides that.
    form = "" if name in _SPECIAL_FORMS and calls_own_method(b, node, name) else name
    if written is None:
        b.read_library_call(node, form, given)
        if form in MACROS and MACROS[form](b, node, form, given):
            return ANYTHING
    elif mix_in_from_outside(b, node, form, receiver, given):
        return ANYTHING
    if form in _SENDS and given and (sent := name_token(given[0])) is not None:
        result = b.call(node, None, receivers.method_of(b, receiver, b.spelling(sent)), *_arguments(b, given[1:]))
        b.named_site(Use.CALL, result, sent, node)
        b.lower(body)
        return result
    callee = _super(b) if name == "super" and written is None else receivers.method_of(b, receiver, name)
    if form.startswith("subject") and form in _DEFINES and body is not None and b.context.is_example_group:
        callee = Member(standard("RSpec"), "subject")  # the group's own `subject` is its examples' method
    values, keywords = _arguments(b, given)
    _match_pattern(b, name, given, values)
    if body is not None:
        if (taken := _block(b, node, form, receiver, callee, values[0] if values else NOTHING)) is not None:
            values, keywords = (*values, taken), (*keywords, TRAILING)
    elif given and given[-1].type == "block_argument":
        receivers.note_block_argument(b, name, receiver, given[-1])
    elif name == "instance_variable_set" and len(given) == len(values) == 2:
        set_instance_variable(b, receiver, given[0], values[1])
    elif name == "using" and written is None and b.context.method is None:
        b.uses_refinements = True
    result = b.call(node, token, callee, values, keywords)
    note_shared(b, () if name in _PRINTS else given)
    if token is None:  # `callable.()`
        b.site(Use.CALL, result, field(node, "arguments"), node, name=name)
    elif name == "extend" and written is not None:
        b.mix_into_local(written, union([Typed(mixin, ()) for mixin in values]))
    if name in ("new", "with") and keywords:  # a struct's members
        keys = [each.children[0] for each in given if each.type == "pair"]
        return b.set_by_keywords(result, [key for key in keys if key.type == "hash_key_symbol"])
    return _core_result(b, node, form, receiver, result) if form in _CORE_METHODS else _search_result(name, result)


def _search_result(name: str, call: Invocation) -> Expr:
    """The value of a call, with what the block of `grep` or the fallback of `find` may put in an element's place."""
    if name in ("grep", "grep_v") and TRAILING in call.keywords:
        return union([call, standard("Array", ANYTHING)])
    if name in ("find", "detect") and call.keywords == (TRAILING,) and len(call.arguments) > 1:
        return union([call, ANYTHING])
    return call


def _match_pattern(b: Lowering, name: str, given: list[Node], values: tuple[Expr, ...]) -> None:
    if name in _MATCHES and given and values and given[0].type != "block_argument":
        match_case(b, given[0], values[0], ANYTHING)


def _core_result(b: Lowering, node: Node, name: str, receiver: Expr, call: Invocation) -> Expr:
    """The value of a call of one of `_CORE_METHODS`, whose effects no signature can describe."""
    written = node.child_by_field_name("receiver")
    if name == "class":
        return ClassOf(receiver)
    if name in ("freeze", "dup", "clone"):
        return receiver
    if name in _REFLECTS:
        return _reflect(b, node, name, receiver) or call
    if written is not None:
        if name in MUTATORS and call.arguments:
            note_mutation(b, written, receiver, name, call)
    elif name in ("raise", "fail"):
        b.stop()
        return NOTHING
    elif name in ("lambda", "proc") and node.child_by_field_name("block") is not None:
        return call.arguments[-1]
    return call


def _reflect(b: Lowering, node: Node, name: str, receiver: Expr) -> Expr | None:
    """Record the method that one of `_REFLECTS` is given by name. Returns the call's value, if that follows."""
    given = children(node.child_by_field_name("arguments"))
    token = name_token(given[-1 if name in _FOLDS else 0]) if given else None
    if token is None or (name in _FOLDS and (token.type != "simple_symbol" or node.child_by_field_name("block"))):
        return None
    owner = Typed(receiver, ()) if name in _REFLECTS_ON_INSTANCES else Element(receiver) if name in _FOLDS else receiver
    method = refer_to_method(b, owner, token)
    return None if name in _FOLDS or name in _ENUMERATES else NOTHING if name.endswith("?") else method


def _arguments(b: Lowering, given: list[Node]) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
    positional, named = [], {}
    for each in given:
        if each.type == "pair" and each.children[0].type == "hash_key_symbol":
            named[b.text(each.children[0])] = b.lower(each)
        elif each.type == "block_argument":
            named[TRAILING] = _block_argument(b, each.children[-1])
        else:
            positional.append(b.lower(each))
    return (*positional, *named.values()), tuple(named)


@on("splat_argument", "forward_argument", "hash_splat_argument")
def _spread(b: Lowering, node: Node) -> Expr:
    if not node.named_child_count:
        return Spread(ANYTHING)
    sign, value = node.children[0], b.lower(node.children[-1])
    operate(b, node, sign, value, SPLATS[sign.type])
    return Spread(value)


@on("pair")
def _pair(b: Lowering, node: Node) -> Expr:
    key, value = node.children[0], node.child_by_field_name("value")
    b.lower(key)
    return b.lower(value) if value is not None else _name(b, key)


def _block_argument(b: Lowering, node: Node) -> Expr:
    """`&:name` is a block that calls `name` on what it is given."""
    if node.type != "simple_symbol":
        return b.lower(node) if node.is_named else ANYTHING
    made = b.define(Kind.FUNCTION, ANONYMOUS)
    b.enter(made)
    given = b.add_parameter(Parameter("", Passing.POSITION, None, None))
    result = b.call(node, None, receivers.method_of(b, given, b.spelling(node)), ())
    b.named_site(Use.CALL, result, node, node)
    b.give_back(result)
    b.leave()
    return Defined(made.index)


def _block(b: Lowering, call: Node, name: str, receiver: Expr, callee: Expr, subject: Expr) -> Expr | None:
    """Lower a call's block, and return it as an argument. Returns None if it defines a method or a group of tests."""
    node, context, cls = call.children[-1], b.context, b.context.cls
    written = call.child_by_field_name("receiver")
    if name in _GROUPS and context.method is None and (written is None or b.text(written) == "RSpec"):
        _example_group(b, node, subject)
        return None
    if written is None and cls is not None and b.lower_library_block(call, name, cls):
        return None
    if name == "refine" and written is None and cls is not None and context.method is None:
        _refinement(b, node, subject)
        return None
    if name in _DEFINES and written is None and cls is not None:
        define_method(b, call, name, cls)
        return None
    if name == "define_singleton_method" and written is not None and written.type == "identifier":
        singleton = b.singleton_of(receiver)
        b.mix_into_local(written, instance_of(singleton))
        define_method(b, call, "define_method", singleton)
        return None
    if name in receivers.RUNS_ON_RECEIVER or (
        name == "new" and written is not None and b.text(written) in ("Class", "Module")
    ):
        return _evaluated_block(b, node, name, receiver)
    is_test = name in _TESTS and written is None and cls is not None and bool(cls.flags & Flag.TEST)
    inside, made = unsure_receiver(b), b.anonymous(Kind.FUNCTION, node, node.child_by_field_name("body"))
    if type(callee) is Member and name not in _GIVES_ONE and not is_test:
        inside = inside or context.receiver
        if receivers.may_be_evaluated(b, call, name):
            inside = receivers.receiver_under_library(b, callee, inside)
        inside = receivers.receiver_of_block(b, made, callee, inside)
    with b.within(replace(context, redefined=frozenset()) if is_test else context):  # no group inherits a test
        value = block(b, node, inside, is_given_one=name in _GIVES_ONE, made=made)
    if is_test:
        b.definitions[value.definition].flags |= Flag.TEST
    return value


def define_method(b: Lowering, call: Node, name: str, cls: Definition) -> None:
    """Lower the block of `define_method`, `let` or their like as a method. A computed name leaves the class open."""
    token = None
    if given := children(call.child_by_field_name("arguments")):
        token = name_token(given[0])
    elif name.startswith("subject"):
        token = call.children[0]
    is_static = b.context.is_static or name == "define_singleton_method"
    made = None
    if token is None:
        cls.flags |= Flag.OPEN
    else:
        made = b.named_symbol(Kind.METHOD, call, token, Flag.EXPORTED | (Flag.STATIC if is_static else 0), cls)
        if name.startswith("subject") and made.name != "subject":
            b.alias("subject", Defined(made.index), cls)
    block(b, call.children[-1], b.receiver_in(cls, is_static=is_static), made=made)


def _evaluated_block(b: Lowering, node: Node, name: str, receiver: Expr) -> Expr:
    """Lower the block of `instance_eval`, `Class.new` or their like, in which `self` is another object."""
    reopens_class = receiver is b.context.receiver and name.startswith(("class", "module"))
    written = node.parent and node.parent.child_by_field_name("receiver")
    if name.startswith(("class", "module")) and written is not None and written.type in CONSTANTS:
        cls: Definition | None = b.reopened(written, receiver)
    else:
        cls = b.context.cls if reopens_class else b.singleton_of(ANYTHING)
    with b.within(Context(ANYTHING, cls, method=b.context.method)):
        return block(b, node, ANYTHING if name == "new" else b.once(receiver))


def _refinement(b: Lowering, node: Node, refined: Expr) -> None:
    """A refinement is like a subclass that stands in for its class, wherever it is in use."""
    made, was_in_use = b.singleton_of(Typed(refined, ())), b.uses_refinements
    b.uses_refinements = True
    with b.within(Context(ANYTHING, made)):
        b.lower_members(node.child_by_field_name("body"))
    b.uses_refinements = was_in_use
    receivers.publish_refinement(b, made)


def _example_group(b: Lowering, node: Node, subject: Expr) -> None:
    """RSpec makes a class of each `describe`, which inherits from that of the group around it."""
    outer, body = b.context, node.child_by_field_name("body")
    group = b.anonymous(Kind.CLASS, node, body)
    group.flags |= Flag.TEST
    group.bases = (instance_of(outer.cls) if outer.cls and outer.is_example_group else standard("RSpec"),)
    is_a_title = subject is NOTHING or is_literal(subject, "String") or is_literal(subject, "Symbol")
    described = outer.described if is_a_title else subject
    b.enter(group)
    for each in children(node.child_by_field_name("parameters")):
        b.declare(b.text(each.child_by_field_name("name") or each), ANYTHING)
    with b.within(Context(b.this(), group, is_example_group=True, described=described)):
        b.context.redefined = _defined_in_inner_groups(b, body)
        b.lower(body)
    b.leave()


def _defined_in_inner_groups(b: Lowering, body: Node | None) -> frozenset[str]:
    names = set()
    for call in children(body, "call"):
        if (inner := call.child_by_field_name("block")) is not None:
            for found in _HELPER.finditer(b.source, inner.start_byte, inner.end_byte):
                names |= {word.decode() for word in found.groups() if word}
    return frozenset(names)


def _super(b: Lowering) -> Expr:
    cls, method = b.context.cls, b.context.method
    if cls is None or method is None:
        return ANYTHING
    return Member(Super(cls.index), method.name + ("=" if method.flags & Flag.SETTER else ""))


@on("super")
def _bare_super(b: Lowering, node: Node) -> Expr:
    """Lower a `super` without brackets, which passes the method's own arguments on."""
    method = b.context.method
    names = (
        [each.name for each in method.parameters if each.passing == Passing.POSITION and each.name] if method else []
    )
    return b.call(node, node, _super(b), tuple(map(b.name, names)))


@on("yield")
def _yield(b: Lowering, node: Node) -> Expr:
    b.context.yields.append(tuple(map(b.once, b.lower_all(children(node.children[-1])))))
    return ANYTHING
