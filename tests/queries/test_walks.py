from callsite import Graph


def depths(answer):
    return {row["qualifiedName"]: row["depth"] for row in answer["results"]}


def test_impact_goes_up_through_overrides(shop):
    answer = shop.json("impact", "write_out")
    assert depths(answer) == {"DiskStore.save": 1, "checkout": 2, "test_saving": 2, "main": 3}
    assert "  <- checkout  app.py:6  [through Store.save]" in shop.run("impact", "write_out").out


def test_impact_passes_through_closures_and_properties(shop):
    assert depths(shop.json("impact", "withTax")) == {"total": 1, "checkout": 2, "main": 3}
    assert depths(shop.json("impact", "count_goods"))["checkout"] == 2


def test_impact_lists_the_overrides_and_the_sites_that_it_could_not_follow(shop):
    answer = shop.json("impact", "Store.save", "--depth", "1")
    assert "DiskStore.save" in depths(answer)
    assert [row["path"] for row in answer["undecided"]] == ["shop/plugins.py", "tools/backup.py"]
    assert "back_up" in depths(shop.json("impact", "Store.save", "--confidence", "fuzzy_name"))


def test_a_walk_says_when_its_depth_or_its_limit_stopped_it(shop):
    graph = Graph(shop.root)
    assert graph.impact("withTax", depth=2)["deeper"] == 1
    cut = graph.impact("write_out", limit=2)
    assert (cut["truncated"], list(depths(cut))) == (True, ["DiskStore.save", "checkout"])


def test_trace_follows_constructors_overrides_properties_and_closures(shop):
    found = depths(shop.json("trace", "main"))
    wanted = {"Store.__init__": 1, "DiskStore.save": 2, "count_goods": 3, "withTax": 3, "os.getenv": 4}
    assert {name: found.get(name) for name in wanted} == wanted


def test_trace_does_not_dispatch_to_a_sibling_class(shop):
    assert set(depths(shop.json("trace", "MemoryStore.drain"))) == {"Store.save", "Store.check"}


def test_a_cycle_ends(shop):
    assert depths(shop.json("trace", "_forgotten")) == {"_only_for_the_forgotten": 1}


def test_path_gives_the_shortest_chain_with_each_site(shop):
    [chain] = shop.json("path", "main", "os.getenv")["results"]
    assert [row["qualifiedName"] for row in chain] == ["checkout", "DiskStore.save", "write_out", "os.getenv"]
    assert chain[1]["site"]["source"] == "store.save(1)"


def test_no_path_says_what_is_left_to_look_at(shop):
    assert shop.json("path", "write_out", "main")["reverse"]
    answer = shop.json("path", "back_up", "Store.save")
    assert (answer["results"], answer["undecided"][0]["path"]) == ([], "tools/backup.py")


def test_callees_are_the_targets_of_a_body(shop):
    targets = [row["target"]["qualifiedName"] for row in shop.json("callees", "checkout")["results"]]
    assert list(dict.fromkeys(targets)) == ["Store.save", "Receipt.save", "total", "Store.size"]
    assert shop.json("callees", "back_up")["skipped_low_confidence"] == 1


def test_implementors_go_to_any_depth(shop):
    assert depths(shop.json("implementors", "Store")) == {"DiskStore": 1, "MemoryStore": 1, "FastDiskStore": 2}
    assert depths(shop.json("implementors", "Store.save")) == {"DiskStore.save": 1, "FastDiskStore.save": 2}


def test_deps_go_both_ways_and_through_re_exports(shop):
    rows = shop.json("deps", "shop/_store.py")["results"]
    assert {row["name"] for row in rows if row["direction"] == "in"} == {
        "app.py",
        "shop/__init__.py",
        "tests/test_shop.py",
    }
    assert {"os", "textwrap"} <= {row["name"] for row in rows if row["direction"] == "out"}
    assert {row["selector"] for row in shop.json("deps", "dir:shop", "--direction", "in")["results"]} == {
        "file:app.py",
        "dir:tests",
    }


def test_unused_lists_only_what_nothing_can_reach(shop):
    rows = {row["qualifiedName"]: row for row in shop.json("unused")["results"]}
    assert set(rows) == {"keep", "back_up", "Receipt.visit", "_forgotten", "_only_for_the_forgotten"}
    assert rows["_only_for_the_forgotten"]["used_by"] == ["_forgotten"]
    public = {row["qualifiedName"] for row in shop.json("unused", "--public")["results"]}
    assert "MemoryStore.drain" in public
    assert not public & {"main", "Receipt.visit_line", "Wrapper._split", "FastDiskStore.save", "test_saving"}


def test_a_released_package_keeps_its_public_names(tree):
    tree.write({"kit/__init__.py": "", "kit/text.py": "def slug(): ...\n", "kit/_inner.py": "def spare(): ...\n"})
    assert [row["qualifiedName"] for row in tree.json("unused")["results"]] == ["spare", "slug"]
    tree.write({"pyproject.toml": '[project]\nname = "kit"\n'})
    answer = tree.json("unused")
    assert ([row["qualifiedName"] for row in answer["results"]], answer["public_left_out"]) == (["spare"], 1)


def test_unused_holds_back_what_an_undecided_site_a_decorator_or_a_template_may_use(tree):
    source = """
        import registry

        class _Job:
            def _run(self): ...
            def _idle(self): ...

        @registry.add
        def _registered(): ...
        def _in_template(): ...

        def start(job):
            job._run()

        start(registry.next_job())
        """
    tree.write({"jobs.py": source, "page.html": "{{ _in_template() }}"})
    assert [row["qualifiedName"] for row in tree.json("unused")["results"]] == ["_Job._idle"]


def test_a_shared_helper_does_not_join_its_callers_to_each_others_callbacks(tree):
    source = "def batch(work):\n    work()\nTABLE = {}\n"
    source += "".join(f"def job_{n}(): ...\ndef start_{n}():\n    batch(job_{n})\n" for n in range(3))
    tree.write({"jobs.py": source})
    assert set(depths(tree.json("trace", "start_0"))) == {"batch", "job_0"}
    assert set(depths(tree.json("impact", "job_0"))) == {"batch", "start_0"}
    assert tree.json("path", "batch", "job_2")["total"] == 1


def test_a_folder_is_meant_by_its_path_and_its_first_file_by_its_module(shop):
    assert [shop.json("deps", name)["symbol"]["kind"] for name in ("shop", "module:shop")] == ["dir", "file"]
