"""The conventions of C#."""

from __future__ import annotations

from callsite.languages.conventions import OWNER, Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.facts.language import Language


class CSharp(Conventions):
    name = family = "csharp"
    suffixes = (".cs",)
    grammar = ("tree_sitter_c_sharp", "language")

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
    publishing_decorators = "DllImport DllImportAttribute"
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
    library_held_bases = r".*Exception"

    overriding_marks = r"public|override|\.$"

    lookup = rf"{OWNER}\.Get(?:Method|Property)\(\s*(?P<name>)"
    receivers = ("this", "GetType()")

    test_file = r".*[a-z]Tests?\.cs"

    def is_manifest(self, path: str) -> bool:
        return path.endswith(".csproj")

    def load(self) -> Language:
        from callsite.languages.csharp.language import language

        return language(self)


DECLARED = (CSharp(),)
