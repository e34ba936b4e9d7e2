"""Writing and reading notes through `callsite node`, and where they show up beside code."""

import pytest

from callsite.api.table import WIRING
from callsite.operations.session import Session
from callsite.shells.mcp import tools

CODE = {
    "net/__init__.py": "",
    "net/client.py": """
        class Base:
            def close(self): ...
        class Client(Base):
            def send(self): ...
            def request(self):
                self.send()
        class AsyncClient:
            def send(self): ...
    """,
    "guide.md": "# Guide\n## Retries\nCall `Client.request`.\n",
}
SETTINGS = """
    [notes.types.item]
    title = "text"
    story = "longtext"
    cost = "number"
    due = "date"
    done = "bool"
    picture = "blob"
    about = "ref"
    code = { type = "ref", to = "symbol" }
    after = { type = "ref", to = "item" }
    [notes.types."笔记"]
    "主题" = "ref"
"""


@pytest.fixture
def book(tree):
    return tree.write({**CODE, "callsite.toml": SETTINGS})


def node(tree, *words, **fields):
    return tree.json("node", *words, *(f"--field={name}={value}" for name, value in fields.items()))


def targets(note, field):
    return [ref["selector"] for ref in note["refs"].get(field, [])]


def refs(tree):
    records = tree.records()
    keys = {record["id"]: record["key"] for record in records if record["record"] == "object"}
    return [(r["field"], r["order"], keys[r["out"]]) for r in records if r.get("relationKind") == "ref"]


def test_a_ref_is_an_ordered_edge_which_an_update_replaces_and_an_empty_value_clears(book):
    note = node(book, "create", "decision", "Retry", affects="Client.send,Client.request", status="accepted")
    assert note["fields"] == {"status": "accepted"}
    assert refs(book) == [
        ("affects", 0, "symbol:net/client.py#Client.send:method"),
        ("affects", 1, "symbol:net/client.py#Client.request:method"),
    ]
    node(book, "update", "retry", affects="guide.md#Retries, net.client")
    assert refs(book) == [("affects", 0, "section:guide.md#retries"), ("affects", 1, "file:net/client.py")]
    node(book, "update", "Retry", affects="")
    assert refs(book) == []
    assert book.read("notes/Retry.md") == "---\ntype: decision\nstatus: accepted\n---\n"


def test_a_target_is_found_by_any_name_that_a_query_takes(book):
    node(book, "create", "topic", "Speed, size")
    note = node(book, "create", "item", "A", about=r"Speed\, size,Client.close,net/client.py:4,[[guide]]")
    assert targets(note, "about") == [
        "note:Speed, size",
        "symbol:net/client.py#Base.close",
        "symbol:net/client.py#Client.send",
        "file:guide.md",
    ]
    assert ":4" not in book.read("notes/A.md")


@pytest.mark.parametrize(
    ("field", "code", "says"),
    [
        ("about=send", "ambiguous_selector", "AsyncClient.send"),
        ("about=Client.request,Client.sned", "unknown_selector", "Client.send"),
        ("about=Client.request,guide.md#Nowhere", "invalid_field", "heading"),
        ("code=guide.md", "invalid_field", "must point at a symbol"),
        ("after=Client", "invalid_field", "item"),
        ("cost=1,5", "invalid_field", "a number"),
        ("due=01/02/2024", "invalid_field", "YYYY-MM-DD"),
        ("due=2023-02-29", "invalid_field", "YYYY-MM-DD"),
        ("done=maybe", "invalid_field", "true or false"),
        ("title=a\nb", "invalid_field", "one line"),
        ("picture=../guide.md", "invalid_field", "beside the note"),
        ("picture=absent.png", "invalid_field", "--attach"),
        ("colour=red", "invalid_field", "cost (number)"),
        ("title", "invalid_argument", "FIELD=VALUE"),
    ],
)
def test_a_bad_field_is_refused_and_nothing_is_written(book, field, code, says):
    error = book.json("node", "create", "item", "A", "--field", field)["error"]
    assert error["code"] == code
    assert says in str(error)
    assert not (book.root / "notes").exists()


def test_no_name_escapes_the_folder_or_takes_another_notes(book):
    node(book, "create", "topic", "Café")
    for name in ["../out", "/tmp/out", "a/b", "..\\out", "..", "", "NUL", "a\nb", "x" * 300, "a#b"]:
        assert node(book, "create", "topic", name)["error"]["code"] == "invalid_name"
    assert node(book, "create", "task", "CAFE\u0301")["error"]["code"] == "already_exists"
    assert [path.name for path in book.root.rglob("*.md") if path.name != "guide.md"] == ["Café.md"]


def test_a_folder_that_leads_out_of_the_root_is_refused(book, tmp_path):
    (tmp_path / "out").mkdir()
    (book.root / "notes").symlink_to(tmp_path / "out")
    assert node(book, "create", "topic", "A")["error"]["code"] == "invalid_file"
    book.write({"callsite.toml": '[notes]\nfolder = "../out"'})
    assert node(book, "create", "topic", "A")["error"]["code"] == "invalid_settings"
    assert not list((tmp_path / "out").iterdir())


def test_names_work_in_any_script(book):
    node(book, "create", "topic", "知识工程")
    assert targets(node(book, "create", "笔记", "第一", 主题="知识工程"), "主题") == ["note:知识工程"]
    assert [row["name"] for row in node(book, "list", "--where", "主题=知识工程")["results"]] == ["第一"]


def test_text_comes_back_as_it_was_typed(book):
    node(book, "create", "item", "A")
    for text in ["no", "1.10", "a: b # c", "'; DROP TABLE x", '"quoted"', "- x", "null", "2024-01-05", "é\u2028\x1b!"]:
        assert node(book, "update", "A", title=text)["fields"] == {"title": text}
    for text in ["one\n\n  two\n---\nthree", "  indented\nnext", "tab\there\nnext"]:
        assert node(book, "update", "A", story=text)["fields"]["story"] == text


def test_a_list_filters_on_typed_values(book):
    node(book, "create", "item", "A", cost="3", due="2024-1-5", done="yes", title="Open", about="Client.send")
    node(book, "create", "item", "B", cost="30", done="false", about="Client.send,Client")
    node(book, "create", "topic", "C", about="Client")

    def names(*conditions, type=()):
        return "".join(
            row["name"] for row in node(book, "list", *type, *(f"--where={c}" for c in conditions))["results"]
        )

    assert names() == "ABC"
    assert names("cost=3.0") == names("due=2024-01-05") == names("done=true") == names("title=open") == "A"
    assert names("about=net.client.Client") == "BC"
    assert names("about=Client", type=("--type", "item")) == names("due=") == names("about=Client", "done=no") == "B"
    assert node(book, "list", "--where", "nothing=1")["error"]["code"] == "invalid_field"


def test_a_blob_is_copied_beside_the_note(book, tmp_path):
    (tmp_path / "plan.png").write_bytes(b"\x89PNG\0")
    note = node(book, "create", "item", "A", "--attach", f"picture={tmp_path / 'plan.png'}")
    assert note["fields"] == {"picture": "plan.png"}
    assert (book.root / "notes/plan.png").read_bytes() == b"\x89PNG\0"


def test_an_update_keeps_comments_unknown_keys_the_body_and_the_way_the_file_is_saved(book):
    before = "\ufeff---\n# why\ntype: item\ntags: [a,   b]\nabout: Client  # main\nmine: {x: 1}\n---\n\nBody  \n\n"
    book.write({"notes/A.md": before.replace("\n", "\r\n").encode()})
    node(book, "update", "A", about="Client.send", cost="2")
    after = before.replace("about: Client  # main", "about: # main\n  - Client.send").replace("1}\n", "1}\ncost: 2\n")
    assert book.read("notes/A.md") == after.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("front", "code"),
    [
        ("type: item\ncost: [1", "invalid_file"),
        ("{type: item}", "invalid_file"),
        ("callsite_format: 2", "newer_format"),
    ],
)
def test_a_note_that_cannot_be_changed_safely_is_left_alone(book, front, code):
    book.write({"notes/A.md": f"---\n{front}\n---\n"})
    assert node(book, "update", "A", cost="2")["error"]["code"] == code
    assert book.read("notes/A.md") == f"---\n{front}\n---\n"


def test_deleting_lists_what_is_left_without_a_target(book):
    node(book, "create", "item", "A")
    node(book, "create", "item", "B", after="A")
    assert [row["path"] for row in node(book, "delete", "A")["backlinks"]] == ["notes/B.md"]
    assert node(book, "show", "B")["refs"]["after"] == [{"name": "A", "selector": None, "problem": "missing"}]
    assert node(book, "show", "A")["error"]["code"] == "not_found"


def test_show_refs_and_impact_list_what_points_at_a_symbol(book):
    node(book, "create", "decision", "Retry", affects="Client.request", status="accepted")
    node(book, "create", "task", "Split", affects="Client")
    for command in ("show", "refs", "impact"):
        out = book.run(command, "Client.request").out
        assert 'decision "Retry" (accepted): affects' in out
        assert 'section "Retries": mentions (by name)' in out
        assert ('task "Split": affects Client' in out) == (command != "refs")
    assert "notes/" not in book.run("show", "AsyncClient.send").out


def test_an_agent_writes_and_reads_notes_but_cannot_copy_files(book):
    def ask(**arguments):
        return tools.answer(Session(str(book.root), wiring=WIRING), tools.tools()["node"], arguments)

    assert not ask(action="create", type="task", name="Fix", field=["affects=Client.send"], body="Soon").is_error
    assert not ask(action="update", name="Fix", field=["status=open"]).is_error
    assert "Fix" in ask(action="list", where=["status=open"]).text
    assert "Soon" in ask(action="show", name="Fix").text
    assert "takes no 'attach'" in ask(action="update", name="Fix", attach=["picture=guide.md"]).text
    assert "needs an action" in ask(name="Fix").text


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ("[notes]\nwikilinks = false", "notes.wikilinks is not a setting"),
        ('[notes.types.a]\nb = "string"', "Choose from: text"),
        ('[notes.types.a]\ntype = "text"', "every note has that key"),
        ('[notes.types.a]\nb = { to = "nothing" }', "cannot be 'nothing'"),
        ('[[notes.links]]\ntype = "task"\nfield = "due"', "text or longtext"),
    ],
)
def test_a_slip_in_the_settings_is_named(tree, settings, says):
    assert says in tree.write({"callsite.toml": settings}).json("node", "list")["error"]["message"]
