"""Snapshots of commits, and the difference between two."""

from callsite import Graph

NEW_CLI = """
    import json
    from depot import Store


    def deliver(store: Store, urgent=False):
        return json.dumps(store.check("box"))
    """


def enclosers(answer):
    return sorted(site["enclosing"] for site in answer["results"])


def test_a_commit_is_read_from_git_and_the_working_tree_stays(depot):
    depot.commit().write({"depot/cli.py": NEW_CLI, "depot/labels.py": None})
    before = depot.git("status", "--porcelain")
    old = depot.json("callers", "Store.save", "--at", "HEAD")
    assert enclosers(old) == ["DiskStore.save", "deliver"]
    assert 'return store.save("box")' in [site["source"] for site in old["results"]]
    assert enclosers(depot.json("callers", "Store.save")) == ["DiskStore.save"]
    assert depot.git("status", "--porcelain") == before
    assert Graph(depot.root, at="HEAD").callers("Store.save") == old


def test_a_commit_reuses_unchanged_files_and_equals_a_build_of_its_checkout(depot):
    depot.commit()
    expected = depot.records()
    depot.write({"depot/cli.py": NEW_CLI}).commit().records()
    assert depot.json("index", "--at", "HEAD~")["changed"] == 1
    snapshot, *records = Graph(depot.root, at="HEAD~").export()
    assert [{key: value for key, value in one.items() if key != "snapshotId"} for one in records] == expected
    assert snapshot["revision"] == depot.git("rev-parse", "HEAD~").strip()
    assert snapshot["id"] != next(Graph(depot.root).export())["id"]


def test_a_branch_that_starts_from_a_snapshot_is_not_that_snapshot(depot):
    depot.commit().run("index", "--at", "HEAD")
    assert "revision" not in next(Graph(depot.root).export())


def test_snapshots_are_listed_pruned_and_deleted(depot):
    commits = [depot.write({"n.py": f"n = {n}"}).commit().git("rev-parse", "HEAD").strip() for n in range(3)]
    for commit in commits:
        depot.run("index", "--at", commit)
    assert [one["name"] for one in depot.json("snapshots")["results"]] == commits[::-1]
    assert depot.json("snapshots", "--delete", commits[0][:8], "--delete", "nothing")["error"]["code"] == "not_found"
    assert [one["name"] for one in depot.json("snapshots", "--prune", "--keep", "2")["removed"]] == commits[:1]
    assert [one["name"] for one in depot.json("snapshots", "--delete", commits[2][:8])["results"]] == commits[1:2]


def test_diff_shows_symbols_signatures_and_dependencies(depot):
    depot.commit().write({"depot/cli.py": NEW_CLI, "depot/new.py": "def fresh(): ...", "README.md": "x"}).commit()
    answer = depot.json("diff", "HEAD~", "HEAD")
    assert {(row["change"], row["qualifiedName"]) for row in answer["changes"]} == {
        ("imports", "depot/cli.py"),
        ("signature", "deliver"),
        ("removed", "main"),
        ("added", "depot/new.py"),
        ("added", "fresh"),
    }
    assert [(row["change"], row["name"]) for row in answer["dependencies"]] == [
        ("removed", "depot/labels.py"),
        ("added", "json"),
    ]
    assert answer["other_files"] == ["README.md"]
    assert "now  def deliver(store: Store, urgent=False)" in depot.run("diff", "HEAD~").out
    assert depot.json("diff", "HEAD")["total"] == 0


def test_what_cannot_be_asked_of_a_commit_is_refused(depot):
    depot.commit()
    assert depot.json("callers", "deliver", "--at", "--output=x")["error"]["code"] == "unknown_revision"
    assert depot.json("impact", "--diff", "HEAD", "--at", "HEAD")["error"]["code"] == "invalid_argument"
    assert depot.run("rename", "deliver", "send", "--at", "HEAD").status == 2
