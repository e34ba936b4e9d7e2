"""The model of Jackson."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

_ANNOTATION = r"com\.fasterxml\.jackson\.annotation"
_DATABIND = r"(?:com\.fasterxml|tools)\.jackson\.databind"


class Jackson(AnnotationModel):
    packages = ("com.fasterxml.jackson", "tools.jackson")

    data_takers = ".*"
    callbacks = {_ANNOTATION: "JsonCreator JsonValue JsonAnyGetter JsonAnySetter JsonKey"}
    data = {
        _ANNOTATION: "Json(Include|IgnoreProperties|RootName|PropertyOrder|TypeInfo|SubTypes|TypeName|Format)",
        rf"{_DATABIND}\.annotation": "JsonSerialize JsonDeserialize JsonNaming",
    }
    others = {_ANNOTATION: "JsonProperty JsonIgnore JsonGetter JsonSetter JsonAlias", _DATABIND: "ObjectMapper"}

    def hooks(self) -> Hooks | None:
        from callsite.models.jackson.hooks import HOOKS

        return HOOKS


MODEL = Jackson()
