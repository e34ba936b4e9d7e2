"""Plans the rename of a symbol, and checks it once it is made."""

from __future__ import annotations

import posixpath
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from callsite.edits.plan import Plan, changed
from callsite.graph.nodes import CLASS_KINDS, USE_RELATIONS, Node
from callsite.graph.reads import Reads
from callsite.index.project import StoredProject
from callsite.languages.catalogue import load
from callsite.languages.tokens import Role
from callsite.refactor import exposed, stand_ins, unread
from callsite.refactor.new_names import check_name
from callsite.refactor.rehearsal import Rehearsal, Shift
from callsite.refactor.respellings import respell
from callsite.refactor.sites import Findings, Sorter
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files, Place
from callsite.schema.flags import Flag
from callsite.schema.refusals import Refusal
from callsite.workspace.source import content_hash
from callsite.workspace.text import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.schema.refusals import Code

MAX_LISTED = 200


@dataclass(slots=True)
class Rename:
    """A rename that is planned, and not yet made."""

    renamed: Sequence[Node]
    """All that gets the new name, as it is now. The first is what was asked for."""
    new_name: str
    plan: Plan
    weak: list[Doubt] = field(default_factory=list)
    """The edits that rest on weak evidence."""
    left: list[Doubt] = field(default_factory=list)
    """What may need an edit, and gets none."""
    mentions: list[Doubt] = field(default_factory=list)
    """Comments and strings that have the old name as mere text."""
    bound: set[Place] = field(default_factory=set)
    """The edited sites that must bind to the renamed symbol afterwards."""


def plan_rename(db: sqlite3.Connection, reads: Reads, root: str, chosen: Sequence[Node], new: str) -> Rename:
    """Refuses what is certainly wrong. What is only doubtful is left in the result, for the caller to decide on."""
    project, files = StoredProject(db), Files(db, root)
    subject = Subject(reads, project, chosen)
    check_name(subject.conventions, subject.name, new)
    found = Sorter(db, subject, files, new).sort()
    respell(db, subject, files, found, new)
    _check_meaning(subject, files, found, new)
    _refuse_any("name_collision", f'"{new}" is taken:', _collisions(subject, files, found, new), reads)
    rehearsal = _rehearse(subject, project, files, found, new)

    plan = Plan(root)
    for edit in found.edits.values():
        plan.add(edit)
    for path in {edit.path for edit in plan.edits}:
        _check_unchanged(db, plan, files, path)
    for path, new_path in _moves(subject, files, new):
        plan.move(path, new_path)
    doubts = {*found.left, *exposed.doubts(subject, files, new), *unread.doubts(subject, files)}
    doubts.update(stand_ins.doubts(subject, files), _hidden_by_inherent_methods(subject, new))
    doubted = {doubt[:3] for doubt in doubts}
    mentions = [word.doubt(word.role.name.lower()) for word in found.prose if word.place not in doubted]
    bound = {
        place
        for place in found.edits.keys() - found.excused
        if any(kind in USE_RELATIONS and target in subject.ids for kind, target in rehearsal.before.get(place, ()))
    }
    renamed = list(dict.fromkeys([subject.first, *subject.symbols]))
    return Rename(renamed, new, plan, sorted(found.weak.values()), sorted(doubts), mentions, bound)


def verify(reads: Reads, rename: Rename) -> None:
    """Checks the synced graph: each edited site must bind to a symbol that was renamed."""
    shift, old_paths = Shift(rename.plan.edits), {new: old for old, new in rename.plan.moves.items()}

    def former(path: str, line: int, column: int) -> Place:
        return shift.back(old_paths.get(path, path), line, column)

    defined = {(node.path, node.line, node.column) for node in rename.renamed if node.kind == "symbol"}
    now = [
        node for node in reads.objects_named([rename.new_name]) if former(node.path, node.line, node.column) in defined
    ]
    sites = {former(*edge.site) for edge in reads.relations_to([node.id for node in now], USE_RELATIONS)}
    lost = (
        defined - {former(node.path, node.line, node.column) for node in now} - {doubt[:3] for doubt in rename.left}
    ) | (rename.bound - sites)
    if lost:
        message = "after the edits, these did not bind to the renamed symbol, so every file was put back:"
        raise Refusal(
            "verification_failed",
            message,
            [dict(zip(("path", "line", "column"), place, strict=True)) for place in sorted(lost)],
        )


def listed(doubts: Iterable[Doubt], reads: Reads) -> list[dict[str, object]]:
    return [{**doubt._asdict(), "source": reads.source(*doubt[:3])} for doubt in doubts]


def _refuse_any(code: Code, message: str, doubts: Iterable[Doubt], reads: Reads) -> None:
    if found := sorted(set(doubts)):
        raise Refusal(code, message, listed(found[:MAX_LISTED], reads))


def _check_meaning(subject: Subject, files: Files, found: Findings, new: str) -> None:
    """Refuses a new name whose form would change who can see the symbol."""
    old, first = subject.name, subject.first
    if subject.conventions.case_is_meaning and old[0].isupper() != new[0].isupper():
        if not subject.conventions.folder_is_scope:
            raise Refusal("invalid_name", f'"{old}" and "{new}" must both start with a capital, or neither')
        if old[0].isupper() and len({_package(files[path]) for path, _, _ in found.edits}) > 1:
            raise Refusal("invalid_name", f'other packages use "{old}", and could not see "{new}"')
    mangled = subject.conventions.mangled_prefix
    if mangled and new.startswith(mangled) and not old.startswith(mangled):
        owner = subject.owner(first)
        homes = (
            owner and path == owner.path and owner.start_line <= line <= owner.end_line for path, line, _ in found.edits
        )
        if not all(homes):
            raise Refusal("invalid_name", f'"{new}" would be mangled inside classes, and not all uses are in its own')


def _hidden_by_inherent_methods(subject: Subject, new: str) -> Iterator[Doubt]:
    """Yields a trait's methods for types outside the project, whose own method of the new name would come first."""
    if subject.conventions.implements_in_blocks and subject.conventions.is_standard_member(new):
        for symbol in subject.symbols:
            owner = subject.owner(symbol)
            if symbol.symbol_kind == "method" and (owner is None or owner.is_outside):
                yield Doubt(symbol.path, symbol.line, symbol.column, f'its type may have a "{new}" of its own')


def _package(file: File) -> tuple[str, str | None]:
    return posixpath.dirname(file.path), file.conventions.declared_package(file.text)


def _collisions(subject: Subject, files: Files, found: Findings, new: str) -> Iterator[Doubt]:
    for other in subject.named(new):
        owner = subject.owner(other)
        is_inherited = owner is not None and owner.id in subject.kin
        if is_inherited or any(subject.is_beside(symbol, other) for symbol in subject.symbols):
            yield Doubt(other.path, other.line, other.column, f"{other.qualified_name} has the name already")
    yield from _local_collisions(subject, files, found, new)
    first, texts = subject.first, (files[path].text for path in {path for path, _, _ in found.edits})
    system_claim = load(first.language or "").system_claim
    if system_claim and (claim := system_claim(new, first.qualified_name == first.name, texts)):
        yield Doubt(first.path, first.line, first.column, claim)
    if subject.conventions.folder_is_scope and not subject.is_member:
        # A file's imports are in a scope of their own, and still may not repeat a name of the package.
        imported = re.compile(subject.conventions.import_binding(new))
        for file in files.of_family(subject.first.family):
            if _package(file) == _package(files[subject.first.path]) and (match := imported.search(file.text)):
                yield Doubt(*file.place(match.end() - 1), "an import of this package has the name already")


def _local_collisions(subject: Subject, files: Files, found: Findings, new: str) -> Iterator[Doubt]:
    """Yields the new name's uses in functions that declare the symbol. Locals are not in the graph, so all count."""
    binding = {edge.site for edge in subject.reads.relations_named([subject.name], ("imports",))}
    binding |= {(symbol.path, symbol.line, symbol.column) for symbol in subject.symbols if not subject.is_member}
    for path in {path for path, _, _ in found.edits}:
        edited = [word for word in files[path].words(subject.name) if word.place in found.edits and word.is_in_function]
        scopes = [word.token for word in edited if word.place in binding or word.role == Role.BINDING]
        if not scopes:
            continue
        for word in files[path].words(new):
            if word.role in (Role.NAME, Role.BINDING) and any(start <= word.offset < end for _, start, end in scopes):
                yield word.doubt("this function has the name already")


def _rehearse(subject: Subject, project: StoredProject, files: Files, found: Findings, new: str) -> Rehearsal:
    """Drops the edits that turn out to be of another name for the symbol, and refuses if a site binds otherwise."""
    reads = subject.reads
    uses = reads.relations_to(subject.ids, USE_RELATIONS)
    names, aliased = {subject.name, *(edge.name for edge in uses)}, {edge.path for edge in uses}
    code = [*files.of_family(subject.first.family), *files.templates_of(subject.first.family)]
    concerned = [file for file in code if file.path in aliased or file.offsets(subject.name) or file.offsets(new)]
    rehearsal = Rehearsal(project, files, names, new, concerned)
    declared = {(symbol.path, symbol.line, symbol.column) for symbol in subject.symbols}
    outcome = rehearsal.run(list(found.edits.values()))
    _refuse_any("invalid_name", f'"{new}" cannot stand where the old name does:', outcome.unreadable, reads)
    _refuse_any("name_collision", f'"{new}" is taken:', outcome.collisions, reads)
    found.left.extend(_exposed_to_bases(subject, outcome.exposed, new))
    for place in set(outcome.narrowed) - found.excused:
        found.left.append(Doubt(*place, "would lose a target, which is put in place under the old name"))
        found.excused.add(place)
    rebound = [place for place in outcome.rebound if place not in found.excused]
    # `name = module.name` is a variable that is spelled as the symbol and leads to it. Its uses must stay as they are.
    if aliases := [place for place in rebound if place in found.edits and place not in declared]:
        for place in aliases:
            del found.edits[place]
        rebound = [place for place in rehearsal.run(list(found.edits.values())).rebound if place not in found.excused]
    overridden = [each.qualified_name for each in subject.overridden_outside]
    reasons = dict.fromkeys(declared, f"would no longer override {overridden[0]}") if overridden else {}
    captured = (Doubt(*place, reasons.get(place, "would name something else")) for place in rebound)
    _refuse_any("name_capture", f'with the name "{new}", these sites would change their meaning:', captured, reads)
    return rehearsal


def _exposed_to_bases(subject: Subject, exposed: list[tuple[int, str]], new: str) -> Iterator[Doubt]:
    """Yields the members that an installed base may call under the new name, which it need not declare."""
    members = {symbol.id: symbol for symbol in subject.symbols if not symbol.flags & Flag.PRIVATE}
    for member_id, base in exposed if subject.conventions.bases_call_back else ():
        if member := members.get(member_id):
            reason = f'as "{new}" it may override a member of {base}, outside the project'
            yield Doubt(member.path, member.line, member.column, reason)


def _check_unchanged(db: sqlite3.Connection, plan: Plan, files: Files, path: str) -> None:
    """Refuses unless the graph, the searched text and the bytes to edit are all of one state of the file."""
    try:
        source = plan.source(path)
    except Unreadable:
        raise changed(path) from None
    (indexed,) = db.execute("SELECT content_hash FROM files WHERE path = ?", (path,)).fetchone()
    if source.text != files[path].text or content_hash(plan.content(path)) != indexed:
        raise changed(path)


def _moves(subject: Subject, files: Files, new: str) -> Iterator[tuple[str, str]]:
    """Yields the files that must move, in a language that finds a class by its file's name."""
    suffix, manifest = subject.conventions.class_names_file, subject.conventions.class_loader_manifest
    if not suffix or (manifest and all(posixpath.basename(file.path) != manifest for file in files)):
        return
    for symbol in subject.symbols:
        folder, name = posixpath.split(symbol.path)
        is_outermost = symbol.symbol_kind in CLASS_KINDS and subject.owner(symbol) is None
        if is_outermost and name == subject.name + suffix:
            yield symbol.path, posixpath.join(folder, new + suffix)
