"""What supertest and superagent request."""

from __future__ import annotations

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given
from callsite.models.patterns import VERB
from callsite.models.script_requests import FIRST, VERBS
from callsite.schema.vocabulary import Manner

_VERBS = f"{VERBS} del"


def _base(call: Given) -> list[str]:
    """In the place of an application it may be given the URL of one."""
    return [text for text in call.argument(FIRST).texts() if text != HOLE]


SUPERTEST = Client(
    "supertest",
    ("supertest",),
    (
        Call(". agent", makes="superagent", application=FIRST, base=_base),
        Call("Agent SuperTest SuperAgentTest TestAgent", makes="superagent"),
        Call(_VERBS, on="superagent", url=FIRST, method=VERB),
    ),
    Manner.IN_PROCESS,
)
SUPERAGENT = Client(
    "superagent",
    ("superagent",),
    (Call("agent", makes="superagent"), Call(_VERBS, url=FIRST, method=VERB)),
)
