"""The server as a host meets it, through the SDK's own client. Starting one is slow, so a test asks a lot."""

import asyncio
import json
import os
import subprocess
import sys
import threading

import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from callsite.api.registry import all_operations
from callsite.shells.mcp.tools import MAX_ANSWER_CHARS, MAX_TOOL_LIST_CHARS, WARNINGS_FIELD
from callsite.shells.mcp.writes import WriteGate
from callsite.shells.reference.surface import result_fields

FILES = {
    "lib.py": "class A:\n    def send(self): ...\nclass B:\n    def send(self): ...\n",
    "app.py": "from lib import A\n\ndef main():\n    A().send()\n",
    "wide.py": "".join(f"def function_with_a_long_name_{n}():\n" + f"    print({'1' * 90})\n" * 5 for n in range(50)),
}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def client(tree, **options):
    program, *arguments = tree.command("mcp")
    return Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)), **options)


def client_with_roots(folders, started_in, mode, *flags):
    async def list_roots(_):
        if folders == ["broken"]:
            return types.ErrorData(code=types.INTERNAL_ERROR, message="no roots today")
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in folders])

    arguments = ["-P", "-m", "callsite", "mcp", *flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=started_in)
    return Client(server, mode=mode, list_roots_callback=list_roots)


async def shown(server):
    return (await server.call_tool("show", {"symbols": ["where"]})).content[0].text


def test_two_servers_on_one_tree_answer_freshly_briefly_and_with_refusals(tree):
    tree.write(FILES).commit()

    async def talk():
        async with client(tree) as one, client(tree) as two:
            tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await one.list_tools()).tools]
            wanted = {"search", "show", "callers", "refs", "callees", "deps", "impact", "trace", "path", "overview"}
            assert wanted <= {tool["name"] for tool in tools}
            assert len(json.dumps(tools)) <= MAX_TOOL_LIST_CHARS

            assert (
                "app.py:4  main  A().send()" in (await one.call_tool("callers", {"symbol": "A.send"})).content[0].text
            )
            tree.write({"new.py": FILES["app.py"]})
            for server in (two, one):
                fresh = await server.call_tool("callers", {"symbol": "A.send", "json": True})
                assert [row["path"] for row in fresh.structured_content["results"]] == ["app.py", "new.py"]

            for name, arguments, says in [
                ("callers", {"symbol": "send"}, "symbol:lib.py#B.send"),
                ("callers", {}, "needs symbol"),
                ("callers", {"name": "send"}, "It takes: symbol"),
                ("callers", {"symbol": "main", "limit": "all"}, "whole number"),
            ]:
                refused = await one.call_tool(name, arguments)
                assert refused.is_error
                assert says in refused.content[0].text

            with pytest.raises(MCPError, match="no tool 'clean'") as unknown:
                await one.call_tool("clean", {})
            assert unknown.value.code == types.INVALID_PARAMS

            wide = await one.call_tool("show", {"symbols": [f"function_with_a_long_name_{n}" for n in range(50)]})
            assert len(wide.content[0].text) <= MAX_ANSWER_CHARS

            with tree.index.lock():
                tree.write({"newer.py": FILES["app.py"]})
                heard = asyncio.Event()

                async def on_progress(*_):
                    heard.set()

                waiting = asyncio.create_task(one.call_tool("refs", {"symbol": "A"}, progress_callback=on_progress))
                await asyncio.wait_for(heard.wait(), 60)
            assert "newer.py" in (await waiting).content[0].text

    asyncio.run(talk())


def test_it_starts_and_ends_although_its_index_never_comes(tree):
    tree.write(FILES).commit().run("index")
    tree.write({"new.py": FILES["app.py"]})
    with (
        tree.index.lock(),
        subprocess.Popen(tree.command("mcp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        server.stdin.write(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}).encode() + b"\n"
        )
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "callsite"
        assert server.communicate(timeout=60)[0] == b""


def test_it_ends_with_its_parent_although_its_input_stays_open(tree):
    host = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE).stdout.readline()"
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", host, *tree.command("mcp")], **pipes) as parent:
        parent.stdin.write(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}).encode() + b"\n"
        )
        parent.stdin.flush()
        # The server holds the other end of this pipe, so it reaches its end only when the server is gone.
        assert parent.stderr.read() == b""


WRITES = {
    "rename": {"symbol": "main", "new_name": "start", "dry_run": False},
    "node": {"action": "create", "type": "decision", "name": "Late"},
}


def test_a_call_that_is_cancelled_before_it_writes_does_not_write(tree):
    tree.write(FILES).commit()

    async def talk():
        async with client(tree) as server:
            tools = (await server.list_tools()).tools
            assert {tool.name for tool in tools if not tool.annotations} == WRITES.keys()
            for name, arguments in WRITES.items():
                await server.call_tool("refs", {"symbol": "A"})
                tree.write({f"before_{name}.py": ""}).commit()
                with tree.index.lock():
                    heard = asyncio.Event()

                    async def on_progress(*_, heard=heard):
                        heard.set()

                    waiting = asyncio.create_task(server.call_tool(name, arguments, progress_callback=on_progress))
                    await asyncio.wait_for(heard.wait(), 60)
                    waiting.cancel()
                    await asyncio.wait([waiting])
                    with pytest.raises(MCPError):
                        await server.call_tool("nothing", {})  # by its answer, the cancellation has been read
                await server.call_tool("refs", {"symbol": "A"})  # waits for the cancelled call to end
                assert tree.git("status", "--porcelain") == ""
                assert not (await server.call_tool(name, arguments)).is_error
                assert tree.git("status", "--porcelain") != ""

    asyncio.run(talk())


def test_a_rename_whose_client_goes_away_does_not_write(tree):
    tree.write(FILES).commit().run("index")
    tree.write({"new.py": ""}).commit()
    call = {"name": "rename", "arguments": WRITES["rename"], "_meta": {"progressToken": 1}}
    messages = [
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    with subprocess.Popen(tree.command("mcp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        with tree.index.lock():
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            assert any("notifications/progress" in line for line in server.stdout)
            server.stdin.close()
            assert any("error" in json.loads(line) for line in server.stdout)
        assert server.wait(60) == 0
    assert tree.git("status", "--porcelain") == ""


def test_the_server_waits_for_a_write_that_has_begun_and_then_lets_none_begin():
    gate = WriteGate(os.getppid())
    leaving = threading.Thread(target=gate.close)
    with gate.call(threading.Event()) as is_cancelled:
        assert not is_cancelled()
        leaving.start()
        leaving.join(0.1)
        assert leaving.is_alive()
    leaving.join()
    with gate.call(threading.Event()) as is_cancelled:
        assert is_cancelled()
    with WriteGate(host=os.getpid()).call(threading.Event()) as is_cancelled:
        assert is_cancelled()


@pytest.fixture
def projects(make_tree):
    return [make_tree().write({f"a b/{name}.py": "def where(): ...\n"}).commit().root for name in ("one", "two", "own")]


@pytest.mark.filterwarnings("ignore:The roots capability is deprecated")
@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_it_serves_the_clients_root_and_follows_a_change(projects, mode):
    one, two, own = projects
    folders = [one / "a b"]

    async def talk():
        async with client_with_roots(folders, own, mode) as server:

            async def after_change(*roots):
                folders[:] = roots
                if mode == "legacy":
                    await server.send_roots_list_changed()
                return await shown(server)

            await server.list_tools()
            assert "a b/one.py" in await shown(server)
            assert not (own / ".callsite").exists()
            assert "two.py" in await after_change(one / "gone", two)
            several = await after_change(one, own)
            assert "own.py" in several and f"leaves out the client's root {one}" in several
            assert "own.py" in await after_change(own.parent)
            assert "own.py" in await after_change()
            if mode == "legacy":
                assert "own.py" in await after_change("broken")

    asyncio.run(talk())


def test_a_given_root_wins_even_if_it_is_the_current_folder(projects):
    one, _, own = projects

    async def talk():
        async with client_with_roots([one], own, "auto", "--root", ".") as server:
            assert "own.py" in await shown(server)

    asyncio.run(talk())


def test_a_json_answer_carries_its_warnings_beside_its_own_fields(tree):
    tree.write({"core/lib.py": FILES["lib.py"], "web/app.py": FILES["app.py"]}).commit()
    question = {"symbol": "A.send", "json": True}

    async def talk():
        async with client(tree) as server:
            whole = await server.call_tool("callees", question)
            tree.git("sparse-checkout", "set", "core")
            return whole, await server.call_tool("callees", question)

    whole, sparse = asyncio.run(talk())
    assert "warnings" not in whole.structured_content
    assert json.loads(sparse.content[0].text) == sparse.structured_content
    (warning,) = sparse.structured_content.pop("warnings")
    assert "not checked out: web/" in warning
    assert sparse.structured_content == json.loads(tree.run("callees", "A.send", "--json").out)


def test_no_result_has_a_field_that_the_warnings_would_replace():
    assert not [operation.name for operation in all_operations() if WARNINGS_FIELD in result_fields(operation)]
