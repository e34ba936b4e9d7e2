"""The catalogue loads only the models that a question concerns."""

import subprocess
import sys

from callsite.languages.conventions import NOTHING
from callsite.models.catalogue import FOLDERS, READERS_OF_SETTINGS, SEEKERS_OF_NAMES, models_of

COMMAND = """
import sys
from callsite.shells.cli import main
main(sys.argv[1:])
print(*{name.split(".")[2] for name in sys.modules if name.startswith("callsite.models.")})
"""


def declaring(*fields):
    return {
        folder
        for family, folders in FOLDERS.items()
        for folder, model in zip(folders, models_of(family), strict=True)
        if any(getattr(model, field) != NOTHING for field in fields)
    }


def loaded_by(tree, *arguments):
    command = [sys.executable, "-c", COMMAND, "--root", tree.root, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1].split())


def test_the_short_lists_have_each_model_that_they_are_for():
    assert declaring("settings_files") == set(READERS_OF_SETTINGS)
    assert declaring("module_hooks", "member_hooks") == set(SEEKERS_OF_NAMES)


def test_a_sync_does_not_load_the_other_families_of_models(tree):
    loaded = loaded_by(tree.write({"shop.py": "def total(): ...\n"}), "index")
    assert "django" in loaded
    assert loaded.isdisjoint({"express", "nestjs", "nuxt", "gin", "laravel", "jackson", "clap"})


def test_a_query_on_an_unchanged_tree_loads_no_unused_framework(tree):
    tree.write({"shop.py": "def total(): ...\n"}).run("callers", "total")
    assert loaded_by(tree, "callers", "total").isdisjoint({"django", "fastapi", "flask", "sqlalchemy"})
