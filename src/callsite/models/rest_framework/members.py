"""The members of REST framework's base classes. It uses no other member of a subclass, unless a field names it."""

from callsite.models.django.members import any_of

VIEW = any_of(
    "allowed_methods as_view authentication_classes check_object_permissions check_permissions check_throttles "
    "content_negotiation_class create default_response_headers delete destroy determine_version dispatch "
    "filter_backends filter_queryset filterset_class filterset_fields finalize_response get get_authenticate_header "
    "get_authenticators get_content_negotiator get_exception_handler get_exception_handler_context "
    "get_extra_action_url_map get_extra_actions get_format_suffix get_object get_paginated_response "
    "get_parser_context get_parsers get_permissions get_queryset get_renderer_context get_renderers get_search_fields "
    "get_serializer get_serializer_class get_serializer_context get_serializer_fields get_success_headers "
    "get_template_names get_throttles get_view_description get_view_name handle_exception head http_method_names "
    "http_method_not_allowed initial initialize_request list lookup_field lookup_url_kwarg lookup_value_converter "
    "lookup_value_regex metadata_class options ordering ordering_fields paginate_queryset pagination_class paginator "
    "parser_classes partial_update patch perform_authentication perform_content_negotiation perform_create "
    "perform_destroy perform_update permission_classes permission_denied post put queryset raise_uncaught_exception "
    "renderer_classes retrieve reverse_action schema search_fields serializer_class settings setup template_name "
    "throttle_classes throttle_scope throttled trace update versioning_class"
)
SERIALIZER = any_of(
    "bind build_field build_nested_field build_property_field build_relational_field build_standard_field "
    "build_unknown_field build_url_field child context create data default_empty_html default_error_messages "
    "default_validators depth errors fail fields get_attribute get_default get_default_field_names get_extra_kwargs "
    "get_field_names get_fields get_initial get_unique_for_date_validators get_unique_together_constraints "
    "get_unique_together_validators get_uniqueness_extra_kwargs get_validators get_value include_extra_kwargs initial "
    "is_valid many many_init model root run_child_validation run_validation run_validators save "
    "serializer_choice_field serializer_field_mapping serializer_related_field serializer_related_to_field "
    "serializer_url_field set_value to_internal_value to_representation update url_field_name validate validate_\\w+ "
    "validate_empty_values validated_data validators"
)
PERMISSION = any_of("code has_object_permission has_permission message")
