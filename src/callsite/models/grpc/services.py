"""Which service a name of generated code stands for, by what that code states and by the `.proto` files."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import shared_key
from callsite.languages import catalogue
from callsite.models.grpc import generated
from callsite.models.grpc.generated import Imported
from callsite.models.protobuf import files as protobuf
from callsite.models.protobuf.schema_files import SERVICES
from callsite.models.routes import TracedFile
from callsite.resolve.units import Symbol, Unit, World

METHOD = "POST"
DESCRIPTOR = r"(\w+?)(?:Definition|Service)?"
"""A pattern for the name of what describes a service to a JavaScript library."""
_GENERATED_ENDING = r"(_pb2(_grpc)?|_(grpc_)?(web_)?pb|_connect(web)?|-\w+_connectquery)?(\.d)?(\.[cm]?[jt]s)?"


class Rpc(NamedTuple):
    service: str
    name: str
    declarations: tuple[Symbol, ...]
    """Its lines in `.proto` files."""

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


class Service(NamedTuple):
    full_name: str
    rpcs: dict[str, Rpc]
    """By their `folded` names. It is empty if no file lists them."""

    def rpc(self, method: str) -> Rpc | None:
        """Returns the rpc that a method of a client or of a server stands for."""
        return self.rpcs.get(folded(method)) if self.rpcs else Rpc(self.full_name, spellings(method)[1], ())


def folded(name: str) -> str:
    """Each generator spells an rpc's name in the case that its language prefers."""
    return name.replace("_", "").lower()


def spellings(name: str) -> tuple[str, str, str, str]:
    """Returns an rpc's name as it is written, in both kinds of camel case, and in snake case."""
    camel = re.sub(r"(?:^|_)([a-zA-Z])", lambda found: found[1].upper(), name)
    return name, camel, camel[:1].lower() + camel[1:], re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower()


def declared(w: World, name: str) -> list[Symbol]:
    """Returns the services of this name in `.proto` files."""
    found = w.published(shared_key(SERVICES, name), catalogue.family_of(protobuf.LANGUAGE))
    for service in found:
        w.unit(service.unit.path)  # only the lookup of a whole file depends on the text of its strings
    return found


def rpcs_of(service: Symbol) -> list[Symbol]:
    unit, index = service.unit, service.definition.index
    return [unit.symbol(each.index) for each in unit.definitions if each.parent == index and each.kind == Kind.METHOD]


def named_by(file: TracedFile, unit: Unit, expr: Expr, pattern: str) -> list[Service]:
    """Returns the services that a name may be generated from. The pattern's group is a service's own name."""
    name = generated.imported(file.w, unit, expr)
    if name is None or (found := re.fullmatch(pattern, name.name)) is None:
        return []
    return behind(file, name, found[1]) or behind(file, name, name.name)


def rpcs_described(file: TracedFile, unit: Unit, expr: Expr) -> list[Rpc]:
    """Returns the rpcs that a descriptor such as `Shop.method.buy`, or Connect-Query's `buy`, may stand for."""
    if (found := _in_table(file, unit, expr)) or (name := generated.imported(file.w, unit, expr)) is None:
        return found
    if name.symbol and name.symbol.definition.value:
        found = _in_table(file, name.symbol.unit, name.symbol.definition.value)
    for module in () if found else (name.symbol.unit.path,) if name.symbol else name.modules:
        if own := re.search(r"-(\w+)_connectquery\b", module):
            found += filter(None, (each.rpc(name.name) for each in behind(file, name, own[1])))
    return found


def _in_table(file: TracedFile, unit: Unit, expr: Expr) -> list[Rpc]:
    expr = generated.held(unit, expr)
    if type(expr) is x.Member and type(table := generated.held(unit, expr.owner)) is x.Member:
        if table.name in ("method", "methods"):
            return [rpc for each in named_by(file, unit, table.owner, DESCRIPTOR) if (rpc := each.rpc(expr.name))]
    return []


def behind(file: TracedFile, name: Imported, own_name: str) -> list[Service]:
    """Returns the services with this name of their own that a name is proved to be generated from."""
    schemas, modules = declared(file.w, own_name), name.modules
    if name.symbol is not None:
        unit = name.symbol.unit
        file.w.unit(unit.path)  # only the lookup of a whole file depends on the text of its strings
        stated = file.w.memo.get((behind, unit), _stated, file, unit)
        if found := [each for each in stated if each[0].rpartition(".")[2] == own_name]:
            return [_service(full_name, schemas, spelled) for full_name, spelled in found]
        modules = (unit.path,) if generated.FILES.fullmatch(unit.path) else ()
    fits = {each: max((_fit(each, module) for module in modules), default=0) for each in schemas}
    best = [each for each, fit in fits.items() if fit and fit == max(fits.values())]
    return [_service(full_name, schemas, []) for full_name in dict.fromkeys(map(_full_name, best))]


def _stated(file: TracedFile, unit: Unit) -> tuple[tuple[str, list[str]], ...]:
    body = file.body_of(unit)
    return tuple(generated.stated_services(unit, body).items()) if body else ()


def _service(full_name: str, schemas: list[Symbol], spelled: list[str]) -> Service:
    lines = [rpc for each in schemas if _full_name(each) == full_name for rpc in rpcs_of(each)]
    declarations: dict[str, list[Symbol]] = {name: [] for name in spelled}
    for line in lines:
        declarations.setdefault(line.name, []).append(line)
    return Service(full_name, {folded(name): Rpc(full_name, name, tuple(own)) for name, own in declarations.items()})


def _text(expr: Expr | None) -> str:
    return expr.text or "" if type(expr) is x.Literal else ""


def _full_name(service: Symbol) -> str:
    return _text(service.definition.value)


def _fit(service: Symbol, module: str) -> int:
    """Returns how many of the last parts of a module's path are those that a service's code is generated into."""
    folder, file_name = posixpath.split(service.unit.path)
    stem = file_name.removesuffix(".proto")
    own_file = rf"(?:^|[/.])({re.escape(stem)}|{re.escape(stem.replace('-', '_'))}){_GENERATED_ENDING}$"
    if found := re.search(own_file, module):
        return 1 + _common_ending(folder, module[: found.start()])
    # Go has a package for each folder, and Connect's code is in another inside that.
    package, go_package = re.sub(r"/\w+connect$", "", module), _text(service.definition.target).strip("./")
    if go_package and f"/{package}".endswith(f"/{go_package}"):
        return 1 + len(re.split("[/.]", go_package))
    by_package = _full_name(service).rpartition(".")[0]
    is_managed = by_package and f"/{package}".endswith("/" + by_package.replace(".", "/"))
    return _common_ending(by_package, package) if is_managed else 0


def _common_ending(first: str, second: str) -> int:
    parts = [re.split("[/.]", each)[::-1] for each in (first, second)]
    return len(posixpath.commonprefix(parts))
