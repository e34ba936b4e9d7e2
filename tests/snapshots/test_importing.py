"""`callsite import`."""

import gzip
import json

import pytest


@pytest.fixture(scope="module")
def export(shared_depot):
    return shared_depot.run("export", "--whole").out


@pytest.fixture(scope="module")
def elsewhere(make_tree, export):
    """It has no checkout."""
    tree = make_tree()
    (file := tree.root.parent / "ci.jsonl").write_text(export)
    assert tree.json("import", str(file))["name"] == "ci"
    return tree


def test_an_import_answers_as_its_source_does(shared_depot, elsewhere, question):
    assert elsewhere.json(*question, "--at", "ci") == shared_depot.json(*question)


def test_an_import_exports_the_same_records(elsewhere, export):
    assert elsewhere.run("export", "--whole", "--at", "ci").out == export
    assert elsewhere.json("resources", "--at", "ci")["error"]["code"] == "unsupported"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: (text + "\n\n").encode("utf-8-sig"),
    ],
    ids=["gzip", "powershell", "bom"],
)
def test_an_export_is_read_however_it_was_saved(tree, tmp_path, export, saved):
    (file := tmp_path / "ci.jsonl.gz").write_bytes(saved(export))
    tree.run("import", str(file))
    assert tree.run("export", "--whole", "--at", "ci").out == export


def test_a_plain_export_of_a_commit_stands_in_for_it_and_says_what_it_lacks(depot, tmp_path):
    depot.write({"page.html": "{{ store.save }}\n"})
    (file := tmp_path / "plain.jsonl").write_text(depot.commit().run("export", "--at", "HEAD").out)
    depot.run("clean")
    assert depot.json("import", str(file))["whole"] is False
    answer = depot.json("callers", "Store.save", "--at", "main")
    assert 'return store.save("box")' in [site["source"] for site in answer["results"]]
    assert "export --whole" in next(one["reason"] for one in answer["unread"] if one["path"] == "depot/labels.py")
    assert "page.html" in [one["path"] for one in answer["unread"] if one["relevant"]]
    assert [one["kind"] for one in depot.json("snapshots")["results"]] == ["imported"]


def edited(export, kind, **fields):
    records = [json.loads(line) for line in export.splitlines()]
    next(one for one in records if kind in (one["record"], one.get("relationKind"))).update(fields)
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda text: edited(text, "snapshot", formatVersion=2, novelty=1), "newer_format"),
        (lambda text: edited(text, "calls", out="0" * 16), "invalid_file"),
        (lambda text: edited(text, "relation", relationKind="admires"), "invalid_record"),
        (lambda text: text[: len(text) // 2], "invalid_file"),
        (lambda text: "\n".join(text.splitlines()[:-1]), "invalid_file"),
        (lambda text: "\n".join(text.splitlines()[:30]), "invalid_file"),
        (lambda text: text + text, "invalid_file"),
        (lambda text: "", "invalid_file"),
        (lambda text: "[" * 100_000, "invalid_file"),
    ],
)
def test_a_newer_or_broken_file_is_refused_and_the_last_import_stays(elsewhere, export, tmp_path, spoil, code):
    (file := tmp_path / "ci.jsonl").write_text(spoil(export))
    assert elsewhere.json("import", str(file))["error"]["code"] == code
    assert elsewhere.run("export", "--whole", "--at", "ci").out == export
