"""`callees`, `implementors` and `deps`: what lies right next to a symbol, a file or a folder."""

from __future__ import annotations

from callsite.graph.hierarchy import Classes
from callsite.graph.nodes import BASE_RELATIONS, CALL_RELATIONS, CLASS_KINDS, FOLDER, USE_RELATIONS, reaches
from callsite.graph.request_steps import requested
from callsite.graph.sites import cap, in_order, listing, open_rows, site_rows
from callsite.graph.steps import StandIn, Stepper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.queries.neighbours.results import Callees, Dependencies, Dependency, Implementor, Implementors

MAX_NAMES = 6


def whole(reads: Reads, subject: Sequence[Node]) -> list[Node]:
    """The subject and all that is written in it, or for a class, belongs to it."""
    classes = [node.id for node in subject if node.symbol_kind in CLASS_KINDS]
    found = [node for place in subject if place.is_place for node in reads.contents(place)]
    level = [node for node in subject if not node.is_place]
    if classes:
        parts = Classes(reads).whole(classes)
        level += [*reads.objects(parts).values(), *reads.members_elsewhere(parts)]
    seen: set[Node] = set()
    while level := [node for node in dict.fromkeys(level) if node not in seen]:
        seen.update(level)
        found += level
        level = reads.children([node.id for node in level])
    return list(dict.fromkeys(found))


def callees(reads: Reads, subject: Sequence[Node], *, floor: str, limit: int | None, no_tests: bool) -> Callees:
    stepper = Stepper(reads, floor)
    owners = {node.id: node for node in whole(reads, subject)}
    steps = stepper.outgoing(owners, (*CALL_RELATIONS, "references"))
    steps = [step for step in steps if step.edge.is_call or step.reached.symbol_kind == "property"]
    steps += requested(stepper, owners, links=True)
    steps = [step for step in steps if not (no_tests and step.reached.is_test)]
    steps.sort(key=lambda step: (step.reached.is_outside, step.reached.is_test, step.edge.site, step.reached.order))
    shown = steps[: cap(limit)]
    rows = site_rows(reads, [step.edge for step in shown])
    undecided = in_order(reads, stepper.undecided.values())
    return {
        "symbol": subject[0].described(),
        "results": [{**row, "target": step.reached.described()} for row, step in zip(rows, shown, strict=True)],
        **listing(len(steps), limit, len(undecided), len(undecided)),
        "undecided": open_rows(reads, undecided[: cap(limit)]),
        "undecided_total": len(undecided),
    }


def implementors(
    reads: Reads, subject: Sequence[Node], *, floor: str, limit: int | None, no_tests: bool
) -> Implementors:
    stepper = Stepper(reads, floor)
    seen, level, depth = set(subject), list(subject), 0
    found: list[tuple[Node, Implementor]] = []
    while level:
        depth += 1
        edges = stepper.incoming([StandIn(node, node) for node in level], (*BASE_RELATIONS, "overrides"))
        subtypes = reads.objects({edge.source for edge, _ in edges})
        stepper.dispatch.classes.whole(subtypes)  # one read for the level
        level = []
        for edge, base in sorted(edges, key=lambda pair: (pair[1].origin.order, pair[0].site)):
            if (subtype := subtypes.get(edge.source)) and subtype not in seen:
                parts = reads.objects(stepper.dispatch.classes.whole([subtype.id])).values()
                seen.update(parts)
                level += parts
                row: Implementor = {
                    **subtype.described(),
                    "parent": base.origin.selector,
                    "depth": depth,
                    "relationKind": edge.kind,
                    "resolution": edge.resolution or "",
                    "confidence": edge.confidence or "",
                }
                found.append((subtype, row))
    found.sort(key=lambda pair: (pair[0].is_test, pair[1]["depth"], pair[0].order))
    rows = [row for subtype, row in found if not (no_tests and subtype.is_test)]
    undecided = in_order(reads, stepper.undecided.values(), no_tests=no_tests)
    return {
        "symbol": subject[0].described(),
        "results": rows[: cap(limit)],
        **listing(len(rows), limit, len(undecided), len(undecided)),
        "undecided": open_rows(reads, undecided[: cap(limit)]),
        "undecided_total": len(undecided),
    }


def dependencies(
    reads: Reads, subject: Sequence[Node], *, direction: str, floor: str, limit: int | None, no_tests: bool
) -> Dependencies:
    main, inside = subject[0], {node.id: node for node in whole(reads, subject)}
    edges = {
        "out": reads.relations_from(inside, USE_RELATIONS) if direction != "in" else [],
        "in": reads.relations_to(inside, USE_RELATIONS) if direction != "out" else [],
    }
    nodes = reads.objects({id for way in edges.values() for edge in way for id in (edge.source, edge.target)})
    groups: dict[tuple[str, str, bool], list[tuple[Edge, Node, Node]]] = {}
    hidden = 0
    for way, found in edges.items():
        for edge in sorted(found, key=lambda edge: (edge.site, edge.target)):
            other, target = nodes.get(edge.target if way == "out" else edge.source), nodes.get(edge.target)
            if other is None or target is None or other.id in inside:
                continue
            if not _is_dependency(edge, other, target, no_tests=no_tests):
                continue
            if reaches(edge.confidence, floor):
                groups.setdefault((way, _home(main, other), other.is_outside), []).append((edge, other, target))
            else:
                hidden += 1
    rows = [_dependency(way, name, uses) for (way, name, _), uses in groups.items()]
    rows.sort(key=lambda row: (row["test"], row["outside"], -row["sites"], row["name"], row["direction"]))
    open_imports = [site for site in reads.open_from(inside) if site.kind == "imports"] if direction != "in" else []
    return {
        "symbol": main.described(),
        "direction": direction,
        "results": rows[: cap(limit)],
        **listing(len(rows), limit, hidden, len(open_imports)),
        "undecided": open_rows(reads, in_order(reads, open_imports)[: cap(limit)]),
        "undecided_total": len(open_imports),
    }


def _is_dependency(edge: Edge, other: Node, target: Node, *, no_tests: bool) -> bool:
    if other.is_builtin or (no_tests and other.is_test):
        return False
    # A helper does not depend on the callbacks that it is given.
    return not edge.is_callback_to(target)


def _home(subject: Node, other: Node) -> str:
    """Names the group of a dependency: an outside name's package, or else its file.

    When the subject is a folder, it is the largest folder that holds the dependency and not the subject.
    """
    if other.is_outside:
        return other.package or other.qualified_name.partition(".")[0]
    if subject.kind != FOLDER:
        return other.path
    own, parts = subject.path.split("/"), other.path.split("/")
    shared = next((at for at, (one, two) in enumerate(zip(own, parts, strict=False)) if one != two), len(parts))
    home = "/".join(parts[: shared + 1])
    return f"{home}/" if shared + 1 < len(parts) else home


def _dependency(direction: str, name: str, uses: list[tuple[Edge, Node, Node]]) -> Dependency:
    first, other, _ = uses[0]
    counts: dict[str, int] = {}
    for _, _, target in uses:
        if not target.is_place and target.qualified_name != name:
            used = target.qualified_name.removeprefix(name + ".")
            counts[used] = counts.get(used, 0) + 1
    selector = f"dir:{name[:-1]}" if name.endswith("/") else f"file:{name}"
    return {
        "selector": None if other.is_outside else selector,
        "name": name,
        "direction": direction,
        "outside": other.is_outside,
        "test": all(node.is_test for _, node, _ in uses),
        "sites": len({edge.site for edge, _, _ in uses}),
        "names": sorted(counts, key=lambda used: (-counts[used], used))[:MAX_NAMES],
        "path": first.path,
        "line": first.line,
    }
