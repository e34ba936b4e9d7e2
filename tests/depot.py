"""A project with something for each read: namesakes, dispatch, open sites, an entry point, a note, an unread file."""

import pytest

PROJECT = {
    "pyproject.toml": '[project]\nname = "depot"\n\n[project.scripts]\ndepot = "depot.cli:main"\n',
    "depot/__init__.py": "from depot.stores import DiskStore, Store\n",
    "depot/stores.py": '''
        """Where parcels wait. 仓库管理"""
        import os


        class Store:
            def save(self, parcel):
                """Keeps a parcel until it is collected."""
                return self.check(parcel)

            def check(self, parcel):
                return parcel or "the parcel is missing"


        class DiskStore(Store):
            def save(self, parcel):
                return os.getenv("DEPOT_FOLDER"), super().save(parcel)

            def visit_box(self):
                return getattr(self, f"visit_{self}")
        ''',
    "depot/labels.py": "class Label:\n    def save(self):\n        return '\\0'\n\n\ndef keep(any):\n    any.save(1)\n",
    "depot/cli.py": """
        from depot import DiskStore, Store
        from depot.labels import Label


        def deliver(store: Store):
            Label().save()
            return store.save("box")


        def main():
            deliver(DiskStore())
        """,
    "tests/test_depot.py": "from depot import DiskStore\n\n\ndef test_saving():\n    DiskStore().save(2)\n",
    "notes/Disk first.md": "---\ntype: decision\nstatus: accepted\naffects: Store.save\n---\nParcels go to disk.\n",
    "README.md": "# Depot\n\nCall `deliver` to save parcels.\n",
    "run.sh": "python -c 'store.save()'\n",
}
QUESTIONS = [
    ["callers", "Store.save"],
    ["callers", "DiskStore.save", "--confidence", "fuzzy_name"],
    ["callers", "os.getenv"],
    ["callers", "visit_box"],
    ["callers", "save"],
    ["callers", "delivre"],
    ["refs", "Store.save"],
    ["refs", "depot/stores.py"],
    ["callees", "deliver"],
    ["deps", "depot/cli.py"],
    ["impact", "Store.check", "--tests"],
    ["implementors", "Store"],
    ["trace", "command:depot"],
    ["path", "main", "os.getenv"],
    ["show", "deliver", "Store", "--context"],
    ["overview"],
    ["overview", "depot/stores.py"],
    ["search", "saving parcels"],
    ["search", "parc", "--kind", "string"],
    ["search", "store", "--path", "depot/*.py", "--limit", "3"],
    ["search", "parcel zebra"],
    ["search", "仓库"],
    ["search", '"; DELETE code_object; --'],
]


@pytest.fixture
def depot(tree):
    return tree.write(PROJECT)


@pytest.fixture(scope="session")
def shared_depot(make_tree):
    """No test changes it."""
    return make_tree().write(PROJECT)


@pytest.fixture(params=QUESTIONS, ids=" ".join)
def question(request):
    return request.param
