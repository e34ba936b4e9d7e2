"""The model of React. What its types can say is in the stub `react.d.ts`."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks

LANGUAGES = ("javascript", "typescript")
COMPONENT_TYPES = ("FC", "FunctionComponent")
"""The types of a function that takes their type argument as its props."""
LIFECYCLE = (
    r"render|shouldComponentUpdate|getSnapshotBeforeUpdate|getDerivedStateFrom(Props|Error)|getChildContext"
    r"|componentDid(Mount|Update|Catch)|(UNSAFE_)?componentWill(Mount|ReceiveProps|Update|Unmount)"
    r"|props|state|context|refs|updater|setState|forceUpdate"
    r"|defaultProps|displayName|propTypes|contextTypes?|childContextTypes"
    r"|getInitialProps"  # Next.js reads it on a page's class
)


class React(Model):
    packages = ("react",)
    files = r".*\.[jt]sx"
    base_members = {r"react\.(Pure)?Component": LIFECYCLE}
    plain_bases = r"react\.(Pure)?Component"
    plain_takers = r"react\.(use\w*|memo|forwardRef|lazy|create(Context|Ref)|Context(\..*)?|State\..*)"

    def hooks(self) -> Hooks:
        from callsite.models.react.hooks import ReactHooks

        return ReactHooks()


MODEL = React()
