"""`callsite ask`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, TypedDict

from callsite.features.ask.intents import EXAMPLES, Intent, intent_of
from callsite.features.ask.subjects import candidates
from callsite.features.changes.impact import impact
from callsite.features.flow.flow import flow
from callsite.features.search.meanings import SEMANTIC, closeness
from callsite.features.unused.unused import unused
from callsite.graph.results import Described
from callsite.operations.declaration import ANYWHERE, Operation, operation
from callsite.operations.session import Session
from callsite.queries.neighbours.callees import callees
from callsite.queries.neighbours.deps import deps
from callsite.queries.neighbours.implementors import implementors
from callsite.queries.outlines.overview import overview
from callsite.queries.outlines.show import show
from callsite.queries.uses.callers import callers
from callsite.queries.uses.refs import refs
from callsite.queries.walks.path import path
from callsite.queries.walks.trace import trace
from callsite.schema.refusals import Refusal
from callsite.text.command_lines import command_line
from callsite.text.lines import rendered

MAX_QUESTION_CHARS = 500

_ASKABLE: list[Operation] = [
    callees,
    callers,
    deps,
    flow,
    impact,
    implementors,
    overview,
    path,
    refs,
    show,
    trace,
    unused,
]
_BY_NAME = {one.name: one for one in _ASKABLE}


class Asked(TypedDict):
    """The answer of `ask`. `answer` is what `command` gave, and `alternatives` are other symbols that may be meant."""

    question: str
    operation: str
    command: str
    subjects: list[Described]
    alternatives: list[Described]
    answer: Any


def _text(asked: Asked) -> Iterator[str]:
    yield f"$ {asked['command']}"
    yield from rendered(_BY_NAME[asked["operation"]].text, asked["answer"])
    if asked["alternatives"]:
        yield "The words may also mean: " + ", ".join(one["selector"] for one in asked["alternatives"])


@operation(
    "ask",
    arguments={"question": 'In English: "which functions call the authentication service?"', "semantic": SEMANTIC},
    text=_text,
    scope=ANYWHERE,
)
def ask(session: Session, question: str, *, semantic: bool = False) -> Asked:
    """Answer a question in plain words: find the symbol that it means, run the fitting command, and print both."""
    if len(question) > MAX_QUESTION_CHARS:
        raise Refusal("limit_exceeded", f"a question has at most {MAX_QUESTION_CHARS} characters")
    intent = intent_of(question)
    if intent is None:
        forms = [{"source": example} for example in EXAMPLES]
        raise Refusal("not_understood", "that is no question that I know. Try `callsite search`, or one like:", forms)
    name, flags = ("impact", {"tests": True}) if intent.operation == "tests" else (intent.operation, {})
    chosen = _BY_NAME[name]
    session.check_scope(chosen)
    meant = (
        []
        if name == "flow"
        else [found for topic in intent.topics if (found := _meant(session, intent, topic, semantic))]
    )
    selectors = intent.topics if name == "flow" else [found[0]["selector"] for found in meant]
    arguments = dict(zip((one.name for one in chosen.parameters if one.positional), selectors, strict=False))
    scope = [word for key, value in session.scope.items() for word in (f"--{key}", value)]
    return {
        "question": question,
        "operation": name,
        "command": command_line(["callsite", name, *selectors, *(f"--{flag}" for flag in flags), *scope]),
        "subjects": [found[0] for found in meant],
        "alternatives": [other for found in meant for other in found[1:]],
        "answer": chosen.function(session, **chosen.checked(arguments | flags)),
    }


def _meant(session: Session, intent: Intent, topic: str, semantic: bool) -> list[Described]:
    """Returns what the words may mean. An empty result means the whole repository, if the operation takes that."""
    found = candidates(session.reads, topic, intent.operation, partial(closeness, session) if semantic else None)
    if intent.operation in ("overview", "unused"):
        return [node.described() for node in found[:1] if node.is_place]
    if not found:
        raise Refusal("not_understood", f'I took this for `{intent.operation}`, but no symbol fits "{topic}". Name one')
    return [node.described() for node in found]
