"""The conventions of Go."""

from __future__ import annotations

import os
import re

from callsite.languages.conventions import Conventions
from callsite.languages.go import installation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.facts.locating import LibraryReader, Reader
    from callsite.languages.flow_lowering import Lowering
    from callsite.languages.projects import Importer, Package
    from callsite.languages.reflection import Reflection
    from callsite.languages.suites import Project, Symbol, Test


class Go(Conventions):
    name = family = "go"
    suffixes = (".go",)
    grammar = ("tree_sitter_go", "language")
    flow_registry = os.path.join(os.path.dirname(__file__), "flow.toml")

    library_folders = ("vendor",)
    library_places = (installation.GOROOT, installation.MODULE_CACHE)

    keywords = (
        "break case chan const continue default defer else fallthrough for func go goto if import interface map "
        "package range return select struct switch type var _"
    )
    case_is_meaning = True
    folder_is_scope = True

    fixed_names = "init|main"
    entry_functions = ("main", "init")
    module_hooks = "Example.*"
    implicit_methods = (
        r"String|GoString|Format|LogValue|Error|Unwrap|Is|As|ServeHTTP|(Unm|M)arshal\w+|Scan|Value|Read|Write"
    )
    protocol_methods = (
        "Close Seek ReadAt WriteAt ReadFrom WriteTo WriteString ReadByte WriteByte ReadRune Len Less Swap Push Pop Set "
        "Header WriteHeader Flush Hijack CloseNotify RoundTrip Deadline Done Err Lock Unlock Open Stat Readdir ReadDir "
        "Timeout Temporary Accept Addr Network Handle Enabled Name Size Mode ModTime IsDir Sys Sum Reset BlockSize"
    )
    # An embedded struct never calls a method of the type around it.
    harmless_bases = {r"sync\.(Mutex|RWMutex|WaitGroup|Once)": ""}
    private_names = "[a-z_].*"
    marker_signature = r"\w+\(\)"
    bases_call_back = False
    libraries_use_any_member = True
    plain_libraries = (
        r"(builtin|bufio|bytes|context|encoding|errors|fmt|io|log|os|sort|container/\w+|text/template|html/template"
        r"|net/http|github\.com/stretchr/testify|github\.com/google/go-cmp)([./].*)?"
    )
    builtin_packages = ("builtin",)
    common_interfaces = (
        r"(builtin\.error|io\.\w+er|io/fs\.\w+|fmt\.\w+er|sort\.Interface|context\.Context|net\.(Conn|Listener|Addr)"
        r"|net/http\.(Handler|ResponseWriter|RoundTripper|Flusher|Hijacker|File|FileSystem)"
        r"|encoding[\w/]*\.\w*arshaler)\.\w+"
    )

    declaring_makes_value = True

    directive_comment = r"//(go:|export |\s*\+build |\s*(?i:(unordered )?output:))|#(include|cgo|define)\b"
    line_ends_statement = overrides_match_exactly = True
    counters = ("iota",)
    embedding_words = ("embed",)
    embedding = r"//go:embed (.*)"
    tool_comment = "//(go:|export )"

    checks_arguments = True
    results_spread = True

    checks_imports = True
    missing_package_is_outside = True

    manifests = ("go.mod", "go.work")
    naming_manifest = "go.mod"
    package_manifests = ("go.mod",)

    test_folders = ()
    test_prefixes = ("test", "Test", "Benchmark", "Fuzz", "Example")
    test_hooks = ("TestMain",)

    def reflection(self) -> Reflection | None:
        from callsite.languages.go.reflection import REFLECTION

        return REFLECTION

    def load(self) -> Language:
        from callsite.languages.go.language import language

        return language(self)

    def find_library_place(self, name: str, root: str) -> str:
        return installation.find_goroot(root) if name == installation.GOROOT else installation.find_module_cache()

    def needs_installing(self, package: str) -> bool:
        return "." in package.partition("/")[0]

    def library_roots(self, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
        from callsite.languages.go.installed import library_roots

        return library_roots(folder, project, libraries)

    def flow_lowering(self) -> type[Lowering] | None:
        from callsite.languages.go.flow import GoLowering

        return GoLowering

    def declared_package(self, text: str) -> str | None:
        found = re.search(r"(?m)^package (\w+)", text)
        return found[1] if found else None

    def import_binding(self, name: str) -> str:
        return rf'(?m)^(?:import)?\s+(?:{name} "|"(?:.*/)?{name}"$)'

    def is_own_module(self, specifier: str, importer: Importer) -> bool:
        from callsite.languages.go.locator import is_in_own_module

        return is_in_own_module(specifier, importer)

    def package_name(self, manifest: str) -> str | None:
        from callsite.languages.go.manifests import read_manifest

        return read_manifest(manifest).module

    def offered_packages(self, path: str, text: str, sources: Callable[[str], Iterable[str]]) -> Iterable[Package]:
        from callsite.languages.projects import Package

        module = self.package_name(text)
        return [Package(module, path.rpartition("/")[0])] if module else []

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.go.suites import find_tests

        return find_tests(files, project)


DECLARED = (Go(),)
