"""Callbacks, delegations, scopes and the class methods of concerns."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition
from callsite.facts.files import FileFacts
from callsite.languages.ruby.calls import define_method
from callsite.languages.ruby.lowering import Context, Lowering
from callsite.languages.ruby.macros import add_delegations, names_among, refer_to_method
from callsite.languages.ruby.module import lower_with
from callsite.languages.ruby.special_forms import calls_own_method

_CALLBACK_PREFIXES = ("before_", "after_", "around_", "skip_before_", "prepend_before_")
_CALLBACKS = frozenset({"validate", "helper_method", "rescue_from", "validates", "memoize"})
_OPTIONS_WITH_METHODS = ("if", "unless", "with", "only", "except")


def lower_module(path: str, text: str) -> FileFacts:
    return lower_with(_RailsLowering(path, text), text)


class _RailsLowering(Lowering):
    def read_library_call(self, call: Node, name: str, arguments: list[Node]) -> None:
        if name == "delegate" and not calls_own_method(self, call, name):
            options = self._options(arguments)
            if "to" in options and "prefix" not in options:
                add_delegations(self, options["to"], names_among(arguments))
        elif self.context.method is None and (name in _CALLBACKS or name.startswith(_CALLBACK_PREFIXES)):
            self._refer_to_callbacks(name, arguments)

    def lower_library_block(self, call: Node, name: str, cls: Definition) -> bool:
        if name == "class_methods" and self.context.method is None:
            with self.within(Context(self.context.receiver, cls, is_static=True, on_class=True)):
                self.lower(call.children[-1].child_by_field_name("body"))
            return True
        if name == "scope" and not calls_own_method(self, call, name):
            define_method(self, call, "define_singleton_method", cls)
            return True
        return False

    def _refer_to_callbacks(self, name: str, arguments: list[Node]) -> None:
        """Records the methods that are given by name, as in `before_save :tidy, if: :changed?`."""
        options = self._options(arguments)
        named = [options[key] for key in _OPTIONS_WITH_METHODS if key in options]
        written = [*(arguments if name != "validates" else ()), *named]
        for token in names_among([each for each in written if each.type != "string"]):
            refer_to_method(self, self.defined_on, token)

    def _options(self, arguments: list[Node]) -> dict[str, Node]:
        return {self.text(each.children[0]): each.children[-1] for each in arguments if each.type == "pair"}
