"""The model of Swagger's annotations, which only describe an API."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel


class Swagger(AnnotationModel):
    packages = ("io.swagger",)

    marks = {
        r"io\.swagger\.annotations": r"Api\w*",
        r"io\.swagger\.v3\.oas\.annotations(?:\.\w+)?": (
            "Tags? Operation Parameters? ApiResponses? SecurityRequirements? Hidden"
        ),
    }
    data_takers = ".*"
    data = {r"io\.swagger\.v3\.oas\.annotations\.media": "Schema"}


MODEL = Swagger()
