"""Patterns for the names of pydantic, as they are resolved."""

BASE = r"pydantic(_settings)?(\.\w+)*\.(BaseModel|RootModel|GenericModel|BaseSettings)"
VALIDATOR = r"pydantic(\.\w+)*\.(field_|model_|root_)?validator"
SERIALIZER = r"pydantic(\.\w+)*\.(field|model)_serializer"
COMPUTED_FIELD = r"pydantic(\.\w+)*\.computed_field"
MEMBERS = (
    r"model_(config|post_init|construct|copy|dump(_json)?|validate(_json|_strings)?|json_schema|rebuild|fields(_set)?"
    r"|parametrized_name|extra|computed_fields)|settings_customise_sources|Config|root"
    r"|dict|json|copy|construct|validate|schema(_json)?|parse_(obj|raw|file)|from_orm|update_forward_refs"
    r"|_(iter|get_value|decompose_class|init_private_attributes|copy_and_set_values|(settings_)?build_values)"
)
"""What a model's base may call, or read, in a subclass."""
