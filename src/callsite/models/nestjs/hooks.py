"""Answers the resolver about Nest's container and its decorators."""

from __future__ import annotations

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models.nestjs import enhancers, events, providers
from callsite.models.script_literals import Source
from callsite.resolve import evaluation
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Values, merge

_APPLICATION = "@nestjs/common.INestApplication"
_TESTING_BUILDER = "@nestjs/testing.TestingModuleBuilder"
_CONSUMER = "@nestjs/common.MiddlewareConsumer"
_CONTAINERS = (_APPLICATION, f"{_APPLICATION}Context", "@nestjs/core.ModuleRef", "@nestjs/testing.TestingModule")
_RESULTS = {
    "@nestjs/core.NestFactory.create": _APPLICATION,
    "@nestjs/core.NestFactory.createApplicationContext": f"{_APPLICATION}Context",
    "@nestjs/testing.Test.createTestingModule": _TESTING_BUILDER,
    f"{_TESTING_BUILDER}.compile": "@nestjs/testing.TestingModule",
    "@nestjs/testing.TestingModule.createNestApplication": _APPLICATION,
    f"{_CONSUMER}.apply": _CONSUMER,
    f"{_CONSUMER}.exclude": _CONSUMER,
    f"{_CONSUMER}.forRoutes": _CONSUMER,
}


class NestHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if called.name in _RESULTS:
            return (Outside(_RESULTS[called.name], is_instance=True),)
        owner, _, method = called.name.rpartition(".")
        if owner not in _CONTAINERS or method not in ("get", "resolve") or not arguments.exprs:
            return None
        if arguments.type_arguments:
            return evaluation.evaluate(w, arguments.unit, arguments.type_arguments[-1])
        token = Source(w, arguments.unit, arguments.exprs[0])
        return merge([tuple(map(Instance, token.classes())), providers.provided(w, token.unit, token.as_key())]) or None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        source, name = Source(rows.w, rows.unit, call), callee.rpartition(".")[2]
        if callee == "@nestjs/common.Inject":
            providers.add_by_token(rows, site, source)
        elif callee == "@nestjs/common.Module":
            enhancers.add_module(rows, site, source.argument(0))
        elif name in enhancers.METHOD_RUN_BY:
            enhancers.add_enhancers(rows, site, source, enhancers.METHOD_RUN_BY[name])
        else:
            events.add_call(rows, site, source, callee)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if symbol.is_class and not decorator.startswith("@nestjs/swagger"):
            enhancers.add_called_by_name(rows, symbol, placement, decorator.rpartition(".")[2])
            providers.add_by_type(rows, symbol, placement)
