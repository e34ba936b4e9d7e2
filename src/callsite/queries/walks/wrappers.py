"""Takes a walk past a decorator, a wrapper or a middleware, and not into the other functions that it wraps.

A wrapper calls every function that it is handed, so it depends on each. Its own users do not: each depends only on the
function that it handed over. The walk therefore ends at the wrapper, and goes on from the place of the handing over.
"""

from __future__ import annotations

from callsite.graph.nodes import CALL_RELATIONS, FUNCTION_KINDS, reaches
from callsite.graph.request_steps import requested
from callsite.graph.steps import Step
from callsite.queries.walks.options import is_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.graph.steps import Stepper

_HOLDER_KINDS = (*FUNCTION_KINDS, "variable")


def without_siblings(stepper: Stepper, steps: list[Step]) -> tuple[list[Step], set[Step]]:
    """Returns the steps that lead to dependents, and those among them after which the walk ends."""
    # A variable that is a table of functions is no wrapper: whoever calls one of them has to read it, and is found so.
    handed = {step.origin for step in steps if not step.edge.is_call and step.reached.symbol_kind in _HOLDER_KINDS}
    steps = [step for step in steps if not (step.is_backward_callback and step.origin.is_anonymous)]
    wrappers = {
        step
        for step in steps
        if step.is_backward_callback and (step.origin in handed or stepper.calls_parameter(step.edge, step.reached))
    }
    # What calls an option through its declared member serves every caller that gives one.
    wrappers.update(step for step in steps if step.through is not None and is_option(step.origin))
    # The same holds of a member that is given several. Its other sites are mostly those that give it another.
    given = set(filter(stepper.is_one_of_several_given, steps))
    return [step for step in steps if step.edge.is_call or step not in given], wrappers | given


def held_by_variables(reads: Reads, steps: list[Step]) -> tuple[list[Step], dict[int, Node]]:
    """Leads each step to a file's top level on to the variables that hold the site, as in `GET = guarded(handler)`.

    A step to a closure there is kept, since the closure may be a handler. Its variable is returned by the closure's id.
    """
    enclosers = reads.named_enclosers({step.reached.id for step in steps})
    variables: dict[int | None, list[Node]] = {}
    for node in reads.children({each.id for each in enclosers.values() if each.kind == "file"}):
        if node.symbol_kind == "variable":
            variables.setdefault(node.parent, []).append(node)
    found: list[Step] = []
    closures: dict[int, Node] = {}
    for step in steps:
        around = variables.get(enclosers.get(step.reached.id, step.reached).id, ())
        holders = [node for node in around if _holds(node, step.edge) and node != step.origin]
        if holders and not step.reached.is_anonymous:
            found += (Step(step.origin, holder, step.edge, step.through) for holder in holders)
            continue
        found.append(step)
        if holders:
            closures[step.reached.id] = holders[0]
    return found, closures


def wrapped_by(stepper: Stepper, nodes: Sequence[Node]) -> list[Step]:
    """Returns the steps from the top-level variables among these to what their values are made of."""
    variables = [node for node in nodes if node.symbol_kind == "variable"]
    if not variables:
        return []
    files = [node for node in stepper.reads.objects({one.parent or 0 for one in variables}).values() if node.is_place]
    edges = stepper.reads.relations_from([file.id for file in files], (*CALL_RELATIONS, "references"))
    held = [(one, edge) for one in variables for edge in edges if edge.source == one.parent and _holds(one, edge)]
    targets = stepper.reads.objects({edge.target for _, edge in held if reaches(edge.confidence, stepper.floor)})
    steps = [Step(variable, targets[edge.target], edge) for variable, edge in held if edge.target in targets]
    closures = [node for node in stepper.reads.children([file.id for file in files]) if node.is_anonymous]
    closures = [node for node in closures if any(_is_around(one, node) for one in variables)]
    for step in stepper.runs(closures) + requested(stepper, stepper.bodies(closures), links=False):
        holders = (one for one in variables if _is_around(one, step.origin))
        steps += (Step(holder, step.reached, step.edge, step.through) for holder in holders)
    return [step for step in steps if step.edge.kind != "references" or step.reached.symbol_kind in FUNCTION_KINDS]


def _is_around(variable: Node, closure: Node) -> bool:
    return variable.parent == closure.parent and variable.start_line <= closure.start_line <= variable.end_line


def _holds(variable: Node, site: Edge) -> bool:
    return site.kind != "imports" and variable.start_line <= site.line <= variable.end_line


def without_others_functions(stepper: Stepper, steps: list[Step], asked: Collection[Node]) -> list[Step]:
    """Leaves out the steps from a wrapper to the several functions that it wraps, unless it was `asked` about."""
    by_site: dict[tuple[str, int, int], list[Step]] = {}
    for step in steps:
        if step.edge.is_callback_to(step.reached) and step.origin not in asked:
            by_site.setdefault(step.edge.site, []).append(step)
    shared = [given for given in by_site.values() if len(given) > 1 and _is_in_wrapper(stepper, given[0].edge)]
    dropped = {step for given in shared for step in given}
    return [step for step in steps if step not in dropped]


def _is_in_wrapper(stepper: Stepper, call: Edge) -> bool:
    """Whether a function that another one makes calls a parameter."""
    caller = stepper.reads.object(call.source)
    maker = caller and stepper.reads.object(caller.parent)
    return bool(caller and maker and maker.symbol_kind in FUNCTION_KINDS and stepper.calls_parameter(call, caller))
