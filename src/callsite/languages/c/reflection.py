"""How C++ reaches symbols without naming them: a library's template uses the members of what it is given."""

from callsite.languages.reflection import Reflection

REFLECTION = Reflection(hands_over_type_arguments=True)
