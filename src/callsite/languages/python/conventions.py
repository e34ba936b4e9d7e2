"""The conventions of Python."""

from __future__ import annotations

import builtins
import keyword
import os
import re
import sys

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from callsite.facts.language import Language
    from callsite.facts.locating import LibraryReader, Reader
    from callsite.languages.excerpts import Excerpt
    from callsite.languages.flow_lowering import Lowering
    from callsite.languages.projects import Command, Importer, Package
    from callsite.languages.reflection import Reflection
    from callsite.languages.suites import Project, Symbol, Test


class Python(Conventions):
    name = family = "python"
    suffixes = (".py", ".pyi", ".pyw", ".wsgi", ".tac")
    encoded_suffixes = (".ipynb",)
    file_names = ("SConstruct", "SConscript", "Sconstruct", "wscript", ".pythonrc", ".pythonstartup")
    interpreters = "i?python|pypy|pythonw|jython|micropython|uv|pipx"
    document_suffixes = (".rst", ".rest", ".md", ".markdown", ".txt", ".doctest")
    document_marks = (">>> ", r"\.\. test(?:setup|code|cleanup)::")
    declaration_suffixes = (".pyi",)
    folder_modules = ("__init__",)
    library_folders = (".venv", "venv")
    library_variables = ("VIRTUAL_ENV", "CONDA_PREFIX")
    grammar = ("tree_sitter_python", "language")
    flow_registry = os.path.join(os.path.dirname(__file__), "flow.toml")

    keywords = " ".join(keyword.kwlist)
    word_start = r"(?:(?<!\w)|(?<=\\[nt]))"  # a notebook escapes its line ends
    mangled_prefix = "__"
    merges_kinds = True
    exports_by_default = True

    special_names = r"__\w+__"
    module_hooks = (
        r"(setUp|tearDown)Module|load_tests"
        r"|application|lambda_handler"
    )
    member_hooks = r"(set[uU]p|tear[dD]own)(Class)?|Meta"
    module_fallback = "__getattr__"
    implicit_methods = r"_[^_]\w*[^_]_"
    protocol_methods = (
        "read read1 readinto readline readlines readable write writelines writable seek seekable tell truncate flush "
        "close closed fileno isatty encoding buffer keys items throw send filter format emit find_spec create_module "
        "exec_module fit predict transform _asdict aclose acquire release asend athrow detach handle put_nowait"
    )
    harmless_bases = {
        r"builtins\.object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol|NamedTuple|TypedDict)": "",
        r"enum\.(Enum|IntEnum|StrEnum|Flag|IntFlag)": "name value",
    }
    library_held_bases = r"builtins\.(?!object$)\w+"
    builtin_packages = ("builtins", "typing")
    private_names = "_.*"
    bases_register = True
    subclass_hook = "__init_subclass__"
    metaclass_mark = r"\bmetaclass ?= ?(?!(abc\.)?ABCMeta\b)"
    libraries_use_any_member = True
    plain_libraries = (
        r"(builtins|typing|typing_extensions|abc|argparse|asyncio|atexit|bisect|codecs|collections|concurrent"
        r"|contextlib|contextvars|copy|csv|dataclasses|datetime|enum|functools|gc|gettext|gzip|heapq|inspect|io"
        r"|itertools|json|logging|math|operator|os|pathlib|pickle|pprint|queue|random|shutil|signal|string|subprocess"
        r"|sys|tempfile|textwrap|threading|traceback|types|unittest|warnings|weakref|zipfile"
        r"|attr|attrs|mock)(\..*)?"
    )
    decorators_run = True
    functions_are_found_in_modules = True
    shape_test_decorators = "runtime_checkable"
    visitor_prefixes = "visit_ depart_ leave_ repr_"
    name_hook = "__set_name__"
    plain_decorators = (
        "wraps cache lru_cache dataclass final override deprecated total_ordering runtime_checkable unique "
        "singledispatch singledispatchmethod no_type_check route get post put patch delete "
        "skip define "
        "frozen atomic login_required pass_context pass_obj getter setter deleter staticmethod classmethod "
        "abstractmethod abstractclassmethod abstractstaticmethod overload contextmanager asynccontextmanager"
    )
    inert_decorators = (
        "property staticmethod classmethod abstractmethod cached_property cache lru_cache contextmanager setter getter "
        "asynccontextmanager deleter dataclass final overload wraps total_ordering"
    )

    is_duck_typed = True
    printers = r"builtins\.print|pprint\.(pp|pprint)"
    record_marks = r"@(dataclasses\.)?dataclass\b(?!.*repr=False)"
    text_methods = ("__repr__", "__str__")
    module_getters = (
        r"\b(importlib|imp|pkgutil|runpy|pydoc|__import__|modules|getmodule|import_\w+|globals|locals|vars|eval|exec"
        r"|entry_points|import __main__)\b"
    )
    type_test = r"(?:\b(?:isinstance|issubclass)\([^,()]*,[\w\s.,(|]*|^\s*except\b[\w\s.,(]*)$"

    name_readers = ("__name__", "__qualname__")
    field_makers = r"\b(namedtuple|NamedTuple|make_dataclass|TypedDict|Enum)\(|__slots__"
    forwarding_methods = r"__(get|set|del)attr(ibute)?__"
    evaluators = rf"{Conventions.evaluators}|timeit|python\w*|executable"
    labelling_calls = "add_parser|ArgumentParser|getLogger"
    directive_comment = r"\A#!|coding[:=]|# /// script"
    line_ends_statement = indentation_matters = quotes_are_alike = True
    counters = ("auto",)
    tool_comment = r"^\s*(>>>|\.\.\.) |# type:"
    type_checker_ignore = r"(?:type|pyright|ty|pyrefly): ?ignore"

    checks_arguments = True
    decorators_rewrap = True
    signature_attributes = ("__defaults__", "__kwdefaults__", "__code__")
    transparent_decorators = "staticmethod classmethod abstractmethod overload override final"

    runs_on_import = True
    runs_enclosing_folders = True
    folder_files = ("__init__.py", "conftest.py")
    import_order_matters = True
    imports_run_in_place = True
    checks_imports = True
    lists_module_members = True
    native_suffixes = (".pyx", ".pyd", ".so", ".c", ".cc", ".cpp", ".rs")

    command_manifests = ("pyproject.toml", "setup.cfg")
    manifests = (
        *command_manifests, "setup.py", "hatch.toml", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml",
        "tox.ini", "requirements.txt",
    )  # fmt: skip
    release_marks = ("pyproject.toml", "setup.py", "py.typed", "__version__")
    package_manifests = ("pyproject.toml", "setup.py", "setup.cfg", "METADATA")

    test_file = r"conftest\.py|tests\.py"
    test_folders = ()
    test_hooks = ("pytest_", "setup_", "teardown_", "setUp", "tearDown")

    def compiles(self, text: str) -> bool:
        import warnings

        with warnings.catch_warnings(action="ignore"):
            try:
                compile(text, "", "exec", dont_inherit=True)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return False
        return True

    def reflection(self) -> Reflection | None:
        from callsite.languages.python.reflection import REFLECTION

        return REFLECTION

    def member_aliases(self, owner: str, name: str) -> Sequence[str]:
        is_mangled = name.startswith("__") and not name.endswith("__")
        return (f"_{owner.lstrip('_')}{name}",) if is_mangled else ()

    def is_standard_member(self, name: str) -> bool:
        from collections import OrderedDict, deque
        from datetime import datetime
        from io import BufferedRandom, TextIOWrapper
        from pathlib import Path

        common = (str, bytes, int, float, list, set, OrderedDict, deque, datetime, BufferedRandom, TextIOWrapper, Path)
        return any(hasattr(cls, name) for cls in (*common, re.Match, re.Pattern))

    def is_standard(self, outside_name: str) -> bool:
        return outside_name.partition(".")[0] in sys.stdlib_module_names

    def load(self) -> Language:
        from callsite.languages.python.language import language

        return language(self)

    def language_in(self, path: str, text: str) -> str:
        if not self.is_encoded(path):
            return self.name
        from callsite.languages.python.notebooks import language_of_notebook

        return language_of_notebook(text)

    def decoded(self, text: str) -> Excerpt:
        from callsite.languages.python.notebooks import decoded_cells

        return decoded_cells(text)[0]

    def excerpt(self, path: str, text: str) -> Excerpt | None:
        if self.is_encoded(path):
            from callsite.languages.python.notebooks import code_of

            return code_of(text)
        is_document = path.lower().endswith(self.document_suffixes)
        if not is_document and ">>> " not in text:
            return None
        from callsite.facts.library_paths import is_library_path

        if not is_document and is_library_path(path):
            return None
        from callsite.languages.python import doctests

        return doctests.in_document(text) if is_document else doctests.in_module(text)

    def flow_lowering(self) -> type[Lowering] | None:
        from callsite.languages.python.flow import PythonLowering

        return PythonLowering

    def other_spellings(self, name: str, language: str) -> str | None:
        """A private name is mangled with that of its class."""
        escaped = re.escape(name)
        return rf"\b_[A-Z]\w*{escaped}\b" if name.startswith("__") else rf"\b_{escaped}__\w"

    def members_of_harmless(self, base: str) -> Sequence[str] | None:
        """The built-in containers and exceptions are harmless too, and the interpreter knows their members."""
        built_in = vars(builtins).get(base.removeprefix("builtins.")) if base.startswith("builtins.") else None
        if isinstance(built_in, type) and issubclass(built_in, (BaseException, dict, list, set, tuple, str, int)):
            return dir(built_in)
        return super().members_of_harmless(base)

    def standard_base_lacks(self, base: str, member: str) -> bool:
        from callsite.languages.python.standard_bases import may_use

        return may_use(base, member) is False

    def is_own_module(self, specifier: str, importer: Importer) -> bool:
        from callsite.languages.python.locator import is_in_own_package

        return is_in_own_package(specifier, importer)

    def written_specifier(self, specifier: str) -> str:
        return specifier.partition("?")[0]

    def bundled_library(self) -> str:
        from callsite.languages.python.typeshed import folder

        return folder()

    def library_roots(self, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
        from callsite.languages.python.installed import site_packages

        return site_packages(self, folder, project, libraries)

    def editable_packages(self, root: str, libraries: LibraryReader) -> Iterable[str]:
        from callsite.languages.python.editable import editable_packages

        return editable_packages(root, libraries)

    def offered_packages(self, path: str, text: str, sources: Callable[[str], Iterable[str]]) -> Iterable[Package]:
        from callsite.languages.python.manifests import offered_packages

        return offered_packages(path, text, sources)

    def installed_commands(self, file_name: str, text: str) -> Iterable[Command]:
        from callsite.languages.python.manifests import installed_commands

        return installed_commands(file_name, text)

    def find_tests(self, files: Sequence[Symbol], project: Project) -> Iterable[Test]:
        from callsite.languages.python.suites import find_tests

        return find_tests(files, project)


DECLARED = (Python(),)
