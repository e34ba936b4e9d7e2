import re

import pytest

from callsite import Graph


def places(rows):
    return [f"{row['path']}:{row['line']}" for row in rows]


def test_every_site_of_a_name_is_in_the_sum_once(shop):
    answer = shop.json("callers", "Store.save")
    assert places(answer["results"]) == ["app.py:6", "shop/_store.py:30", "shop/_store.py:43"]
    assert places(answer["undecided"]) == ["shop/plugins.py:2", "tools/backup.py:2"]
    assert answer["others"] == 2
    written = sum(len(re.findall(r"\.save\(", path.read_text())) for path in shop.root.rglob("*.py"))
    last = shop.run("callers", "Store.save").out.splitlines()[-1]
    assert last == f'{written} uses of "save" = 3 here + 2 undecided + 2 of others (DiskStore.save 1, Receipt.save 1)'


def test_a_row_has_its_place_its_encloser_and_its_source(shop):
    assert "  app.py:6  checkout  store.save(1)\n" in shop.run("callers", "Store.save").out


def test_calls_through_bases_count_unless_the_receiver_rules_them_out(shop):
    answer = shop.json("callers", "FastDiskStore.save")
    found = {(row["path"], row["through"]) for row in answer["results"]}
    # Neither `super().save` in DiskStore nor `self.save` in MemoryStore can get here.
    assert found == {("app.py", "Store.save"), ("tests/test_shop.py", "DiskStore.save")}


def test_a_constructor_is_called_by_constructing_the_classes_that_inherit_it(shop):
    results = shop.json("callers", "Store.__init__")["results"]
    assert [row["name"] for row in results] == ["DiskStore", "__init__", "DiskStore"]
    assert [row["name"] for row in shop.json("callers", "MemoryStore.__init__")["results"]] == ["MemoryStore"]


def test_reading_a_property_calls_it(shop):
    assert "app.py:8" in places(shop.json("callers", "Store.size")["results"])


def test_a_call_under_another_name_is_found(shop):
    assert [row["name"] for row in shop.json("callers", "total")["results"]] == ["grand_total"]


def test_a_site_in_an_anonymous_function_is_shown_by_the_named_one_around_it(shop):
    assert [row["enclosing"] for row in shop.json("callers", "withTax")["results"]] == ["total"]


def test_a_name_outside_the_project_has_callers(shop):
    assert places(shop.json("callers", "os.getenv")["results"]) == ["shop/_store.py:56"]


@pytest.mark.parametrize(
    ("floor", "guessed"),
    [
        ("import_resolved", []),
        ("same_module", ["shop/plugins.py:2"]),
        ("fuzzy_name", ["shop/plugins.py:2", "tools/backup.py:2"]),
    ],
)
def test_each_lower_floor_reveals_its_guesses(shop, floor, guessed):
    answer = shop.json("callers", "Store.save", "--confidence", floor)
    assert places(row for row in answer["results"] if row["resolution"] == "heuristic") == guessed
    assert answer["skipped_low_confidence"] == len(answer["undecided"]) == 2 - len(guessed)


def test_the_highest_floor_moves_what_crosses_files_to_the_undecided(shop):
    answer = shop.json("callers", "Store.save", "--confidence", "exact")
    assert "app.py:6" in places(answer["undecided"])
    assert "app.py:6" not in places(answer["results"])


def test_refs_has_the_uses_that_callers_only_counts(shop):
    callers, refs = shop.json("callers", "Receipt"), shop.json("refs", "Receipt")
    assert [row["relationKind"] for row in refs["results"]] == ["imports", "references", "instantiates"]
    assert (callers["total"], callers["not_calls"]) == (1, 2)


def test_refs_of_a_file_are_the_uses_from_outside_it(shop):
    assert {row["path"] for row in shop.json("refs", "shop/prices.py")["results"]} == {"app.py", "shop/__init__.py"}


def test_tests_can_be_left_out_and_stay_in_the_sum(shop):
    answer = Graph(shop.root).callers("DiskStore.save", no_tests=True)
    assert (places(answer["results"]), answer["tests_left_out"]) == (["app.py:6"], 1)


@pytest.mark.parametrize(
    ("symbol", "reason"),
    [
        ("Wrapper._split", "textwrap.TextWrapper"),
        ("visit_line", '"visit_*" at shop/prices.py:26'),
        ("main", "starts a program"),
        ("drain", "is public"),
    ],
)
def test_a_zero_has_its_reason(shop, symbol, reason):
    assert reason in shop.run("callers", symbol).out


def test_code_that_was_not_read_is_searched_for_the_name(shop):
    assert "deploy.sh:2" in shop.run("callers", "checkout").out
    assert "deploy.sh" not in shop.run("callers", "withTax").out
    assert [file["path"] for file in shop.json("callers", "withTax")["unread"]] == ["deploy.sh"]


def test_a_wide_answer_keeps_production_code_and_states_its_cuts(tree):
    calls = "from lib import work\n" + "work('a fairly long argument, as real calls have')\n" * 150
    tree.write({"lib.py": "def work(text): ...\n", "zoo.py": calls, "tests/test_a.py": calls})
    text = tree.run("callers", "work").out
    assert len(text) < 8000
    assert "  zoo.py:2  (top level)  work(" in text
    assert "100 not listed (--limit 300 lists all)" in text
    assert tree.json("callers", "work")["truncated"]
    assert tree.run("callers", "work", "--limit", "300").out.count("work('a") == 300


def test_an_answer_is_fresh_unless_told_not_to_be(tree):
    tree.write({"lib.py": "def work(): ...\n"})
    assert tree.json("callers", "work")["total"] == 0
    tree.write({"app.py": "from lib import work\nwork()\n"})
    assert tree.json("callers", "work", "--no-sync")["total"] == 0
    assert tree.json("callers", "work")["total"] == 1


def test_control_characters_in_source_are_shown_and_not_obeyed(tree):
    tree.write({"app.py": "def work(text): ...\nwork('\x1b[2J\u202e')\n"})
    assert "work('\\x1b[2J\\u202e')" in tree.run("callers", "work").out


def test_a_library_name_that_may_be_a_re_export_is_undecided(tree):
    source = "import web\nimport web.serving\nweb.run()\nweb.serving.run()\nweb.Server.run()\n"
    answer = tree.write({"app.py": source}).json("callers", "web.run")
    assert (places(answer["results"]), places(answer["undecided"]), answer["others"]) == (["app.py:3"], ["app.py:4"], 1)


def test_a_call_over_several_lines_is_quoted_with_its_arguments(tree):
    tree.write({"app.py": "def work(a, b): ...\nwork(\n    1,\n    b=len('x'),\n)\nprint(2)\n"})
    assert tree.json("callers", "work")["results"][0]["source"] == "work(1, b=len('x'))"


def test_calls_of_a_standard_member_are_no_sure_callers_of_its_override(tree):
    source = """
        class Settings(dict):
            def get(self, key): ...
            def flag(self, key):
                return self.get(key)

        def read(plain: dict):
            return plain.get("a")
        """
    answer = tree.write({"settings.py": source}).json("callers", "Settings.get")
    assert [row["enclosing"] for row in answer["results"]] == ["Settings.flag"]
    assert [(row["enclosing"], row["reason"][:6]) for row in answer["undecided"]] == [("read", "names ")]
    assert [row["qualifiedName"] for row in tree.json("impact", "Settings.get")["results"]] == ["Settings.flag"]


def test_a_go_method_may_be_called_through_an_outside_interface(tree):
    source = """
        package web
        import ("bytes"; "io"; "net/http")
        type Recorder struct{ http.ResponseWriter }
        func (r *Recorder) Write(data []byte) (int, error) { return 0, nil }
        func Save(w io.Writer, buffer *bytes.Buffer) { w.Write(nil); buffer.Write(nil) }
        """
    answer = tree.write({"web.go": source}).json("callers", "Recorder.Write")
    assert ([row["reason"] for row in answer["undecided"]], answer["others"]) == (["names io.Writer.Write"], 1)
    assert "1 method: Write :4" in tree.run("show", "Recorder").out


def test_a_site_in_a_closure_goes_by_the_title_that_the_closure_is_passed_with(tree):
    tree.write(
        {"a.test.ts": "function save() {}\ndescribe('a', () => {\n  it('saves', () => {\n    save()\n  })\n})\n"}
    )
    assert tree.json("callers", "save")["results"][0]["enclosing"] == 'it "saves"'


def test_a_call_through_a_protocol_counts_for_a_class_that_only_has_its_shape(tree):
    port = "from typing import Protocol\nclass Store(Protocol):\n    def save(self): ...\n"
    tree.write({"disk.py": "class Disk:\n    def save(self): ...\n", "a.py": "x = 1"}).records()
    tree.write({"port.py": port + "def run(store: Store):\n    store.save()\n"})
    assert [site["through"] for site in tree.json("callers", "Disk.save")["results"]] == ["Store.save"]
    tree.write({"port.py": port + "    def load(self): ...\n"}).assert_converged()
    assert tree.json("implementors", "Store")["total"] == 0
