"""The model of Mockito, through which tests name the methods of the classes that they replace."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Mockito(AnnotationModel):
    packages = ("org.mockito",)

    plain_takers = plain_bases = ".*"
    others = {
        r"org\.mockito\.(?:BDD)?Mockito": r"mock spy verify when inOrder do(Return|Throw|Answer|Nothing)",
        r"org\.mockito\.BDDMockito": r"given then will(Return|Throw|Answer|DoNothing|CallRealMethod)",
    }

    def hooks(self) -> Hooks | None:
        from callsite.models.mockito.results import HOOKS

        return HOOKS


MODEL = Mockito()
