"""What a mapper or a service inherits. Its base's last type argument is the class of rows."""

from __future__ import annotations

import re

from callsite.facts.files import Placement
from callsite.models.java_types import TabledResults, holding, type_argument
from callsite.models.mybatis_plus.names import BASES, INHERITED
from callsite.resolve import hierarchy, members, modelled
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Value, Values

_PAGE = "com.baomidou.mybatisplus.core.metadata.IPage"


class InheritedMembers(TabledResults):
    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        for base in hierarchy.lineage(w, instance) if re.fullmatch(INHERITED, name) else ():
            if type(base) is Outside and base.arguments and re.fullmatch(BASES, base.name):
                is_mapper = name in ("baseMapper", "getBaseMapper")
                if is_mapper and not base.name.endswith(".ServiceImpl"):
                    continue
                held = base.arguments[0 if is_mapper else -1]
                if name == "baseMapper":
                    return held
                return (Outside(f"{base.name}.{name}", members.MAX_OUTSIDE_STEPS, carries=True, arguments=(held,)),)
        return None

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        for base in modelled.outside_bases(rows.w, cls):
            if base.arguments and re.fullmatch(BASES, base.name):
                rows.serialises(base.arguments[-1], placement, base.name)
                for row in (each.cls for each in base.arguments[-1] if type(each) is Instance):
                    rows.reads_name(row, placement, f"may give its name to the table of {cls.name}")


HOOKS = InheritedMembers({
    rf"{BASES}\.((select|get)(ById|One)|getBaseMapper)": type_argument,
    rf"{BASES}\.get(OptById|OneOpt)": holding("java.util.Optional", type_argument),
    rf"{BASES}\.(select(List|BatchIds|ByIds|ByMap)|list(ByIds|ByMap)?)": holding("java.util.List", type_argument),
    rf"{BASES}\.(selectPage|page)": holding(_PAGE, type_argument),
    r".*\.I?Page\.getRecords": holding("java.util.List", type_argument),
})  # fmt: skip
