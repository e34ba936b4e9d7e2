"""The table of what packages declare for a whole program: how it is listed, and that it follows every change."""

import pytest

from callsite.languages.typescript.ambient_scan import scan


@pytest.mark.parametrize(
    ("text", "names", "augmented"),
    [
        ("declare var a: { b: 1 }\r\n/* } declare var c */ // {\r\ndeclare const enum D {}", ["a", "D"], []),
        ("declare namespace A.B{interface C{type:1}}interface D{}", ["A", "A.B", "A.B.C", "D"], []),
        ("declare module 'assets/*' { const url: string }\ndeclare var a: 1 /* end */", ["a"], []),
        ("declare module 'a' { export const b: 1; global { var c: 1 } }", ["c"], []),
        ("import 'a'\ndeclare var b: 1\ndeclare module 'a' { interface C {} }", [], ["C"]),
        ("}}} declare var a: 1; declare global { var b /* never closed", ["a", "b"], []),
    ],
)
def test_a_scan_lists_only_what_needs_no_import(text, names, augmented):
    found = scan(text)
    assert (found.globals, found.augmented) == (names, augmented)


def picking(result):
    return f"declare const pick: <A, B>(a: A, b: B) => {result};\n"


def test_a_global_follows_the_settings_the_imports_and_what_is_installed(tree):
    drinks = "class Tea { sip() {} }\nclass Coffee { sip() {} }\n"
    tree.write({
        ".gitignore": "node_modules/\n",
        "app.ts": f"{drinks}export const taste = () => pick(new Tea(), new Coffee()).sip();\n",
        "node_modules/first/index.d.ts": picking("A"),
        "node_modules/second/index.d.ts": picking("B"),
    })  # fmt: skip
    sql = """SELECT o.qualified_name FROM relations r JOIN objects o ON o.id = r.out_id
             WHERE r.name = 'sip' AND r.relation_kind = 'calls' AND r.resolution = 'exact' AND o.path NOT NULL"""
    for change, expected in (
        ({}, []),
        ({"setup.ts": "import 'first';\n"}, ["Tea.sip"]),
        ({"setup.ts": "import 'second';\n"}, ["Coffee.sip"]),
        ({"node_modules/@types/third/index.d.ts": picking("A")}, ["Tea.sip"]),
        ({"tsconfig.json": '{"compilerOptions": {"types": []}}'}, ["Coffee.sip"]),
        ({"node_modules/second/index.d.ts": "declare function other(): void;\n"}, []),
    ):
        assert [name for (name,) in tree.write(change).rows(sql)] == expected, change
        tree.assert_converged()
