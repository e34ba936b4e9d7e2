"""Where each agent looks for a project's MCP servers and for its instructions."""

from __future__ import annotations

from typing import NamedTuple


class Agent(NamedTuple):
    settings: str
    servers_key: str
    instructions: str
    next_step: str
    names_type: bool = True
    root_variable: str | None = None
    """What stands for the project's folder, where the server may be started somewhere else."""
    front_matter: str = ""


AGENTS = {
    "claude": Agent(".mcp.json", "mcpServers", "CLAUDE.md", "Start Claude Code here, and approve the server."),
    "codex": Agent(
        ".codex/config.toml",
        "mcp_servers",
        "AGENTS.md",
        "Start Codex here. It reads these settings only in a project that you have marked as trusted.",
        names_type=False,
    ),
    "cursor": Agent(
        ".cursor/mcp.json",
        "mcpServers",
        ".cursor/rules/callsite.mdc",
        "Turn the server on in Cursor's MCP settings.",
        root_variable="${workspaceFolder}",
        front_matter="---\ndescription: When to ask the callsite code graph\nalwaysApply: true\n---\n",
    ),
    "vscode": Agent(
        ".vscode/mcp.json",
        "servers",
        ".github/copilot-instructions.md",
        "VS Code asks whether you trust the server when it first starts it.",
        root_variable="${workspaceFolder}",
    ),
    "gemini": Agent(
        ".gemini/settings.json",
        "mcpServers",
        "GEMINI.md",
        "Start Gemini CLI here. It starts servers only in a folder that you have marked as trusted.",
        names_type=False,
    ),
}
