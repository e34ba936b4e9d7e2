"""The server as a host meets it, through the SDK's own client. Starting one is slow, so a test asks a lot."""

import asyncio
import json
import os
import subprocess
import sys

from mcp import Client, StdioServerParameters

from callsite.shells.mcp.tools import MAX_ANSWER_CHARS, MAX_TOOL_LIST_CHARS

FILES = {
    "lib.py": "class A:\n    def send(self): ...\nclass B:\n    def send(self): ...\n",
    "app.py": "from lib import A\n\ndef main():\n    A().send()\n",
    "wide.py": "".join(f"def function_with_a_long_name_{n}():\n" + f"    print({'1' * 90})\n" * 5 for n in range(50)),
}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def client(tree):
    program, *arguments = tree.command("mcp")
    return Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)))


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
                ("clean", {}, "no tool"),
            ]:
                refused = await one.call_tool(name, arguments)
                assert refused.is_error
                assert says in refused.content[0].text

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
