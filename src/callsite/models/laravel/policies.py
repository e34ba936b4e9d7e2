"""The abilities that an application asks about, and the methods of policies that decide them."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.files import Site
from callsite.models import inflection
from callsite.models.laravel import arrays, classes
from callsite.resolve.model_rows import ModelRows

ASKS = re.compile(r".*\.(authorize|can|cannot|cant)|(.*\.)?Gate\.(allows|denies|check|any|none|inspect)")


def add_question(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """The policy is the one that Laravel discovers for the model. A provider may have registered another."""
    w, unit = rows.w, rows.unit
    subjects = arrays.items(unit, arrays.argument(call, 1, "arguments"))[:1]
    for model in (cls for each in subjects for cls in classes.classes_in(w, unit, each)):
        names = (f"App\\{inner}Policies\\{model.name}Policy" for inner in ("Models\\", ""))
        for policy in classes.named(w, unit, *names):
            for ability in arrays.texts(w, unit, call.arguments[:1]):
                for method in classes.methods(w, policy, "before", inflection.camel(ability)):
                    rows.runs(site, method)
