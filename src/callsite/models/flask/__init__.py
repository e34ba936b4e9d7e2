"""The model of Flask, with Werkzeug's proxies, Flask-Login, Flask-RESTful and Flask-RESTX."""

from __future__ import annotations

from callsite.models.flask.names import HOOK, REQUEST_HOOK, REST, ROUTE, SCAFFOLD, VERBS
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.models.patterns import Framework
    from callsite.resolve.hooks import Hooks

_VIEW_MEMBERS = "dispatch_request|methods|decorators|init_every_request|provide_automatic_options|as_view"


class Flask(Model):
    packages = ("flask", "quart", "flask_login", "flask_restful", "flask_restx", "flask_restplus", "werkzeug.local")
    files = r"(?s)(.*/)?(__init__|app|application|autoapp|factory|[aw]sgi|main|run|server|index)\.py"

    base_members = {
        r"(flask|quart)\.views\.View": _VIEW_MEMBERS,
        r"(flask|quart)\.views\.MethodView": f"{_VIEW_MEMBERS}|{VERBS}",
        rf"{REST}\.Resource": f"{_VIEW_MEMBERS}|{VERBS}|method_decorators|representations|validate_payload|api",
        r"flask_login(\.mixins)?\.(Anonymous)?UserMixin": "id|get_id|is_(active|authenticated|anonymous)",
    }
    plain_bases = rf"(flask|quart)\.views\.(Method)?View|{REST}\.Resource|flask_login(\.mixins)?\.(Anonymous)?UserMixin"
    plain_decorators = (
        rf"{SCAFFOLD}\.({ROUTE}|{HOOK})|flask\.after_this_request"
        r"|flask_login(\.\w+)?\.LoginManager\.((user|request)_loader|(unauthorized|needs_refresh)_handler)"
        rf"|{REST}\.(Api|Namespace)\.(route|resource|errorhandler|representation)"
    )
    plain_decorator_names = rf"{REQUEST_HOOK}|(app_)?errorhandler|teardown_appcontext|websocket"
    inert_decorators = (
        r"flask_login(\.utils)?\.(fresh_)?login_required|flask\.(cli\.with_appcontext|stream_with_context)"
        rf"|{REST}\.(marshal_with(_field)?|(Api|Namespace)\.(doc|expect|response|param|header|marshal_(list_)?with))"
    )
    plain_takers = (
        rf"{SCAFFOLD}\.({ROUTE}|{HOOK}|add_url_rule|register_blueprint|register_error_handler)"
        r"|flask\.(jsonify|render_template|url_for|flash|abort|redirect|make_response)|flask_login(\.utils)?\.login_user"
        rf"|{REST}\.(Api|Namespace)\.add_resource|werkzeug\.local\.LocalProxy"
    )

    def hooks(self) -> Hooks | None:
        from callsite.models.flask.hooks import FlaskHooks

        return FlaskHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.flask.entry_points import FLASK, FLASK_CLI, RESOURCES

        return FLASK_CLI, FLASK, RESOURCES

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.flask.clients import REDIRECTS, TEST_CLIENT, URLS

        return URLS, REDIRECTS, TEST_CLIENT


MODEL = Flask()
