"""The Ruby of an ERB template."""

from __future__ import annotations

import re

from callsite.languages.excerpts import Excerpt

_TAG = re.compile(r"<%(?![%#])(?:==?|-)?(?P<code>(?:(?!<%).)*?)-?%>", re.DOTALL)
_VIEW = "(yield)"
"""A value of which nothing is known. Whatever renders the template chooses its `self`."""


def code_of(text: str) -> Excerpt:
    """Returns the tags' code, each on a line of its own. A block may open in one tag and close in another."""
    template = Excerpt(text)
    template.glue(f"{_VIEW}.instance_eval do\n")
    for tag in _TAG.finditer(text):
        template.copy(*tag.span("code"))
        template.glue("\n")
    template.glue("end\n")
    return template
