"""Patterns for the names of Flask, as they are resolved."""

SCAFFOLD = r"(flask|quart)(\.\w+)?\.(Flask|Quart|Blueprint)"
REST = r"flask_rest(ful|x|plus)(\.\w+)?"
VERBS = "get|post|put|patch|delete|head|options|trace"
ROUTE = f"route|websocket|{VERBS}"
REQUEST_HOOK = r"(before|after|teardown)_(app_)?request|(app_)?url_value_preprocessor"
"""The hooks that run for each request to a route."""
HOOK = (
    rf"{REQUEST_HOOK}|before_(app_)?first_request|teardown_appcontext|(app_)?(errorhandler|url_defaults)"
    r"|(app_|shell_)?context_processor|record(_once)?|(before|after)_serving"
)
