"""The conventions of C#."""

from __future__ import annotations

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.languages.reflection import Reflection
    from callsite.languages.suites import Project, Symbol, Test


class CSharp(Conventions):
    name = family = "csharp"
    suffixes = (".cs",)
    grammar = ("tree_sitter_c_sharp", "language")

    preprocessor_mark = "#"
    overrides_match_exactly = True
    keywords = (
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do "
        "double else enum event explicit extern false finally fixed float for foreach goto if implicit in int "
        "interface internal is lock long namespace new null object operator out override params private protected "
        "public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true "
        "try typeof uint ulong unchecked unsafe ushort using virtual void volatile while"
    )

    special_names = r"~\w+|operator\W.*"
    entry_functions = ("Main",)
    module_hooks = ".*Controller"
    member_hooks = "Main"
    implicit_methods = (
        "ToString|Equals|GetHashCode|GetEnumerator|MoveNext|Current|GetAwaiter|Deconstruct|Dispose(Async)?"
        "|Configure(Services)?|InvokeAsync"
    )
    protocol_methods = "Add"
    harmless_bases = {
        r"(System\.)?Object": "",
        r"(System\.)?Attribute": "TypeId Match IsDefaultAttribute",
        r"Exception|System\.\w*Exception": "Message StackTrace Source HelpLink Data ParamName GetBaseException "
        "GetObjectData",
    }
    properties_are_data = True
    binding_modifiers = r"\bextern\b"
    bases_register = True
    resources_follow_classes = True
    plain_libraries = r"(System(?!\.(Text\.Json|Xml|Reflection|Activator|Runtime))|Xunit|NUnit|Moq|Assert)\b.*"
    plain_decorators = (
        "Obsolete Fact Theory InlineData Test TestCase TestMethod SetUp TearDown MethodImpl Conditional Pure Flags "
        "AttributeUsage DebuggerStepThrough SuppressMessage ExcludeFromCodeCoverage"
    )
    name_readers = ("Name", "FullName")
    library_held_bases = r".*Exception"

    overriding_marks = r"public|override|\.$"

    test_file = r".*[a-z]Tests?\.cs"

    def reflection(self) -> Reflection | None:
        from callsite.languages.csharp.reflection import REFLECTION

        return REFLECTION

    def is_manifest(self, path: str) -> bool:
        return path.endswith(".csproj")

    def load(self) -> Language:
        from callsite.languages.csharp.language import language

        return language(self)

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.csharp.suites import find_tests

        return find_tests(files, project)


DECLARED = (CSharp(),)
