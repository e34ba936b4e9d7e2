"""What `value.name` binds to."""

from __future__ import annotations

from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.language import BaseOrder
from callsite.resolve import (
    amendments,
    calls,
    declarations,
    evaluation,
    generics,
    hierarchy,
    libraries,
    library_bases,
    library_globals,
    library_mixins,
    library_types,
    modelled,
    module_fallbacks,
    modules,
    overloads,
    scopes,
    standard_names,
    summaries,
)
from callsite.resolve.hooks import first_answer
from callsite.resolve.strategies import embedding, library_interfaces, method_probing, traits
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    FROM_CALLERS,
    MISSING,
    PERHAPS_OURS,
    UNKNOWN,
    UNKNOWNS,
    UNRESOLVED,
    CallerArgument,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    Super,
    TypeVariable,
    Unknown,
    Value,
    Values,
    has_definition,
    is_ours,
    merge,
)

MAX_OUTSIDE_STEPS = 2
"""How many members past an import still count as the library's own: `os.environ.get`, but not `g.user.save`."""


def of_values(w: World, unit: Unit, owners: Values, name: str, want: int) -> Values:
    """An owner that lacks the member is taken to have been ruled out by the program, unless all lack it."""
    if len(owners) == 1:
        return _of_value(w, unit, owners[0], name, want)
    found = merge([_of_value(w, unit, owner, name, want) for owner in owners])
    if Outside in map(type, found) and unit.rules.static_types and unit.rules.open_types:
        found = _of_those_that_have(w, unit, owners, name, want) or found
    return tuple([each for each in found if each is not MISSING]) or found


def _of_those_that_have(w: World, unit: Unit, owners: Values, name: str, want: int) -> Values:
    """Leaves out the library's types that lack the member, as in `Message & { title: string }`. Empty if none does."""
    others = [owner for owner in owners if not library_types.lacks_member(w, unit, owner, name, want)]
    found = merge([_of_value(w, unit, owner, name, want) for owner in others]) if len(others) < len(owners) else ()
    return tuple(each for each in found if each is not MISSING)


def _of_value(w: World, unit: Unit, owner: Value, name: str, want: int) -> Values:
    if type(owner) is Instance:
        return _of_instance(w, unit, owner, owner, name, want)
    if type(owner) is Unknown:
        return (owner,) if owner is FROM_CALLERS or owner is UNRESOLVED else UNKNOWNS
    if type(owner) is Module:
        found = modules.member(w, owner, name, want)
        return module_fallbacks.member(w, owner, name, want) if found == (UNRESOLVED,) else found
    if type(owner) is Outside:
        return _of_library(w, unit, owner, name, want)
    if type(owner) is CallerArgument:
        return of_values(w, unit, summaries.passed_by_callers(w, owner), name, want) if w.is_late else (FROM_CALLERS,)
    if type(owner) is Class:
        return _of_class(w, unit, owner, name, want)
    if type(owner) is Super:
        return _of_super(w, owner, name, want)
    if type(owner) is TypeVariable:
        return _received_by(of_values(w, unit, generics.upper_bound(w, owner), name, want), owner)
    if type(owner) is Ref:
        return _of_definition(w, unit, owner, name, want)
    return UNKNOWNS


def _of_library(w: World, unit: Unit, owner: Outside, name: str, want: int) -> Values:
    if hooks := w.hooks_for(unit, owner.name):
        if (answer := first_answer(hooks, lambda each: each.member(w, unit, owner, name))) is not None:
            return answer
    may_be_lent = unit.rules.blanket_traits and want == scopes.Want.CALLEE
    found = traits.lent(w, unit, owner, name) if may_be_lent else ()
    found = found or standard_names.of_outside(w, unit, owner, name, want)
    return found or _of_installed(w, unit, owner, name, want) or _of_unread(w, unit, owner, name)


def _of_installed(w: World, unit: Unit, owner: Outside, name: str, want: int) -> Values:
    """A member that the owner's library declares. A module's members are not looked up until more is asked of them."""
    if not (owner.steps or owner.is_instance or owner.declaration):
        return library_globals.member(w, unit, owner, name, want)
    found = declarations.member(w, unit, owner, name, want)
    own = tuple(each for each in found if declarations.is_librarys(each) or _is_standard_member(each))
    others = [each for each in found if each not in own]
    is_constructed = owner.is_instance and owner.declaration and not owner.is_declared  # so it is no subclass's
    if is_constructed or (PERHAPS_OURS in others and library_types.is_only_of_its_type(w, unit, owner, name)):
        others = [each for each in others if each is not PERHAPS_OURS]
    if unit.rules.outside_results_stay_outside and not owner.carries:
        # A part of its type that we cannot compute is still the library's, since it was given nothing of the project.
        others = [each for each in others if each is not UNKNOWN]
    presumed = [each for each in others if type(each) is Outside]
    if not own:
        return () if presumed else tuple(others)
    steps = MAX_OUTSIDE_STEPS if owner.is_instance else min(owner.steps + 1, MAX_OUTSIDE_STEPS)
    held = owner.arguments if owner.is_instance else ()
    outside_name = library_interfaces.common_name(own) or f"{owner.name}.{name}"
    member = Outside(outside_name, steps, carries=owner.carries, arguments=held, declaration=own)
    return (member, *(each for each in others if each not in presumed))


def _is_standard_member(found: Value) -> bool:
    return type(found) is Ref and found.symbol.unit.is_stub


def _of_unread(w: World, unit: Unit, owner: Outside, name: str) -> Values:
    presumed = _of_outside(unit, owner, name)
    is_doubted = presumed is not UNKNOWN and libraries.may_hide_member(w, unit, owner, name)
    return (presumed, PERHAPS_OURS) if is_doubted else (presumed,)


def _of_outside(unit: Unit, owner: Outside, name: str) -> Value:
    if owner.is_instance:
        return Outside(f"{owner.name}.{name}", MAX_OUTSIDE_STEPS, carries=owner.carries, arguments=owner.arguments)
    if owner.steps >= MAX_OUTSIDE_STEPS and (owner.carries or not unit.rules.outside_results_stay_outside):
        return UNKNOWN
    return Outside(f"{owner.name}.{name}", owner.steps + 1, carries=owner.carries)


def _received_by(found: Values, receiver: Value) -> Values:
    return tuple([Ref(each.symbol, receiver, each.bindings) if type(each) is Ref else each for each in found])


def _of_class(w: World, unit: Unit, owner: Class, name: str, want: int) -> Values:
    instance, rules = owner.instance, unit.rules
    if type(instance) is TypeVariable:
        classes = tuple(Class(bound) for bound in generics.upper_bound(w, instance))
        return _received_by(of_values(w, unit, classes, name, want), owner)
    if type(instance) is not Instance:
        return _of_value(w, unit, instance, name, want)
    found = _of_instance(w, unit, instance, owner, name, want)
    is_own = has_definition(found)
    if want == scopes.Want.VALUE and rules.paths_name_functions:
        found = _named_by_path(w, unit, owner, name, found)
    if rules.class_mixins and rules.descriptor_member:
        return _with_metaclass(w, unit, instance.cls, found, name, want)
    # Where statics are not kept apart, what was found may be the instance's, which the class does not have.
    if rules.class_mixins and name != rules.class_mixins and not (is_own and rules.separate_statics):
        lent = _lent(w, unit, instance, rules.class_mixins, name, want)
        if lent and (type(lent[0]) is Ref or not is_own):
            found = lent
    return (owner,) if name == rules.constructor_member and not has_definition(found) else found


def metaclasses(w: World, cls: Symbol) -> Values:
    """A class as an instance of the metaclass that it names or inherits."""
    field = cls.unit.rules.class_mixins
    found = declared(w, cls, field, scopes.Want.VALUE, False) if field else ()
    return merge([evaluation.held_by(w, each.symbol) for each in found if type(each) is Ref]) if found else ()


def _with_metaclass(w: World, unit: Unit, cls: Symbol, own: Values, name: str, want: int) -> Values:
    """A property of the metaclass comes before the class's own members, and its other members come after them."""
    ours = tuple(filter(is_ours, metaclasses(w, cls)))
    lent = [each for each in of_values(w, unit, ours, name, want) if type(each) is Ref] if ours else []
    if not any(each.symbol.is_in_graph for each in lent):
        return own
    if any(each.symbol.kind == Kind.PROPERTY for each in lent):
        return tuple(lent)
    if declared(w, cls, name, want, False):
        return own
    # A subclass or an unread base may have the member, and would then come first.
    is_sure = hierarchy.is_fully_known(w, cls) and not has_definition(own)
    return tuple(lent) if is_sure else (*lent, *own)


def _named_by_path(w: World, unit: Unit, owner: Class, name: str, read: Values) -> Values:
    """A path names a static member or a function, and never an instance's field."""
    if any(type(each) is Ref and each.symbol.flags & Flag.STATIC for each in read):
        return read
    called = _of_class(w, unit, owner, name, scopes.Want.CALLEE)
    return called if has_definition(called) else read


def _lent(w: World, unit: Unit, instance: Instance, lender: str, name: str, want: int) -> Values:
    """A member that a class has from the mixins of its own side, or of an ancestor's."""
    for ancestor in hierarchy.ancestors(w, instance.cls):
        fields = _in_class(w, ancestor, lender, scopes.Want.VALUE, True) if type(ancestor) is Instance else []
        found = of_values(w, unit, evaluation.values_of(w, tuple(fields)), name, want)
        if found and found != (MISSING,):
            return tuple(each for each in found if type(each) is Ref) or found
    return ()


def _of_definition(w: World, unit: Unit, owner: Ref, name: str, want: int) -> Values:
    symbol = owner.symbol
    if symbol.kind == Kind.TYPE:
        classes = tuple(Class(each) for each in evaluation.instances(w, (owner,), ()))
        return of_values(w, unit, classes, name, want)
    if found := scopes.of_namespace(w, symbol, name, want):
        return found
    if not symbol.is_function:
        if symbol.is_in_graph and (found := library_globals.of_merged_namespace(w, unit, symbol, name, want)):
            return found
        is_partial = symbol.unit.is_stub and not symbol.unit.is_library
        return (Outside(f"{symbol.outside_name}.{name}"),) if is_partial else (MISSING,)
    if unit.rules.expando_members and (own := w.own_members(symbol, name)):
        return scopes.follow(w, own, want)
    if name in unit.rules.forwarders or name in unit.rules.binders:
        return (Outside(f"{unit.rules.function_class}.{name}", MAX_OUTSIDE_STEPS, carries=True),)
    cls = standard_names.class_named(w, unit, unit.rules.function_class)
    found = declared(w, cls, name, want, False) if cls else ()
    return found or ((MISSING,) if unit.rules.static_types else UNKNOWNS)


def _of_instance(w: World, unit: Unit, instance: Instance, receiver: Value, name: str, want: int) -> Values:
    cls = instance.cls
    if cls.definition.spreads and not w.own_members(cls, name):
        return _of_spreads(w, unit, instance, name, want)
    found = declared(w, cls, name, want, receiver is not instance and cls.unit.rules.separate_statics)
    if found and unit.rules.inherent_members_first and want == scopes.Want.CALLEE:
        found = method_probing.probed(w, unit, instance, receiver, name, found)
    if len(found) > 1 and cls.unit.rules.names_hide_overloads:
        found = _not_hidden_by_name(w, found, name)
    elif cls.unit.rules.own_properties and cls.definition.bases and receiver is instance and found:
        found = _with_hiding_field(w, found, name, want)
    if unit.rules.paths_name_functions and want == scopes.Want.VALUE and receiver is instance:
        found = tuple([each for each in found if type(each) is Ref and not each.symbol.is_function])
    elif not found and unit.rules.blanket_traits and (lent := traits.lent(w, unit, receiver, name)):
        return lent
    if not found:
        return _undeclared(w, unit, instance, receiver, name, want)
    first = found[0]
    if type(first) is Ref:
        if first.symbol.flags & Flag.DOCUMENTED:
            documented = evaluation.held_by(w, first.symbol)
            if (provided := modelled.magic_member(w, instance, receiver, name, want, documented)) is not None:
                return provided
        if first.symbol.unit.is_stub and not cls.unit.is_stub:
            found = _with_overrides_of_standard(w, cls, found, name, want)
        elif cls.unit.is_library and first.symbol.unit.is_stub and (doubt := _doubt(w, unit, receiver, cls, name)):
            found = (*found, *doubt)
        elif first.symbol.parent is not cls and _may_be_hidden_by_library(w, cls):
            return library_bases.hiding(
                w, cls, receiver, tuple([reached(w, each, instance, receiver) for each in found])
            )
        if len(found) == 1 and not first.bindings and not instance.outer:
            return (Ref(first.symbol, receiver),)
    return tuple([reached(w, each, instance, receiver) for each in found])


def _doubt(w: World, unit: Unit, receiver: Value, cls: Symbol, name: str) -> Values:
    """What may stand in the place of a member that a library's class declares."""
    if type(receiver) is not Class and libraries.may_intercept(w, cls, name):
        return UNKNOWNS
    return (PERHAPS_OURS,) if libraries.may_be_overridden(w, unit, receiver, cls, name) else ()


def _may_be_hidden_by_library(w: World, cls: Symbol) -> bool:
    """Whether an installed base comes before a class of the project in the order of lookup."""
    if cls.unit.rules.base_order is not BaseOrder.LINEARIZED or cls.unit.is_stub:
        return False
    kinds = [type(each) for each in hierarchy.ancestors(w, cls)]
    return Outside in kinds and Instance in kinds[kinds.index(Outside) :]


def _of_spreads(w: World, unit: Unit, literal: Instance, name: str, want: int) -> Values:
    """A member of the objects that are spread into a literal. A later one hides the others only if it surely has it."""
    cls, groups = literal.cls, list[Values]()
    for spread in cls.definition.spreads:
        sources = w.memo.get((cls, spread), evaluation.evaluate, w, cls.unit, spread)
        sources = generics.substitute(sources, dict(literal.outer))
        found = merge([_of_value(w, unit, source, name, want) for source in sources])
        found = tuple(MISSING if _stays_on_class(each) else each for each in found)
        groups.append(tuple(each for each in found if each is not MISSING))
        if found and all(type(each) is Ref and not each.symbol.definition.is_optional for each in found):
            break
    return merge(groups) or _in_root(w, hierarchy.root(w, cls), name, want, False) or (MISSING,)


def _stays_on_class(found: Value) -> bool:
    """Whether it is a class's method or accessor, which a copy of an instance lacks."""
    if type(found) is not Ref or found.symbol.kind not in (Kind.METHOD, Kind.PROPERTY):
        return False
    member, owner = found.symbol, found.symbol.parent
    is_of_class = owner.kind == Kind.CLASS and owner.definition.is_symbol
    return is_of_class and not member.flags & (Flag.ON_INSTANCE | Flag.STATIC)


def _with_hiding_field(w: World, found: Values, name: str, want: int) -> Values:
    """A method, with the field of a base that hides it. Only a field that holds a function as written surely does."""
    above = found
    seen: set[Symbol] = set()
    while above and type(nearest := above[0]) is Ref and _stays_on_class(nearest) and nearest.symbol not in seen:
        seen.add(nearest.symbol)
        above = declared(w, nearest.symbol.parent, name, want, False, 1)
    field = above[0].symbol if seen and above and type(above[0]) is Ref else None
    if field is None or not field.parent.definition.is_symbol or field.parent.kind != Kind.CLASS:
        return found
    if field.is_function:
        return above if field.flags & Flag.ON_INSTANCE else found
    return merge([found, above]) if field.kind == Kind.FIELD and field.definition.value is not None else found


def _not_hidden_by_name(w: World, found: Values, name: str) -> Values:
    """The members of the nearest class that has the name, and those of its bases as long as each class imports it."""
    owners = [hierarchy.owner(w, each.symbol) if type(each) is Ref else None for each in found]
    seen: list[Symbol | None] = []
    for owner in dict.fromkeys(owners):
        seen.append(owner)
        if owner is not None and not any(member.kind == Kind.ALIAS for member in w.own_members(owner, name)):
            break
    return tuple([each for each, owner in zip(found, owners, strict=True) if owner in seen])


def _with_overrides_of_standard(w: World, cls: Symbol, found: Values, name: str, want: int) -> Values:
    """Where types are not checked, no call of a standard member can be followed to its overrides, so they are named."""
    if cls.unit.rules.static_types:
        return found
    return merge([found, *(declared(w, each.cls, name, want, False) for each in _known_subclasses(w, cls))])


def _known_subclasses(w: World, cls: Symbol) -> list[Instance]:
    return [subclass for subclass in hierarchy.subclasses(w, cls) if type(subclass) is Instance]


def reached(w: World, found: Value, instance: Instance, receiver: Value) -> Value:
    """A member that was found for a class, as one of its instances has it."""
    if type(found) is not Ref:
        return found
    own = generics.instance_bindings(w, instance)
    bindings = tuple([(free, generics.substitute(values, own)) for free, values in found.bindings])
    return Ref(found.symbol, receiver, bindings + instance.outer)


def declared(w: World, cls: Symbol, name: str, want: int, is_static: bool, skip: int = 0) -> Values:
    """The members of this name that a class has or inherits. `skip` leaves out its first ancestors."""
    return w.memo.get((cls, name, want, is_static, skip), _declared, w, cls, name, want, is_static, skip)


def _declared(w: World, cls: Symbol, name: str, want: int, is_static: bool, skip: int) -> Values:
    rules = cls.unit.rules
    if cls.definition.bases and rules.base_order is BaseOrder.BREADTH_FIRST:
        return embedding.shallowest(w, cls, lambda embedded: _in_class(w, embedded, name, want, is_static))
    found: list[Value] = []
    # While its bases are being worked out, a class has no ancestors yet, but it has its own members.
    for ancestor in (hierarchy.ancestors(w, cls) or (Instance(cls),))[skip:]:
        if type(ancestor) is not Instance:
            continue
        if found and rules.interfaces_add_no_overloads and ancestor.cls.kind == Kind.INTERFACE != cls.kind:
            continue
        here = _in_class(w, ancestor, name, want, is_static)
        if here and ancestor.cls is not cls and ancestor.cls.unit.rules.interfaces_keep_static_methods:
            here = [each for each in here if not _is_static_method_of_interface(each)]
        if found:
            here = [each for each in here if not overloads.is_hidden(w, each, found)]
        found.extend(here)
        if found and not rules.static_types:
            return _with_fallbacks(w, cls, ancestor, tuple(found), name, want, is_static)
        if found and not (rules.overloading and all(_is_inherited_overload(each) for each in found)):
            return tuple(found)
    if (root := hierarchy.root(w, cls)) is not None and not rules.root_comes_last:
        common = _in_class(w, Instance(root), name, want, False)
        found += [each for each in common if not (found and (each in found or overloads.is_hidden(w, each, found)))]
    return tuple(found)


def _is_static_method_of_interface(found: Value) -> bool:
    if type(found) is not Ref or not found.symbol.flags & Flag.STATIC:
        return False
    return found.symbol.is_function and found.symbol.parent.kind == Kind.INTERFACE


def _with_fallbacks(
    w: World, cls: Symbol, holder: Instance, found: Values, name: str, want: int, is_static: bool
) -> Values:
    """Adds what is found instead in a run where the holder is no ancestor, or has not defined the member."""
    # Where a class is a namespace, its bases are looked up among its members, so asking would lead back here.
    is_settled = holder.cls is cls or cls.unit.rules.relative_namespaces
    uncertain = () if is_settled else hierarchy.uncertain_ancestors(w, cls)
    is_uncertain = bool(uncertain) and Instance(holder.cls) in uncertain
    if not is_uncertain and not (type(found[0]) is Ref and found[0].symbol.flags & Flag.CONDITIONAL):
        return found
    steps = hierarchy.distance(w, Instance(cls), holder) or 0
    later = declared(w, cls, name, want, is_static, steps + 1) if hierarchy.ancestors(w, cls) else ()
    return merge([found, later, UNKNOWNS if is_uncertain and UNKNOWN in uncertain else ()])


def _is_inherited_overload(found: Value) -> bool:
    return type(found) is Ref and found.symbol.is_function and not found.symbol.flags & Flag.CONSTRUCTOR


def _in_class(w: World, ancestor: Instance, name: str, want: int, is_static: bool) -> list[Value]:
    cls = ancestor.cls
    symbols = w.own_members(cls, name)
    if cls.unit.rules.open_types:
        symbols += [each for each in hierarchy.extensions(w, cls, name) if each not in symbols]
    if not symbols:
        if (
            cls.unit.is_stub
            and not cls.unit.is_library
            and (whole := amendments.with_omitted_member(w, ancestor, name))
        ):
            return _in_class(w, whole, name, want, is_static)
        return list(scopes.of_namespace(w, cls, name, want)) if cls.definition.wildcards else []
    if cls.unit.rules.inherent_members_first and len(symbols) > 1:
        symbols = traits.nearest(scopes.wanted(symbols, want))
    if cls.unit.rules.separate_statics:
        symbols = [s for s in symbols if bool(s.flags & Flag.STATIC) == is_static or (is_static and _is_scope(s))]
    if not symbols:
        return []
    found: list[Value] = []
    bindings = tuple(generics.instance_bindings(w, ancestor).items())
    for symbol in scopes.wanted(symbols, want):
        if symbol.kind == Kind.ALIAS:
            found.extend(scopes.follow(w, [symbol], want))
        elif symbol.parent is not cls and _is_part(symbol.parent, cls):
            found.append(Ref(symbol, None, tuple(generics.extension_bindings(w, symbol.parent, ancestor).items())))
        else:
            found.append(Ref(symbol, None, bindings) if bindings else symbol.ref)
    return found


def _is_part(owner: Symbol, cls: Symbol) -> bool:
    """Whether a member's owner is an extension of the class, or a declaration that is merged with it."""
    return bool(owner.definition.extended) or (cls.unit.is_library and owner.is_class and owner.name == cls.name)


def _is_scope(symbol: Symbol) -> bool:
    return not symbol.is_function and symbol.kind not in DATA_KINDS


def _undeclared(w: World, unit: Unit, instance: Instance, receiver: Value, name: str, want: int) -> Values:
    """A member that no known ancestor has."""
    cls, rules = instance.cls, instance.cls.unit.rules
    if (found := modelled.missing_member(w, instance, receiver, name, want)) is not None:
        return found
    if receiver is instance and (found := _passed_on(w, unit, instance, name, want)) is not None:
        return found
    if not rules.static_types and not cls.unit.is_stub and (found := _in_subclasses(w, instance, receiver, name, want)):
        return found
    line = hierarchy.lineage(w, instance)
    if found := _from_installed_base(w, line, receiver, name, want):
        return found
    if receiver is instance and (found := library_globals.of_standard_class(w, unit, line, name, want)):
        return found
    for ancestor in line[1:]:
        if type(ancestor) is Instance and ancestor.cls.name in rules.transparent_classes and ancestor.arguments:
            return of_values(w, unit, ancestor.arguments[0], name, want)
    if _may_have_any_member(w, cls, line, want):
        return UNKNOWNS
    root = hierarchy.root(w, cls)
    if cls.unit.is_library:
        return _undeclared_by_library(w, unit, line, name, want, is_class=receiver is not instance)
    if presumed := _in_library(line, name, root):
        is_doubted = libraries.may_forward_member(w, unit, line, name) or libraries.subclass_may_add(w, unit, cls, name)
        return (*presumed, PERHAPS_OURS) if is_doubted else presumed
    found = _in_root(w, root, name, want, receiver is not instance)
    return found or (instance.is_self and library_mixins.member(w, cls, name, want)) or (MISSING,)


def _from_installed_base(w: World, line: Values, receiver: Value, name: str, want: int) -> Values:
    inherited = None if UNKNOWN in line else declarations.inherited(w, line, receiver, name, want)
    if inherited is None:
        return ()
    base, found = inherited
    own = tuple(each for each in found if type(each) is not Unknown)
    member = Outside(f"{base.name}.{name}", MAX_OUTSIDE_STEPS, carries=True, declaration=own)
    return (member, *(each for each in found if type(each) is Unknown))


def _undeclared_by_library(w: World, unit: Unit, line: Values, name: str, want: int, *, is_class: bool) -> Values:
    """A member that a library's class lacks is a base's that was not read, a subclass's, or is set from outside."""
    if added := library_types.added_by_project(w, unit, line, name, want):
        return added
    classes = [each.cls for each in line if type(each) is Instance]
    root = hierarchy.root(w, classes[0]) if classes else None
    if common := _in_root(w, root, name, want, is_class):
        return common
    unread = tuple(each for each in line if type(each) is not Instance or not each.cls.unit.is_library)
    presumed = _in_library(line if unit.rules.static_types else unread, name, root)
    if presumed and libraries.is_member_name_of_ours(w, name):
        return (*presumed, PERHAPS_OURS)
    return presumed or UNKNOWNS


def _passed_on(w: World, unit: Unit, instance: Instance, name: str, want: int) -> Values | None:
    """The member of what an instance wraps. None if its class passes nothing on."""
    cls, rules = instance.cls, instance.cls.unit.rules
    if cls.name in rules.transparent_classes and instance.arguments:
        return of_values(w, unit, instance.arguments[0], name, want)
    if rules.forwarding_member and declared(w, cls, rules.forwarding_member, scopes.Want.CALLEE, False):
        return w.memo.get((instance, name, want), _forwarded, w, unit, instance, name, want) or (MISSING,)
    return None


def _may_have_any_member(w: World, cls: Symbol, line: Values, want: int) -> bool:
    if UNKNOWN in line or any(type(each) is Instance and each.cls.flags & Flag.OPEN for each in line):
        return True
    catch_all = cls.unit.rules.missing_member
    return catch_all is not None and bool(declared(w, cls, catch_all, want, False))


def _in_root(w: World, root: Symbol | None, name: str, want: int, is_class: bool) -> Values:
    """A class is an object too, so it has the root's members of both sides."""
    if root is None:
        return ()
    on_class = declared(w, root, name, want, True) if is_class and root.unit.rules.separate_statics else ()
    return on_class or declared(w, root, name, want, False)


def _forwarded(w: World, unit: Unit, instance: Instance, name: str, want: int) -> Values:
    targets = evaluation.invoke(w, unit, (instance,), instance.cls.unit.rules.forwarding_member or "")
    return of_values(w, unit, targets, name, want)


def _in_library(line: Values, name: str, root: Symbol | None) -> Values:
    """The member, as a library's class among these ancestors would have it. Stubs list only what has a type."""
    is_typed = any(type(each) is Instance and each.cls.unit.rules.outside_results_stay_outside for each in line[:1])
    for ancestor in line:
        carries = not is_typed or calls.may_be_ours((ancestor,))
        if type(ancestor) is Outside:
            return (Outside(f"{ancestor.name}.{name}", MAX_OUTSIDE_STEPS, carries=carries),)
        if type(ancestor) is Instance and ancestor.cls.unit.is_stub and ancestor.cls is not root:
            if not ancestor.cls.flags & Flag.ABSTRACT:
                return (Outside(f"{ancestor.cls.outside_name}.{name}", MAX_OUTSIDE_STEPS, carries=carries),)
    return ()


def _in_subclasses(w: World, instance: Instance, receiver: Value, name: str, want: int) -> Values:
    """A base or a mixin may use what only the classes built on it have. Others, that we cannot see, may too."""
    is_static = receiver is not instance and instance.cls.unit.rules.separate_statics
    found = merge([declared(w, subclass.cls, name, want, is_static) for subclass in _known_subclasses(w, instance.cls)])
    return (*_received_by(found, receiver), UNKNOWN) if found else ()


def _of_super(w: World, owner: Super, name: str, want: int) -> Values:
    instance, cls, skipped = owner.instance, owner.instance.cls, owner.skipped
    found = declared(w, cls, name, want, False, skipped) or (
        declared(w, cls, name, want, True, skipped) if cls.unit.rules.separate_statics else ()
    )
    if found:
        if cls.unit.rules.cooperative_super:
            found = merge([found, _in_siblings(w, owner, found, name, want)])
        found = tuple(reached(w, each, instance, instance) for each in found)
        return library_bases.hiding(w, cls, instance, found, skipped) if _may_be_hidden_by_library(w, cls) else found
    line, root = hierarchy.ancestors(w, cls)[skipped:], hierarchy.root(w, cls)
    if UNKNOWN in line:
        return UNKNOWNS
    if cls.unit.rules.cooperative_super and (found := _next_in_subclasses(w, cls, name, want)):
        return (*_received_by(found, instance), UNKNOWN)
    if (answer := modelled.missing_member(w, instance, instance, name, want)) is not None:
        return answer
    if found := _from_installed_base(w, line, instance, name, want):
        return found
    found = _in_library(line, name, root) or _in_root(w, root, name, want, False)
    return found or library_mixins.member(w, cls, name, want) or (MISSING,)


def _in_siblings(w: World, owner: Super, inherited: Values, name: str, want: int) -> Values:
    """What `super` reaches instead in a subclass with several bases, which may put another of them next in line."""
    cls, known = owner.instance.cls, {each.symbol for each in inherited if type(each) is Ref}
    groups: list[Values] = []
    for subclass in w.memo.get((cls, "joined in"), _subclasses_with_several_bases, w, cls):
        if (steps := hierarchy.distance(w, subclass, hierarchy.ancestors(w, cls)[owner.skipped - 1])) is not None:
            found = declared(w, subclass.cls, name, want, False, steps + 1)
            groups.append(tuple(each for each in found if type(each) is Ref and each.symbol not in known))
    return merge(groups)


def _subclasses_with_several_bases(w: World, cls: Symbol) -> tuple[Instance, ...]:
    return tuple(each for each in _known_subclasses(w, cls) if len(each.cls.definition.bases) > 1)


def _next_in_subclasses(w: World, cls: Symbol, name: str, want: int) -> Values:
    """What a mixin's `super` reaches in the classes that it is mixed into."""
    found: list[Values] = []
    for subclass in _known_subclasses(w, cls):
        if (steps := hierarchy.distance(w, subclass, Instance(cls))) is not None:
            found.append(declared(w, subclass.cls, name, want, False, steps + 1))
    return merge(found)


def constructors(w: World, cls: Symbol) -> Values:
    return w.memo.get((cls, "constructors"), _constructors, w, cls)


def _constructors(w: World, cls: Symbol) -> Values:
    for ancestor in hierarchy.ancestors(w, cls):
        if type(ancestor) is Instance:
            name = ancestor.cls.unit.rules.constructor_name or ancestor.cls.name
            found = _in_class(w, ancestor, name, scopes.Want.ANY, False)
            if found := [each for each in found if type(each) is Ref and each.symbol.flags & Flag.CONSTRUCTOR]:
                return tuple(found)
    return ()
