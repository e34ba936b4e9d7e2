"""The members of Django's base classes. A subclass's member of any other name is of no concern to Django."""


def any_of(words: str) -> str:
    return words.replace(" ", "|")


VIEW = any_of(
    "allow_empty allow_future args as_view authentication_form content_type context_object_name date_field "
    "date_list_period day day_format delete dispatch email_template_name extra_context extra_email_context fields "
    "form_class form_invalid form_valid from_email get get_allow_empty get_allow_future get_context_data "
    "get_context_object_name get_date_field get_date_list get_date_list_period get_dated_items get_dated_queryset "
    "get_day get_day_format get_default_redirect_url get_form get_form_class get_form_kwargs get_initial "
    "get_login_url get_make_object_list get_month get_month_format get_next_day get_next_month get_next_week "
    "get_next_year get_object get_ordering get_paginate_by get_paginate_orphans get_paginator "
    "get_permission_denied_message get_permission_required get_prefix get_previous_day get_previous_month "
    "get_previous_week get_previous_year get_queryset get_redirect_field_name get_redirect_url get_slug_field "
    "get_success_message get_success_url get_success_url_allowed_hosts get_template_names get_test_func get_user "
    "get_week get_week_format get_year get_year_format handle_no_permission has_permission head "
    "html_email_template_name http_method_names http_method_not_allowed initial kwargs login_url make_object_list "
    "model month month_format next_page object object_list options ordering page_kwarg paginate_by paginate_orphans "
    "paginate_queryset paginator_class patch pattern_name permanent permission_denied_message permission_required "
    "pk_url_kwarg post post_reset_login post_reset_login_backend prefix put query_pk_and_slug query_string queryset "
    "raise_exception redirect_authenticated_user redirect_field_name render_to_response request reset_url_token "
    "response_class setup slug_field slug_url_kwarg subject_template_name success_message success_url "
    "success_url_allowed_hosts template_engine template_name template_name_field template_name_suffix test_func title "
    "token_generator trace url uses_datetime_field view_is_async week week_format year year_format"
)
FORM = any_of(
    "Media _bound_items _clean_fields _clean_form _construct_form _existing_object _get_to_python "
    "_get_validation_exclusions _post_clean _save_m2m _should_delete_form _update_errors _widget_data_value add_error "
    "add_fields add_initial_prefix add_prefix as_div as_field_group as_hidden as_p as_table as_ul as_widget "
    "base_fields bound_field_class changed_data clean clean_\\w+ clean_old_password clean_username cleaned_data "
    "confirm_login_allowed create_password_fields create_usable_password_field default_error_messages "
    "default_renderer delete_existing deleted_forms deletion_widget edit_only email empty_form error_css_class "
    "error_messages errors extra_forms field_classes field_order fields forms full_clean get_context "
    "get_date_error_message get_default_prefix get_deletion_widget get_form_error get_form_kwargs "
    "get_initial_for_field get_invalid_login_error get_ordering_widget get_queryset get_unique_error_message get_user "
    "get_users has_changed has_error hidden_fields initial initial_form_count initial_forms instance is_multipart "
    "is_valid management_form media model non_field_errors non_form_errors old_password order_fields ordered_forms "
    "ordering_widget password prefix render required_css_class save save_existing save_existing_objects save_new "
    "save_new_objects send_mail set_password_and_save template_name template_name_div template_name_label "
    "template_name_p template_name_table template_name_ul total_error_count total_form_count unique_fields "
    "usable_password usable_password_help_text use_required_attribute username validate_password_for_user "
    "validate_passwords validate_unique visible_fields"
)
ADMIN = any_of(
    "Media action_checkbox action_form actions actions_on_bottom actions_on_top actions_selection_counter "
    "add_fieldsets add_form add_form_template add_view autocomplete_fields can_delete change_form_template "
    "change_list_template change_password_form change_user_password_template change_view changeform_view "
    "changelist_view check checks_class choices classes construct_change_message date_hierarchy "
    "delete_confirmation_template delete_model delete_queryset delete_selected_confirmation_template delete_view "
    "exclude expected_parameters extra fields fieldsets filter_horizontal filter_vertical fk_name form "
    "formfield_for_choice_field formfield_for_dbfield formfield_for_foreignkey formfield_for_manytomany "
    "formfield_overrides formset get_action get_action_choices get_actions get_autocomplete_fields "
    "get_changeform_initial_data get_changelist get_changelist_form get_changelist_formset get_changelist_instance "
    "get_deleted_objects get_empty_value_display get_exclude get_extra get_facet_counts get_facet_queryset "
    "get_field_queryset get_fields get_fieldsets get_form get_formset get_formset_kwargs get_formsets_with_inlines "
    "get_inline_formsets get_inline_instances get_inlines get_list_display get_list_display_links get_list_filter "
    "get_list_select_related get_max_num get_min_num get_model_perms get_object get_ordering get_paginator "
    "get_prepopulated_fields get_preserved_filters get_queryset get_readonly_fields get_search_fields "
    "get_search_results get_sortable_by get_urls get_view_on_site_url has_add_permission has_change_permission "
    "has_delete_permission has_module_permission has_output has_view_or_change_permission has_view_permission "
    "history_view inlines list_display list_display_links list_editable list_filter list_max_show_all list_per_page "
    "list_select_related log_addition log_change log_deletion log_deletions lookup_allowed lookups max_num media "
    "message_user min_num model object_history_template ordering paginator parameter_name popup_response_template "
    "prepopulated_fields preserve_filters queryset radio_fields raw_id_fields readonly_fields render_change_form "
    "render_delete_form response_action response_add response_change response_delete response_post_save_add "
    "response_post_save_change save_as save_as_continue save_form save_formset save_model save_on_top save_related "
    "search_fields search_help_text show_change_link show_facets show_full_result_count sortable_by template title "
    "to_field_allowed urls user_change_password value verbose_name verbose_name_plural view_on_site"
)
COMMAND = any_of(
    "add_arguments add_base_argument base_stealth_options check check_migrations create_parser execute "
    "get_check_kwargs get_version handle handle_app_config handle_label help label missing_args_message "
    "output_transaction print_help requires_migrations_checks requires_system_checks run_from_argv stealth_options "
    "suppressed_base_arguments"
)
BACKEND = any_of(
    "aauthenticate aconfigure_user aget_all_permissions aget_group_permissions aget_user aget_user_permissions "
    "ahas_module_perms ahas_perm authenticate clean_username configure_user create_unknown_user get_all_permissions "
    "get_group_permissions get_user get_user_permissions has_module_perms has_perm user_can_authenticate with_perm"
)
APP = any_of("create default default_auto_field get_model get_models import_models label name path ready verbose_name")
CLEANING = r"clean(_\w+)?"
MIDDLEWARE = r"process_(request|view|exception|template_response|response)|a?sync_capable"
