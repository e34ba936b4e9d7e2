"""The model of Django's and Jinja's templates, and of the code that renders them or gives them filters and tags.

`markup` and `views` add to the facts of templates and of Python files. `rows` binds the sites that they record.
"""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.templates.decorators import DECORATORS
from callsite.models.templates.files import PATHS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.clients import Request, RequestingFile
    from callsite.resolve.hooks import Hooks


class Templates(Model):
    packages = (
        "django.template", "django.shortcuts.render", "jinja2",
        "flask.Flask.template_filter", "flask.Flask.template_global", "flask.Flask.template_test",
        "flask.Blueprint.app_template_filter", "flask.Blueprint.app_template_global",
        "flask.Blueprint.app_template_test",
    )  # fmt: skip
    request_files = PATHS
    inert_decorators = DECORATORS
    base_members = {
        r"django\.template\.(base\.)?Node": r"_.*|render(_annotated)?|get_nodes_by_type|child_nodelists|must_be_first",
    }
    plain_bases = r"(jinja2|django\.template)\..*"
    plain_takers = r"(jinja2|django\.template)(\..*)?|django\.shortcuts\.render"

    def hooks(self) -> Hooks:
        from callsite.models.templates.rows import TemplateHooks

        return TemplateHooks()

    def requests_in(self, file: RequestingFile) -> Iterable[Request]:
        from callsite.models.templates.requests import links_in

        return links_in(file)


MODEL = Templates()
