"""Test classes, in the languages whose runners find tests by an annotation or a base class."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from callsite.languages.suites import Project, Symbol, Test, is_function, with_inherited

_MARK = r"(?i).*(test|testcase|testcasesource|testmethod|fact|theory|property|testfactory|testtemplate)(attribute)?"
_CLASS_MARK = r"(.*\.)?(RunWith|Suite|Test)"
_NAMED_AS_TEST = r"Test.*|.*(Tests?|TestCase|Spec|IT)"


def class_tests(file: Symbol, project: Project, is_test: Callable[[Symbol], bool] | None = None) -> Iterator[Test]:
    """Yields a test for each top-level class that can be run, with the tests that it inherits or holds in others.

    `is_test` takes the methods that are tests without an annotation.
    """

    def is_marked(method: Symbol) -> bool:
        marks = (each.removesuffix("()") for each in project.decorators(method))
        is_annotated = any(re.fullmatch(_MARK, each) and not re.search("Before|After", each) for each in marks)
        return is_function(method) and (is_annotated or bool(is_test and is_test(method)))

    symbols = project.symbols([file])[file.path]
    classes = {symbol.id: symbol for symbol in symbols if symbol.symbol_kind == "class"}
    held = {symbol.id for symbol in symbols if is_function(symbol) or symbol.id in classes}
    for cls in classes.values():
        if cls.parent in held or _is_abstract(cls, project):
            continue
        nested = [each for each in classes.values() if each.qualified_name.startswith(f"{cls.qualified_name}.")]
        starts, size = [], 0
        for each in (cls, *nested):
            if methods := list(filter(is_marked, with_inherited(each, project))):
                starts += [each.id, *(method.id for method in methods)]
                size += len(methods)
        if size or _may_have_unseen_tests(cls, project):
            members = () if size else project.members(cls)
            yield Test(file.path, cls.name, size or 1, [cls.id, *starts, *(member.id for member in members)])


def _is_abstract(cls: Symbol, project: Project) -> bool:
    line = "".join((project.lines(cls.path) or ())[cls.line - 1 : cls.line])
    return re.search(rf"\b(abstract\b.*|trait +){re.escape(cls.name)}\b", line) is not None


def _may_have_unseen_tests(cls: Symbol, project: Project) -> bool:
    """Whether a library's base class or annotation may give it tests, as that of a suite or a specification does."""
    if not re.fullmatch(_NAMED_AS_TEST, cls.name):
        return False
    has_outside_base = any(base.is_outside and re.search("Test|Spec", base.name) for base in project.ancestors(cls))
    return has_outside_base or any(
        re.fullmatch(_CLASS_MARK, each.removesuffix("()")) for each in project.decorators(cls)
    )
