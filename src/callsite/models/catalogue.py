"""Which models there are, and which of them speak for a name or a file. A family's are loaded when first needed."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib import import_module

from callsite.languages.conventions import NOTHING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from callsite.models.model import Model
    from callsite.models.patterns import Framework
    from callsite.resolve.hooks import Hooks

# Each family of languages, with the folders of its models.
FOLDERS: dict[str, tuple[str, ...]] = {
    "csharp": (
        "aspnet",
    ),
    "go": (
        "chi",
        "cobra",
        "connect",
        "echo",
        "gin",
        "gorilla_mux",
        "grpc",
        "grpc_gateway",
        "net_http",
        "protobuf",
    ),
    "javascript": (
        "angular",
        "axios",
        "browser",
        "commander",
        "cypress",
        "express",
        "fastify",
        "fetch",
        "hono",
        "jquery",
        "ky",
        "grpc",
        "mcp_typescript",
        "nestjs",
        "nextjs",
        "node_tools",
        "nuxt",
        "ofetch",
        "openapi_clients",
        "pinia",
        "playwright",
        "react",
        "react_router",
        "supertest",
        "swr",
        "tanstack_router",
        "trpc",
        "vue",
        "vue_router",
    ),
    "jvm": (
        "jackson",
        "jakarta",
        "lombok",
        "mockito",
        "mybatis",
        "mybatis_plus",
        "spring",
        "swagger",
    ),
    "php": (
        "laravel",
    ),
    "python": (
        "alembic",
        "argparse",
        "blinker",
        "celery",
        "click",
        "django",
        "django_orm",
        "fastapi",
        "flask",
        "grpc",
        "mcp_python",
        "pydantic",
        "pytest",
        "python_http",
        "rest_framework",
        "rq",
        "templates",
        "sqlalchemy",
        "typer",
        "wtforms",
    ),
    "rust": (
        "clap",
    ),
}  # fmt: skip
READERS_OF_SETTINGS = ("spring",)
"""The models that have `settings_files`. Each sync asks about those, and must not load all models to do so."""
SEEKERS_OF_NAMES = ("pytest",)
"""Likewise those that have `module_hooks` or `member_hooks`, which most queries ask about."""
MAX_REMEMBERED_NAMES = 50_000


def has_models(family: str) -> bool:
    return family in FOLDERS


@cache
def models_of(family: str | None) -> tuple[Model, ...]:
    return tuple(map(_model_in, FOLDERS.get(family or "", ())))


def _model_in(folder: str) -> Model:
    model: Model = import_module(f"callsite.models.{folder}").MODEL
    return model


@lru_cache(MAX_REMEMBERED_NAMES)
def models_for(family: str | None, outside_name: str) -> tuple[Model, ...]:
    return tuple(model for model in models_of(family) if model.covers(outside_name))


def is_declared(family: str | None, outside_name: str, pattern_of: Callable[[Model], str]) -> bool:
    """Whether the name fits a pattern of a model that speaks for it."""
    return any(re.fullmatch(pattern_of(model), outside_name) for model in models_for(family, outside_name))


@lru_cache(MAX_REMEMBERED_NAMES)
def has_name(family: str, outside_name: str) -> bool:
    return any(model.has_name(outside_name) for model in models_for(family, outside_name))


def is_settings_file(path: str) -> bool:
    return _settings_files().fullmatch(path) is not None


@cache
def _settings_files() -> re.Pattern[str]:
    return re.compile("|".join(_model_in(folder).settings_files for folder in READERS_OF_SETTINGS))


@cache
def hook_names(family: str | None, *, of_members: bool) -> re.Pattern[str]:
    """Returns a pattern for the names that any framework looks for in a module, or in a class."""
    models = [_model_in(folder) for folder in FOLDERS.get(family or "", ()) if folder in SEEKERS_OF_NAMES]
    return re.compile("|".join(model.member_hooks if of_members else model.module_hooks for model in models) or NOTHING)


def is_plain_taker(family: str | None, outside_name: str) -> bool:
    return is_declared(family, outside_name, lambda model: model.plain_takers)


def frameworks_of(family: str) -> tuple[Framework, ...]:
    return tuple(framework for model in models_of(family) for framework in model.entry_points())


@cache
def _hooks_of(model: Model) -> Hooks | None:
    return model.hooks()


@lru_cache(MAX_REMEMBERED_NAMES)
def hooks_for_name(family: str, outside_name: str) -> tuple[Hooks, ...]:
    return tuple(filter(None, map(_hooks_of, models_for(family, outside_name))))


def hooks_for_sites() -> tuple[Hooks, ...]:
    """Returns the hooks that bind the sites which `models.lowering` adds."""
    return tuple(filter(None, [_hooks_of(_model_in("templates"))]))


def hooks_for_file(family: str, path: str) -> tuple[Hooks, ...]:
    return tuple(filter(None, [_hooks_of(model) for files, model in _with_files(family) if files.fullmatch(path)]))


@cache
def _with_files(family: str) -> list[tuple[re.Pattern[str], Model]]:
    return [(re.compile(model.files), model) for model in models_of(family) if model.files != NOTHING]
