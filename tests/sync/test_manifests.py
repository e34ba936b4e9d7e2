"""A sync follows each change to a file that says where imports point, and to the files that they may point at."""

import pytest

PYTHON = {"main.py": "import acme\nacme.load()\n", "code/acme/__init__.py": "def load(): ...\n"}
SCRIPT = {"main.ts": 'import { load } from "acme";\nload();\n', "code/io.ts": "export function load() {}\n"}
MEMBER = SCRIPT | {"code/package.json": '{"name": "io", "main": "io.ts"}'}
JAVA = {
    "app/App.java": "class App { void run() { x.Util.load(); } }\n",
    **{f"{name}/Util.java": "package x; public class Util { public static void load() {} }\n" for name in "ab"},
}
MAVEN = JAVA | {f"{name}/pom.xml": f"<project><artifactId>{name}</artifactId></project>" for name in "ab"}
CSHARP = {
    "app/App.cs": "class App { void Run() { Util.Load(); } }\n",
    **{f"{name}/Util.cs": "class Util { public static void Load() {} }\n" for name in "ab"},
    **{f"{name}/{name}.csproj": "<Project />" for name in "ab"},
}
PHP = {
    "app/main.php": "<?php Util::load();\n",
    **{f"{name}/Util.php": "<?php class Util { static function load() {} }\n" for name in "ab"},
    **{f"{name}/composer.json": f'{{"name": "x/{name}"}}' for name in "ab"},
}
RUST = {"src/main.rs": "fn main() { io::load() }\n", "io/src/lib.rs": "pub fn load() {}\n", "io/Cargo.toml": ""}
GO = {
    "go.mod": "module app\n",
    "main.go": 'package main\nimport "a.dev/io"\nfunc main() { io.Load() }\n',
    "fork/io.go": "package io\nfunc Load() {}\n",
}
ACME = '{"compilerOptions": {"paths": {"acme": ["../code/io.ts"]}}, "include": [".."]}'

CHANGES = [
    (PYTHON, "pyproject.toml", '[tool.hatch.build]\npackages = ["code/acme"]\n'),
    (PYTHON, "hatch.toml", '[build]\nsources = ["code"]\n'),
    (PYTHON, "setup.py", 'setup(package_dir={"": "code"})\n'),
    (PYTHON, "setup.cfg", "[tool:pytest]\npythonpath = code\n"),
    (PYTHON, "pytest.ini", "[pytest]\npythonpath = code\n"),
    (PYTHON, "pytest.toml", '[pytest]\npythonpath = ["code"]\n'),
    (PYTHON, "tox.ini", "[pytest]\npythonpath = code\n"),
    (PYTHON, "requirements.txt", "acme==1\n"),
    (PYTHON, "code/pyproject.toml", '[project]\nname = "acme"\n'),
    (PYTHON, "conftest.py", 'import sys\nsys.path.insert(0, "code")\n'),
    (PYTHON | {"acme.py": "def load(): ...\n"}, "run.py", 'import sys\nsys.path.insert(0, "code")\n'),
    ({"main.py": PYTHON["main.py"]}, "code/acme/part.py", "def load(): ...\n"),
    ({"main.py": "def load(): ...\nfrom local import *\nload()\n"}, "local.py", "def load(): ...\n"),
    (SCRIPT, "vite.config.ts", 'export default { resolve: { alias: { acme: "./code/io.ts" } } };\n'),
    (SCRIPT, "jest.config.json", '{"moduleNameMapper": {"^acme$": "<rootDir>/code/io.ts"}}'),
    (SCRIPT | {"tsconfig.json": '{"references": [{"path": "config"}]}'}, "config/tsconfig.json", ACME),
    (SCRIPT, "code/acme/index.ts", "export function load() {}\n"),
    (MEMBER, "package.json", '{"dependencies": {"acme": "workspace:io@*"}}'),
    (MAVEN, "app/pom.xml", "<project><parent><artifactId>b</artifactId></parent></project>"),
    (JAVA | {"settings.gradle": "include 'a', 'b', 'app'\n"}, "app/build.gradle", "api project(':b')\n"),
    (JAVA | {"app/build.gradle": "api project(':b')\n"}, "settings.gradle.kts", 'include("a", "b")\n'),
    (CSHARP, "app/app.csproj", '<Project><ProjectReference Include="../b/b.csproj" /></Project>'),
    (PHP, "app/composer.json", '{"require": {"x/b": "*"}}'),
    (RUST, "Cargo.toml", '[dependencies]\nio = { path = "io" }\n'),
    (GO, "go.work", "use .\nreplace a.dev/io => ./fork\n"),
]
CALLS = """SELECT r.path, r.line, r.resolution, o.path FROM relations r JOIN objects o ON o.id = r.out_id
           WHERE lower(r.name) = 'load' AND r.relation_kind = 'calls' ORDER BY 1, 2, 4"""


@pytest.mark.parametrize(("files", "path", "text"), CHANGES, ids=[path for _, path, _ in CHANGES])
def test_a_sync_follows_a_file_that_comes_is_damaged_is_mended_and_goes(tree, files, path, text):
    without = tree.write(files).rows(CALLS)
    with_it = tree.write({path: text}).rows(CALLS)
    assert with_it != without
    tree.assert_converged()
    tree.write({path: "[{<" + text[: len(text) // 2]}).assert_converged()
    assert tree.write({path: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()}).rows(CALLS) == with_it
    assert tree.write({path: None}).rows(CALLS) == without
    tree.assert_converged()


def test_a_new_module_does_not_concern_the_other_importers_of_its_package(tree):
    tree.write({"acme/__init__.py": "", "acme/io.py": "", "main.py": "import acme.io, yaml\n"}).index.update()
    assert tree.write({"acme/more/__init__.py": ""}).index.update().resolved == ["acme/more/__init__.py"]
