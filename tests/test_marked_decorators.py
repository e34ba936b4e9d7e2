"""Each lowering marks the decorators of its symbols, and says where their parameters are written."""

import pytest
from pages import PAGES

from callsite.facts.files import NOWHERE
from callsite.languages import catalogue

MARKED = {
    "a.py": (
        "# é\n@app.route(\n  '/', strict=False, name='x')\n@(plain)\ndef view(): ...\n@a.b().c\nclass Page: ...\n",
        {"view": ["app.route name", "(plain)"], "Page": ["a.b().c"]},
    ),
    "a.ts": (
        "@Top() export @ns.Inner class A {\n  @Input() a = 1\n  @Get('/')\n  m(@Body() b) {}\n"
        "  constructor(@Inject(X) private x) {}\n}\n",
        {"A": ["Top", "ns.Inner"], "a": ["Input"], "m": ["Get"], "x": ["Inject"]},
    ),
    "A.java": (
        '@a.Entity(name = "x") class A {\n  @Id int a, b;\n  public @Bean void m(@Valid int p) {}\n  @Inject A() {}\n'
        "  enum E { @Old ONE }\n  record R(@Json int r) {}\n}\n",
        {"A": ["a.Entity name", "Inject"], "a": ["Id"], "b": ["Id"], "m": ["Bean"], "ONE": ["Old"], "r": ["Json"]},
    ),
    "a.kt": (
        '@Entity(name = "x")\nclass A(@Id val a: Int, @Valid p: Int) {\n  @get:Json val b = 1\n'
        "  @[One Two] fun m(@Valid p: Int) {}\n  @Named companion object\n}\n"
        '@a.Route("/")\nfun f() {}\n',
        {"A": ["Entity name"], "a": ["Id"], "b": ["Json"], "m": ["One", "Two"],
         "Companion": ["Named"], "f": ["a.Route"]},
    ),
    "a.cs": (
        '[Table(Name = "x"), N.Keep] class A {\n  [Key] int a;\n  [Get]\n  [Cached] void M([Body] int p) {}\n'
        "  enum E { [Old] One }\n  record R([property: Json] int P);\n}\n",
        {"A": ["Table Name", "N.Keep"], "a": ["Key"], "M": ["Get", "Cached"], "One": ["Old"], "P": ["Json"]},
    ),
    "a.php": (
        "<?php\n#[ORM\\Entity(name: 'x'), Keep]\nclass A {\n  #[Id] public $a;\n  #[Old] const B = 1;\n"
        "  #[Route('/')] function m(#[Valid] $p) {}\n}\n",
        {"A": ["ORM\\Entity name", "Keep"], "a": ["Id"], "B": ["Old"], "m": ["Route"]},
    ),
    "a.rs": (
        '#[derive(Debug)]\nstruct A { #[serde(rename = "x")] a: u8, b: u8 }\n#[cfg(unix)]\nimpl A { fn m() {} }\n'
        "#[tokio::main]\n#[unsafe(no_mangle)]\n#[cfg_attr(all(a, b), x::one, two(3))]\nfn f() { fn g() {} }\n"
        "enum E { #[default] One, Two }\nstruct T(#[a] u8);\nfn h() {}\n",
        {"A": ["derive"], "a": ["serde"], "f": ["tokio::main", "no_mangle", "x::one", "two"], "One": ["default"]},
    ),
    "a.cpp": (
        "[[nodiscard, gnu::cold]] int f([[maybe_unused]] int p) { int v __attribute__((unused)); return 0; }\n"
        "__attribute__((constructor(1))) static void g(void) {}\nvoid h(int p __attribute__((unused)));\n"
        "void i() __attribute__((noreturn));\n__declspec(dllexport) void j() {}\n",
        {"f": ["nodiscard", "gnu::cold"], "g": ["constructor"], "i": ["noreturn"], "j": ["dllexport"]},
    ),
}  # fmt: skip


def lowered(path, text):
    facts = catalogue.load(catalogue.language_of(path)).lower(path, text)
    return [(facts.interface.definitions[each.definition], each) for each in facts.body.placements]


@pytest.mark.parametrize("path", MARKED)
def test_a_symbol_has_its_own_decorators_and_not_those_of_its_parameters(path):
    text, expected = MARKED[path]
    found = {}
    for definition, placement in lowered(path, text):
        for decorator in placement.decorators:
            found.setdefault(definition.name, []).append(" ".join([decorator.written, *decorator.keywords]))
            assert text[decorator.name_start] in decorator.written
    assert found == expected


def test_a_named_parameter_of_any_page_is_placed_at_its_name():
    placed, misplaced = set(), []
    for page in PAGES:
        for path, text in page.files.items():
            if not catalogue.is_parsed(language := catalogue.language_of(path) or ""):
                continue
            for definition, placement in lowered(path, text):
                assert len(placement.parameter_starts) in (0, len(definition.parameters))
                for parameter, start in zip(definition.parameters, placement.parameter_starts, strict=False):
                    if start != NOWHERE and parameter.name[:1].isalpha():
                        placed.add(language)
                        if not text[start:].lstrip("`@").startswith(parameter.name):
                            misplaced.append((path, definition.name, parameter.name))
    assert not misplaced
    assert placed >= {"python", "typescript", "java", "kotlin", "csharp", "php", "ruby", "go", "rust", "c", "cpp"}
