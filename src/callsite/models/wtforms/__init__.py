"""The model of WTForms and Flask-WTF."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.wtforms.names import FIELD, FORM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

_FORM_MEMBERS = (
    "Meta|meta|validate|process|populate_obj|data|errors|form_errors|is_submitted|validate_on_submit|hidden_tag"
)
_FIELD_MEMBERS = (
    "widget|option_widget|validate|(pre|post)_validate|process(_data|_formdata)?|populate_obj|_value|n?gettext"
    "|iter_(choices|groups)|has_groups|check_validators|do_not_call_in_templates|_\\w+|(append|pop)_entry"
    "|data|raw_data|object_data|errors|process_errors|validators|choices|coerce|false_values|default|label|flags"
)


class WTForms(Model):
    packages = ("wtforms", "flask_wtf")

    base_members = {FORM: _FORM_MEMBERS, FIELD: _FIELD_MEMBERS}
    plain_bases = FORM

    def hooks(self) -> Hooks | None:
        from callsite.models.wtforms.hooks import FormHooks

        return FormHooks()


MODEL = WTForms()
