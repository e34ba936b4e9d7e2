"""Answers agree with git in sparse checkouts, submodules, filtered files, partial clones and under reftable."""

import hashlib
import os
import re
import shlex
import subprocess
import time

import pytest

from callsite.workspace.root import branch_of

LOCAL = ("-c", "protocol.file.allow=always")
SHOP = {
    "shop/__init__.py": "",
    "shop/core/__init__.py": "",
    "shop/core/prices.py": """
        import os
        from shop.web.views import show
        from ..web import views


        def price():
            return 1


        def _rounded():
            return show(os.environ["TOKEN"]), views
        """,
    "shop/web/__init__.py": "",
    "shop/web/views.py": """
        from shop.core.prices import price


        def show(value):
            print(value, price())
        """,
    "shop/web/guide.md": "# Guide\n## Use\n",
    "README.md": "[guide](shop/web/guide.md#use), [views](shop/web/views.py), [web](shop/web)\n",
}
SPARSE = {
    "cone": ["--cone", "shop/core"],
    "non-cone": ["--no-cone", "/*", "!/shop/web/"],
    "sparse index": ["--cone", "--sparse-index", "shop/core"],
}


def unread(answer):
    return {file["path"] for file in answer["unread"]}


def changes(answer):
    return [(row["qualifiedName"], row["change"]) for row in answer["changes"]]


def assert_clean(tree):
    diff = tree.json("impact", "--diff", "HEAD")["diff"]
    assert (diff["changes"], diff["broken"], diff["other_files"], diff["filtered"]) == ([], [], [], [])
    between = tree.json("diff", "HEAD")
    assert (between["changes"], between["dependencies"], between["other_files"]) == ([], [], [])


@pytest.fixture(params=SPARSE)
def sparse(tree, request):
    tree.write(SHOP).commit().git("sparse-checkout", "set", *SPARSE[request.param])
    assert not (tree.root / "shop/web").exists()
    return tree


def test_every_answer_names_the_files_that_are_not_checked_out(sparse):
    for command in ["status"], ["callers", "price"], ["refs", "price"], ["unused"], ["impact", "price"], ["diff", "@"]:
        assert "shop/web/views.py" in unread(sparse.json(*command))
        assert "shop/web/views.py" in sparse.run(*command).out
    assert "No other use" not in sparse.run("callers", "price").out
    assert_clean(sparse)


def test_an_answer_with_no_list_of_unread_files_warns_of_them(tree):
    tree.write(SHOP).commit().git("sparse-checkout", "set", "shop/core")
    tree.run("index", "--capture", "io")
    commands = [
        *([name, "price"] for name in ("deps", "implementors", "trace", "callees", "show", "search")),
        *([name] for name in ("overview", "clusters", "processes", "resources")),
        ["path", "_rounded", "price"],
    ]
    for command in commands:
        assert "not checked out: shop/web/" in tree.run(*command).err, command
    tree.git("sparse-checkout", "disable")
    for command in commands:
        assert "not checked out" not in tree.run(*command).err, command


def test_a_name_that_is_not_found_may_be_in_what_is_not_checked_out(tree):
    tree.write({"a/one.py": "x = 1\n", "b/two.py": "def far(): ...\n"}).commit().git("sparse-checkout", "set", "a")
    assert 'nothing that was read is named "far". Not checked out: b/two.py' in tree.run("callers", "far").err


def test_check_does_not_blame_what_is_not_checked_out(sparse):
    outcome = sparse.run("check")
    assert outcome.out.startswith("0 findings")
    assert "shop/web/views.py" in outcome.err
    sparse.write({"shop/core/more.py": "from .gone import x\n"})
    assert [found["path"] for found in sparse.json("check")["findings"]] == ["shop/core/more.py"]


def test_imports_into_absent_packages_are_not_blamed_in_any_language(tree):
    files = {
        "go.mod": "module example.com/m\n",
        "in/a.go": 'package a\nimport "example.com/m/far/b"\nfunc A() { b.B() }\n',
        "far/b/b.go": "package b\nfunc B() {}\n",
        "in/a.ts": 'import { b } from "../far/b";\nimport { c } from "../far";\nb(c);\n',
        "far/b.ts": "export function b(c) {}\n",
        "far/index.ts": "export const c = 1;\n",
        "in/A.java": "package a;\nimport b.B;\nclass A { B b; }\n",
        "far/B.java": "package b;\npublic class B {}\n",
    }
    tree.write(files).commit().git("sparse-checkout", "set", "in")
    assert tree.json("check")["findings"] == []
    assert_clean(tree)


def test_notes_and_their_targets_may_be_outside_the_checkout(tree):
    settings = '[notes]\nfolder = "notes"\n[notes.types.decision]\naffects = "ref"\n'
    note = "---\ntype: decision\naffects: show\n---\n[b](b.md#why)\n"
    tree.write(SHOP | {"callsite.toml": settings, "notes/a.md": note, "notes/b.md": "# Why\n"}).commit()
    assert {found["rule"] for found in tree.json("check")["findings"]} == {"import-cycle"}
    tree.git("sparse-checkout", "set", "--no-cone", "/*", "!/shop/web/", "!/notes/b.md")
    assert tree.json("check")["findings"] == []
    tree.assert_converged()


def test_flow_is_not_ruled_out_in_a_sparse_checkout(sparse):
    sparse.run("index", "--capture", "io")
    answer = sparse.json("flow", "ENV::TOKEN", "STDOUT")
    assert answer["verdict"] == "UNKNOWN"
    assert "shop/web/views.py" in {gap["path"] for gap in answer["uncovered"]}


def test_rename_refuses_while_files_are_not_checked_out(sparse):
    outcome = sparse.run("rename", "price", "cost")
    assert outcome.status and "shop/web/views.py" in outcome.err and "not checked out" in outcome.err
    assert sparse.git("status", "--porcelain") == ""
    sparse.git("sparse-checkout", "disable")
    assert sparse.run("rename", "price", "cost").status == 0
    assert "cost()" in sparse.read("shop/web/views.py")


def test_widening_and_narrowing_a_checkout_converges(sparse):
    narrow = sparse.records()
    sparse.assert_converged()
    sparse.git("sparse-checkout", "disable")
    assert unread(sparse.json("status")) == set()
    sparse.assert_converged()
    assert_clean(sparse)
    sparse.git("sparse-checkout", "set", *SPARSE["cone"])
    assert sparse.records() == narrow
    assert_clean(sparse)


def test_a_change_outside_the_checkout_is_named_and_a_deletion_is_still_one(tree):
    tree.write(SHOP).commit().write({"shop/web/views.py": "def show(value): ...\n"}).commit()
    tree.git("sparse-checkout", "set", *SPARSE["cone"])
    diff = tree.json("impact", "--diff", "HEAD~")["diff"]
    assert (diff["changes"], diff["other_files"]) == ([], ["shop/web/views.py"])
    assert "No code has changed" not in tree.run("impact", "--diff", "HEAD~").out
    tree.write({"shop/core/prices.py": None})
    assert changes(tree.json("impact", "--diff", "HEAD")["diff"]) == [("shop/core/prices.py", "removed")]


@pytest.fixture
def host(tree, make_tree):
    library = make_tree().write({"lib.py": "def helper():\n    return 1\n"}).commit()
    main = "import os\nfrom .vendor.lib import helper\n\n\ndef run():\n    return helper(), os.environ['TOKEN']\n"
    tree.write({"app/__init__.py": "", "app/main.py": main}).commit()
    tree.git(*LOCAL, "submodule", "add", "-q", str(library.root), "app/vendor")
    return tree.commit()


def test_a_submodule_that_is_not_checked_out_is_unread(host):
    whole = host.records()
    host.git("submodule", "deinit", "-q", "app/vendor")
    assert unread(host.json("status")) == unread(host.json("callers", "run")) == {"app/vendor"}
    assert host.json("check")["findings"] == []
    assert "app/vendor" in host.run("rename", "run", "go").err
    assert_clean(host)
    host.assert_converged()
    host.git(*LOCAL, "submodule", "update", "-q", "--init")
    assert host.records() == whole
    host.git("submodule", "deinit", "-q", "app/vendor")
    host.run("index", "--capture", "io")
    assert "app/vendor" in {gap["path"] for gap in host.json("flow", "ENV::TOKEN", "STDOUT")["uncovered"]}
    host.write({"callsite.toml": '[index]\nexclude = ["vendor/"]\n'})
    assert host.run("rename", "run", "go").status == 0


def test_a_dirty_or_moved_submodule_shows_its_changes(host):
    assert_clean(host)
    host.write({"app/vendor/lib.py": "def helper(needed):\n    return 1\n"})
    dirty = host.json("impact", "--diff", "HEAD")["diff"]
    assert changes(dirty) == [("helper", "signature")]
    assert [site["path"] for site in dirty["broken"]] == ["app/main.py"]
    type(host)(host.root / "app/vendor").commit()
    assert host.json("impact", "--diff", "HEAD")["diff"] == dirty
    assert_clean(host.commit())
    assert changes(host.json("diff", "HEAD~", "HEAD")) == [("helper", "signature")]
    host.git("submodule", "deinit", "-q", "app/vendor")
    assert host.json("diff", "HEAD~", "HEAD")["other_files"] == ["app/vendor"]
    assert host.json("impact", "--diff", "HEAD~")["diff"]["other_files"] == ["app/vendor"]


def test_a_submodule_that_lacks_the_recorded_commit_is_named_as_changed(host):
    host.git("update-index", "--cacheinfo", f"160000,{'1' * 40},app/vendor")
    host.git("commit", "-q", "-m", "move")
    answer = host.json("impact", "--diff", "HEAD")
    assert (answer["diff"]["changes"], answer["diff"]["other_files"]) == ([], ["app/vendor"])
    assert "No code has changed" not in host.run("impact", "--diff", "HEAD").out


def settle(tree):
    """Makes git's index younger than the files, as any later git command would."""
    time.sleep(0.02)
    tree.git("update-index", "-q", "--refresh", "--force-write-index")


def test_a_filtered_file_is_unchanged_until_it_is_edited_and_no_filter_runs(tree, tmp_path):
    ran = tmp_path / "ran"
    tree.commit().git("config", "filter.hide.clean", f"touch {shlex.quote(str(ran))}; sed s/secret/hidden/")
    tree.git("config", "filter.hide.smudge", f"touch {shlex.quote(str(ran))}; sed s/hidden/secret/")
    tree.write({".gitattributes": "*.py filter=hide ident\n", "a.py": "def f():\n    return 'secret', 1\n"}).commit()
    settle(tree)
    ran.unlink()
    assert_clean(tree)
    before = os.stat(tree.root / "a.py")
    tree.write({"a.py": "def f():\n    return 'secret', 2\n"})
    os.utime(tree.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    diff = tree.json("impact", "--diff", "HEAD")["diff"]
    assert (changes(diff), diff["filtered"]) == ([("f", "body")], ["a.py"])
    tree.write({"a.py": "def f():\n    return 'hidden', 1\n"})
    assert "No code has changed" not in tree.run("impact", "--diff", "HEAD").out
    assert not ran.exists()
    tree.write({"a.py": "def f():\n    return 'secret', 3\n"}).git("add", "a.py")
    settle(tree)
    assert changes(tree.json("diff", "HEAD")) == [("f", "body")]


@pytest.mark.parametrize("attribute", ["ident", "working-tree-encoding=SHIFT-JIS", "text eol=crlf"])
def test_a_file_that_git_converts_is_unchanged_until_it_is_edited(tree, attribute):
    code = "def f():\n    return '$Id$ 値', 1\n".encode("shift-jis" if "JIS" in attribute else "utf-8")
    tree.write({".gitattributes": f"*.py {attribute}\n", "src/a.py": code}).commit().write({"src/a.py": None})
    tree.git("checkout", "src/a.py")
    checked_out = (tree.root / "src/a.py").read_bytes()
    assert checked_out != subprocess.check_output(["git", "-C", tree.root, "cat-file", "blob", "HEAD:src/a.py"])
    assert_clean(tree)
    assert_clean(type(tree)(tree.root / "src"))
    tree.write({"src/a.py": checked_out.replace(b"', 1", b"', 2")})
    assert changes(tree.json("diff", "HEAD")) == [("f", "body")]


def test_a_file_in_lfs_is_compared_with_its_pointer(tree):
    content = b"\0\1\2" * 2**21
    digest = hashlib.sha256(content).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(content)}\n"
    tree.write({".gitattributes": "*.bin filter=lfs -text\n", "model.bin": pointer}).commit()
    assert_clean(tree)
    assert_clean(tree.write({"model.bin": content}))
    assert tree.write({"model.bin": content[::-1]}).json("diff", "HEAD")["other_files"] == ["model.bin"]


@pytest.fixture
def partial(tree, make_tree):
    """Its last commit changed a document, and the one before it some code."""
    origin = make_tree().write(SHOP).commit()
    origin.write({"shop/core/prices.py": "def price():\n    return 2\n"}).commit().write({"README.md": "x"}).commit()
    origin.git("config", "uploadpack.allowFilter", "true")
    tree.git("clone", "-q", "--filter=blob:none", "--sparse", origin.root.as_uri(), ".")
    tree.git("sparse-checkout", "set", "shop/core")
    tree.git("config", "protocol.file.allow", "always")
    return tree


def test_a_partial_clone_is_compared_without_the_blobs_that_do_not_matter(partial):
    objects = partial.git("count-objects", "-v")
    assert_clean(partial)
    assert partial.json("impact", "--diff", "HEAD~")["diff"]["other_files"] == ["README.md"]
    assert partial.run("diff", "HEAD~2").status
    assert partial.git("count-objects", "-v") == objects


@pytest.mark.parametrize("command", [("impact", "--diff", "HEAD~2"), ("callers", "price", "--at", "HEAD~2")])
def test_a_partial_clone_is_refused_with_a_remedy_that_works(partial, command):
    error = partial.run(*command).err
    assert "partial clone" in error and "transport" not in error
    partial.git(*re.search(r"`git (.*?)`", error)[1].split())
    assert partial.run(*command).status == 0


def test_diff_and_impact_read_a_range_alike(tree):
    tree.write({"a.py": "def f(): ...\n"}).commit().git("branch", "topic")
    tree.write({"b.py": "x = 1\n"}).commit().git("checkout", "-q", "topic")
    tree.write({"a.py": "def f(x): ...\n"}).commit()
    for written in "main...", "main...HEAD", "main..", "main":
        listed = changes(tree.json("impact", "--diff", written)["diff"])
        assert listed == [change for change in changes(tree.json("diff", written)) if change[0] != "x"]
        assert (("b.py", "removed") in listed) == ("..." not in written)
    tree.write({"a.py": "def g(): ...\n"})
    assert changes(tree.json("diff", "main...topic")) == [("f", "signature")]
    assert changes(tree.json("diff", "main...", "HEAD")) == [("f", "signature")]
    assert changes(tree.json("diff", "...main")) == [("b.py", "added"), ("x", "added")]
    assert "one revision too many" in tree.run("diff", "main..topic", "HEAD").err


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_under_reftable_each_branch_has_its_index_and_no_process_starts(tree, hashes, monkeypatch):
    try:
        tree.git("init", "-q", "-b", "main", "--ref-format=reftable", f"--object-format={hashes}")
    except subprocess.CalledProcessError:
        pytest.skip("reftable needs git 2.45")
    main = tree.write({"a.py": "def f(): ...\n"}).commit().run("db-path").out
    tree.git("update-ref", "CHERRY_PICK_HEAD", "HEAD")
    tree.git("pack-refs", "--all")
    assert branch_of(str(tree.root)) == "main"
    tree.git("update-ref", "-d", "CHERRY_PICK_HEAD")
    for name in "topic/é", "long" * 50:
        tree.git("checkout", "-q", "-b", name)
        assert branch_of(str(tree.commit().root)) == name
        assert tree.run("db-path").out != main
    tree.git("worktree", "add", "-q", "../second", "main")
    assert branch_of(str(tree.root.parent / "second")) == "main"
    tree.git("checkout", "-q", "--detach")
    assert branch_of(str(tree.root)) is None
    tree.git("checkout", "-q", "topic/é")
    for _ in range(2):
        time.sleep(0.05)
        tree.run("callers", "f")
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a process was started"))
    assert tree.run("callers", "f").status == 0
