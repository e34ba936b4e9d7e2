"""The `[notes]` section: where notes are, their types, and the policies that wire link parsers to relations."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from callsite.features.notes.names import is_markdown
from callsite.graph.words import folded
from callsite.schema.keys import file_key
from callsite.workspace.settings import SETTINGS_FILE, Section

if TYPE_CHECKING:
    from callsite.workspace.settings import Settings

REF = "ref"
PROSE_TYPES = ("text", "longtext")
FIELD_TYPES = (*PROSE_TYPES, "number", "date", "bool", "blob", REF)
TARGET_KINDS = ("note", "document", "file", "symbol")
TYPE_KEY, ALIASES_KEY, FORMAT_KEY = "type", "aliases", "callsite_format"
WIKI = "wiki"
MENTIONS = "mentions"

_DEFAULT_TYPES = {
    "decision": {"status": "text", "decided": "date", "affects": REF, "supersedes": {"type": REF, "to": "decision"}},
    "task": {"status": "text", "owner": "text", "due": "date", "affects": REF, "blocked_by": REF},
    "topic": {"summary": "text", "about": REF, "related": REF},
}


class Field(NamedTuple):
    name: str
    type: str
    targets: tuple[str, ...] = ()
    """The kinds and the note types that a ref may point at. Empty means all."""


class NoteType(NamedTuple):
    name: str
    fields: dict[str, Field]
    """The type's fields, by folded name."""


class Policy(NamedTuple):
    """One parser, the text that it reads, and the relation that its links make."""

    parser: str
    type: str | None = None
    """The note type that it applies to, or None for all notes and documents."""
    field: str | None = None
    """The field that it reads, or None for the body."""
    ref: Field | None = None
    """The ref field whose relation its links make, or None for `mentions`."""


class NoteSettings:
    def __init__(self, settings: Settings) -> None:
        section = settings.section("notes").only("folder", "wiki_links", "types", "links")
        self.folder = section.inner_path("folder", "notes")
        if folded(self.folder).partition("/")[0] in (".git", ".callsite"):
            raise section.invalid("folder", f"cannot be in {self.folder.partition('/')[0]}")
        self.prefix = self.folder + "/" if self.folder else ""
        declared = section.table("types")
        known = {*map(folded, _DEFAULT_TYPES), *map(folded, declared)}
        self.types = _types(Section(_DEFAULT_TYPES, SETTINGS_FILE), known) | _types(declared, known)
        """The note types, by folded name. A declared type replaces the default of its name."""
        self._wiki_links = section.flag("wiki_links", True)
        policies = [self._policy(table) for table in section.tables("links")]
        self.policies = [policy for policy in policies if self._wiki_links or policy.parser != WIKI]

    def is_note(self, path: str) -> bool:
        return path.startswith(self.prefix) and is_markdown(path)

    def key_of(self, path: str) -> str:
        """Returns the key of the page at a path.

        A note's key has its path from the notes' folder, which for most is just its name. Any other page has a file's
        key.
        """
        if not self.is_note(path):
            return file_key(path)
        return "note:" + path.removeprefix(self.prefix).removesuffix(".md")

    def type_names(self) -> str:
        return ", ".join(sorted(found.name for found in self.types.values()))

    def policies_for(self, type_name: str | None, field: str | None) -> list[Policy]:
        """Returns one policy for each parser that reads this text: the last that is declared for it, or the default."""
        chosen = {WIKI: Policy(WIKI)} if self._wiki_links else {}
        for policy in self.policies:
            if policy.type in (None, type_name) and policy.field == field:
                chosen[policy.parser] = policy
        return list(chosen.values())

    def _policy(self, table: Section) -> Policy:
        table.only("parser", "type", "field", "relation")
        parser, field, relation = table.text("parser", WIKI), table.text("field", ""), table.text("relation", MENTIONS)
        if "type" not in table and not field and relation == MENTIONS:
            return Policy(parser)
        owner = self.types.get(folded(table.text("type", "")))
        if owner is None:
            raise table.invalid("type", f"must name the type of the notes that it reads: {self.type_names()}")
        read, made = owner.fields.get(folded(field)), owner.fields.get(folded(relation))
        if field and (read is None or read.type not in PROSE_TYPES):
            raise table.invalid("field", f"must name a text or longtext field of {owner.name}")
        if relation != MENTIONS and (made is None or made.type != REF):
            raise table.invalid("relation", f'must be "{MENTIONS}", or name a ref field of {owner.name}')
        return Policy(parser, owner.name, read.name if read else None, None if relation == MENTIONS else made)


def _types(section: Section, known: set[str]) -> dict[str, NoteType]:
    types = {}
    for name in _distinct(section):
        table = section.table(name)
        fields = {folded(field): _field(table, field, known) for field in _distinct(table)}
        types[folded(name)] = NoteType(name, fields)
    return types


def _distinct(section: Section) -> list[str]:
    seen: dict[str, str] = {}
    for name in section:
        if not name or name != name.strip() or "=" in name or not name.isprintable():
            raise section.invalid(repr(name), "must be printable, without = and without spaces around it")
        if seen.setdefault(folded(name), name) != name:
            raise section.invalid(name, f"differs only in case from {seen[folded(name)]}")
    return list(seen.values())


def _field(owner: Section, name: str, known: set[str]) -> Field:
    if folded(name) in (TYPE_KEY, ALIASES_KEY, FORMAT_KEY):
        raise owner.invalid(name, "cannot be a field: every note has that key")
    if not isinstance(owner.values[name], dict):
        return Field(name, owner.text(name, "", FIELD_TYPES))
    table = owner.table(name).only("type", "to")
    field_type, targets = table.text("type", REF, FIELD_TYPES), tuple(map(folded, table.texts("to")))
    if targets and field_type != REF:
        raise table.invalid("to", "is only for a ref")
    for target in targets:
        if target not in TARGET_KINDS and target not in known:
            raise table.invalid(
                "to", f"cannot be {target!r}. Choose from: {', '.join([*TARGET_KINDS, *sorted(known)])}"
            )
    return Field(name, field_type, targets)
