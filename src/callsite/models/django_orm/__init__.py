"""The model of Django's ORM, and of what views, forms, admins and serializers do with rows."""

from __future__ import annotations

from callsite.models.django_orm.classes import MANAGER_CLASS, MODEL_CLASS, QUERYSET_CLASS
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

_MODEL_MEMBERS = (
    r"_.*|Meta|objects|pk|DoesNotExist|MultipleObjectsReturned|NotUpdated|a?(save|delete|refresh_from_db)|save_base"
    r"|(full_)?clean|clean_fields|validate_(unique|constraints)|(date|unique)_error_message|check|from_db"
    r"|natural_key|serializable_value|prepare_database_save|get_(absolute_url|constraints|deferred_fields)"
    r"|get_\w+_(display|order)|set_\w+_order|get_(next|previous)_(by_\w+|in_order)"
)
_QUERY_MEMBERS = (
    r"_.*|a?(get|create|get_or_create|update_or_create|bulk_create|bulk_update|count|in_bulk|iterator|latest|earliest"
    r"|first|last|aggregate|exists|contains|update|delete|explain)|all|none|filter|exclude|complex_filter|annotate"
    r"|alias|order_by|reverse|distinct|values|values_list|dates|datetimes|union|intersection|difference|extra|defer"
    r"|only|using|select_related|prefetch_related|select_for_update|raw|as_manager|resolve_expression|ordered|query"
    r"|db|db_manager|model|name|get_queryset|get_by_natural_key|from_queryset|contribute_to_class|check|deconstruct"
    r"|use_in_migrations|auto_created|create_superuser|with_perm"
)


class DjangoOrm(Model):
    packages = (
        "django.db",
        "django.apps",
        "django.contrib.admin",
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.sessions.models",
        "django.contrib.sites.models",
        "django.core.paginator",
        "django.forms",
        "django.shortcuts",
        "django.views.generic",
        "django_extensions.db.models",
        "model_utils.models",
        "rest_framework.generics",
        "rest_framework.serializers",
        "rest_framework.viewsets",
    )
    files = r"(.*/)?migrations/\d\w*\.py"
    base_members = {MODEL_CLASS: _MODEL_MEMBERS, MANAGER_CLASS: _QUERY_MEMBERS, QUERYSET_CLASS: _QUERY_MEMBERS}
    plain_bases = rf"{MANAGER_CLASS}|{QUERYSET_CLASS}|django\.db\.models(\.enums)?\.(Text|Integer)?Choices"
    row_bases = MODEL_CLASS
    stored_classes = ("Model", "AbstractUser", "AbstractBaseUser", "TimeStampedModel")
    inert_decorators = r"django\.db\.transaction\.(atomic|non_atomic_requests)"
    plain_takers = (
        r"django\.db\.models\..*|django\.shortcuts\.a?get_(object|list)_or_404|django\.core\.paginator\..*"
        r"|django\.contrib\.\w+\.models\..*"
    )

    def hooks(self) -> Hooks:
        from callsite.models.django_orm.hooks import DjangoOrmHooks

        return DjangoOrmHooks()


MODEL = DjangoOrm()
