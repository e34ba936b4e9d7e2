"""The conventions of Rust."""

from __future__ import annotations

import os

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.languages.flow_lowering import Lowering
    from callsite.languages.suites import Project, Symbol, Test


class Rust(Conventions):
    name = family = "rust"
    suffixes = (".rs",)
    folder_modules = ("mod", "lib")
    grammar = ("tree_sitter_rust", "language")
    flow_registry = os.path.join(os.path.dirname(__file__), "flow.toml")

    keywords = (
        "abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen "
        "if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super "
        "trait true try type typeof unsafe unsized use virtual where while yield _"
    )

    module_hooks = "main"
    implicit_methods = (
        "fmt|drop|deref|deref_mut|from|try_from|from_str|from_iter|default|clone|next|index|index_mut|poll|serialize"
        "|deserialize"
    )
    protocols_are_declared = True
    harmless_bases = {
        r"std\.marker\.(Copy|Send|Sync)|std\.cmp\.Eq": "",
        r"std\.fmt\.(Debug|Display)": "fmt",
        r"std\.error\.Error": "source description cause provide",
        r"std\.clone\.Clone": "clone clone_from",
        r"std\.default\.Default": "default",
        r"std\.cmp\.PartialEq": "eq ne",
        r"std\.cmp\.PartialOrd": "partial_cmp lt le gt ge",
        r"std\.cmp\.Ord": "cmp max min clamp",
        r"std\.hash\.Hash": "hash hash_slice",
        r"std\.convert\.From": "from",
    }

    declaring_makes_value = True
    implements_in_blocks = True

    binding_modifiers = 'extern "C"'
    macros_spell_arguments = True
    is_linked_by_name = True
    silent_enum_bases = r"std\.(cmp|clone|marker|hash|default|convert|ops)\..*"
    plain_decorators = (
        "main instrument async_trait serde error get post put patch delete cfg_attr automatically_derived"
    )
    inert_decorators = (
        "inline cold track_caller target_feature derive repr non_exhaustive must_use deprecated allow warn deny forbid "
        "expect cfg doc skip path macro_use macro_export test bench rstest test_case ignore should_panic"
    )

    strings_capture_names = True
    directive_comment = r"(?s)(//[/!]|/\*[*!]).*(```|~~~)"
    overrides_match_exactly = True
    example_comments = ("///", "//!")

    checks_arguments = True
    decorators_rewrap = True
    transparent_decorators = "allow cfg cold deny deprecated doc expect inline must_use no_mangle track_caller warn"
    checks_passed_receiver = False

    manifests = release_marks = ("Cargo.toml",)
    naming_manifest = "Cargo.toml"

    test_file = r"tests\.rs"
    test_folders = ()

    def load(self) -> Language:
        from callsite.languages.rust.language import language

        return language(self)

    def flow_lowering(self) -> type[Lowering] | None:
        from callsite.languages.rust.flow import RustLowering

        return RustLowering

    def is_standard_member(self, name: str) -> bool:
        from callsite.languages.rust.inherent_methods import INHERENT_METHODS

        return INHERENT_METHODS.fullmatch(name) is not None

    def package_name(self, manifest: str) -> str | None:
        from callsite.languages.rust.manifests import package_name

        return package_name(manifest)

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.rust.suites import find_tests

        return find_tests(files, project)


DECLARED = (Rust(),)
