import json
import os
import tomllib

import pytest

from callsite.shells.setup import plan
from callsite.shells.setup.agents import AGENTS

OTHERS = {
    ".mcp.json": b'{"mcpServers": {"other": {"command": "x"}}}',
    ".codex/config.toml": b'model = "m" # mine\n\n[mcp_servers.other]\ncommand = "x"\n\n[tools]\nweb = true\n',
    ".cursor/mcp.json": b'\xef\xbb\xbf{\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "x"}\r\n\t}\r\n}\r\n',
    ".vscode/mcp.json": b'// mine\n{\n    "servers": { // "callsite": {}\n        "x": {"url": "a://b"},\n    },\n}\n',
    ".gemini/settings.json": '{\n  "ui": {"theme": "Café"} /* } */\n}\n'.encode(),
}


@pytest.fixture(autouse=True)
def _installed(monkeypatch, tmp_path):
    for name in ("callsite", "callsite.exe"):
        (tmp_path / name).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path) + os.pathsep + os.environ["PATH"])


def contents(tree):
    return {path: path.is_file() and path.read_bytes() for path in tree.root.rglob("*")}


@pytest.mark.parametrize(
    ("agent", "path", "key", "instructions"),
    [
        ("claude", ".mcp.json", "mcpServers", "CLAUDE.md"),
        ("codex", ".codex/config.toml", "mcp_servers", "AGENTS.md"),
        ("cursor", ".cursor/mcp.json", "mcpServers", ".cursor/rules/callsite.mdc"),
        ("vscode", ".vscode/mcp.json", "servers", ".github/copilot-instructions.md"),
        ("gemini", ".gemini/settings.json", "mcpServers", "GEMINI.md"),
    ],
)
def test_each_agent_gets_its_own_format_and_removal_leaves_nothing(tree, agent, path, key, instructions):
    assert "+++ b/" + path in tree.run("setup", agent, "--dry-run").out
    assert not contents(tree)
    tree.run("setup", agent)
    server = (tomllib if path.endswith(".toml") else json).loads(tree.read(path))[key]["callsite"]
    assert (server["command"], server["args"][0]) == ("callsite", "mcp")
    assert "`callers`" in tree.read(instructions)
    assert tree.run("setup", agent).out == "Nothing to change\n"
    tree.run("setup", agent, "--remove")
    assert not contents(tree)


@pytest.mark.parametrize("agent", AGENTS)
def test_what_else_is_in_the_files_is_kept_to_the_byte(tree, agent):
    settings, instructions = AGENTS[agent].settings, AGENTS[agent].instructions
    before = contents(tree.write({settings: OTHERS[settings], instructions: b"# Rules\r\n\r\nBe k\xefnd.\r\n"}))
    assert [file["action"] for file in tree.json("setup", agent)["files"]] == ["update", "update"]
    assert not tree.json("setup", agent)["files"]
    tree.run("setup", agent, "--remove")
    assert contents(tree) == before


def test_a_server_that_the_user_has_changed_stays_until_it_is_removed(tree):
    tree.write({".mcp.json": '{"mcpServers": {"a": {}, "callsite": {"command": "uvx"}}}'})
    assert [file["path"] for file in tree.json("setup", "claude")["files"]] == ["CLAUDE.md"]
    tree.run("setup", "claude", "--remove")
    assert tree.read(".mcp.json") == '{"mcpServers": {"a": {}}}'


def test_servers_in_an_inline_table_get_one_more(tree):
    tree.write({".codex/config.toml": 'mcp_servers = {other = {command = "x"}}\n'}).run("setup", "codex")
    assert set(tomllib.loads(tree.read(".codex/config.toml"))["mcp_servers"]) == {"other", "callsite"}
    tree.run("setup", "codex", "--remove")
    assert set(tomllib.loads(tree.read(".codex/config.toml"))["mcp_servers"]) == {"other"}


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("claude", ".mcp.json", '{"mcpServers": {'),
        ("claude", ".mcp.json", '{"mcpServers": []}'),
        ("claude", ".mcp.json", "[" * 5000),
        ("claude", "CLAUDE.md", f"{plan.BEGIN}\nand then my own words\n"),
        ("codex", ".codex/config.toml", "mcp_servers = 3\n"),
        ("codex", ".codex/config.toml", "[broken\n"),
    ],
    ids=range(6),
)
def test_a_broken_file_is_refused_and_nothing_is_changed(tree, agent, path, text):
    before = contents(tree.write({path: text}))
    assert tree.json("setup", agent)["error"]["message"].startswith(path)
    assert contents(tree) == before


@pytest.mark.skipif(os.name == "nt", reason="makes symbolic links")
def test_a_link_is_followed_inside_the_tree_and_not_out_of_it(tree, tmp_path):
    (tree.write({"AGENTS.md": "Ours.\n"}).root / "CLAUDE.md").symlink_to("AGENTS.md")
    tree.run("setup", "claude")
    assert plan.BEGIN in tree.read("AGENTS.md")
    (tree.root / "GEMINI.md").symlink_to(tmp_path / "elsewhere.md")
    assert tree.json("setup", "gemini")["error"]["code"] == "invalid_file"
    assert not (tmp_path / "elsewhere.md").exists()


def test_a_command_that_is_not_on_the_path_is_named_in_full(tree, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "not on PATH" in tree.run("setup", "claude").err
    assert os.path.isabs(json.loads(tree.read(".mcp.json"))["mcpServers"]["callsite"]["command"])


def test_mixed_line_ends_are_kept(tree):
    mine = {
        "CLAUDE.md": b"one\r\ntwo\nthree\r\n",
        ".mcp.json": b'{\r\n  "a": 1,\n  "mcpServers": {\r\n    "x": {}\n  }\r\n}\n',
    }
    tree.write(mine).run("setup", "claude")
    assert tree.read("CLAUDE.md").startswith("one\r\ntwo\nthree\r\n\r\n<!-- callsite:begin -->\r\n")
    tree.run("setup", "claude", "--remove")
    assert {name: (tree.root / name).read_bytes() for name in mine} == mine
