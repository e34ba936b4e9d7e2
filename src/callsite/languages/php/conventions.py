"""The conventions of PHP."""

from __future__ import annotations

import re

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.languages.excerpts import Excerpt
    from callsite.languages.reflection import Reflection
    from callsite.languages.suites import Project, Symbol, Test


class Php(Conventions):
    name = family = "php"
    suffixes = (".php", ".phtml")
    interpreters = "php(-cli|-cgi)?"
    grammar = ("tree_sitter_php", "language_php")

    keywords = (
        "abstract and array as break callable case catch class clone const continue declare default do echo else "
        "elseif empty eval exit extends false final finally fn for foreach function global goto if implements include "
        "instanceof insteadof interface isset list match namespace new null or parent print private protected public "
        "readonly require return self static switch throw trait true try unset use var while xor yield"
    )
    word_start = r"(?<![\w$])"
    word_end = r"(?![\w$])"
    ignores_case = True
    class_names_file = ".php"
    class_loader_manifest = "composer.json"

    special_names = r"__\w+"
    module_hooks = ".*Test"
    member_hooks = "setUp.*|tearDown.*"
    harmless_bases = {
        "(Runtime|Logic|InvalidArgument|UnexpectedValue|Domain|Length|Range|OutOfRange|OutOfBounds|Overflow|Underflow"
        "|BadFunctionCall|BadMethodCall)?Exception|(Type|Value)?Error": "message code file line getMessage getCode "
        "getFile getLine getPrevious getTrace getTraceAsString",
    }
    bases_register = True
    libraries_use_any_member = True
    plain_libraries = r"(?!call_user_func)\w+|PHPUnit\b.*"
    plain_decorators = "Override Test DataProvider Deprecated ReturnTypeWillChange AllowDynamicProperties Attribute"
    library_held_bases = r".*(Exception|Error)"
    builtin_packages = ("Error",)

    is_duck_typed = True
    type_test = r"\binstanceof\s+[\w.]*$"

    forwarding_methods = "__call"
    directive_comment = r"@([A-Z]|(test|testWith|dataProvider|depends|before|after|group|requires|runIn)\w*\b)"
    tool_comment = r"@(type|extends|dataProvider|depends)\b"

    manifests = release_marks = ("composer.json",)

    test_file = r".*[a-z]Tests?\.php"

    def reflection(self) -> Reflection | None:
        from callsite.languages.php.reflection import REFLECTION

        return REFLECTION

    def load(self) -> Language:
        from callsite.languages.php.language import language

        return language(self)

    def excerpt(self, path: str, text: str) -> Excerpt | None:
        if not path.lower().endswith(".blade.php"):
            return None
        from callsite.languages.php.blade import code_of

        return code_of(text)

    def other_spellings(self, name: str, language: str) -> str | None:
        """Functions and classes are found in any case."""
        escaped = re.escape(name)
        return rf"(?<![\w$])(?!{escaped}\b)(?i:{escaped})(?=\(|::)"

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.php.suites import find_tests

        return find_tests(files, project)


DECLARED = (Php(),)
