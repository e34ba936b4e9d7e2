"""The conventions of C and C++."""

from __future__ import annotations

import re

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.facts.language import Language
    from callsite.languages.reflection import Reflection


_MIN_PASTED_CHARS = 2
"""A shorter piece of a name would fit nearly any."""


class _Family(Conventions):
    """What both share. A header may serve both, so a name must be good in either."""

    family = "c"

    keywords = (
        "auto break case char const continue default do double else enum extern float for goto if inline int long "
        "register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while "
        "bool true false NULL asm typeof alignas alignof and and_eq bitand bitor catch class compl concept const_cast "
        "consteval constexpr constinit co_await co_return co_yield decltype delete dynamic_cast explicit export "
        "friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
        "reinterpret_cast requires static_assert static_cast template this thread_local throw try typeid typename "
        "using virtual wchar_t xor xor_eq"
    )

    special_names = r"~\w+|operator\W.*"
    binding_modifiers = 'extern "C"'
    macros_spell_arguments = True
    is_linked_by_name = True
    silent_enum_bases = ""
    libraries_use_any_member = True
    plain_libraries = r"std\..*|\w+"
    plain_decorators = "constructor destructor used section cleanup likely unlikely fallthrough"
    inert_decorators = (
        "nodiscard warn_unused_result noreturn maybe_unused unused deprecated always_inline noinline cold hot pure "
        "const malloc nonnull nothrow format packed aligned no_unique_address"
    )
    fixed_names = "main"
    module_hooks = "PyInit_.*|Java_.*|w?(Win|Dll)Main"
    implicit_methods = (
        "begin|end|await_(ready|suspend|resume)|get_return_object|(initial|final)_suspend|return_(void|value)"
        "|yield_value|unhandled_exception|promise_type|iterator_category|is_transparent"
    )
    protocol_methods = (
        "swap get lock unlock try_lock lock_shared unlock_shared size data empty cbegin cend rbegin rend push_back "
        "push_front pop_back insert front back allocate deallocate min max value_type result_type difference_type "
        "pointer reference iterator const_iterator size_type"
    )

    declaring_makes_value = True

    directive_comment = r"\A# *error"
    preprocessor_mark = "#"
    overrides_match_exactly = True

    manifests = ("compile_commands.json",)

    def reflection(self) -> Reflection | None:
        from callsite.languages.c.reflection import REFLECTION

        return REFLECTION

    def load(self) -> Language:
        from callsite.languages.c.language import language

        return language(self)

    def other_spellings(self, name: str, language: str) -> str | None:
        """A macro can paste a name together."""
        cuts = range(_MIN_PASTED_CHARS, len(name))
        if not cuts:
            return None
        starts = "|".join(re.escape(name[:cut]) for cut in cuts)
        ends = "|".join(re.escape(name[-cut:]) for cut in cuts)
        return rf"\b({starts})\s*##|##\s*({ends})\b"


class Cpp(_Family):
    name = "cpp"
    suffixes = (".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".inl", ".tpp", ".cppm", ".ixx")
    grammar = ("tree_sitter_cpp", "language")


class C(_Family):
    name = "c"
    suffixes = (".c", ".h")
    grammar = ("tree_sitter_c", "language")

    def code_in(self, path: str, source: bytes) -> tuple[bytes, tuple[str, str]]:
        return source, Cpp.grammar if path.endswith(".h") else self.grammar


DECLARED = (C(), Cpp())
