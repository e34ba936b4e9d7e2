"""A rename keeps every ref and link pointing at what it pointed at."""

CODE = "class Base:\n    def close(self): ...\nclass Client(Base):\n    def send(self): ...\ndef connect(): ...\n"


def note(affects, body=""):
    return f"---\ntype: task\naffects: {affects}\n---\n{body}"


def test_refs_and_wiki_links_follow_a_symbol_and_its_class(tree):
    text = note("Client.send, app.py#Client.send, Client.close # why", "[[Client.send|send]] send [[connect]]\n")
    tree.write({"app.py": CODE, "notes/A.md": text.replace("\n", "\r\n").encode(), "a.md": "[[app.Client]] `Client`"})
    assert tree.run("rename", "Client.send", "post").status == 0
    assert [row["path"] for row in tree.json("rename", "Client", "Agent")["mentions"]] == ["a.md"]
    wanted = note("Agent.post, app.py#Agent.post, Agent.close # why", "[[Agent.post|send]] send [[connect]]\n")
    assert tree.read("notes/A.md") == wanted.replace("\n", "\r\n")
    assert tree.read("a.md") == "[[app.Agent]] `Client`"
    assert tree.run("check").status == 0


def test_a_note_is_renamed_with_every_kind_of_link_to_it(tree):
    tree.write({"notes/Old.md": "---\naliases: Nick\n---\n# Why\n[[#Why]]", "notes/B.md": note("Old, [[old]]")})
    tree.write({"a.md": "[[Old#Why|it]] [[Nick]] [x](notes/Old.md#why) `[[Old]]`"})
    assert tree.run("rename", "Old", "New, too", "--dry-run").status == 0
    assert (tree.root / "notes/Old.md").exists()
    assert tree.run("rename", "Old", "New, too").status == 0
    assert tree.read("a.md") == "[[New, too#Why|it]] [[Nick]] [x](notes/New,%20too.md#why) `[[Old]]`"
    assert [ref["selector"] for ref in tree.json("node", "show", "B")["refs"]["affects"]] == ["note:New, too"] * 2
    assert tree.json("rename", "New, too", "b")["error"]["code"] == "already_exists"
    assert tree.json("rename", "New, too", "../b")["error"]["code"] == "invalid_name"
    assert tree.run("check", "--rule=dangling-ref,broken-link,unresolved-wiki-link").status == 0


def test_links_say_more_when_the_new_name_is_also_something_elses(tree):
    tree.write({"app.py": CODE, "other.py": "def start(): ...\n", "notes/Plan.md": ""})
    tree.write({"notes/A.md": note("connect, start, Plan, Client", "[[start]] [[Client]] [[Plan]]")})

    def targets():
        sql = """SELECT o.path FROM relations r JOIN objects o ON o.id = r.out_id
                 WHERE r.path = 'notes/A.md' ORDER BY r.line, r.column"""
        return [path.replace("Client.md", "Plan.md") for (path,) in tree.rows(sql, strata=["notes"])]

    before = targets()
    assert len(before) == 7
    assert tree.run("rename", "connect", "start").status == 0
    assert tree.run("rename", "Plan", "Client").status == 0
    assert targets() == before
