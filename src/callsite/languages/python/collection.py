"""The tests in one module, as pytest and unittest collect them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from callsite.languages.python.pytest_settings import Settings
from callsite.languages.suites import Project, Symbol, Test, is_function, with_inherited

_CASE = r".*(TestCase|\bTestBase)"
_BASES_WITHOUT_TESTS = r"(builtins|abc|typing|unittest|django|rest_framework|flask_testing|asynctest)\..*|object"
_KEEPS_NAME = r"(.*\.)?(mark\..*|patch(\.\w+)?|skip\w*|expectedFailure|\w+_settings|tag|travel|freeze_time|activate)"
_MAY_SKIP_MODULE = r"(?m)^((\w+ *= *)?(pytest\.)?importorskip\(|del |def load_tests| {0,4}raise [\w.]*SkipTest)"
_MAY_GIVE_TEST = r"\s*\w+ *= *(?!True|False|None|\d|([\w.]+\.)?[A-Z]\w*\()[\w.]+ *(\(|$)"


class Module:
    """A runner stops at a name that it did not collect. So a test gets a name only if it is sure to have it."""

    def __init__(self, file: Symbol, settings: Settings, project: Project) -> None:
        self._file = file
        self._settings = settings
        self._project = project
        self._text = project.text(file.path)
        self._may_be_skipped = "allow_module_level" in self._text or bool(re.search(_MAY_SKIP_MODULE, self._text))
        self._body_margins: dict[int | None, int] = {}
        self.imports_pytest = re.search(r"(?m)^\s*(import|from) pytest\b", self._text) is not None
        self._plain: set[int] = set()
        self.tests = list(self._tests())
        self.cases = [test for test in self.tests if self._plain.isdisjoint(test.starts)]
        """Those of the tests that unittest finds too."""

    def _tests(self) -> Iterator[Test]:
        members = self._project.members(self._file)
        if self._is_switched_off(members):
            return
        for symbol in members:
            is_sure = not self._may_be_skipped and not _margin_of(self._line(symbol))
            yield from self._tests_of(symbol, symbol.name if is_sure else None)
        for imported in self._project.imported(self._file):
            if imported.kind == "symbol":
                yield from self._tests_of(imported, None, is_imported=True)
            elif re.search(rf"\b{re.escape(imported.name.removesuffix('.py'))} import \*", self._text):
                for symbol in self._project.members(imported):
                    yield from self._tests_of(symbol, None, is_imported=True)

    def _tests_of(self, symbol: Symbol, name: str | None, *, is_imported: bool = False) -> Iterator[Test]:
        if symbol.symbol_kind == "class":
            yield from self._tests_of_class(symbol, name, [], is_imported=is_imported)
        elif is_function(symbol) and self._settings.is_test_name("python_functions", symbol.name):
            self._plain.add(symbol.id)
            is_renamed = any("parameterized" in each for each in self._project.decorators(symbol))
            yield Test(self._file.path, None if is_renamed else name, 1, [symbol.id])
        elif not is_imported and self._may_be_made_test(symbol):
            self._plain.add(symbol.id)
            yield Test(self._file.path, None, 1, [symbol.id])

    def _tests_of_class(self, cls: Symbol, name: str | None, outer: list[int], *, is_imported: bool) -> Iterator[Test]:
        outside = [base.qualified_name for base in self._project.ancestors(cls) if base.is_outside]
        members = with_inherited(cls, self._project)
        is_case = any(re.fullmatch(_CASE, base) for base in outside)
        has_strange_base = not all(re.fullmatch(_BASES_WITHOUT_TESTS, base) for base in outside)
        is_named = self._settings.is_test_name("python_classes", cls.name)
        if self._is_switched_off(members):
            return
        if not is_case and (not is_named or any(member.name in ("__init__", "__new__") for member in members)):
            # A base that we cannot read may still make it a `TestCase`, and `__test__` makes it a test.
            is_unread = has_strange_base or (not outside and self._has_unbound_base(cls))
            if not (is_unread or any(member.name == "__test__" for member in members)):
                return
            name = None
        elif not (is_case or has_strange_base):
            self._plain.add(cls.id)
        if any("parameterized" in each for each in self._project.decorators(cls)):
            name = None
        starts = [*outer, cls.id]
        methods = [member for member in members if self._is_test_method(member, is_case=is_case)]
        for method in methods:
            own_name = f"{name}.{method.name}" if name and self._keeps_name(method) else name
            yield Test(self._file.path, own_name, 1, [*starts, method.id])
        may_gain_tests = (has_strange_base and any("Test" in base for base in outside)) or "setattr(" in self._text
        if not methods and not is_imported and (is_case or is_named) and may_gain_tests:
            yield Test(self._file.path, None, 1, starts)
        for inner in () if is_case or not is_named else self._project.members(cls):
            if inner.symbol_kind == "class":
                inner_name = f"{name}.{inner.name}" if name and self._keeps_name(inner) else None
                yield from self._tests_of_class(inner, inner_name, starts, is_imported=is_imported)

    def _is_test_method(self, member: Symbol, *, is_case: bool) -> bool:
        if is_case:
            is_named = member.name.startswith("test") or member.name == "runTest"
        else:
            is_named = self._settings.is_test_name("python_functions", member.name)
        return is_named and (is_function(member) or self._may_be_made_test(member))

    def _may_be_made_test(self, symbol: Symbol) -> bool:
        """Whether it is a variable such as `test_all = make_test()`, whose value may be a function or a class."""
        keys = ("python_functions", "python_classes")
        if is_function(symbol) or not any(self._settings.is_test_name(key, symbol.name) for key in keys):
            return False
        return re.match(_MAY_GIVE_TEST, self._line(symbol)) is not None

    def _keeps_name(self, member: Symbol) -> bool:
        """Whether it is defined under no condition, and no decorator may replace it by tests of other names."""
        if member.symbol_kind == "field" or self._is_in_statement(member):
            return False
        return all(re.fullmatch(_KEEPS_NAME, each.removesuffix("()")) for each in self._project.decorators(member))

    def _is_in_statement(self, member: Symbol) -> bool:
        """Whether it is indented further than the first line of its class's body."""
        if member.parent not in self._body_margins:
            owner = next(
                (each for each in self._project.symbols([member])[member.path] if each.id == member.parent), member
            )
            body = (self._project.lines(member.path) or ())[owner.line : member.line]
            margins = (_margin_of(line) for line in body if re.match(r"\s+[\w@]", line))
            self._body_margins[member.parent] = next(margins, 0)
        return _margin_of(self._line(member)) != self._body_margins[member.parent]

    def _has_unbound_base(self, cls: Symbol) -> bool:
        """Whether it or an ancestor is written with bases, of which the graph has none."""
        return any(
            re.search(r"\bclass \w+\((?!\)|object\)|metaclass)", self._line(each)) and not self._project.ancestors(each)
            for each in (cls, *self._project.ancestors(cls))
        )

    def _is_switched_off(self, members: Sequence[Symbol]) -> bool:
        marks = [member for member in members if member.name == "__test__"]
        return len(marks) == 1 and re.fullmatch(r"\s*__test__ *= *False *(#.*)?", self._line(marks[0])) is not None

    def _line(self, symbol: Symbol) -> str:
        return "".join((self._project.lines(symbol.path) or ())[symbol.line - 1 : symbol.line])


def _margin_of(line: str) -> int:
    return len(line) - len(line.lstrip())
