"""How Go reaches symbols without naming them. A value that is given to `reflect` is handed over like any other."""

from callsite.languages.reflection import Reflection

REFLECTION = Reflection(inert_calls=r"builtin\..*|(strings|strconv|slices|maps|sync|time|math|testing)[./].*")
