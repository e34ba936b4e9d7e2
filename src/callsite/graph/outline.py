"""A symbol in one line: its signature, and the first sentence of its documentation."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node
    from callsite.graph.results import Outlined

CHARS_PER_TOKEN = 4
MAX_SIGNATURE_CHARS = 120
MAX_SUMMARY_CHARS = 90


def outlined(node: Node, depth: int = 0, users: int = 0) -> Outlined:
    return {
        **node.described(),
        "signature": signature_of(node),
        "summary": summary_of(node),
        "depth": depth,
        "endLine": node.end_line or None,
        "users": users,
    }


def signature_of(node: Node, most: int = MAX_SIGNATURE_CHARS) -> str:
    signature = re.sub(
        r"(?<=[(\[]) |(?<=\w<) |,? (?=[)\]])|, (?=>)", "", " ".join((node.signature or node.name).split())
    )
    return shortened(_untyped(signature) if len(signature) > most else signature, most)


def _untyped(signature: str) -> str:
    """Drops the parameters' annotations and defaults, since their names say more in less room."""
    kept: list[str] = []
    depth, skipping = 0, False
    for token in re.findall(r"""[-=]>|::|"[^"]*"|'[^']*'|.""", signature):
        depth -= token in (")", "]", "}", ">") and depth > 0
        if depth == 0 or (depth == 1 and token == ","):
            skipping = False
        elif depth == 1 and token in (":", "="):
            skipping = True
        if not skipping:
            kept.append(token)
        depth += token in ("(", "[", "{", "<")
    return "".join(kept).replace(" ,", ",").replace(" )", ")")


def summary_of(node: Node) -> str:
    paragraph = " ".join((node.docstring or "").strip().partition("\n\n")[0].split())
    paragraph = re.sub(r"(?::\w+)*:\w+:`~?([^`]*)`", r"\1", paragraph).replace("``", "`")  # Sphinx's markup
    return shortened(re.split(r"(?<=[a-z)`]{2}\.) ", paragraph, maxsplit=1)[0], MAX_SUMMARY_CHARS)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
