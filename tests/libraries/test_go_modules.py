"""Where Go's libraries are found, which versions are read, and where a repository cannot lead."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from callsite.libraries.cache import cache_folder

MAIN = """
    package main

    import brew "example.test/Brew"

    type Tea struct{}
    type Coffee struct{}

    func (Tea) Sip()    {}
    func (Coffee) Sip() {}
    func main()         { brew.Pick(Tea{}, Coffee{}).Sip() }
"""
REQUIRE = "module example.test/cafe\n\ngo 1.21\n\nrequire example.test/Brew v1.2.0\n"
TEA, COFFEE = ["Tea.Sip"], ["Coffee.Sip"]


def brew(result):
    """A package whose `Pick` gives back its first argument, `A`, or its second, `B`."""
    return f"package brew\n\n// Pick chooses a drink.\nfunc Pick[A, B any](a A, b B) {result} {{ panic(0) }}\n"


def sipped(tree):
    sql = """SELECT o.qualified_name FROM relations r JOIN objects o ON o.id = r.out_id
             WHERE r.name = 'Sip' AND r.resolution = 'exact' AND o.path NOT NULL"""
    return [name for (name,) in tree.rows(sql)]


@pytest.fixture
def cache(make_tree, monkeypatch):
    """A module cache in which the required version gives tea, and two others give coffee."""
    made = make_tree().write({
        "example.test/!brew@v1.2.0/brew.go": brew("A"),
        "example.test/!brew@v1.10.0/brew.go": brew("B"),
        "example.test/fork@v0.1.0/brew.go": brew("B"),
    })  # fmt: skip
    monkeypatch.setenv("GOMODCACHE", str(made.root))
    return made


@pytest.fixture
def goroot(make_tree):
    return make_tree().write({
        "VERSION": "go1.21.3\n",
        "bin/go": "",
        "src/builtin/builtin.go": "package builtin\n",
        "src/container/brew/brew.go": """
            package brew

            import "example.test/pot"

            func Pick[A, B any](a A, b B) (result struct{ pot.Pot[A] })
        """,
        "src/vendor/example.test/pot/pot.go": "package pot\n\ntype Pot[T any] struct{ Drink T }\n",
    })  # fmt: skip


STANDARD = {
    "go.mod": "module example.test/cafe\n\ngo 1.21\n",
    "main.go": MAIN.replace("example.test/Brew", "container/brew").replace(".Sip() }", ".Drink.Sip() }"),
}


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        (REQUIRE, TEA),
        ('\ufeffmodule m\r\nrequire (\r\n\t"example.test/Brew" v1.10.0 // indirect\r\n)\r\n', COFFEE),
        (REQUIRE + "replace example.test/Brew => example.test/fork v0.1.0\n", COFFEE),
        (REQUIRE + "replace (\n\texample.test/Brew v1.2.0 => example.test/Brew v1.10.0\n)\n", COFFEE),
        (REQUIRE + "replace example.test/Brew v1.1.0 => example.test/fork v0.1.0\n", TEA),
        (REQUIRE.replace("v1.2.0", "v1.3.0"), []),
        ("module m\n", []),
    ],
)
def test_the_version_that_the_manifest_selects_is_read(tree, cache, manifest, expected):
    assert sipped(tree.write({"go.mod": manifest.encode(), "main.go": MAIN})) == expected


def test_a_workspace_selects_the_highest_version_and_its_replacements_come_first(tree, cache):
    other = "module example.test/other\nrequire example.test/Brew v1.10.0\n"
    assert sipped(tree.write({"a/go.mod": REQUIRE, "a/main.go": MAIN, "b/go.mod": other})) == TEA
    work = "go 1.21\nuse (\n\t./a\n\t./b\n)\n"
    assert sipped(tree.write({"go.work": work})) == COFFEE
    assert sipped(tree.write({"go.work": f"{work}replace example.test/Brew => example.test/Brew v1.2.0\n"})) == TEA
    tree.assert_converged()


def test_a_library_sees_the_projects_version_of_a_module_and_else_its_own(tree, cache):
    cache.write({
        "example.test/!brew@v1.2.0/go.mod": "module example.test/Brew\nrequire example.test/pot v1.0.0\n",
        "example.test/!brew@v1.2.0/brew.go": """
            package brew

            import "example.test/pot"

            func Pick[A, B any](a A, b B) pot.Pot[A, B]
        """,
        "example.test/pot@v1.0.0/pot.go": "package pot\n\ntype Pot[A, B any] struct{ Drink A }\n",
        "example.test/pot@v1.1.0/pot.go": "package pot\n\ntype Pot[A, B any] struct{ Drink B }\n",
    })  # fmt: skip
    assert sipped(tree.write({"go.mod": REQUIRE, "main.go": MAIN.replace(".Sip() }", ".Drink.Sip() }")})) == TEA
    assert sipped(tree.write({"go.mod": f"{REQUIRE}require example.test/pot v1.1.0\n"})) == COFFEE
    tree.assert_converged()


def test_vendor_comes_before_the_cache_only_with_its_list_of_modules(tree, cache):
    vendored = {".gitignore": "vendor/\n", "vendor/example.test/Brew/brew.go": brew("B")}
    assert sipped(tree.write({"go.mod": REQUIRE, "main.go": MAIN, **vendored})) == TEA
    assert sipped(tree.write({"vendor/modules.txt": "# example.test/Brew v1.2.0\nexample.test/Brew\n"})) == COFFEE
    assert sipped(tree.write({"go.mod": REQUIRE.replace("1.21", "1.13")})) == TEA


def test_the_next_question_sees_a_download_a_new_file_and_a_removal(tree, cache):
    module = "example.test/!brew@v1.3.0"
    assert sipped(tree.write({"go.mod": REQUIRE.replace("v1.2.0", "v1.3.0"), "main.go": MAIN})) == []
    assert [each["package"] for each in tree.json("status")["notInstalled"]] == ["example.test/Brew"]
    cache.write({f"{module}/doc.go": "package brew\n"})
    assert tree.json("status")["notInstalled"] == []
    cache.write({f"{module}/brew.go": brew("B")})
    assert sipped(tree) == COFFEE
    tree.assert_converged()
    shutil.rmtree(cache.root / module)
    assert sipped(tree) == []
    tree.assert_converged()


@pytest.mark.parametrize("way", ["GOPATH", "the env file", "HOME", "settings"])
def test_the_cache_is_found_as_go_finds_it(tree, make_tree, monkeypatch, way):
    home = make_tree().write({"go/pkg/mod/example.test/!brew@v1.2.0/brew.go": brew("A")})
    monkeypatch.delenv("GOMODCACHE")
    monkeypatch.delenv("GOPATH", raising=False)
    if way == "GOPATH":
        monkeypatch.setenv("GOPATH", f"{home.root / 'go'}{os.pathsep}{home.root}")
    elif way == "the env file":
        monkeypatch.setenv("GOENV", str(home.write({"env": f"GOPATH={home.root / 'go'}\n"}).root / "env"))
    elif way == "HOME":
        monkeypatch.setenv("HOME", str(home.root))
    else:
        settings = f"[libraries.roots.'{tree.root}']\ngo-modules = '{home.root / 'go/pkg/mod'}'\n"
        monkeypatch.setenv("XDG_CONFIG_HOME", str(home.write({"callsite/config.toml": settings}).root))
    assert sipped(tree.write({"go.mod": REQUIRE, "main.go": MAIN})) == TEA
    assert tree.json("status")["environments"] == [{"family": "go", "path": str(home.root / "go/pkg/mod")}]


def test_the_standard_library_is_found_by_goroot_or_by_the_link_on_the_path(tree, make_tree, goroot, monkeypatch):
    assert sipped(tree.write(STANDARD)) == []
    assert tree.json("status")["notInstalled"] == []
    with monkeypatch.context() as patch:
        patch.setenv("GOROOT", str(goroot.root))
        assert sipped(tree) == TEA
    assert sipped(tree) == []
    (link := make_tree().root / "go").symlink_to(goroot.root / "bin/go")
    monkeypatch.setenv("PATH", str(link.parent), prepend=os.pathsep)
    assert sipped(tree) == TEA
    assert tree.json("status")["environments"] == [{"family": "go", "path": str(goroot.root / "src")}]


def test_a_downloaded_toolchain_is_read_if_the_module_asks_for_a_newer_one(tree, cache, goroot, monkeypatch):
    monkeypatch.setenv("GOROOT", str(goroot.root))
    newer = "package brew\n\nfunc Pick[A, B any](a A, b B) struct{ Drink B }\n"
    cache.write({"golang.org/toolchain@v0.0.1-go1.22.1.linux-amd64/src/container/brew/brew.go": newer})
    assert sipped(tree.write(STANDARD)) == TEA
    assert sipped(tree.write({"go.mod": STANDARD["go.mod"] + "toolchain go1.22.1\n"})) == COFFEE


def test_an_older_standard_library_does_not_prove_that_a_type_lacks_a_method(tree, goroot, monkeypatch):
    monkeypatch.setenv("GOROOT", str(goroot.write({"src/sync/sync.go": "package sync\n\ntype Map struct{}\n"}).root))
    source = 'package main\n\nimport "sync"\n\ntype Clearer interface{ Clear(); Own() }\n'
    source += "type table struct{ sync.Map }\n\nfunc (table) Own() {}\n"
    tree.write({"go.mod": STANDARD["go.mod"], "main.go": source})
    implemented = "SELECT name FROM relations WHERE relation_kind = 'implements'"
    assert tree.rows(implemented) == []
    assert tree.write({"go.mod": "module example.test/cafe\n\ngo 1.23\n"}).rows(implemented) == [("Clearer",)]


@pytest.mark.parametrize(
    "line",
    [
        "replace example.test/Brew => {outside}",
        "replace example.test/Brew => {relative}",
        "replace example.test/Brew => example.test/../example.test/fork v0.1.0",
        "replace example.test/Brew => example.test/Brew v1.2.0/../fork@v0.1.0",
    ],
)
def test_a_manifest_leads_to_no_other_folder(tree, make_tree, cache, line):
    outside = make_tree().write({"go.mod": "module example.test/Brew\n", "brew.go": brew("B")}).root
    manifest = REQUIRE + line.format(outside=outside, relative=os.path.relpath(outside, tree.root))
    assert sipped(tree.write({"go.mod": manifest, "main.go": MAIN})) == []


def test_an_import_cannot_name_a_folder_of_the_cache(tree, cache):
    source = MAIN.replace("example.test/Brew", "example.test/fork@v0.1.0")
    assert sipped(tree.write({"go.mod": REQUIRE, "main.go": source})) == []


def test_the_repositorys_links_are_not_followed(tree, cache, goroot, monkeypatch):
    tree.write({".gitignore": "vendor/\n", "go.mod": REQUIRE, "main.go": MAIN})
    tree.write({"vendor/modules.txt": "example.test/Brew\n", "vendor/example.test/README": "", "bin/README": ""})
    (tree.root / "vendor/example.test/Brew").symlink_to(cache.root / "example.test/fork@v0.1.0")
    assert sipped(tree) == []
    (tree.root / "bin/go").symlink_to(goroot.root / "bin/go")
    monkeypatch.setenv("PATH", str(tree.root / "bin"), prepend=os.pathsep)
    assert sipped(tree.write(STANDARD)) == []


def test_only_the_files_that_declare_what_is_used_are_parsed_and_a_broken_one_costs_itself(
    tree, cache, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    module = "example.test/!brew@v1.2.0"
    cache.write({f"{module}/broken.go": "package brew\nfunc Other( {{{", f"{module}/binary.go": b"\0\xff\0"})
    assert sipped(tree.write({"go.mod": REQUIRE, "main.go": MAIN})) == TEA
    assert len(list(Path(cache_folder()).glob("*/*"))) == 2, "one file's interface, and the table of its package"


def test_show_prints_a_signature_and_its_comment(tree, cache):
    shown = tree.write({"go.mod": REQUIRE, "main.go": MAIN}).run("show", "example.test/Brew.Pick").out
    assert "func Pick[A, B any](a A, b B) A" in shown
    assert "Pick chooses a drink." in shown


@pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
def test_the_real_standard_library_decides_calls(tree, monkeypatch):
    found = subprocess.run(["go", "env", "GOROOT"], check=True, capture_output=True, encoding="utf-8")
    monkeypatch.setenv("GOROOT", found.stdout.strip())
    source = """
        package main

        import (
            "net/http"
            "net/http/httptest"
            "net/url"
        )

        type jar struct{}

        func (jar) SetCookies(*url.URL, []*http.Cookie) {}
        func (jar) Cookies(*url.URL) []*http.Cookie     { return nil }
        func (jar) Close() error                        { return nil }
        func (jar) ServeHTTP(http.ResponseWriter, *http.Request) {}

        func main() {
            server := httptest.NewServer(jar{})
            response, _ := server.Client().Get(server.URL)
            response.Body.Close()
            server.Close()
        }
    """
    tree.write({"go.mod": "module example.test/web\n\ngo 1.19\n", "main.go": source})
    assert tree.rows("SELECT name FROM open_sites") == []
    callers = tree.run("callers", "jar.Close").out
    assert "main.go:19" in callers
    assert "main.go:20" not in callers
    assert "net/http.CookieJar.Cookies" in str(tree.json("rename", "jar.Cookies", "All")["error"])
    assert "func NewServer(handler http.Handler) *Server" in tree.run("show", "net/http/httptest.NewServer").out


def test_a_trees_first_go_file_sees_the_cache_as_it_is_then(tree, cache, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GOMODCACHE", str(cache.root / "elsewhere"))
        assert sipped(tree.write({"a.py": ""})) == []
    assert sipped(tree.write({"go.mod": REQUIRE, "main.go": MAIN})) == TEA
