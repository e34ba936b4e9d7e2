"""The decorators that register or mark a function for templates, whose sites are then its callers."""

DECORATORS = (
    r"django\.template\.(library\.)?Library\.(filter|tag|(simple|simple_block|inclusion)_tag)"
    r"|django\.template\.defaultfilters\.stringfilter"
    r"|flask\.\w+\.(app_)?template_(filter|global|test)"
    r"|jinja2\.(utils\.)?(pass_(context|eval_context|environment))"
)
