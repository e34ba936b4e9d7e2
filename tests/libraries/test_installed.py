"""Finding what is installed, the guard on its paths, its cache, and seeing it change."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from callsite.index.access import IndexAccess
from callsite.index.project import StoredProject
from callsite.languages import catalogue
from callsite.libraries import lowering, probes
from callsite.libraries.cache import SHARDS, Cache, cache_folder
from callsite.models import catalogue as models
from callsite.resolve.units import World

PACKAGES = "lib/python3.12/site-packages"
SITE = f".venv/{PACKAGES}"
VENV = {".venv/pyvenv.cfg": "", "app.py": "import brew\n"}
NODE = {"web/src/app.ts": "export {}\n"}


def ask(tree, question):
    """Puts a question to the resolver's world, and keeps what that read of the libraries, as a sync does."""
    with tree.index.connect() as db:
        project = StoredProject(db)
        with closing(project.libraries):
            answer = question(World(project, catalogue.load, models, is_late=False))
        probes.record(db, project.libraries.take_answers())
        db.execute("COMMIT")
    return answer


def roots(tree, path="app.py"):
    return list(ask(tree, lambda world: world.library_roots(world.unit(path))))


def located(tree, specifier, importer="app.py"):
    found = ask(tree, lambda world: world.library_module(world.unit(importer), specifier))
    return found and found.path.partition("site-packages/")[2]


def names(tree, path):
    return ask(tree, lambda world: (unit := world.library(path)) and world.member_names(unit.symbol(0)))


def text(tree, path):
    return ask(tree, lambda world: world.library_files.text(path))


def environment(folder):
    (folder / PACKAGES).mkdir(parents=True)
    (folder / PACKAGES / "brew.py").write_text("def pour(): ...\n")
    return str(folder)


def configure(settings):
    folder = Path(os.environ["XDG_CONFIG_HOME"], "callsite")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.toml").write_text(settings)


def test_one_environment_counts_and_the_nearest_choice_wins(tree, tmp_path, monkeypatch):
    tree.write({"app.py": "", "api/pyproject.toml": "", "api/main.py": ""})
    assert roots(tree) == []
    monkeypatch.setenv("CONDA_PREFIX", environment(tmp_path / "conda"))
    assert roots(tree) == [f"/$CONDA_PREFIX/{PACKAGES}"]
    monkeypatch.setenv("VIRTUAL_ENV", environment(tmp_path / "active"))
    assert roots(tree) == [f"/$VIRTUAL_ENV/{PACKAGES}"]
    tree.write({"venv/pyvenv.cfg": "", "venv/Lib/site-packages/brew.py": ""})
    assert [root.lower() for root in roots(tree)] == ["/tree/venv/lib/site-packages"]
    tree.write({"api/.venv/pyvenv.cfg": "", f"api/{SITE}/a.py": "", "api/.venv/lib/python3.9/site-packages/a.py": ""})
    assert roots(tree, "api/main.py") == [f"/tree/api/{SITE}"]
    configure(f"[libraries.roots.'{tree.root}']\npython = '{environment(tmp_path / 'chosen')}'\n")
    assert roots(tree, "api/main.py") == [f"/@python/{PACKAGES}"]
    assert names(tree, f"/@python/{PACKAGES}/brew.py") == ["pour"]
    configure("[libraries]\nenabled = false\n")
    assert roots(tree) == []


def test_a_setting_that_is_no_absolute_path_is_refused(tree):
    configure(f"[libraries.roots.'{tree.root}']\npython = 'env'\n")
    assert "must be an absolute path" in tree.write({"app.py": ""}).run("status").err


def test_a_file_sees_every_node_modules_above_it(tree):
    tree.write(NODE | {f"{folder}node_modules/a/index.js": "" for folder in ("", "web/src/", "other/")})
    assert roots(tree, "web/src/app.ts") == ["/tree/web/src/node_modules", "/tree/node_modules"]


@pytest.mark.parametrize(
    ("files", "specifier", "expected"),
    [
        ("brew/__init__.py brew/__init__.pyi brew-stubs/__init__.pyi", "brew", "brew-stubs/__init__.pyi"),
        ("brew/__init__.py brew/__init__.pyi", "brew", "brew/__init__.pyi"),
        ("brew.py brew/__init__.py", "brew", "brew/__init__.py"),
        ("brew.py brew/data.txt", "brew", "brew.py"),
        ("brew/__init__.py brew/pot.py brew-stubs/__init__.pyi", "brew.pot", "brew/pot.py"),
        ("cloud/brew/__init__.py", "cloud", "cloud"),
        ("cloud/brew/__init__.py", "cloud.brew", "cloud/brew/__init__.py"),
        ("brew.py", ".brew", None),
    ],
)
def test_stubs_come_before_source(tree, files, specifier, expected):
    tree.write(VENV | {f"{SITE}/{path}": "" for path in files.split()})
    assert located(tree, specifier) == expected


def test_a_relative_import_in_a_stub_package_stays_within_its_package(tree):
    tree.write(VENV | {f"{SITE}/{path}": "" for path in ("brew-stubs/pot/__init__.pyi", "brew/cup.py", "tea.py")})
    importer = f"/tree/{SITE}/brew-stubs/pot/__init__.pyi"
    assert located(tree, "..cup", importer) == "brew/cup.py"
    assert located(tree, "tea", importer) == "tea.py"
    assert located(tree, "...tea", importer) is None


def test_a_repository_cannot_lead_out_of_its_root(tree, tmp_path):
    outside = Path(environment(tmp_path / "outside"))
    settings = f"[libraries.roots.'{tree.root}']\npython = '{outside}'\n"
    tree.write({"app.py": "", "callsite.toml": settings, ".venv/pyvenv.cfg": f"home = {outside}\n"})
    tree.write({f"{SITE}/more.pth": f"{outside / PACKAGES}\n", "node_modules/a/index.js": ""})
    (tree.root / SITE / "brew.py").symlink_to(outside / PACKAGES / "brew.py")
    (tree.root / "venv").symlink_to(outside)
    (tree.root / "node_modules/out").symlink_to(outside)
    (tree.root / "node_modules/own").symlink_to(tree.root)
    (tree.root / "node_modules/loop").symlink_to("loop")
    assert roots(tree) == [f"/tree/{SITE}"]
    assert located(tree, "brew") is None
    ways = ("/tree/venv", "/tree/node_modules/out", "/tree/node_modules/../../outside", "/$HOME", str(outside))
    for path in (*(f"{way}/{PACKAGES}/brew.py" for way in ways), "/tree/app.py", "/tree/node_modules/own/app.py"):
        assert text(tree, path) is None
    assert text(tree, "/tree/node_modules/loop/index.js") is None
    assert text(tree, "/tree/node_modules/a/index.js") == ""


def test_a_path_that_no_file_can_have_finds_nothing(tree):
    tree.write(NODE | {"node_modules/a/index.js": ""})
    for path in ("/tree/node_modules/a/\ud800.d.ts", "/tree/\ud800/node_modules", "/tree/node_modules/a/\0"):
        assert text(tree, path) is None
    assert text(tree, "/tree/node_modules/a/index.js") == ""


def test_links_inside_node_modules_are_followed(tree):
    store = "node_modules/.pnpm/a@1/node_modules"
    tree.write(NODE | {f"{store}/a/index.d.ts": "export declare const a: number\n", "web/node_modules/.keep": ""})
    (tree.root / "web/node_modules/a").symlink_to(f"../../{store}/a")
    real = ask(tree, lambda world: world.library_files.real_path("/tree/web/node_modules/a/index.d.ts"))
    assert real == f"/tree/{store}/a/index.d.ts"
    assert ask(tree, lambda world: world.library_roots(world.library(real))) == (f"/tree/{store}", "/tree/node_modules")


def test_the_users_own_environment_may_link_to_a_store_but_not_into_the_project(tree, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", environment(tmp_path / "active"))
    tree.write({"app.py": "", "own.py": ""})
    (tmp_path / "stored.py").write_text("")
    (tmp_path / "active" / PACKAGES / "tea.py").symlink_to(tmp_path / "stored.py")
    (tmp_path / "active" / PACKAGES / "mine.py").symlink_to(tree.root / "own.py")
    assert (located(tree, "tea"), located(tree, "mine")) == ("tea.py", None)


def stall(language, path, data):
    while True:
        pass


def test_a_file_that_cannot_be_lowered_costs_only_itself_and_only_once(tree, monkeypatch):
    broken = {"binary.py": b"\0\0\0\1", "huge.py": b"a = 1\n" * 2**20}
    tree.write(VENV | {f"{SITE}/{name}": data for name, data in {**broken, "slow.py": "", "ok.py": "a = 1"}.items()})
    os.mkfifo(tree.root / SITE / "pipe.py")
    with monkeypatch.context() as patch:
        patch.setattr(lowering, "_lower", stall)
        patch.setattr(lowering, "MAX_LOWER_SECONDS", 0.1)
        assert names(tree, f"/tree/{SITE}/slow.py") is None
    for name in (*broken, "slow.py", "pipe.py"):
        assert names(tree, f"/tree/{SITE}/{name}") is None
    assert names(tree, f"/tree/{SITE}/ok.py") == ["a"]


def test_a_failure_is_tried_again_once_it_is_old(tree, monkeypatch):
    tree.write(VENV | {f"{SITE}/slow.py": "a = 1"})
    with monkeypatch.context() as patch:
        patch.setattr(lowering, "_lower", stall)
        patch.setattr(lowering, "MAX_LOWER_SECONDS", 0.1)
        assert names(tree, f"/tree/{SITE}/slow.py") is None
    monkeypatch.setattr(lowering, "RETRY_SECONDS", 0)
    assert names(tree, f"/tree/{SITE}/slow.py") == ["a"]


def test_trees_share_the_cache_and_damage_to_it_is_repaired(tree, make_tree, own_cache):
    files, path = VENV | {f"{SITE}/brew.py": "def pour(): ...\n"}, f"/tree/{SITE}/brew.py"
    assert names(tree.write(files), path) == ["pour"]
    [entry] = Path(cache_folder()).glob("*/*")
    first = entry.stat().st_ino
    assert names(make_tree().write(files), path) == ["pour"]
    assert entry.stat().st_ino == first
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-5], whole[:20] + b"junk" + whole[24:]):
        entry.write_bytes(damaged)
        assert names(tree, path) == ["pour"]
        assert entry.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_done_without(tree, own_cache):
    Path(os.environ["XDG_CACHE_HOME"]).write_text("")
    assert names(tree.write(VENV | {f"{SITE}/brew.py": "def pour(): ...\n"}), f"/tree/{SITE}/brew.py") == ["pour"]


def test_an_entry_that_is_too_large_for_the_cache_displaces_no_other(tmp_path):
    cache = Cache(str(tmp_path), max_bytes=SHARDS * 100)
    cache.put("0000a", b"small")
    cache.put("0000b", bytes(200))
    assert (cache.get("0000a"), cache.get("0000b")) == (b"small", None)


def test_the_cache_is_bounded_and_whole_under_concurrent_writers(tmp_path):
    cache = Cache(str(tmp_path), max_bytes=SHARDS * 3000)
    keys = [sha256(bytes(number)).hexdigest() for number in range(600)]

    def write_and_read(key):
        cache.put(key, key.encode() * 15)
        return cache.get(key) in (None, key.encode() * 15)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(write_and_read, [key for key in keys for _ in range(2)]))
    assert SHARDS * 900 < sum(entry.stat().st_size for entry in tmp_path.glob("*/*")) <= SHARDS * 3000


def is_behind(tree):
    with tree.index.connect(sync=False) as db:
        return IndexAccess(tree.index).libraries_may_have_changed(db)


def settle(tree):
    """Syncs until no stamp is too young to trust."""
    for _ in range(300):
        tree.index.update()
        if not is_behind(tree):
            return
        time.sleep(0.01)
    pytest.fail("the libraries never settle")


def relink(link, target):
    link.unlink()
    link.symlink_to(target)


@pytest.mark.parametrize(
    "change",
    [
        lambda modules: (modules / "one/index.d.ts").write_text("b"),
        lambda modules: (modules / "one/absent.d.ts").write_text(""),
        lambda modules: (modules / "@scope/absent").mkdir(),
        lambda modules: relink(modules / "linked", "two"),
        lambda modules: (modules / "store/later").mkdir(),
        lambda modules: (modules.parent / "web/node_modules").mkdir(),
        lambda modules: shutil.rmtree(modules / "deep/a/b"),
        lambda modules: (modules / "deep/a").rename(modules / "deep/z"),
        shutil.rmtree,
    ],
)
def test_each_change_to_what_was_read_is_seen(tree, change):
    folders = ("one", "two", "store", "@scope/a", "deep/a/b")
    tree.write(NODE | {f"node_modules/{folder}/index.d.ts": "a" for folder in folders})
    modules = tree.root / "node_modules"
    (modules / "linked").symlink_to("one")
    (modules / "dangling").symlink_to("store/later")
    roots(tree, "web/src/app.ts")
    assert ask(tree, lambda world: world.library_files.is_folder("/tree/node_modules/deep/a/b"))
    for path in ("linked/index.d.ts", "linked/absent.d.ts", "@scope/absent/index.d.ts", "dangling/index.d.ts"):
        text(tree, f"/tree/node_modules/{path}")
    settle(tree)
    (modules / "two/unread.d.ts").write_text("")
    tree.write({"web/src/new.ts": ""})
    assert not is_behind(tree)
    change(modules)
    assert is_behind(tree)


def test_a_question_on_an_unchanged_tree_imports_nothing_that_reads_libraries(tree):
    tree.write(VENV | {f"{SITE}/brew.py": "", "app.py": "import brew\ndef main(): ...\n"}).run("callers", "main")
    names(tree, f"/tree/{SITE}/brew.py")
    settle(tree)
    script = "import sys; from callsite.shells.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "callers", "main", "--root", str(tree.root)]
    modules = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.split()
    loaded = {name for name in modules if name.startswith(("callsite.libraries.", "msgspec", "tree_sitter"))}
    assert loaded == {"callsite.libraries.mounts", "callsite.libraries.watch"}


def test_status_names_the_environments_and_what_is_not_installed(tree):
    tree.write(VENV | {f"{SITE}/brew/__init__.py": "", f"{SITE}/fast.cpython-312.so": "", "own.py": ""})
    tree.write({"app.py": "import os, own, fast, brew.pot\nfrom tea.leaves import green\n"})
    script = "import 'fs'; import 'node:path'; import 'plain'; import {b} from '@a/b/c'; import {d} from 'lodash.get'"
    tree.write({"web/app.ts": script, "node_modules/plain/index.js": "", "node_modules/lodash.get/index.js": ""})
    answer = tree.json("status")
    assert [(each["family"], each["path"]) for each in answer["environments"]] == [
        ("javascript", "node_modules"),
        ("python", SITE),
    ]
    assert {(each["package"], each["example"]) for each in answer["notInstalled"]} == {
        ("@a/b", "web/app.ts"),
        ("tea", "app.py"),
    }
    assert "not installed" in tree.run("status").out
