"""The conventions of TypeScript and JavaScript, and of the Vue and Svelte components that hold them."""

from __future__ import annotations

import os

from callsite.languages.conventions import Conventions
from callsite.languages.typescript.specifiers import ALIASING_CONFIGS, REQUIRED, TYPES_ONLY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.languages.excerpts import Excerpt
    from callsite.languages.flow_lowering import Lowering
    from callsite.languages.projects import Command, Importer, Package
    from callsite.languages.reflection import Reflection
    from callsite.languages.respellings import Respelling
    from callsite.languages.suites import Project, Symbol, Test


_GRAMMARS = {
    "js": ("tree_sitter_javascript", "language"),
    "ts": ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
}


class _Script(Conventions):
    """What all four languages share."""

    family = "javascript"
    declaration_suffixes = (".d.ts", ".d.mts", ".d.cts")
    minified_suffixes = (".min.js", ".min.mjs", ".min.cjs")
    folder_modules = ("index", "mod")
    library_folders = ("node_modules",)
    flow_registry = os.path.join(os.path.dirname(__file__), "flow.toml")

    keywords = (
        "arguments await break case catch class const continue debugger default delete do else enum eval export "
        "extends false finally for function if implements import in instanceof interface let new null package private "
        "protected public return static super switch this throw true try typeof undefined var void while with yield"
    )
    name_marks = r"^#|\$"
    word_start = r"(?<![\w$#])"
    word_end = r"(?![\w$#])"
    merges_kinds = True

    special_names = r"\[Symbol\.\w+\]"
    ambient_names = r'"[^"]*"\..*'
    fixed_names = "constructor|prototype|__proto__"
    implicit_methods = r"toString|toLocaleString|toJSON|valueOf|then|next|return|throw|ng[A-Z].*|\[.*"
    protocol_methods = "handleEvent write read close abort start pull cancel transform flush length"
    harmless_bases = {
        "Object": "hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString",
        "(Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error": "message name stack cause errors",
        "Map": "clear delete entries forEach get has keys set size values",
        "Set": "add clear delete difference entries forEach has intersection isDisjointFrom isSubsetOf isSupersetOf "
        "keys size symmetricDifference union values",
        "Array": "at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap "
        "forEach from includes indexOf join keys lastIndexOf length map of pop push reduce reduceRight reverse shift "
        "slice some sort splice toLocaleString toReversed toSorted toSpliced unshift values with",
    }
    library_held_bases = r".*Error|Map|Set|Array"
    private_names = "[_#].*"
    libraries_use_any_member = True
    plain_libraries = (
        r"(JSON|Promise|Error|expect|assert|jest|vi|(node:)?(assert|util|test)|vitest|chai|@jest/\w+)([./(].*)?"
    )
    plain_decorators = "Injectable Component Inject bind"
    decorators_run = True
    functions_are_found_in_modules = True
    silent_enum_bases = ""
    decorators_get_names = True
    builtin_packages = (
        "globalThis", "Array", "ReadonlyArray", "Boolean", "Error", "Function", "Map", "Math", "Number", "Object",
        "Promise", "RegExp", "Set", "String", "Symbol", "WeakMap", "WeakSet",
    )  # fmt: skip

    is_duck_typed = True
    has_object_literals = True
    module_getters = (
        r"\b(globalThis|window|self|global|eval)\b|\b(exports|this|module)\s*([,);}]|$)|\brequire\.|\bimport\.meta\.glob"
        r"|\b(require|import)\((?!\s*[\"'][^\"']*[\"']\s*\))"
    )
    type_test = r"\binstanceof\s+[\w.]*$"

    name_readers = ("name",)
    looks_up_by_subscript = True
    evaluators = f"{Conventions.evaluators}|Function|setTimeout"
    tool_comment = r"@(type|typedef|extends)\b"
    directive_comment = r"\A#!|/// *<reference|@(jsx|ts-|flow\b|(jest|vitest)-environment|vite-ignore)|webpack[A-Z]"
    ignores_extra_arguments = True
    line_ends_statement = quotes_are_alike = True
    type_checker_ignore = r"@ts-(?:ignore|expect-error)|\bas any\)\.|\(<any>"
    unchecked_declaration = r"\b(?:const|let|var)\s+([\w$]+)\s*:\s*any\b"
    type_checker_off = r"\s*//\s*@ts-nocheck\b"

    runs_on_import = True
    checks_imports = True
    dynamic_export = r"(?!\s*(//|\*( |$))).*\bexports ?[.\[,)=]"
    native_suffixes = (".node", ".so", ".c", ".cc", ".cpp", ".rs")

    manifests = ("package.json", "pnpm-workspace.yaml", *ALIASING_CONFIGS)
    release_marks = package_manifests = ("package.json",)
    naming_manifest = "package.json"
    imported_only_paths = r"(.*/)?((components|lib|utils|helpers)/.*|use[A-Z]\w*)\.[jt]sx?"

    def reflection(self) -> Reflection | None:
        from callsite.languages.typescript.reflection import REFLECTION

        return REFLECTION

    def load(self) -> Language:
        from callsite.languages.typescript.language import language

        return language(self)

    def is_own_module(self, specifier: str, importer: Importer) -> bool:
        from callsite.languages.typescript.locator import is_under_known_alias

        return is_under_known_alias(specifier, importer)

    def written_specifier(self, specifier: str) -> str:
        return specifier.removesuffix(TYPES_ONLY).removesuffix(REQUIRED)

    def is_manifest(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        is_config = name.endswith(".json") and ("tsconfig" in path or "jsconfig" in name or "typescript-config" in path)
        return is_config or name in self.manifests

    def package_name(self, manifest: str) -> str | None:
        from callsite.languages.typescript.manifests import package_name

        return package_name(manifest)

    def offers_nothing(self, path: str, text: str, manifest: str) -> bool:
        from callsite.languages.typescript.manifests import parse_json

        follows_package = path.endswith((".js", ".jsx", ".ts", ".tsx")) and not path.endswith(".d.ts")
        return follows_package and "export" not in text and parse_json(manifest).get("type") == "module"

    def is_application(self, manifest: str) -> bool:
        from callsite.languages.typescript.manifests import is_application

        return is_application(manifest)

    def needs_installing(self, package: str) -> bool:
        from callsite.languages.typescript.packages import built_in

        is_virtual = package.startswith(("#", "$")) or ":" in package
        # Node has these only as `node:test` and the like, and outside names leave that prefix out.
        return not (is_virtual or built_in(package) or package in ("sea", "sqlite", "test"))

    def offered_packages(self, path: str, text: str, sources: Callable[[str], Iterable[str]]) -> Iterable[Package]:
        from callsite.languages.typescript.manifests import offered_packages

        return offered_packages(path, text)

    def installed_commands(self, file_name: str, text: str) -> Iterable[Command]:
        from callsite.languages.typescript.manifests import installed_commands

        return installed_commands(text)

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.typescript.suites import find_tests

        return find_tests(files, project)


class _Module(_Script):
    """A file that holds nothing but code."""

    import_order_matters = True
    lists_module_members = True

    def flow_lowering(self) -> type[Lowering] | None:
        from callsite.languages.typescript.flow import ScriptLowering

        return ScriptLowering


class JavaScript(_Module):
    name = "javascript"
    suffixes = (".js", ".jsx", ".mjs", ".cjs")
    file_names = ("Jakefile",)
    interpreters = "node|nodejs|zx|qjs|gjs"
    document_suffixes = (
        ".html", ".htm", ".xhtml", ".jinja", ".jinja2", ".j2", ".djhtml", ".njk", ".twig", ".liquid", ".hbs",
        ".handlebars", ".mustache", ".ejs", ".gohtml", ".tmpl", ".tpl", ".jsp", ".ftl", ".cshtml",
    )  # fmt: skip
    document_marks = ("<script", "javascript:", r"on(?<!\won)[a-z]{3,}+\s*=")
    grammar = _GRAMMARS["js"]

    command_manifests = ("package.json",)

    def is_script(self, path: str, text: str) -> bool:
        return not any(mark in text for mark in ("export", "window", "document"))  # a browser's script has a page

    def excerpt(self, path: str, text: str) -> Excerpt | None:
        if not path.lower().endswith(self.document_suffixes):
            return None
        from callsite.languages.typescript.pages import code_of

        return code_of(text)


class TypeScript(_Module):
    name = "typescript"
    suffixes = (".ts", ".tsx", ".mts", ".cts")
    interpreters = "deno|bun|tsx|ts-node(-.*)?|vite-node"
    grammar = _GRAMMARS["ts"]

    checks_arguments = True
    void_is_optional = True
    erases_type_imports = True

    def code_in(self, path: str, source: bytes) -> tuple[bytes, tuple[str, str]]:
        return source, _GRAMMARS["tsx"] if path.endswith(".tsx") else self.grammar


class _Component(_Script):
    """A file of markup, with its code in script blocks."""

    has_markup = True
    grammar = _GRAMMARS["js"]

    def code_in(self, path: str, source: bytes) -> tuple[bytes, tuple[str, str]]:
        from callsite.languages.typescript.components import scripts_of

        code, dialect = scripts_of(source)
        return code, _GRAMMARS[dialect]


class Vue(_Component):
    name = "vue"
    suffixes = (".vue",)

    def respellings(self, text: str, old: str, new: str) -> Iterable[Respelling]:
        from callsite.languages.typescript.spellings import in_vue

        return in_vue(text, old, new)


class Svelte(_Component):
    name = "svelte"
    suffixes = (".svelte",)

    def respellings(self, text: str, old: str, new: str) -> Iterable[Respelling]:
        from callsite.languages.typescript.spellings import in_svelte

        return in_svelte(text, old, new)


DECLARED = (TypeScript(), JavaScript(), Vue(), Svelte())
