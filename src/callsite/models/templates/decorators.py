"""Patterns for the decorators that register or mark a function for templates, whose sites are then its callers."""

REGISTRARS = (
    r"django\.template\.(library\.)?Library\.(filter|tag|(simple|simple_block|inclusion)_tag)"
    r"|flask\.\w+\.(app_)?template_(filter|global|test)"
)
_MARKS = r"django\.template\.defaultfilters\.stringfilter|jinja2\.(utils\.)?pass_(context|eval_context|environment)"
DECORATORS = f"{REGISTRARS}|{_MARKS}"
