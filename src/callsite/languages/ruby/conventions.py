"""The conventions of Ruby."""

from __future__ import annotations

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.languages.excerpts import Excerpt
    from callsite.languages.reflection import Reflection
    from callsite.languages.suites import Project, Symbol, Test


class Ruby(Conventions):
    name = family = "ruby"
    suffixes = (".rb", ".rake", ".gemspec", ".ru", ".thor", ".podspec", ".jbuilder", ".builder")
    file_names = (
        "Rakefile", "rakefile", "Gemfile", "Guardfile", "Capfile", "Thorfile", "Vagrantfile", "Podfile", "Brewfile",
        "Berksfile", "Fastfile", "Appfile", "Dangerfile", "Appraisals", "Steepfile", ".irbrc", ".pryrc", ".simplecov",
    )  # fmt: skip
    interpreters = "j?ruby|truffleruby|rake"
    document_suffixes = (".erb", ".rhtml")
    document_marks = ("<%",)
    grammar = ("tree_sitter_ruby", "language")

    keywords = (
        "BEGIN END alias and begin break case class def do else elsif end ensure false for if in module next nil not "
        "or redo rescue retry return self super then true undef unless until when while yield"
    )
    name_marks = "[?!]$"
    word_end = r"(?!\w|[?!](?!=))"
    case_is_meaning = True
    marks_public_methods = True

    special_names = r"method_missing|respond_to_missing\?"
    fixed_names = "initialize"
    member_hooks = "setup|teardown"
    implicit_methods = (
        # Conversions, patterns, ranges, copies and serialisation.
        "to_(s|str|a|ary|h|hash|i|int|f|r|c|sym|io|path|open|regexp|proc|json)|inspect|hash|eql[?]|each|coerce|succ"
        "|deconstruct(_keys)?|initialize_(copy|dup|clone)|marshal_(dump|load)|_dump|_load|encode_with|init_with"
        "|json_create|pretty_print(_cycle|_instance_variables)?|instance_variables_to_inspect|respond_to[?]"
        "|exception|(detailed|full)_message"
        # The hooks of classes and modules.
        "|included|extended|inherited|prepended|(append|prepend)_features|extend_object|const_(missing|added)"
        "|(singleton_)?method_(added|removed|undefined)"
    )
    protocol_methods = "read write close flush puts print call rewind readpartial"
    harmless_bases = {
        "Object": "",
        "Comparable": "<=> == < <= > >= between? clamp",
        "Enumerable": "each size",
        "Exception|(Standard|Runtime|Argument|Type|Range|Index|NotImplemented|IO)Error": "message full_message "
        "detailed_message backtrace backtrace_locations set_backtrace cause exception",
    }
    bases_register = True
    visitor_prefixes = "visit_"
    subclass_hook = "inherited"
    libraries_use_any_member = True
    plain_libraries = (
        r"(Object|Kernel|Struct|Data|IO|File|JSON|Comparable|Enumerable|RSpec|Minitest|\w*Error|Exception)\b.*"
    )
    name_readers = ("name",)
    field_makers = r"Struct\.new|Data\.define"
    library_held_bases = r"Enumerable|Exception|.*Error"
    builtin_packages = ("Array", "Math", "Object", "Set", "String", "Symbol")

    is_duck_typed = True

    forwarding_methods = "method_missing"
    directive_comment = r"\A#!|frozen_string_literal:|coding[:=]"
    line_ends_statement = True

    def reflection(self) -> Reflection | None:
        from callsite.languages.ruby.reflection import REFLECTION

        return REFLECTION

    def load(self) -> Language:
        from callsite.languages.ruby.language import language

        return language(self)

    def excerpt(self, path: str, text: str) -> Excerpt | None:
        if not path.lower().endswith(self.document_suffixes):
            return None
        from callsite.languages.ruby.erb import code_of

        return code_of(text)

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.ruby.suites import find_tests

        return find_tests(files, project)


DECLARED = (Ruby(),)
