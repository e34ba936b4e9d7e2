"""What the resolver learns is in the records, so that no reader has to guess it again."""

from pages import PAGES

from callsite.facts.definitions import CLASS_KINDS, DATA_KINDS, FUNCTION_KINDS, WRITE_KINDS, Kind
from callsite.languages import catalogue

GIVES_A_VALUE = {*FUNCTION_KINDS, *DATA_KINDS, Kind.MODULE}
KINDS_WITH_FIELD = {
    "type": GIVES_A_VALUE,
    "value": GIVES_A_VALUE | WRITE_KINDS,
    "target": {Kind.ALIAS, Kind.TYPE, Kind.TYPE_PARAMETER, *WRITE_KINDS},
    "bound": {Kind.TYPE_PARAMETER},
    "default": {Kind.TYPE_PARAMETER},
    "extended": {*CLASS_KINDS, Kind.EXTENSION, Kind.MODULE},
    "proves": FUNCTION_KINDS,
    "receiver": FUNCTION_KINDS,
}


def symbols(tree):
    found = [one for one in tree.records() if one.get("objectKind") == "symbol" and "path" in one]
    names = {one["id"]: f"{one['path']}#{one['qualifiedName']}" for one in found}
    return {names[one["id"]]: one for one in found}, names


def receivers(tree, name):
    return dict(tree.rows("SELECT line, receiver FROM relations WHERE name = ? AND relation_kind = 'calls'", name))


def test_a_field_of_a_definition_is_set_only_for_the_kinds_that_it_has_a_meaning_for():
    misused = {
        (language, definition.kind, field)
        for page in PAGES
        for path, text in page.files.items()
        if catalogue.is_parsed(language := catalogue.language_of(path) or "")
        for definition in catalogue.load(language).lower(path, text).interface.definitions
        for field, kinds in KINDS_WITH_FIELD.items()
        if getattr(definition, field) is not None and definition.kind not in kinds
    }
    assert not misused


def test_a_method_that_is_written_elsewhere_has_the_owner_that_its_file_names(tree):
    tree.write({
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs": "mod a;\nmod b;\n",
        "src/a/mod.rs": "pub struct Store;\n",
        "src/b/mod.rs": "mod ext;\npub struct Store;\n",
        "src/b/ext.rs": "use crate::a::Store;\nimpl Store { pub fn save(&self) {} }\n",
    })  # fmt: skip
    found, names = symbols(tree)
    assert names[found["src/b/ext.rs#Store.save"]["ownerId"]] == "src/a/mod.rs#Store"
    tree.write({"src/a/mod.rs": "pub use crate::b::Store;\n"})
    found, names = symbols(tree)
    assert names[found["src/b/ext.rs#Store.save"]["ownerId"]] == "src/b/mod.rs#Store"
    tree.write({"src/a/mod.rs": ""}).assert_converged()


def test_ancestors_are_in_the_order_of_lookup_and_follow_an_edit_far_up(tree):
    bases = "class Top: ...\nclass Left(Top): ...\nclass Right(Top): ...\n"
    tree.write({"bases.py": bases, "app.py": "from bases import *\nclass Both(Left, Right): ...\n"})
    found, names = symbols(tree)
    assert [names[one] for one in found["app.py#Both"]["ancestorIds"]] == [
        "bases.py#Left", "bases.py#Right", "bases.py#Top",
    ]  # fmt: skip
    tree.write({"bases.py": bases.replace("(Top)", "")}).assert_converged()


def test_a_call_says_what_kind_of_receiver_it_has(tree):
    tree.write({
        "a.py": """
            class Base:
                def run(self): ...
            class Job(Base):
                def start(me, other: Base):
                    me.run()
                    super().run()
                    Base.run(me)
                    other.run()
                    class Inner:
                        def go(self):
                            me.run()
            """,
    })  # fmt: skip
    assert receivers(tree, "run") == {5: "self", 6: "super", 7: "class", 8: "value", 11: "value"}


def test_an_implicit_receiver_is_self_only_in_its_own_class(tree):
    source = "class A {\n  void run() {}\n  void go() { run(); }\n  class B { void go() { run(); } }\n}\n"
    assert receivers(tree.write({"A.java": source}), "run") == {3: "self", 4: "value"}


def test_a_promoted_method_is_called_on_the_embedded_value(tree):
    source = """
        package a
        type Runner interface{ Run() }
        type Job struct{ Runner }
        func (j Job) Go() { j.Run() }
        """
    assert receivers(tree.write({"a.go": source}), "Run") == {4: "value"}
