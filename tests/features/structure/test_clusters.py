"""Clusters: what they hold, when they are computed, and that they follow edits."""

import os
import subprocess

import pytest


def team(folder, *names):
    """Files that each use all the others."""
    return {
        f"{folder}/{name}.py": "".join(f"from {folder}.{other} import {other}\n" for other in names if other != name)
        + f"def {name}():\n"
        + "".join(f"    {other}()\n" for other in names if other != name)
        for name in names
    }


@pytest.fixture
def shop(tree):
    tree.write(team("billing", "invoice", "tax", "ledger") | team("mail", "compose", "deliver", "queue", "retry"))
    return tree.write({
        "billing/invoice.py": tree.read("billing/invoice.py") + "from mail.deliver import deliver\ndeliver()\n",
        "tests/test_tax.py": "from billing.tax import tax\ndef test_tax():\n    tax()\n",
        "alone.py": "def alone(): ...\n",
    })  # fmt: skip


def files_of(answer):
    return [sorted(path.rpartition("/")[2] for path in cluster["files"]) for cluster in answer["results"]]


def test_files_that_lean_on_each_other_are_one_cluster_named_for_them(shop):
    answer = shop.json("clusters")
    mail, billing = answer["results"]
    assert files_of(answer) == [
        ["compose.py", "deliver.py", "queue.py", "retry.py"],
        ["invoice.py", "ledger.py", "tax.py"],
    ]
    assert billing["name"] == "billing: invoice, ledger, tax"
    assert answer["links"] == [{"source": billing["selector"], "target": mail["selector"], "symbols": 1}]


def test_a_symbol_or_a_printed_selector_leads_into_its_cluster(shop):
    by_symbol = shop.json("clusters", "tax")
    assert by_symbol["inside"] and len(by_symbol["links"]) == 6
    assert shop.json("clusters", by_symbol["results"][0]["selector"]) == by_symbol
    assert shop.json("clusters", "alone")["results"] == []


def test_overview_and_impact_name_clusters_and_callers_computes_none(shop):
    shop.json("callers", "tax")
    assert shop.rows("SELECT key FROM objects WHERE object_kind = 'cluster'") == []
    assert "mail: " in shop.run("overview").out
    impact = shop.run("impact", "tax").out
    assert "billing: invoice, ledger, tax (3 files)" in impact and "mail: " not in impact


def test_clusters_follow_edits_as_a_fresh_build_would(shop):
    edits = [
        {"billing/tax.py": "\n\n" + shop.read("billing/tax.py")},
        {"alone.py": "from billing.tax import tax\ndef alone():\n    tax()\n"},
        {"mail/compose.py": None},
        team("stock", "count", "order"),
        dict.fromkeys(team("stock", "count", "order")),
    ]
    for edit in edits:
        shop.json("clusters")
        shop.write(edit).assert_converged()
    assert files_of(shop.json("clusters"))[0] == ["alone.py", "invoice.py", "ledger.py", "tax.py"]


def test_an_edit_that_changes_no_link_does_not_cluster_again(shop):
    shop.json("clusters")
    shop.write({"billing/tax.py": shop.read("billing/tax.py") + "    print(1)\n"})
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(shop.command("impact", "tax"), capture_output=True, text=True, env=environment, check=True)
    assert "structure.communities" in done.stderr and "networkx" not in done.stderr
