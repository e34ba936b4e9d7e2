"""What is known of a language is declared once, in its folder, and every feature reads that declaration."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import callsite
from callsite.languages import catalogue
from callsite.languages.conventions import Conventions

PACKAGE = Path(callsite.__file__).parent
DECLARED = list(catalogue.declarations())
MAY_NAME_LANGUAGES = ("languages/", "models/", "features/compilers/", "features/traces/")
ABOUT_CALLSITE_ITSELF = {
    "schema/installation.py": {"python"},
    "shells/cli/commands/setup.py": {"python"},
    "shells/mcp/tools.py": {"python"},
    "shells/reference/__main__.py": {"pyproject.toml"},
    "shells/reference/files.py": {"python"},
    "shells/reference/surface.py": {"python"},
    "shells/web/server.py": {"javascript", ".js"},
    "workers/cluster.py": {"python"},
}
NAMES = {name for one in DECLARED for name in (one.name, one.family)}
ORDINARY_WORDS = {"c", "go"}
"""These count only as a whole string or in quotes, and `go` also before another word of an identifier."""
FILE_NAMES = {name for one in DECLARED for name in (*one.suffixes, *one.manifests, *one.folder_files)}


def named_in_text(text):
    words = set(re.findall(r"[a-z]+", text.lower())) & (NAMES - ORDINARY_WORDS)
    return words | ({text, *re.findall(r"""['"]%?([\w.]+)['"]""", text)} & (NAMES | FILE_NAMES))


def named_in_sql(source):
    return named_in_text(re.sub("--.*", "", source))


def named_in_python(source):
    """Comments and docstrings may give a language as an example."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    found = set()
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            found |= named_in_text(node.value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                imported = f"{getattr(node, 'module', '')}.{alias.name}"
                found |= set(re.findall(r"callsite\.languages\.(\w+)", imported)) & set(catalogue.FOLDERS)
        elif isinstance(node, ast.Name | ast.FunctionDef | ast.ClassDef):
            name = getattr(node, "id", None) or node.name
            words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)]
            found |= (set(words) - ORDINARY_WORDS | set(words[:-1]) - {"c"}) & NAMES
    return found


def test_no_language_is_named_outside_its_folder():
    found = {}
    for pattern, named_in in (("*.py", named_in_python), ("*.sql", named_in_sql)):
        for file in PACKAGE.rglob(pattern):
            path = file.relative_to(PACKAGE).as_posix()
            if not path.startswith(MAY_NAME_LANGUAGES) and (names := named_in(file.read_text("utf-8"))):
                found[path] = names
    assert found == ABOUT_CALLSITE_ITSELF


@pytest.mark.parametrize(
    ("named_in", "source", "names"),
    [
        (named_in_python, 'if node.family in ("go", "jvm"): ...', {"go", "jvm"}),
        (named_in_python, 'path.endswith(".rs") or name == "go.mod"', {".rs", "go.mod"}),
        (named_in_python, "_GO_INTERFACES = 1", {"go"}),
        (named_in_python, "from callsite.languages.c.rules import RULES", {"c"}),
        (named_in_python, "db.execute(\"SELECT 1 FROM files WHERE language = 'c'\")", {"c"}),
        (named_in_python, '"""As in Rust."""\nprint("go on")  # or Java', set()),
        (named_in_sql, "-- As in Rust.\nSELECT 1 WHERE language = 'go' AND path LIKE '%.pyi'", {"go", ".pyi"}),
    ],
)
def test_the_search_for_names_sees_code_and_not_prose(named_in, source, names):
    assert named_in(source) == names


@pytest.mark.parametrize("conventions", DECLARED, ids=lambda one: one.name)
def test_a_declaration_sets_only_known_fields_and_all_that_have_no_default(conventions):
    known = {*dir(Conventions), *Conventions.__annotations__}
    assert set(dir(conventions)) == known
    assert {catalogue.language_of(f"a{suffix}") for suffix in conventions.suffixes} == {conventions.name}
    assert catalogue.conventions_of(conventions.family).family == conventions.family
    if conventions.flow_lowering():
        assert Path(conventions.flow_registry).is_file()


def modules_after(script, *arguments):
    script += "; import sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, check=True, encoding="utf-8")
    return set(done.stderr.split())


def test_the_declarations_load_no_parser_and_no_facts():
    modules = modules_after("from callsite.languages import catalogue; list(catalogue.declarations())")
    assert "callsite.languages.php.conventions" in modules
    assert not {"tree_sitter", "msgspec", "callsite.facts", "dataclasses"} & modules


@pytest.mark.parametrize(
    ("path", "text", "folder"),
    [("a.py", "def brew(): ...\nbrew()\n", "python"), ("a.rs", "fn brew() {}\nfn main() { brew() }\n", "rust")],
)
def test_a_query_loads_only_the_language_that_it_concerns(tree, path, text, folder):
    tree.write({path: text, "README.md": "Brews.\n", "other.go": "package other\n"}).run("callers", "a.brew")
    script = "import sys; from callsite.shells.cli import main; main(sys.argv[1:])"
    modules_after(script, "callers", "a.brew", "--root", str(tree.root))  # settles stamps too young to trust
    modules = modules_after(script, "callers", "a.brew", "--root", str(tree.root))
    assert {name for name in catalogue.FOLDERS if f"callsite.languages.{name}" in modules} == {folder}


def unused(tree):
    return {row["qualifiedName"] for row in tree.json("unused", "--public")["results"]}


def test_a_base_is_harmless_by_its_qualified_name_and_only_for_members_that_it_lacks(tree):
    source = """
        import asyncio, typing

        class Echo(asyncio.Protocol):
            def data_received(self, data): ...

        class Shape(typing.Protocol):
            def area(self): ...

        class Table(dict):
            def setdefault(self, key, value): ...

        print(Echo, Shape, Table)
    """
    tree.write({"a.py": source})
    assert unused(tree) == {"Shape.area"}
    assert "asyncio.Protocol" in tree.run("rename", "Echo.data_received", "got", "--dry-run").err


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "class Er(ValueError):\n  def json(self): ...\nclass Own:\n  def spare(self): ...\nprint(Er, Own)"),
        ("a.py", "class Er(Exception):\n  def json(self): ...\nclass Own:\n  def spare(self): ...\nprint(Er, Own)"),
        ("a.py", "class Bag(dict):\n  def json(self): ...\nclass Own:\n  def spare(self): ...\nprint(Bag, Own)"),
        ("a.rb", "class Er < StandardError\n def json; end\nend\nclass Own\n def spare; end\nend\np Er, Own"),
        ("a.ts", "class Er extends Error { json() {} }\nclass Own { spare() {} }\nnew Er(); new Own()"),
        ("a.ts", "class Bag extends Map { json() {} }\nclass Own { spare() {} }\nnew Bag(); new Own()"),
        ("a.php", "<?php class Er extends Exception { function json() {} } class Own { function spare() {} } new Own;"),
        (
            "Own.java",
            "class Er extends RuntimeException { public void json() {} }\n"
            "class Own { void spare() {} public static void main(String[] all) { throw new Er(); } }",
        ),
        (
            "Own.cs",
            "class Er : System.Exception { public void Json() {} }\n"
            "class Own { void spare() {} static void Main() { throw new Er(); } }",
        ),
    ],
)
def test_a_method_of_an_exception_or_a_container_may_be_called_by_a_library(tree, path, source):
    assert unused(tree.write({path: source + "\n"})) == {"Own.spare"}


def test_a_method_that_libraries_call_is_one_to_unused_and_to_rename(tree):
    source = """
        package main

        type token string

        func (t token) LogValue() string { return "hidden" }
        func (t token) spare() {}
        func main() { println(token("a")) }
    """
    tree.write({"go.mod": "module example.com/a\n", "a.go": source})
    assert unused(tree) == {"token.spare"}
    assert "a name that libraries call" in tree.run("rename", "token.LogValue", "Logged", "--dry-run").err


def test_a_derived_trait_keeps_only_its_own_methods_alive(tree):
    source = """
        #[derive(Debug)]
        struct Cup;
        impl PartialEq for Cup { fn eq(&self, other: &Cup) -> bool { true } }
        impl Cup { fn spare(&self) {} }
        fn main() { let _cup = Cup; }
    """
    assert unused(tree.write({"main.rs": source})) == {"Cup.spare"}


def test_a_type_or_a_constant_that_a_trait_requires_is_not_unused(tree):
    source = """
        trait Brew { type Drink; const HEAT: u8; }
        #[derive(Debug)]
        struct Pot;
        impl Brew for Pot { type Drink = u8; const HEAT: u8 = 90; }
        impl Pot { fn spare() {} }
        fn serve<T: Brew>(_pot: T, _drink: T::Drink) -> u8 { T::HEAT }
        fn main() { serve(Pot, 1); }
    """
    assert unused(tree.write({"main.rs": source})) == {"Pot.spare"}


def test_the_items_of_an_outside_trait_are_not_unused_whatever_type_implements_it(tree):
    source = """
        use std::ops::Neg;
        struct It;
        impl std::ops::Add<It> for u8 { type Output = u8; fn add(self, _it: It) -> u8 { 1 } }
        impl Neg for Box<It> { type Output = u8; fn neg(self) -> u8 { 1 } }
        impl library::Pair for (It, u8) { fn first(self) {} }
        mod inner {
            impl From<super::It> for u16 { fn from(_it: super::It) -> u16 { 1 } }
            pub type Spare = u8;
            pub fn idle() {}
        }
        impl It { pub fn spare() {} }
        fn main() { let _it = It; }
    """
    found = unused(tree.write({"main.rs": source}))
    assert found == {"It.spare", "inner.Spare", "inner.idle"}


def test_one_languages_conventions_do_not_hold_for_another(tree):
    files = {
        "shop/index.py": "def init(): ...\n",
        "a.php": "<?php class Bag { function __get($name) {} function spare() {} }\nnew Bag();\n",
    }
    assert unused(tree.write(files)) == {"init", "Bag.spare"}
    assert tree.json("callers", "shop.index.init")["total"] == 0
