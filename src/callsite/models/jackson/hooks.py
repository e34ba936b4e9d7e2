"""What Jackson's mapper reads and writes."""

from __future__ import annotations

import re

from callsite.facts.expressions import Invocation
from callsite.facts.files import Site
from callsite.models.java_types import TabledResults, class_argument, classes_named
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows

_READERS = r".*Mapper\.(readValue|convertValue|treeToValue)"
_CONVERTERS = re.compile(rf"{_READERS}|.*\.(writeValue\w*|valueToTree)")


class JacksonHooks(TabledResults):
    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        for argument in call.arguments if _CONVERTERS.fullmatch(callee) else ():
            values = evaluation.evaluate(rows.w, rows.unit, argument)
            rows.serialises(classes_named(values) or values, site, callee)


HOOKS = JacksonHooks({_READERS: class_argument})
