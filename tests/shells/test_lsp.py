"""The editor server, as a client meets it."""

import pytest

pytest.importorskip("pygls")

from pygls.exceptions import JsonRpcException
from shells.lsp_client import Editor

FILES = {
    "shop/__init__.py": "",
    "shop/pay ments.py": "from shop.cards import Gateway\nGateway().charge(0)\n",
    "shop/cards.py": '''
        class Gateway:
            def charge(self, cents):
                """Takes <money>."""

        class Stripe(Gateway):
            def charge(self, cents):
                return fee(cents)

        def fee(cents):
            return cents // 50

        def loose(thing):
            thing.charge(1)
    ''',
    "shop/orders.py": (
        "\ufefffrom shop.cards import Gateway, fee\r\n\x0c\r\n"
        "def order(gateway: Gateway):\r\n    print('😀é', fee(1)); gateway.charge(2)\r\n"
    ).encode(),
    "notes/Flat fee.md": "---\ntype: decision\naffects: fee\n---\n# Why\nIt is simple.\n",
    "README.md": "# Shop\nSee [[Flat fee]].\n",
}


@pytest.fixture(scope="module")
def running(make_tree):
    tree = make_tree().write(FILES)
    editor = Editor(tree, tree.command("lsp"))
    yield editor
    assert editor.close() == 0


@pytest.fixture
def editor(running):
    yield running
    running.discard()


def test_definition_from_within_a_name_or_just_after_it(editor):
    assert editor.places(editor.at("definition", "shop/orders.py", "gateway.ch^arge")) == ["shop/cards.py:2 charge"]
    assert editor.places(editor.at("definition", "shop/orders.py", "fee^(1)")) == ["shop/cards.py:9 fee"]
    assert editor.places(editor.at("definition", "README.md", "Flat^ fee")) == ["notes/Flat fee.md:1"]


def test_a_guess_is_no_definition_and_hover_says_why(editor):
    assert editor.at("definition", "shop/cards.py", "thing.^charge") == []
    assert "**undecided**" in editor.at("hover", "shop/cards.py", "thing.^charge")["contents"]["value"]


def test_references_and_what_they_could_not_decide(editor):
    found = editor.at("references", "shop/cards.py", "def ^charge", context={"includeDeclaration": True})
    assert editor.places(found) == ["shop/cards.py:2 charge", "shop/orders.py:4 charge", "shop/pay ments.py:2 charge"]
    assert editor.messages[-1] == "callsite: 1 undecided site may also be charge: shop/cards.py:13"


def test_implementations_and_the_type_hierarchy(editor):
    assert editor.places(editor.at("implementation", "shop/orders.py", ".^charge")) == ["shop/cards.py:6 charge"]
    (base,) = editor.at("prepareTypeHierarchy", "shop/orders.py", ": ^Gateway")
    (derived,) = editor.ask("typeHierarchy/subtypes", item=base)
    assert editor.shown(derived["uri"], derived["selectionRange"]) == "shop/cards.py:5 Stripe"
    assert editor.ask("typeHierarchy/supertypes", item=derived) == [base]


def test_the_call_hierarchy_both_ways(editor):
    (item,) = editor.at("prepareCallHierarchy", "shop/cards.py", "def ^fee")
    calls = editor.ask("callHierarchy/incomingCalls", item=item)
    assert {call["from"]["name"]: editor.shown(call["from"]["uri"], call["fromRanges"][0]) for call in calls} == {
        "Stripe.charge": "shop/cards.py:7 fee",
        "order": "shop/orders.py:4 fee",
    }
    onward = editor.ask("callHierarchy/outgoingCalls", item=calls[1]["from"])
    assert [call["to"]["name"] for call in onward] == ["fee", "Gateway.charge"]


def test_symbols_of_a_document_and_of_the_workspace(editor):
    outline = editor.ask("textDocument/documentSymbol", textDocument=editor.document("shop/cards.py"))
    assert [(one["name"], [child["name"] for child in one["children"]]) for one in outline] == [
        ("Gateway", ["charge"]), ("Stripe", ["charge"]), ("fee", []), ("loose", []),
    ]  # fmt: skip
    assert editor.places(one["location"] for one in editor.ask("workspace/symbol", query="stri")) == [
        "shop/cards.py:5 Stripe"
    ]


@pytest.mark.parametrize(
    ("query", "first"), [("f", "fee"), ("St", "Stripe"), ("ch", "charge"), ("oo", "loose"), ("", "fee")]
)
def test_a_query_of_under_three_letters_finds_symbols(editor, query, first):
    assert editor.ask("workspace/symbol", query=query)[0]["name"] == first


def test_a_query_may_end_in_a_word_that_is_only_begun(editor):
    editor.type("shop/new.py", "def getUser(): ...\ndef getOrder(): ...\n")
    assert editor.ask("workspace/symbol", query="getU")[0]["name"] == "getUser"


def test_hover_has_the_signature_the_evidence_and_the_notes(editor):
    text = editor.at("hover", "shop/orders.py", "^fee(1)")["contents"]["value"]
    for part in ("def fee(cents)", "2 calls", 'decision "Flat fee": affects', "**exact**, confidence import_resolved"):
        assert part in text


def test_unsaved_buffers_are_seen_by_the_editor_alone_until_they_are_closed(editor):
    editor.type("shop/cards.py", "\n\n" + editor.tree.read("shop/cards.py"))
    editor.type("shop/new.py", "from shop.cards import fee\nfee(3)\n")
    assert editor.places(editor.at("definition", "shop/new.py", "^fee(3)")) == ["shop/cards.py:11 fee"]
    assert editor.tree.json("callers", "fee")["total"] == 2
    editor.discard()
    found = editor.places(editor.at("references", "shop/orders.py", "^fee(1)", context={"includeDeclaration": True}))
    assert found[0] == "shop/cards.py:9 fee" and not any("new.py" in place for place in found)


def test_rename_edits_unsaved_buffers_and_notes_and_writes_nothing(editor):
    editor.type("shop/cards.py", editor.tree.read("shop/cards.py").replace("return fee(", "return 1 + fee("))
    span = editor.at("prepareRename", "shop/orders.py", "f^ee(1)")
    assert editor.shown(editor.document("shop/orders.py")["uri"], span) == "shop/orders.py:4 fee"
    changes = editor.at("rename", "shop/orders.py", "f^ee(1)", newName="toll")["documentChanges"]
    assert [editor.shown(one["textDocument"]["uri"], edit["range"]) for one in changes for edit in one["edits"]] == [
        "notes/Flat fee.md:3 fee", "shop/cards.py:7 fee", "shop/cards.py:9 fee", "shop/orders.py:1 fee",
        "shop/orders.py:4 fee",
    ]  # fmt: skip
    assert [one["textDocument"].get("version") for one in changes] == [None, 1, None]
    assert "toll" not in editor.tree.read("shop/cards.py")


def test_renaming_a_note_moves_its_file(editor):
    link, move = editor.at("rename", "README.md", "[[^Flat", newName="Fees")["documentChanges"]
    assert link["edits"][0]["newText"] == "Fees" and editor.path(move["newUri"]) == "notes/Fees.md"


@pytest.mark.parametrize(
    ("marked", "name", "code"),
    [
        ("def ^charge", "take", "uncertain_sites"),
        ("def ^fee", "loose", "name_collision"),
        ("def ^fee", "a b", "invalid_name"),
    ],
)
def test_rename_refuses_as_the_command_does(editor, marked, name, code):
    with pytest.raises(JsonRpcException) as refused:
        editor.at("rename", "shop/cards.py", marked, newName=name)
    assert refused.value.data["error"]["code"] == code


def test_completion_offers_links_that_resolve(editor):
    editor.type("README.md", "a [[fla\nb [[charg\nc [[Flat fee#\nd fla\n")

    def offered(marked):
        return [item["textEdit"]["newText"] for item in editor.at("completion", "README.md", marked)["items"]]

    assert offered("[[fla^") == ["Flat fee"]
    assert offered("[[charg^") == ["Gateway.charge", "Stripe.charge"]
    assert offered("fee#^") == ["Flat fee#Why"]
    assert editor.at("completion", "README.md", "d fla^") is None


def test_findings_come_and_go_with_the_buffer(editor):
    editor.type("shop/new.py", "from shop.cards import fee\nx = '😀'; fee(1, 2)\n")
    editor.wait_until(lambda: editor.diagnostics.get("shop/new.py"))
    (found,) = editor.diagnostics["shop/new.py"]
    assert found["code"] == "call-does-not-fit"
    assert editor.shown(editor.document("shop/new.py")["uri"], found["range"]) == "shop/new.py:2 fee"
    editor.discard()
    editor.wait_until(lambda: editor.diagnostics["shop/new.py"] == [])


def test_what_is_outside_the_root_or_past_the_text_gets_an_empty_answer(editor):
    position = {"line": 999, "character": 999}
    for uri in ("untitled:one", (editor.folder.parent / "other.py").as_uri(), editor.document("shop/cards.py")["uri"]):
        assert editor.ask("textDocument/hover", textDocument={"uri": uri}, position=position) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-32"])
def test_the_editor_chooses_the_encoding_and_the_root(running, tmp_path, encoding):
    link = tmp_path / "link"
    link.symlink_to(running.tree.root, target_is_directory=True)
    without_root = [word for word in running.tree.command("lsp") if word not in ("--root", str(running.tree.root))]
    editor = Editor(running.tree, without_root, encoding, folder=link, cwd=tmp_path)
    try:
        found = editor.at("references", "shop/orders.py", "^fee(1)", context={"includeDeclaration": False})
        assert editor.encoding == encoding and "shop/orders.py:4 fee" in editor.places(found)
    finally:
        editor.close()
