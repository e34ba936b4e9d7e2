"""Which operation a question asks for. The first form that fits decides, and its groups hold what is asked about."""

from __future__ import annotations

import re
from typing import NamedTuple

_RUN = r"(?:call|invok|run|execut|trigger|construct|instantiat|creat|build)\w*"
_RUN_BY = r"(?:called|invoked|run|executed|triggered|constructed|instantiated|created|built|made)"
_USE = r"(?:us(?:e|es|ing)|referenc\w+|refers? to|mentions?|reads?|writes?|sets?|touch\w*|access\w*|needs?)"
_USED = r"(?:used|referenced|mentioned|accessed|imported|needed)"
_DERIVE = r"(?:implement\w*|extend\w*|subclass\w*|overrid\w+|overload\w*|inherit\w*|deriv\w+)"
_CHANGE = r"(?:chang|remov|delet|renam|modif|edit|touch|refactor|drop|rewrit|alter)\w*"
_REACH = r"(?:end up |eventually |ever |come to )?(?:reach\w*|call\w*|get to|lead to)"
_TRACE = r"(?:trace|call (?:tree|graph) (?:of|for)|(?:walk|step) (?:me |us )?through)"
_SHOW = r"(?:show|find|locate|open|display|explain|describe|(?:definition|source|signature) of)"
_DEFINED = r"(?:defined|declared|implemented|written|handled|live|work)"
_DEAD = r"(?:\b(?:dead|unused|unreachable)\b|never (?:used|called)|not (?:used|called) anywhere)"
_HEIRS = r"(?:implementations?|implement[oe]rs?|subclasses|subtypes|overrides|children|descendants)"
_WHO = r"(?:who|what|which|anyone|anything|everything|everyone|something)"
_AUX = r"(?:does|do|did|can|will|would)"
_IS = r"(?:is|are|was|gets?|does|do)"

_FORMS = (
    ("unused", rf"{_DEAD}(?:.*?\b(?:in|under) (.+))?"),
    ("flow", r"\b(?:can|does|could|will) (.+?) (?:ever )?(?:flow|leak)\w* (?:to|into|through) (.+)"),
    ("path", r"\b(?:get|go|path|way|chain|route|lead)\b.*?\bfrom (.+?) to (.+)"),
    ("path", r"\b(?:path|chain|connection|link)s? between (.+?) and (.+)"),
    ("path", rf"\b(?:how|why) {_AUX} (.+?) {_REACH} (.+)"),
    ("path", rf"^{_AUX} (.+?) {_REACH} (.+)"),
    ("impact", rf"\bif (?:\w+ ){{1,3}}?{_CHANGE} (.+?)(?:,.*| what .*)?$"),
    ("impact", rf"\bif (.+?) (?:is |are |were |was |gets? )?{_CHANGE}(?:,.*)?$"),
    ("impact", rf"\b(?:safe|ok|okay|risky|dangerous) to {_CHANGE} (.+)"),
    ("impact", rf"\b(?:impact|blast radius|affected|consequences?|dependents) (?:of|by) (?:a )?(?:{_CHANGE} )?(.+)"),
    ("impact", rf"\b{_WHO}\b(?: \w+){{0,2}}? (?:depends?|rel(?:y|ies)) (?:up)?on (.+)"),
    ("tests", r"\b(?:tests?|specs?) (?:\w+ ){0,4}?(?:for|covers?|exercises?|of) (.+)"),
    ("implementors", rf"\b{_HEIRS} of (.+)"),
    ("implementors", rf"\b{_WHO}\b(?: (?!{_IS}\b)\w+){{0,2}}? {_DERIVE} (?:from )?(.+)"),
    ("implementors", rf"\bwhere {_IS} (.+?) (?:overridden|subclassed|extended)$"),
    ("deps", rf"\b{_AUX} (.+?) (?:import|depend on|depend upon|rely on|require)$"),
    ("deps", r"\b(?:dependencies|imports) of (.+)"),
    ("deps", rf"\b{_WHO}\b(?: \w+){{0,2}}? imports? (.+)"),
    ("callees", rf"\b{_AUX} (.+?) (?:call|invoke|use)$"),
    ("callees", r"\b(?:callees of|(?:called|invoked|used) (?:by|from|in)|calls (?:made )?(?:by|in|from)) (.+)"),
    ("trace", r"\bwhat (?:happens|runs|goes on) (?:when|on|during|in|inside|after|if) (.+)"),
    ("trace", rf"\b{_AUX} (.+?) (?:run|execute|trigger)$"),
    ("trace", rf"\b{_TRACE} (.+?)(?: runs| does| calls)?$"),
    ("callers", r"\b(?:callers?|call ?sites?|invocations?|calls) (?:of|for|to) (.+)"),
    ("callers", rf"\b(?:where|when|how) {_IS} (.+?) (?:being |get )?{_RUN_BY}(?: from)?$"),
    ("refs", r"\b(?:uses|usages?|users|references|refs|mentions) (?:of|for|to) (.+)"),
    ("refs", rf"\b(?:where|when|how)?\b ?{_IS} (.+?) (?:being |still |ever )?{_USED}(?: anywhere)?$"),
    ("overview", r"\b(?:overview|tour|map|outline|architecture|structure|layout|summary) (?:of|for) (.+)"),
    ("overview", r"\b(?:overview|architecture|entry points?|where (?:do|should) \w+ (?:start|begin))\b()"),
    ("overview", r"\bwhat(?:'s| is) in(?:side)? (.+)"),
    ("overview", rf"\bhow {_IS} (.+?) (?:organi[sz]ed|structured|laid out)"),
    ("callers", rf"\b{_WHO}\b(?: (?!{_IS}\b)\w+){{0,2}}? (?:is |are )?(?:call|invok|instantiat)\w* (.+)"),
    ("refs", rf"\b{_WHO}\b(?: (?!{_IS}\b)\w+){{0,2}}? (?:is |are )?{_USE} (.+)"),
    ("callers", rf"^who (?:{_RUN} )?(.+)"),
    ("show", rf"\b(?:where|how) {_IS} (?:we |it |i |you )?(.+?)(?: {_DEFINED})?$"),
    ("show", rf"\b{_SHOW} (?:me |us )?(.+)"),
    ("show", rf"\bwhat(?:'s| {_IS}) (.+?)(?: do| for| return| look like)?$"),
    ("show", r"\b(?:which|what) (?:function|method|class|code|module|type|file)s? (.+)"),
)  # fmt: skip
EXAMPLES = (
    "who calls X", "where is X used", "what does X call", "what breaks if I change X", "which tests cover X",
    "how does X reach Y", "what happens when X", "what implements X", "what does FILE import", "where is X defined",
    "is there dead code", "give me an overview of FOLDER", "can ENV::TOKEN leak to NETWORK::*",
)  # fmt: skip


class Intent(NamedTuple):
    """What a question asks.

    `operation` is a command's name or `tests`, and `topics` are the words for its selectors.
    """

    operation: str
    topics: list[str]


def intent_of(question: str) -> Intent | None:
    text = " ".join(question.replace("’", "'").split()).rstrip("?!. ")
    for operation, form in _FORMS:
        if found := re.search(form, text, re.IGNORECASE):
            return Intent(operation, [(topic or "").strip(" ,") for topic in found.groups()])
    return None
