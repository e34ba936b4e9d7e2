"""The model of Spring."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Spring(Model):
    packages = ("org.springframework",)
    settings_files = r"(.*/)?src/main/resources/(config/)?application\.(properties|ya?ml)"

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.spring.entry_points import SPRING

        return (SPRING,)


MODEL = Spring()
