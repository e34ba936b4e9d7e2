"""`inject(Service)` gives what a constructor's parameter of that type would be given."""

from __future__ import annotations

from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.units import World
from callsite.resolve.values import Class, Outside, Values


class AngularHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if called.name != "@angular/core.inject" or not arguments.exprs:
            return None
        match arguments[0]:
            case (Class(instance=instance),):
                return (instance,)
            case (Outside(name="@angular/common/http.HttpClient" as name),):
                return (Outside(name, is_instance=True),)
        return None
