"""The conventions of Java, and what Kotlin shares with it."""

from __future__ import annotations

import os
import re

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.languages.flow_lowering import Lowering
    from callsite.languages.reflection import Reflection
    from callsite.languages.suites import Project, Symbol, Test


class Jvm(Conventions):
    """What the family shares. Its languages use each other's names, so a name must be good in all of them."""

    family = "jvm"
    flow_registry = os.path.join(os.path.dirname(__file__), "flow.toml")

    keywords = (
        "abstract assert boolean break byte case catch char class const continue default do double else enum extends "
        "false final finally float for fun goto if implements import in instanceof int interface is long native new "
        "null object package private protected public return short static strictfp super switch synchronized this "
        "throw throws transient true try typealias val var void volatile when while yield _"
    )
    name_marks = r"\$"
    class_names_file = ".java"
    manifests = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")

    module_hooks = "main|.*Tests?"
    member_hooks = "main|serialVersionUID|wait|notify|notifyAll|getClass"
    implicit_methods = "toString|equals|hashCode|compareTo|clone|finalize|(read|write)(Object|Resolve|Replace)"
    accessor_names = "(get|is|set)[A-Z].*"
    accessor_signature = r"^[^(]*$|\bset\w+\s*\(|\b(get|is)\w+\s*\(\s*\)"
    binding_modifiers = r"\b(native|operator|external)\b"
    bases_register = True
    resources_follow_classes = True
    partner_suffixes = "MBean MXBean BeanInfo"
    plain_libraries = r"(java|kotlin|org\.(junit|assertj|hamcrest|slf4j|apache\.logging|testng))\.(?!beans|.*reflect).*"
    plain_decorators = (
        "Override SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull VisibleForTesting Test Before After "
        "BeforeEach AfterEach BeforeAll AfterAll ParameterizedTest JvmStatic JvmOverloads JvmInline Throws Suppress "
        "Composable Retention Target Documented Inherited"
    )
    overrides_match_exactly = True
    override_decorator = "Override"
    name_readers = ("getName", "getSimpleName", "simpleName")
    inert_decorators = "SuppressWarnings Deprecated"
    harmless_bases = {
        r"(java\.lang\.|kotlin\.)?(Object|Any|Cloneable|Record|Enum)": "",
        r"(java\.io\.)?Serializable": "readObjectNoData",
        r"(java\.lang|kotlin)\.(\w*Exception|\w*Error|Throwable)|java\.io\.IOException": "message cause getMessage "
        "getLocalizedMessage getCause initCause fillInStackTrace printStackTrace getStackTrace setStackTrace",
    }
    library_held_bases = r".*(Exception|Error|Throwable)"
    builtin_packages = ("java.lang",)

    test_file = r".*[a-z]Tests?\.(java|kt)"

    printers = r".*(System\.(out|err)|PrintStream|PrintWriter)\.print(ln|f)?"
    record_marks = r"\brecord\s+$"
    text_methods = ("toString",)

    def reflection(self) -> Reflection | None:
        from callsite.languages.java.reflection import REFLECTION

        return REFLECTION

    def member_aliases(self, owner: str, name: str) -> Sequence[str]:
        """A template reads an accessor as a property."""
        accessor = re.fullmatch("(?:get|is|set)([A-Z])(.*)", name)
        return (accessor[1].lower() + accessor[2],) if accessor else ()

    def is_implied_member(self, owner_signature: str, name: str) -> bool:
        return name == "value" and "@interface" in owner_signature

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.java.suites import find_tests

        return find_tests(files, project)


class Java(Jvm):
    name = "java"
    suffixes = (".java",)
    grammar = ("tree_sitter_java", "language")

    overriding_marks = "public|protected"
    type_test = r"\binstanceof\s+[\w.]*$"

    checks_arguments = True
    inherits_overloads = True
    root_methods = ("toString", "equals", "hashCode", "clone", "wait", "notify", "getClass")

    def load(self) -> Language:
        from callsite.languages.java.language import language

        return language(self)

    def flow_lowering(self) -> type[Lowering] | None:
        from callsite.languages.java.flow import JavaLowering

        return JavaLowering

    def other_spellings(self, name: str, language: str) -> str | None:
        """Kotlin sees an accessor as a property."""
        accessor = re.fullmatch("[gs]et([A-Z])(.*)", name)
        if accessor is None or language == self.name:
            return None
        return rf"\.{accessor[1].lower()}{re.escape(accessor[2])}\b(?!\()"


DECLARED = (Java(),)
